// Real numbers as plaintexts. Each is checked against a public limit as it is rounded, the limits
// give a bound on every sum, and the bound is checked against what decrypts before training starts.
// So no sum can wrap around or spill into its neighbour.
import { BlindsumError } from 'blindsum';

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
