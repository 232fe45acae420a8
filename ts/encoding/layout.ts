// Where the slots of a packed plaintext lie. With B = 2^slotBits and s slots, it is
//
//   count·B^s + Σ value_i·B^i
//
// with a count of 1 when fresh. That is linear, so a total holds each slot's sum and its own count.
//
// Why the count shows every overflow: let values lie in [min, max], t = terms and R = Σ B^i, so that
// (B − 1)·R < B^s. A total of t or fewer is at most t·(B^s + max·R), and a total of more is at least
// (t + 1)·(B^s + min·R). The second is the greater if B − 1 ≥ t·(max − min) − min, which sets B.
//
// That holds until a total wraps around the modulus. A guard band of unused residues then catches it:
// the key's own, the one beyond a table's range, or the one that is left here under a modular key.
import { asCount, asFlag, checkOptions, type Integer, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { asRange, asTerms, type Range } from './range.js';

/** What a layout needs to know of a public key. */
export interface PackingKey {
  /** The key's operation. Only a key that adds can pack. */
  readonly operation: 'add';
  /** The key's scheme, which must decrypt without a table. */
  readonly scheme: string;
  /** What it encrypts. */
  readonly plaintextRange: Range;
  /** Whether results wrap around, so that the layout must leave a guard band of its own. */
  readonly modular: boolean;
}

/** The options of `new Packing`. Give one of `publicKey` and `range`. */
export interface PackingOptions {
  /** The key that encrypts, unless a table decrypts. */
  publicKey?: PackingKey | undefined;
  /** What a table decrypts. Whatever lies past it must fail to decrypt, and not wrap around. */
  range?: Range | undefined;
  /** The length of one value, with its sign if it has one. */
  valueBits: number;
  /** The headroom: the most plaintexts in one total. One that is scaled by k counts k times. */
  terms: Integer;
  /** Whether values may be negative. Default: `false`. */
  signed?: boolean | undefined;
  /** The values in one plaintext. Default: as many as the range holds. */
  slots?: number | undefined;
}

export interface Layout {
  valueRange: Range<bigint>;
  terms: bigint;
  slots: number;
  slotBits: number;
  detectsUpTo: bigint;
}

export const MAX_BITS = 2 ** 16;
const SPARE_BITS_IF_MODULAR = 64n;
/** The schemes whose keys encrypt far more than the table that decrypts is likely to cover. */
const SCHEMES_WITH_TABLES = ['elgamal', 'twisted-elgamal', 'bgn'];

export const usesTable = (key: PackingKey): boolean => SCHEMES_WITH_TABLES.includes(key?.scheme);

export const bitLength = (value: bigint): number => value.toString(2).length;

/** The largest total that does not wrap, and the largest that the layout may count on. */
export function roomOf({ publicKey, range }: Pick<PackingOptions, 'publicKey' | 'range'>): {
  limit: bigint;
  room: bigint;
} {
  if ((publicKey === undefined) === (range === undefined))
    throw invalid(
      phrase`Give a packing either ${['publicKey']} or, if a table decrypts, that table's range.`,
    );
  if (publicKey !== undefined && publicKey?.operation !== 'add')
    throw wrongType('publicKey', 'a public key that adds', publicKey);
  if (publicKey && usesTable(publicKey)) {
    const hint = phrase`In place of ${['publicKey']}, give that table's range, such as { min: 0, max: 2 ** 32 - 1 } for the built-in one.`;
    throw invalid(`A table decrypts under ${publicKey.scheme}.`, hint);
  }
  const limit = asRange(publicKey?.plaintextRange ?? (range as Range)).max;
  return { limit, room: publicKey?.modular ? limit >> SPARE_BITS_IF_MODULAR : limit };
}

export function planLayout(options: PackingOptions): Layout {
  checkOptions(options, ['publicKey', 'range', 'valueBits', 'terms', 'signed', 'slots']);
  const { limit, room } = roomOf(options);
  const span = 1n << BigInt(asCount(options.valueBits, 'valueBits', 1, MAX_BITS));
  const terms = asTerms(options.terms);
  if ((limit | terms) >> BigInt(MAX_BITS) > 0n)
    throw new BlindsumError(
      'LIMIT_EXCEEDED',
      phrase`${['range']} and ${['terms']} must be below 2^${MAX_BITS}.`,
    );
  const min = asFlag(options.signed ?? false, 'signed') ? -span / 2n : 0n;
  const max = min + span - 1n;
  const slotBits = bitLength(terms * (max - min) - min);

  const largestPlaintext = (slots: number): bigint => {
    const top = 1n << BigInt(slots * slotBits);
    return top + (max * (top - 1n)) / ((1n << BigInt(slotBits)) - 1n);
  };
  // The count needs room past `terms`, or the first term too many could wrap around the modulus.
  let most = Math.floor(bitLength(room) / slotBits);
  while (most > 0 && 2n * terms * largestPlaintext(most) > room) most--;

  const slots = asCount(options.slots ?? Math.max(most, 1), 'slots', 1, MAX_BITS);
  if (slots > most) {
    const needed = slots * slotBits + bitLength(2n * terms);
    const beside = room < limit ? ' beside a guard band, since the key is modular' : '';
    const problem = `The slots (${slots} of ${slotBits} bits) and the count need about ${needed} bits, and the range has ${room > 0n ? bitLength(room) : 0}${beside}.`;
    const hint = phrase`Use fewer ${['slots']}, ${['valueBits']} or ${['terms']}, or a key or table with more room, such as a Paillier key.`;
    throw new BlindsumError('OUT_OF_RANGE', problem, hint);
  }
  const valueRange = Object.freeze({ min, max });
  return { valueRange, terms, slots, slotBits, detectsUpTo: limit / largestPlaintext(slots) };
}
