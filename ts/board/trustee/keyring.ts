// A trustee's keys in its store. Each serves one board, so destroying it ends all access to that
// board's entries and to no other's. A key's entries share a prefix made from its identity:
//
//   next-N              the prefix of the Nth identity that was handed out before there were terms
//   board-ID            the prefix of the key for that board
//   PREFIX-identity     the secret; PREFIX-board is the id that it serves
import { sameBytes } from '../../core/bytes.js';
import { FINGERPRINT_BYTES, HEADER_BYTES } from '../../core/header.js';
import { toHex } from '../../core/text.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { KeySet } from '../../proofs/key-set.js';
import { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { IDENTITY } from '../../threshold/identity.js';
import { asStore, recall, settle, type TrusteeStore, within } from '../../threshold/store.js';
import type { CheckedTerms } from '../application.js';
import { GROUP } from '../credential.js';
import { TrusteeKey } from './key.js';

/** The prefix of the one key that served all elections of version 1. */
const VERSION_1 = 'election';
const MARK = Uint8Array.of(1);

const prefixOf = (identity: Uint8Array): string =>
  `key-${toHex(identity.subarray(HEADER_BYTES - FINGERPRINT_BYTES, HEADER_BYTES))}`;

const retired = (): BlindsumError =>
  new BlindsumError('WRONG_STATE', "This trustee's key for the board was retired, and is gone.");

export class Keyring {
  readonly #store: TrusteeStore;

  constructor(store: TrusteeStore) {
    this.#store = asStore(store);
  }

  /** The public identity for the next board. It stays the same until some terms use it. */
  async nextIdentity(): Promise<Bytes> {
    for (let number = 1; ; number++) {
      const prefix = await this.#pointTo(`next-${number}`);
      if (await recall(this.#store, `${prefix}-board`)) continue;
      const keys = await this.#keysAt(prefix);
      if (!keys) continue;
      keys.release();
      return IDENTITY.writePublic(keys);
    }
  }

  /** The key for these terms, if the store has one. A key that they list now serves them alone. */
  async find(terms: CheckedTerms): Promise<TrusteeKey | undefined> {
    const prefix = await this.#read(`board-${toHex(terms.id)}`);
    if (prefix) return this.#open(prefix, terms);
    const listed = terms.seats.flatMap(({ identity }) => (identity ? [identity] : []));
    for (const identity of listed)
      if (await this.#has(`${prefixOf(identity)}-identity`))
        return this.#bind(prefixOf(identity), terms);
    for (const identity of listed)
      if (await this.#has(`${prefixOf(identity)}-retired`)) throw usedBefore();
    const old = await this.#keysAt(VERSION_1);
    old?.release();
    if (!old || !listed.some((one) => sameBytes(one, IDENTITY.writePublic(old)))) return undefined;
    if (terms.json.version === 1) return this.#open(VERSION_1, terms);
    throw usedBefore();
  }

  /** A new key for these terms, with which to take up an invitation. */
  async create(terms: CheckedTerms): Promise<TrusteeKey> {
    return this.#bind(await this.#pointTo(`board-${toHex(terms.id)}`), terms);
  }

  /** The namespace of the key for a board. */
  async entriesOf(id: string): Promise<TrusteeStore> {
    const prefix = await this.#read(`board-${id}`);
    if (!prefix) {
      const problem = 'This store has no key of its own for that board.';
      throw new BlindsumError('KEY_MISMATCH', problem, 'Check the store, and the id.');
    }
    if (await this.#has(`${prefix}-retired`)) throw retired();
    return within(this.#store, prefix);
  }

  /** Stores a secret from a backup as the key for a board, and gives its namespace. */
  async restore(id: string, secret: Uint8Array): Promise<TrusteeStore> {
    const keys = await Activity.run({}, (activity) => IDENTITY.readSecret(secret, activity));
    keys.release();
    const prefix = prefixOf(IDENTITY.writePublic(keys));
    if (await this.#has(`${prefix}-retired`)) throw retired();
    if ((await this.#point(`board-${id}`, prefix)) !== prefix) {
      const problem = "This store holds another trustee's key for the same board.";
      throw new BlindsumError('KEY_MISMATCH', problem, 'Restore into a store of its own.');
    }
    if (!(await this.#has(`${prefix}-identity`))) {
      await this.#store.add(`${prefix}-restored`, MARK);
      await this.#point(`${prefix}-board`, id);
      (await settle(this.#store, `${prefix}-identity`, secret)).fill(0);
    }
    return within(this.#store, prefix);
  }

  /** Destroys the key for a board. */
  async retire(id: string): Promise<void> {
    const prefix = await this.#read(`board-${id}`);
    if (!prefix) await this.entriesOf(id); // throws
    if (typeof this.#store.remove !== 'function')
      throw invalid('The store has no `remove`, so it cannot destroy a key.', 'Give it one.');
    await this.#store.add(`${prefix}-retired`, MARK);
    await this.#store.remove(`${prefix}-identity`);
    if (await this.#has(`${prefix}-identity`))
      throw new BlindsumError('UNAVAILABLE', 'The store kept the key.', 'Check its `remove`.');
  }

  async #has(name: string): Promise<boolean> {
    return (await recall(this.#store, name))?.fill(0) !== undefined;
  }

  async #read(name: string): Promise<string | undefined> {
    const entry = await recall(this.#store, name);
    return entry && new TextDecoder().decode(new Uint8Array(entry));
  }

  /** Offers a text, and gives the one that the entry then holds. */
  async #point(name: string, text: string): Promise<string> {
    await settle(this.#store, name, new TextEncoder().encode(text));
    return (await this.#read(name)) as string;
  }

  /** The prefix that an entry points to. If there is none, it makes a key. */
  async #pointTo(name: string): Promise<string> {
    const known = await this.#read(name);
    if (known) return known;
    const algebra = await PrimeOrderGroup.of(GROUP);
    const keys = await Activity.run({}, (activity) => IDENTITY.generate(algebra, activity));
    const [prefix, secret] = [prefixOf(IDENTITY.writePublic(keys)), IDENTITY.writeSecret(keys)];
    keys.release();
    (await settle(this.#store, `${prefix}-identity`, secret).finally(() => secret.fill(0))).fill(0);
    return this.#point(name, prefix);
  }

  async #keysAt(prefix: string): Promise<KeySet | undefined> {
    const secret = await recall(this.#store, `${prefix}-identity`);
    if (!secret) return undefined;
    return Activity.run({}, (activity) => IDENTITY.readSecret(secret, activity)).finally(() =>
      secret.fill(0),
    );
  }

  async #bind(prefix: string, terms: CheckedTerms): Promise<TrusteeKey> {
    const id = toHex(terms.id);
    if ((await this.#point(`${prefix}-board`, id)) !== id) throw usedBefore();
    return this.#open(await this.#point(`board-${id}`, prefix), terms);
  }

  async #open(prefix: string, terms: CheckedTerms): Promise<TrusteeKey> {
    const keys = (await this.#has(`${prefix}-retired`)) ? undefined : await this.#keysAt(prefix);
    if (keys) return new TrusteeKey(keys, within(this.#store, prefix), terms);
    throw retired();
  }
}

function usedBefore(): BlindsumError {
  return new BlindsumError(
    'KEY_MISMATCH',
    "These terms list an identity of this trustee's that serves another board, and each key serves one.",
    'Give the organiser the identity that it has now, for new terms.',
  );
}
