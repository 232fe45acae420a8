// The evaluator's side of one run. Ciphertexts of values reach the key holder only through `ask`,
// which refreshes them; those of bits come refreshed from `blindedTerms`.
import type { Numbers } from '../bignum/rows.js';
import type { BasePublicKey } from '../core/base-public-key.js';
import { readHeader } from '../core/header.js';
import type { PublicKey } from '../core/public-key.js';
import { SCHEME } from '../group/module.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import { Mutex } from '../runtime/mutex.js';
import { importPublicKey } from '../schemes/elgamal/index.js';
import { Batches } from '../two-party/batches.js';
import {
  type CipherParts,
  type Columns,
  computed,
  type Homomorphism,
} from '../two-party/formulas.js';
import { at, type Ciphertext, type List } from '../two-party/lists.js';
import { checkFits, invalidMessage } from '../two-party/message.js';
import type { Session } from '../two-party/session.js';
import { ciphertextsIn, type Fields, textField } from './fields.js';
import { type Request, replyTo } from './key-holder.js';
import { type BitKey, checkKey } from './keys.js';

export class ProtocolRun {
  readonly key: PublicKey;
  /** How much longer than its value a mask is, where it is not uniform. */
  readonly hidingBits: number;
  readonly activity: Activity;
  readonly batch: Batches;
  readonly #session: Session;
  #bitKey: BitKey | Promise<BitKey> | undefined;
  readonly #mutex = new Mutex();
  /** The error of the first round that failed, with which every later round fails too. */
  #failure: unknown;
  #isOver = false;

  constructor(session: Session, key: PublicKey, bitKey: BitKey | undefined, hidingBits: number) {
    this.key = key;
    this.hidingBits = hidingBits;
    this.activity = session.activity;
    this.batch = new Batches(key, this.activity);
    this.#session = session;
    this.#bitKey = bitKey;
  }

  checkRunning(): void {
    if (!this.#isOver) return;
    const hint = 'Await every call on the evaluator inside runEvaluator.';
    throw new BlindsumError('WRONG_STATE', 'The run is over.', hint);
  }

  end(): void {
    this.#isOver = true;
  }

  /** Runs one round, whose reply must have `count` fields. */
  exchange(request: Request, fields: Fields, count: number): Promise<Fields> {
    this.checkRunning();
    if (request === 'done') this.end();
    return this.#mutex.run(async () => {
      if (this.#failure) throw this.#failure;
      try {
        await this.#session.send(request, fields);
        return await this.#session.receive(replyTo(request), count);
      } catch (error) {
        this.#failure = error;
        throw error;
      }
    });
  }

  /** Sends public numbers, and then ciphertexts under `key`. */
  async ask(
    request: Request,
    numbers: readonly (number | bigint)[],
    ciphertexts: readonly Ciphertext[],
    count: number,
    key: BasePublicKey = this.key,
  ): Promise<Fields> {
    checkFits(numbers.length + ciphertexts.length, key.ciphertextBytes);
    const fresh = await this.refreshed(ciphertexts, key);
    return this.exchange(request, [...numbers.map(textField), ...fresh], count);
  }

  refreshed(list: readonly Ciphertext[], key: BasePublicKey = this.key): Promise<Bytes[]> {
    return new Batches(key, this.activity).refreshed(list);
  }

  received(fields: Fields, key: BasePublicKey = this.key): Promise<Ciphertext[]> {
    return ciphertextsIn(new Batches(key, this.activity), fields);
  }

  /** One ciphertext under `key` from each row of the columns. */
  computed<In extends string>(
    columns: Columns<In>,
    equation: (inputs: Numbers<In>, on: Homomorphism) => CipherParts,
    key: BasePublicKey = this.key,
  ): Promise<Ciphertext[]> {
    return computed(key, columns, equation, this.activity);
  }

  /** Ciphertexts of a - b + m, place by place. */
  differencesVartime(a: List, b: List, m = 0n): Promise<Ciphertext[]> {
    return this.computed({ a, b }, (row, on) => {
      const gap = on.add(on.read(row.a), on.negatedVartime(on.read(row.b)));
      return m === 0n ? gap : on.plus(gap, m);
    });
  }

  async bitKey(): Promise<BitKey> {
    this.#bitKey ??= this.#fetchBitKey();
    return this.#bitKey;
  }

  async #fetchBitKey(): Promise<BitKey> {
    const bytes = at(await this.exchange('bit key', [], 1), 0);
    let key: BitKey | undefined;
    try {
      if (readHeader(bytes, 'public key').scheme === SCHEME.id) key = await importPublicKey(bytes);
    } catch (cause) {
      throw invalidMessage('has a damaged key', cause);
    }
    if (!key) {
      const hint = phrase`Give the evaluator its public key as ${['bitKey']}.`;
      throw new BlindsumError('KEY_MISMATCH', 'The key holder has a DGK key for bits.', hint);
    }
    checkKey(key, 'bits', "The key holder's bitKey");
    return key;
  }
}
