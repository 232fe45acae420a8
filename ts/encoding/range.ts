// What a plaintext may be, and how many of them one total may hold.
import { asInteger, type Integer, wrongType } from '../runtime/arguments.js';
import { invalid, phrase } from '../runtime/errors.js';

/** An interval around zero with both ends included, such as a key's `plaintextRange`. */
export interface Range<End = Integer> {
  /** The least value. */
  readonly min: End;
  /** The largest value. */
  readonly max: End;
}

export function asRange(range: Range): Range<bigint> {
  if (typeof range !== 'object' || range === null)
    throw wrongType('range', "{ min, max }, such as a key's plaintextRange", range);
  const [min, max] = [
    asInteger(range.min, ['range', 'min']),
    asInteger(range.max, ['range', 'max']),
  ];
  if (min <= 0n && max >= 0n) return { min, max };
  throw invalid(phrase`${['range']} must hold zero, which is the empty sum.`);
}

export const holds = ({ min, max }: Range<bigint>, value: bigint): boolean =>
  value >= min && value <= max;

export function asTerms(value: unknown): bigint {
  const terms = asInteger(value, 'terms');
  if (terms >= 1n) return terms;
  throw invalid(phrase`${['terms']} must be at least 1.`);
}
