import type { Constraint } from '../../proofs/aggregate/constraints.js';
import { bitLength, LIMB_BITS, MAX_SLOT, slotsFrom, type Term, upTo, wholeBytes } from './codec.js';

/** A number from 0 to `max` in consecutive slots, as its digits to the base 2^16, lowest first. */
export class Limbs {
  readonly slots: readonly number[];
  /** The number, as a sum over its slots. */
  readonly terms: readonly Term[];
  readonly #max: bigint;

  constructor(first: number, max: bigint) {
    this.slots = slotsFrom(first, Math.ceil(bitLength(max) / Number(LIMB_BITS)));
    this.terms = this.slots.map((slot, at) => [slot, 1n << (LIMB_BITS * BigInt(at))]);
    this.#max = max;
  }

  /** Bounds each limb, which holds the number to whole bytes. */
  limbRanges(): Constraint[] {
    return this.split(wholeBytes(this.#max)).map((max, at) =>
      upTo([[this.slots[at] as number, 1n]], max),
    );
  }

  /** Bounds each limb, and holds the number to `max` exactly. */
  ranges(): Constraint[] {
    const whole = upTo(this.terms, this.#max);
    if (this.slots.length === 1) return [whole];
    return this.#max === wholeBytes(this.#max) ? this.limbRanges() : [...this.limbRanges(), whole];
  }

  split(value: bigint): bigint[] {
    return this.slots.map((_, at) => (value >> (LIMB_BITS * BigInt(at))) & MAX_SLOT);
  }

  /** The total of the numbers, from the totals of all of a field's slots. */
  join(totals: readonly bigint[]): bigint {
    return this.terms.reduce((sum, [slot, weight]) => sum + weight * (totals[slot] as bigint), 0n);
  }
}
