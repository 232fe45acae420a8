// What the proofs in class groups share: their challenges, and their numbers as bytes.
import { bitLength, fromBigEndian } from '../../bignum/natural.js';
import { joined } from '../../core/bytes.js';
import type { Setting } from '../../schemes/cl/setting.js';

/** As many as the security level. Two challenges must not be congruent modulo q. */
export function challengeBitsOf({ security, components }: Setting): number {
  return Math.min(security, bitLength(components.primes[0] as bigint) - 1);
}

export function challengeOf(setting: Setting, digest: Uint8Array): bigint {
  return BigInt.asUintN(challengeBitsOf(setting), fromBigEndian(digest));
}

/** Public numbers that are not negative, each big-endian in the bytes that its bound takes. */
export class NumberRecord {
  readonly length: number;
  readonly #bits: readonly number[];

  constructor(bits: readonly number[]) {
    this.#bits = bits;
    this.length = bits.reduce((sum, each) => sum + Math.ceil(each / 8), 0);
  }

  write(values: readonly bigint[]): Uint8Array {
    return joined(
      this.#bits.map((bits, place) =>
        Array.from({ length: Math.ceil(bits / 8) }, (_, byte) =>
          Number(BigInt.asUintN(8, (values[place] as bigint) >> BigInt(8 * byte))),
        ).reverse(),
      ),
    );
  }

  /** `undefined` if the length is wrong, or a number is past its bound. */
  read(bytes: Uint8Array): bigint[] | undefined {
    if (bytes.length !== this.length) return undefined;
    let end = 0;
    const values = this.#bits.map((bits) => {
      const start = end;
      end += Math.ceil(bits / 8);
      return fromBigEndian(bytes.subarray(start, end));
    });
    const fits = values.every((value, place) => bitLength(value) <= (this.#bits[place] as number));
    return fits ? values : undefined;
  }
}
