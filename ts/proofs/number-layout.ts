import { bitLength, fromBigEndian, toBigEndian } from '../bignum/natural.js';
import { ByteReader } from '../core/byte-reader.js';
import { concatenateAll } from '../core/bytes.js';
import type { Bytes } from '../runtime/arguments.js';
import { damagedProof } from './errors.js';

/** The bytes of a proof that is a list of natural numbers, each big-endian and of a fixed width. */
export class NumberLayout {
  readonly length: number;
  readonly #bits: readonly number[];

  /** Number i is below 2^bits[i]. */
  constructor(bits: readonly number[]) {
    this.#bits = bits;
    this.length = bits.reduce((sum, each) => sum + Math.ceil(each / 8), 0);
  }

  write(values: readonly bigint[]): Bytes {
    return concatenateAll(
      this.#bits.map((bits, at) => toBigEndian(values[at] as bigint, Math.ceil(bits / 8))),
    );
  }

  /** The numbers, or `undefined` if the length is wrong or a number is past its bound. */
  read(bytes: Uint8Array): bigint[] | undefined {
    if (bytes.length !== this.length) return undefined;
    const reader = new ByteReader(bytes, damagedProof);
    const values = this.#bits.map((bits) => fromBigEndian(reader.take(Math.ceil(bits / 8))));
    const fits = values.every((value, at) => bitLength(value) <= (this.#bits[at] as number));
    return fits ? values : undefined;
  }
}
