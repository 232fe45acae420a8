import { modularityOf } from '../../core/base-public-key.js';
import { concatenate } from '../../core/bytes.js';
import { writeHeader } from '../../core/header.js';
import type { Modularity } from '../../core/plaintexts.js';
import { wipeAll } from '../../core/secret-holder.js';
import { type DecryptOptions, SecretKey } from '../../core/secret-key.js';
import { CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asList, type Bytes, checkOptions } from '../../runtime/arguments.js';
import type { Block } from '../../runtime/heap.js';
import { inPartitions } from '../../runtime/partitions.js';
import {
  type Unmasking,
  unmask,
  unmaskAndSolve,
  unmaskMany,
  unmasksToZero,
} from '../elgamal/unmasking.js';
import type { Levels } from './backends.js';
import { G1, GT } from './module.js';
import { isProduct } from './products.js';
import { BgnPublicKey } from './public-key.js';
import { BGN_SOLVING } from './solver.js';

/** A secret key's plain parts. */
export interface SecretComponents<Data = Uint8Array> extends Modularity {
  /** The secret s of G1, in 32 big-endian bytes. */
  g1Scalar: Data;
  /** The secret t of G2, in 32 big-endian bytes. */
  g2Scalar: Data;
}

/** Decrypts fresh ciphertexts and products, each by a search in its own group. */
export class BgnSecretKey extends SecretKey<SecretComponents<Bytes>, BgnPublicKey, Block> {
  readonly usesTable = true;
  readonly #levels: Levels;
  readonly #fresh: Unmasking;
  readonly #products: Unmasking;

  /** Keys come from `generateKeys` and `importSecretKey`. */
  constructor(levels: Levels, secret: Block) {
    super(new BgnPublicKey(levels), secret);
    const { module, fresh, products } = levels;
    const common = { engine: module.engine, secret: () => this.secret(), solving: BGN_SOLVING };
    this.#levels = levels;
    this.#fresh = { ...common, group: G1, codec: fresh.codec, operation: 'unmask' };
    this.#products = { ...common, group: GT, codec: products.codec, operation: 'unmask_product' };
  }

  /**
   * m·P in G1, or for a product m·e(P, Q) in GT, compressed, for a table of that group on this
   * machine or another. Whoever sees it can learn m.
   */
  unmask(ciphertext: Uint8Array): Bytes {
    return unmask(this.#levelOf(ciphertext), ciphertext);
  }

  /** `unmask` of each ciphertext, in order. It is faster than one by one. */
  async unmaskMany(ciphertexts: Iterable<Uint8Array>, options: CallOptions = {}): Promise<Bytes[]> {
    const list = asList(ciphertexts, 'ciphertexts');
    if (!list.some(isProduct)) return unmaskMany(this.#fresh, list, options);
    checkOptions(options, CALL_OPTIONS);
    return inPartitions(
      list,
      (ciphertext) => this.#levelOf(ciphertext),
      options,
      (level, pick, call) => unmaskMany(level, pick(list), call),
    );
  }

  isZero(ciphertext: Uint8Array): boolean {
    return unmasksToZero(this.#levelOf(ciphertext), ciphertext);
  }

  components(): SecretComponents<Bytes> {
    const scalarAt = (start: number): Bytes =>
      this.secret()
        .view(start, start + G1.scalarBytes)
        .slice()
        .reverse();
    const [g1Scalar, g2Scalar] = [scalarAt(0), scalarAt(this.#levels.module.integerBytes)];
    return { g1Scalar, g2Scalar, ...modularityOf(this.publicKey) };
  }

  toBytes(): Bytes {
    const { g1Scalar, g2Scalar } = this.components();
    const scalars = [g1Scalar, g2Scalar];
    const header = writeHeader({ ...this.#levels.fresh.header, kind: 'secret key' });
    const bytes = concatenate(header, ...scalars);
    wipeAll(scalars);
    return bytes;
  }

  protected decryptList(ciphertexts: Uint8Array[], options: DecryptOptions): Promise<bigint[]> {
    if (!ciphertexts.some(isProduct)) return unmaskAndSolve(this.#fresh, ciphertexts, options);
    return inPartitions(
      ciphertexts,
      (ciphertext) => this.#levelOf(ciphertext),
      options,
      (level, pick, call) => unmaskAndSolve(level, pick(ciphertexts), { ...options, ...call }),
    );
  }

  #levelOf(ciphertext: Uint8Array): Unmasking {
    return isProduct(ciphertext) ? this.#products : this.#fresh;
  }
}
