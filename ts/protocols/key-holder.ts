// The key holder of the protocols on encrypted values. It answers each request from that request
// alone, so one set of answers serves a channel and the service.
import type { Natural } from '../bignum/natural.js';
import { Activity, type CallOptions } from '../runtime/activity.js';
import { asFlag, type Bytes, checkOptions } from '../runtime/arguments.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import { type ElGamalSecretKey, generateKeys } from '../schemes/elgamal/index.js';
import type { MultiplicativeElGamalPublicKey } from '../schemes/elgamal-multiplicative/index.js';
import { checkSurvivesOracle } from '../schemes/key-leak.js';
import { encryptedByHolder } from '../two-party/batches.js';
import type { Channel } from '../two-party/channel.js';
import { bitsOf } from '../two-party/dgk-comparison.js';
import { computed, evaluate, type StepContext, withSecrets } from '../two-party/formulas.js';
import { at } from '../two-party/lists.js';
import { checkFits, decodeMessage, encodeMessage, invalidMessage } from '../two-party/message.js';
import { SESSION_OPTIONS, Session, type SessionOptions } from '../two-party/session.js';
import { type Fields, numberIn, valuesIn, zerosIn } from './fields.js';
import { type BitKey, checkSecretKey, MAX_BITS, type SecretKeyOf, type ValueKey } from './keys.js';

const REQUESTS = [
  'bit key',
  'split',
  'test',
  'range',
  'reveal',
  'multiply',
  'elgamal/import',
  'elgamal/reduce',
  'elgamal/export',
  'done',
] as const;
export type Request = (typeof REQUESTS)[number];

export const replyTo = (request: Request): string => `${request}/reply`;

/** The keys that a key holder may have beside the one under which values are encrypted. */
interface OtherKeys {
  /** The key for the bits of DGK comparisons. Default: a key on the curve, made for this run. */
  bitKey?: SecretKeyOf<BitKey> | undefined;
  /** Lets the evaluator call `experimentalAddElGamal`, and with that read anything under this key. */
  elGamalKey?: SecretKeyOf<MultiplicativeElGamalPublicKey> | undefined;
}

/** The options of `runKeyHolder`. */
export interface KeyHolderOptions extends OtherKeys, SessionOptions {
  /** Answers under a key that a cheating evaluator could work out from the answers. Default: false. */
  allowKeyLeak?: boolean | undefined;
}

export class KeyHolder {
  readonly #key: SecretKeyOf<ValueKey>;
  readonly #others: OtherKeys;
  #madeKey: Promise<ElGamalSecretKey> | undefined;

  constructor(key: SecretKeyOf<ValueKey>, { bitKey, elGamalKey }: OtherKeys = {}) {
    checkSecretKey(key, 'values', 'The key holder');
    if (bitKey !== undefined) checkSecretKey(bitKey, 'bits', 'bitKey');
    if (elGamalKey !== undefined) checkSecretKey(elGamalKey, 'products', 'elGamalKey');
    this.#key = key;
    this.#others = { bitKey, elGamalKey };
  }

