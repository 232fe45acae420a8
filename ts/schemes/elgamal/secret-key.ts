import { modularityOf } from '../../core/base-public-key.js';
import { concatenate } from '../../core/bytes.js';
import { type Group, type GroupName, reorderScalar } from '../../core/groups.js';
import { writeHeader } from '../../core/header.js';
import type { Modularity } from '../../core/plaintexts.js';
import { PublicKey } from '../../core/public-key.js';
import { type DecryptOptions, SecretKey } from '../../core/secret-key.js';
import type { Activity, CallOptions } from '../../runtime/activity.js';
import { asList, type Bytes } from '../../runtime/arguments.js';
import type { Block } from '../../runtime/heap.js';
import type { Backend, PublicComponents } from './public-key.js';
import {
  type Unmasking,
  unmask,
  unmaskAndSolve,
  unmaskMany,
  unmasksToZero,
  zeroFlags,
} from './unmasking.js';
import type { LoadedVariant } from './variant.js';

/** A secret key's plain parts. */
export interface SecretComponents<Data = Uint8Array> extends Modularity {
  /** The group that the key is on. */
  group: GroupName;
  /**
   * The secret s: 32 bytes on a curve, and 29, 35 or 50 modulo a prime. Big-endian, but for
   * ristretto255.
   */
  scalar: Data;
}

/** Decrypts by a search: to 32 bits as it comes, and further with a `table`. */
export class ElGamalSecretKey extends SecretKey<
  SecretComponents<Bytes>,
  PublicKey<PublicComponents<Bytes>>,
  Block
> {
  readonly usesTable = true;
  readonly #backend: Backend;
  readonly #group: Group;
  readonly #unmasking: Unmasking;

  /** Keys come from `generateKeys` and `importSecretKey`. */
  constructor(backend: Backend, { module, blindingTable }: LoadedVariant, secret: Block) {
    super(new PublicKey(backend), secret);
    this.#backend = backend;
    this.#group = module.group;
    this.#unmasking = {
      engine: module.engine,
      group: module.group,
      codec: backend.codec,
      operation: 'unmask',
      secret: () => this.secret(),
      blindingTable,
    };
  }

  /**
   * The point m·G, compressed, for `table.solve` on this machine or another. Whoever sees the point
   * can learn m.
   */
  unmask(ciphertext: Uint8Array): Bytes {
    return unmask(this.#unmasking, ciphertext);
  }

  /** `unmask` of each ciphertext, in order. It is faster than one by one. */
  async unmaskMany(ciphertexts: Iterable<Uint8Array>, options: CallOptions = {}): Promise<Bytes[]> {
    return unmaskMany(this.#unmasking, asList(ciphertexts, 'ciphertexts'), options);
  }

  isZero(ciphertext: Uint8Array): boolean {
    return unmasksToZero(this.#unmasking, ciphertext);
  }

  /** @internal `isZero` of a batch, as numbers 0 or 1. */
  static zeroFlags(
    key: ElGamalSecretKey,
    ciphertexts: readonly Uint8Array[],
    activity: Activity,
  ): Promise<number[]> {
    return zeroFlags(key.#unmasking, ciphertexts, activity);
  }

  components(): SecretComponents<Bytes> {
    const scalar = reorderScalar(
      this.secret().view(0, this.#group.scalarBytes).slice(),
      this.#group,
    );
    return { group: this.#group.name, scalar, ...modularityOf(this.publicKey) };
  }

  toBytes(): Bytes {
    const { scalar } = this.components();
    const bytes = concatenate(writeHeader({ ...this.#backend.header, kind: 'secret key' }), scalar);
    scalar.fill(0);
    return bytes;
  }

  protected decryptList(ciphertexts: Uint8Array[], options: DecryptOptions): Promise<bigint[]> {
    return unmaskAndSolve(this.#unmasking, ciphertexts, options);
  }
}
