// Amounts as spreadsheets write them, as exact integers: with two decimals, "12,50" is 1250.
// A cell may be a secret, so no message repeats it.
import { MAX_DIGITS } from '../../core/wire.js';
import { decimalsNeeded, scaleDigits } from '../../encoding/digits.js';
import { invalid } from '../../runtime/errors.js';
import { type Mark, type Numeral, readingsOf } from './numerals.js';

export const MAX_DECIMALS = 18;
/** The digits of a float that are still right after a few operations. */
const FLOAT_DIGITS = 13;

export interface AmountStyle {
  /** How many decimals an amount may have. Default: none. */
  decimals?: number | undefined;
  /** The only decimal mark. Default: either, unless it could be a thousands separator. */
  decimalMark?: Mark | undefined;
  round?: boolean | undefined;
}

export function looksLikeAmount(text: string): boolean {
  return readingsOf(text).length > 0;
}

/** The readings that a style allows. If it has three decimals or more, 1.234 is a fraction. */
export function readingsUnder(text: string, { decimals = 0, decimalMark }: AmountStyle): Numeral[] {
  const readings = readingsOf(text);
  if (decimalMark) return readings.filter(({ mark = decimalMark }) => mark === decimalMark);
  return decimals >= 3 && readings[0]?.mark === '.' ? readings.slice(0, 1) : readings;
}

/** Reads a number, and refuses a text that has no reading or has two. */
export function numeralIn(text: string, style: AmountStyle): Numeral {
  const [numeral, rival] = readingsUnder(text, style);
  if (numeral && !rival) return numeral;
  if (numeral && rival) {
    const hint = `Remove thousands separators, or pass --decimal-mark "${numeral.mark}" for decimals and "${rival.mark}" for thousands.`;
    throw invalid(`The "${numeral.mark}" could mark decimals or thousands.`, hint);
  }
  if (!looksLikeAmount(text)) {
    const hint = 'Remove any words and units, or pick other columns with --columns.';
    throw invalid('This is not a plain number.', hint);
  }
  const problem = `This is not written with the decimal mark "${style.decimalMark}".`;
  throw invalid(problem, 'Correct it, or --decimal-mark.');
}

/** How many decimals a fraction has without a float's noise: 0.30000000000000004 has one. */
export function decimalsMeant(numeral: Numeral): number {
  const significant = numeral.digits.replace(/^0+/, '').length;
  const noise = Math.min(numeral.places, significant - FLOAT_DIGITS);
  const needed = decimalsNeeded(numeral);
  if (noise <= 0 && needed <= MAX_DECIMALS) return needed;
  const places = Math.min(numeral.places - Math.max(noise, 0), MAX_DECIMALS);
  const meant = decimalsNeeded({
    ...numeral,
    digits: String(roundedMagnitude(numeral, places)),
    places,
  });
  // A fraction that is still this long recurs, as 0.333… does. It was most likely meant in cents.
  return meant > 8 ? 2 : meant;
}

/** The number's absolute value times 10^`decimals`, with halves rounded up. */
function roundedMagnitude(numeral: Numeral, decimals: number): bigint {
  return (scaleDigits({ ...numeral, negative: false }, decimals + 1) + 5n) / 10n;
}

export function amountOf(numeral: Numeral, { decimals, round }: AmountStyle): bigint {
  if (numeral.digits.length - Math.max(numeral.places, 0) > MAX_DIGITS)
    throw invalid(`This has over ${MAX_DIGITS} digits, which no key can hold.`, 'Check the file.');
  if (numeral.places < 0) {
    const problem = 'This exponent stands for digits that a spreadsheet may have rounded away.';
    throw invalid(problem, 'Save the number in full.');
  }
  const needed = decimalsNeeded(numeral);
  if (needed <= (decimals ?? 0)) return scaleDigits(numeral, decimals ?? 0);
  if (round) return (numeral.negative ? -1n : 1n) * roundedMagnitude(numeral, decimals ?? 0);
  if (decimals === undefined) throw invalid('This is a fraction.', 'It must be a whole number.');
  const problem = `This is a fraction with more than ${decimals} decimals.`;
  throw invalid(problem, `Round it, or pass --decimals ${needed}.`);
}

export function floatOf({ negative, digits, places }: Numeral): number {
  const size = Number(`${digits}e${-places}`);
  if (size === Number.POSITIVE_INFINITY) throw invalid('This number is too large.', 'Correct it.');
  return negative ? -size : size;
}

export function parseAmount(text: string, style: AmountStyle): bigint {
  return amountOf(numeralIn(text, style), style);
}
