// Real numbers as plaintexts. Each is checked against a public limit as it is rounded, the limits
// give a bound on every sum, and the bound is checked against what decrypts before training starts.
// So no sum can wrap around or spill into its neighbour.
import { BlindsumError } from 'blindsum';
import { upTo } from './lists.js';

export const bitLength = (value: bigint): number => value.toString(2).length;

/** Values within ±`limit`, as multiples of 2^-`precision`. */
export class FixedPoint {
  /** The integer that stands for 1. */
  readonly one: number;
  /** The largest absolute value of any of its integers. */
  readonly bound: bigint;
  readonly #limit: number;

  constructor(limit: number, precision: number) {
    this.one = 2 ** precision;
    this.bound = BigInt(limit * this.one);
    this.#limit = limit;
  }

  encode(value: number): number {
    if (Math.abs(value) <= this.#limit) return Math.round(value * this.one);
    const reason = `A value has left its range of ±${this.#limit}, so the training is diverging. Use a lower rate.`;
    throw new BlindsumError('OUT_OF_RANGE', reason);
  }
}

/** What decrypts under a key: every m with |m| < 2^`bits`, and quickly up to `quickBits`. */
export interface Room {
  bits: number;
  quickBits: number;
}

/**
 * Sums within ±`bound`, side by side in a plaintext as its signed digits: Σ sumᵢ·2^(i·width).
 * `Packing` keeps a count above its slots, which would not survive joining totals under encryption.
 */
export class Slots {
  /** The bits of a slot, with its sign. */
  readonly width: number;
  /** Slots in a plaintext. */
  readonly count: number;
  /** Every plaintext has |m| < 2^bits. */
  readonly bits: number;
  readonly #bound: bigint;

  constructor(bound: bigint, room: Room, packing: boolean) {
    this.width = bitLength(bound) + 1;
    this.count = packing ? Math.max(1, Math.floor((room.quickBits + 1) / this.width)) : 1;
    this.bits = this.count * this.width - 1;
    this.#bound = bound;
    if (this.bits > room.bits) {
      const reason = `A sum may need ${this.bits} bits, and this scheme decrypts ${room.bits}. Use a lower precision, fewer rows at a time, or Paillier.`;
      throw new BlindsumError('OUT_OF_RANGE', reason);
    }
  }

  join(values: number[]): bigint {
    return values.reduceRight((above, value) => (above << BigInt(this.width)) + BigInt(value), 0n);
  }

  /** The `length` sums in a plaintext. Anything that honest sums cannot give is an error. */
  split(plaintext: bigint, length: number): number[] {
    let rest = plaintext;
    const sums = upTo(length).map(() => {
      const sum = BigInt.asIntN(this.width, rest);
      rest = (rest - sum) >> BigInt(this.width);
      return sum;
    });
    if (rest === 0n && sums.every((sum) => sum >= -this.#bound && sum <= this.#bound))
      return sums.map(Number);
    const reason = 'A sum is past its bound. Check that both parties run the same program.';
    throw new BlindsumError('OUT_OF_RANGE', reason);
  }
}
