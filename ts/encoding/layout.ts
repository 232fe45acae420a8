// Where the slots of a packed plaintext lie. With B = 2^slotBits and s slots, it is
//
//   count·B^s + Σ value_i·B^i
//
// with a count of 1 when fresh. That is linear, so a total holds each slot's sum and its own count.
//
// Why the count shows every overflow: let values lie in [min, max], t = terms and R = Σ B^i, so that
// (B − 1)·R < B^s. A total of t or fewer is at most t·(B^s + max·R), and a total of more is at least
// (t + 1)·(B^s + min·R). The second is the greater if B − 1 ≥ t·(max − min) − min, which sets B.
import { asChoice, asCount, checkOptions, type Integer } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { asRange, asTerms, type Range } from './range.js';

/** The options of `new Packing`. */
export interface PackingOptions {
  /** What decrypts: a key's `plaintextRange`, or a table's range if a table decrypts. */
  range: Range;
  /** Of one value, with its sign if it has one. */
  valueBits: number;
  /** The headroom: the most plaintexts in one total. One that is scaled by k counts k times. */
  terms: Integer;
  /** Default: `false`. */
  signed?: boolean | undefined;
  /** Default: as many as the range holds. */
  slots?: number | undefined;
}

export interface Layout {
  valueRange: Range<bigint>;
  terms: bigint;
  slots: number;
  slotBits: number;
  detectsUpTo: bigint;
}

const MAX_BITS = 2 ** 16;

const bitLength = (value: bigint): number => value.toString(2).length;

export function planLayout(options: PackingOptions): Layout {
  checkOptions(options, ['range', 'valueBits', 'terms', 'signed', 'slots']);
  const room = asRange(options.range).max;
  const span = 1n << BigInt(asCount(options.valueBits, 'valueBits', 1, MAX_BITS));
  const terms = asTerms(options.terms);
  if ((room | terms) >> BigInt(MAX_BITS) > 0n)
    throw new BlindsumError('LIMIT_EXCEEDED', `range and terms must be below 2^${MAX_BITS}.`);
  const min = asChoice(options.signed ?? false, 'signed', [true, false]) ? -span / 2n : 0n;
  const max = min + span - 1n;
  const slotBits = bitLength(terms * (max - min) - min);

  /** How many of the largest plaintext add up within the range. */
  const capacity = (slots: number): bigint => {
    const top = 1n << BigInt(slots * slotBits);
    return room / (top + (max * (top - 1n)) / ((1n << BigInt(slotBits)) - 1n));
  };
  // The count needs room past `terms`, or the first term too many could wrap around the modulus.
  let most = Math.floor(bitLength(room) / slotBits);
  while (most > 0 && capacity(most) < 2n * terms) most--;

  const slots = asCount(options.slots ?? Math.max(most, 1), 'slots', 1, MAX_BITS);
  if (slots > most) {
    throw new BlindsumError(
      'OUT_OF_RANGE',
      `The range holds ${most} slots of ${slotBits} bits beside the count, not ${slots}. Use fewer slots, valueBits or terms, or a larger key or table.`,
    );
  }
  const valueRange = Object.freeze({ min, max });
  return { valueRange, terms, slots, slotBits, detectsUpTo: capacity(slots) };
}
