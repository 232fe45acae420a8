// How one field becomes plaintexts. Each is a slot of at most 16 bits that is never negative, so
// every total is within reach of a table, and a missing answer is all zeros.
import type { Combination, Constraint } from '../../proofs/aggregate/constraints.js';
import type { Field } from '../fields.js';

export const LIMB_BITS = 16n;
export const MAX_SLOT = 2n ** LIMB_BITS - 1n;

export interface Codec {
  /** The field as plain JSON with its defaults, less the options that all fields have. */
  json: Field;
  /** The number of slots. */
  width: number;
  /** What is proved of the slots, which are numbered from 0. Each slot has a range. */
  constraints(): Constraint[];
  encode(answer: unknown): bigint[];
  /** The result, from each slot's total over `count` answers. */
  summarise(totals: readonly bigint[], count: number): unknown;
}

/** In a codec's constraints: the slot that is 1 if there is an answer, and else 0. */
export const PRESENT = -1;

export type Term = Combination['terms'][number];

export const slotsFrom = (first: number, count: number): number[] =>
  Array.from({ length: count }, (_, at) => first + at);

export const sumOf = (slots: readonly number[]): Term[] => slots.map((slot) => [slot, 1n]);

/** The constraint that a sum of terms is from 0 to `max`. */
export const upTo = (terms: readonly Term[], max: bigint): Constraint => ({
  type: 'range',
  value: { terms },
  min: 0n,
  max,
});

export const bitsAt = (slots: readonly number[]): Constraint[] =>
  slots.map((slot) => upTo([[slot, 1n]], 1n));

export const bitLength = (value: bigint): number => value.toString(2).length;

/** The largest number of as many bytes as `value`. Such a bound is the cheapest to prove. */
export const wholeBytes = (value: bigint): bigint =>
  256n ** BigInt(Math.ceil(bitLength(value) / 8)) - 1n;
