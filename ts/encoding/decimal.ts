// Fixed-point decimals: with two decimals, "12.50" is the plaintext 1250.
import { asCount, asInteger, checkOptions, type Integer, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { decimalsNeeded, formatScaled, scaleDigits } from './digits.js';
import { asRange, asTerms, holds, type Range } from './range.js';

/** The options of `encodeDecimal` and `decodeDecimal`. */
export interface DecimalOptions {
  /** Digits after the point. */
  decimals: number;
  /** What the plaintext must lie in: a key's `plaintextRange`, or what a table decrypts. */
  range?: Range | undefined;
  /** The most values in one total; a value scaled by k counts k times. It needs `range`. */
  terms?: Integer | undefined;
}

const MAX_DECIMALS = 1000;
const MAX_CHARACTERS = 20_000;
const DECIMAL = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?$/;

function readOptions(options: DecimalOptions) {
  checkOptions(options, ['decimals', 'range', 'terms']);
  if (options.terms !== undefined && options.range === undefined)
    throw invalid(phrase`${['terms']} needs a ${['range']} for the total to fit in.`);
  return {
    decimals: asCount(options.decimals, 'decimals', 0, MAX_DECIMALS),
    range: options.range === undefined ? undefined : asRange(options.range),
    terms: asTerms(options.terms ?? 1),
  };
}

function parse(text: string, decimals: number): bigint {
  if (text.length > MAX_CHARACTERS) {
    const problem = `A decimal may have ${MAX_CHARACTERS} characters at most.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Check the value.');
  }
  const [matched, sign, whole = '', fraction = ''] = DECIMAL.exec(text) ?? [];
  if (matched === undefined) {
    const hint = 'Write a sign, digits and a point, with no spaces, commas or exponent.';
    throw invalid('This is not a plain decimal.', hint);
  }
  const number = { negative: sign === '-', digits: whole + fraction, places: fraction.length };
  if (decimalsNeeded(number) <= decimals) return scaleDigits(number, decimals);
  const problem = `This has more than ${decimals} decimals.`;
  throw invalid(problem, phrase`Round it, or raise ${['decimals']}.`);
}

/**
 * The value times 10^`decimals`, exactly. An integer counts whole units.
 *
 * @example
 * encodeDecimal('2.01', { decimals: 2, range: publicKey.plaintextRange, terms: 1000 }); // 201n
 */
export function encodeDecimal(value: string | Integer, options: DecimalOptions): bigint {
  const { decimals, range, terms } = readOptions(options);
  if (typeof value !== 'string' && typeof value !== 'bigint' && !Number.isSafeInteger(value))
    throw wrongType('A decimal', 'a string such as "2.01", a bigint or a whole number', value);
  const scaled =
    typeof value === 'string' ? parse(value, decimals) : BigInt(value) * 10n ** BigInt(decimals);
  if (!range || holds(range, scaled * terms)) return scaled;
  const [problem, fewer] = holds(range, scaled)
    ? [`A total of ${terms} such values would leave the range.`, phrase`${['terms']} or `]
    : ['The value is outside the range.', ''];
  const hint = phrase`Use fewer ${fewer}${['decimals']}, or a larger key or table.`;
  throw new BlindsumError('OUT_OF_RANGE', problem, hint);
}

/**
 * The text of a plaintext or a total, with all its decimals.
 *
 * @example
 * decodeDecimal(-5n, { decimals: 2 }); // '-0.05'
 */
export function decodeDecimal(plaintext: Integer, options: DecimalOptions): string {
  const { decimals, range } = readOptions(options);
  const scaled = asInteger(plaintext, 'A plaintext');
  if (!range || holds(range, scaled)) return formatScaled(scaled, decimals);
  const problem = 'The plaintext is outside the range.';
  throw new BlindsumError('OUT_OF_RANGE', problem, 'Check the range, and what was added.');
}