  /** Wipes the key that it made, if any. The others are the caller's. */
  async dispose(): Promise<void> {
    (await this.#madeKey?.catch(() => undefined))?.dispose();
  }

  /** The reply to one message, outside any session. It has the number of its request. */
  answerMessage(bytes: Uint8Array, options: CallOptions): Promise<Bytes> {
    return Activity.run(options, async (activity) => {
      const { number, type, fields } = decodeMessage(bytes);
      const request = REQUESTS.find((known) => known === type);
      if (!request) throw invalidMessage(`is "${type}", which is no request to a key holder`);
      const reply = await this.answer(request, fields, activity);
      return encodeMessage({ number, type: replyTo(request), fields: reply });
    });
  }

  answer(request: Request, fields: Fields, activity: Activity): Promise<Fields> {
    return withSecrets(this.#key.publicKey, (secrets) =>
      this.#answer(request, fields, { secrets, activity }),
    );
  }

  async #answer(request: Request, fields: Fields, step: StepContext): Promise<Fields> {
    const { activity } = step;
    switch (request) {
      case 'split':
        return this.#split(fields, step);
      case 'test':
        return this.#test(fields, step);
      case 'range':
        return [await zerosIn(this.#key, fields, 2, activity)];
      case 'reveal':
        return [(await zerosIn(this.#key, fields, 1, activity)).map((isZero) => isZero ^ 1)];
      case 'multiply':
        return this.#multiply(fields, step);
      case 'bit key':
      case 'done':
        if (fields.length > 0) throw invalidMessage(`"${request}" has fields, where none are due`);
        return request === 'done' ? [] : [(await this.#bitKey()).publicKey.toBytes()];
      default:
        return this.#convert(request, fields, step);
    }
  }

  async #bitKey(): Promise<SecretKeyOf<BitKey>> {
    if (this.#others.bitKey) return this.#others.bitKey;
    this.#madeKey ??= generateKeys().then(({ secretKey }) => secretKey);
    return this.#madeKey;
  }

  /** Decrypts masked values, and encrypts each reading's quotient and then the remainders' bits. */
  async #split(fields: Fields, step: StepContext): Promise<Fields> {
    const key = this.#key.publicKey;
    const divisor = numberIn(fields[0], 1, 1n << BigInt(MAX_BITS));
    const bits = Number(numberIn(fields[1], 0, MAX_BITS));
    const readings = Number(numberIn(fields[2], 1, 2));
    const masked = fields.slice(3);
    const bitKey = bits > 0 ? await this.#bitKey() : undefined;
    const replyBytes = key.ciphertextBytes + bits * (bitKey?.publicKey.ciphertextBytes ?? 0);
    checkFits(masked.length * readings * (bits + 1), replyBytes / (bits + 1));

    const kinds = [Uint8Array.of(0), Uint8Array.of(1)].slice(0, readings);
    const zs = (await valuesIn(this.#key, masked, 1, step)).flat();
    const parts = await evaluate(
      key,
      { z: zs.flatMap((z) => kinds.map(() => z)), isSecond: zs.flatMap(() => kinds) },
      ({ z, isSecond }, on) => {
        // The second reading is the sum before it wrapped, if its mask was in the upper half.
        const hasWrapped = z.isBelow(on.modulus / 2n).and(isSecond);
        const { quotient, remainder } = hasWrapped.select(z.plus(on.modulus), z).dividedBy(divisor);
        return { quotient: on.encrypt(quotient), remainder };
      },
      step,
    );
    if (!bitKey) return parts('quotient');
    const flags = step.secrets.hold(bitsOf(parts('remainder'), bits));
    return parts('quotient').concat(await encryptedByHolder(bitKey, flags, step.activity));
  }

  /** Encrypts, for each group of DGK terms, whether one of them is zero. */
  async #test(fields: Fields, { secrets, activity }: StepContext): Promise<Fields> {
    const key = this.#key.publicKey;
    const size = Number(numberIn(fields[0], 1, MAX_BITS + 1));
    checkFits((fields.length - 1) / size, key.ciphertextBytes);
    const shares = await zerosIn(await this.#bitKey(), fields.slice(1), size, activity);
    return encryptedByHolder(this.#key, secrets.hold(shares), activity);
  }

  async #multiply(fields: Fields, step: StepContext): Promise<Fields> {
    const pairs = await valuesIn(this.#key, fields, 2, step);
    return computed(
      this.#key.publicKey,
      { x: pairs.map((pair) => at(pair, 0)), y: pairs.map((pair) => at(pair, 1)) },
      ({ x, y }, on) => on.encrypt(x.times(y)),
      step.activity,
    );
  }

  /** The key holder's steps in elgamal-addition.ts. */
  async #convert(request: Request, fields: Fields, step: StepContext): Promise<Fields> {
    const { elGamalKey } = this.#others;
    if (!elGamalKey) {
      const problem = 'The key holder has no multiplicative ElGamal key.';
      throw new BlindsumError('INVALID_KEY', problem, phrase`Give it one as ${['elGamalKey']}.`);
    }
    const { p } = elGamalKey.publicKey.components();
    const modP = (value: Natural): Natural => value.dividedBy(p).remainder;
    const opener = request === 'elgamal/import' ? elGamalKey : this.#key;
    const m = (await valuesIn(opener, fields, 1, step)).flat();
    const isExport = request === 'elgamal/export';
    return computed(
      (isExport ? elGamalKey : this.#key).publicKey,
      { m },
      (row, on) => (isExport ? on.embedding(on.fresh(), modP(row.m)) : on.encrypt(modP(row.m))),
      step.activity,
    );
  }
}

/**
 * Answers one `runEvaluator`, and resolves to the results that were made public, in order. An
 * evaluator that cheats can have anything under the keys decrypted.
 */
export function runKeyHolder(
  channel: Channel,
  secretKey: SecretKeyOf<ValueKey>,
  options: KeyHolderOptions = {},
): Promise<boolean[]> {
  return Session.run(channel, options ?? {}, async (session) => {
    checkOptions(options, ['bitKey', 'elGamalKey', 'allowKeyLeak', ...SESSION_OPTIONS]);
    const holder = new KeyHolder(secretKey, options);
    if (!asFlag(options.allowKeyLeak ?? false, 'allowKeyLeak'))
      checkSurvivesOracle(secretKey.publicKey, 'The key holder', 'allowKeyLeak: true');
    const revealed: boolean[] = [];
    try {
      for (;;) {
        const { type, fields } = await session.receiveAny(REQUESTS);
        const reply = await holder.answer(type, fields, session.activity);
        await session.send(replyTo(type), reply);
        if (type === 'reveal') for (const bit of at(reply, 0)) revealed.push(bit === 1);
        if (type === 'done') return revealed;
      }
    } finally {
      await holder.dispose();
    }
  });
}
