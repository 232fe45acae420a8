import { asFlag, asList, type Bytes, checkOptions } from '../runtime/arguments.js';
import { type BlindsumError, onlyItem } from '../runtime/errors.js';
import type { BasePublicKey } from './base-public-key.js';
import type { AnyPublicKey, PublicKey } from './public-key.js';
import { SEARCH_OPTIONS, type SearchOptions, type Solver } from './search.js';
import { type Secret, SecretHolder } from './secret-holder.js';
import { settleEach } from './settle.js';

/** The options of `decrypt`. */
export interface DecryptOptions extends SearchOptions {
  /** The table to search. Default: a built-in one for 32 bits. A scheme that needs none ignores it. */
  table?: Solver | undefined;
}

/** The options of `decryptMany`. */
export interface DecryptManyOptions extends DecryptOptions {
  /**
   * `true` gives a `BlindsumError` in the place of each item that is damaged, of another key or out
   * of range, and decrypts the others. Any other failure still ends the call. Default: `false`.
   */
  settle?: boolean | undefined;
}

/** The result of `generateKeys`. */
export interface KeyPair<Public = PublicKey, Secret = SecretKey> {
  /** The key to share. It encrypts, and computes on ciphertexts. */
  publicKey: Public;
  /** The key to keep, and to `dispose` of when done. */
  secretKey: Secret;
}

/** A secret key of any scheme. Its `publicKey.operation` tells the kind. */
export type AnySecretKey = SecretKey<unknown, AnyPublicKey>;

/** A secret key of any scheme, which decrypts. */
export abstract class SecretKey<
  Components = unknown,
  Public extends BasePublicKey = PublicKey,
  Held extends Secret = Secret,
> extends SecretHolder<Held> {
  /** The public key that belongs to this one. */
  readonly publicKey: Public;
  /** Whether decryption ends in a search, whose range a table decides. */
  abstract readonly usesTable: boolean;

  protected constructor(publicKey: Public, secret: Held) {
    super('secret key', secret);
    this.publicKey = publicKey;
  }

  /**
   * The plaintext, or `OUT_OF_RANGE` if that is outside `plaintextRange`, the table or the bounds.
   *
   * @example
   * await secretKey.decrypt(total, { table, min: 0 });
   */
  async decrypt(ciphertext: Uint8Array, options: DecryptOptions = {}): Promise<bigint> {
    this.secret();
    checkOptions(options, ['table', ...SEARCH_OPTIONS]);
    return onlyItem(this.decryptMany([ciphertext], options));
  }

  /** The plaintext of each, in order. A failure has the `index` of an item at fault. */
  decryptMany(
    ciphertexts: Iterable<Uint8Array>,
    options?: DecryptOptions & { settle?: false | undefined },
  ): Promise<bigint[]>;
  /** With `settle: true`, an item at fault gives its error in place of a plaintext. */
  decryptMany(
    ciphertexts: Iterable<Uint8Array>,
    options: DecryptManyOptions,
  ): Promise<(bigint | BlindsumError)[]>;
  async decryptMany(
    ciphertexts: Iterable<Uint8Array>,
    options: DecryptManyOptions = {},
  ): Promise<(bigint | BlindsumError)[]> {
    this.secret();
    checkOptions(options, ['table', 'settle', ...SEARCH_OPTIONS]);
    const list = asList(ciphertexts, 'ciphertexts');
    const plaintexts = await (asFlag(options.settle ?? false, 'settle')
      ? settleEach(list, { ...options }, (some, search) => this.decryptList(some, search))
      : this.decryptList(list, options));
    this.secret(); // a key that was disposed of meanwhile gives no more answers
    return plaintexts;
  }

  protected abstract decryptList(
    ciphertexts: Uint8Array[],
    options: DecryptOptions,
  ): Promise<bigint[]>;

  /** Whether the plaintext is zero. It needs no table, whatever the plaintext. */
  abstract isZero(ciphertext: Uint8Array): boolean;

  /** The secret itself: store it with care, and wipe this copy with `fill(0)`. */
  abstract toBytes(): Bytes;

  /** The secret's plain parts, as other libraries take them. */
  abstract components(): Components;
}
