// How python-paillier turns numbers into plaintexts:
//
//     value = mantissa · 16^exponent,  |mantissa| < floor(n / 3)
//
// The mantissa is encrypted and the exponent is public. The middle third of the residues is left
// unused, so that the sum of two mantissas which overflows can be told from one that does not.
import { bitLength } from '../bignum/natural.js';
import { magnitude } from '../core/integers.js';
import { asInteger, checkOptions, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { FLOAT_BITS, fromFloat, toFloat } from './floats.js';
import { shiftedToNearest } from './integers.js';

/** A `bigint` is Python's `int`, and a `number`, whole or not, is its `float`. */
export type PheValue = bigint | number;

/** How a value gets its exponent. */
export interface PheEncodingOptions {
  /** Rounds to a multiple of the largest power of 16 that is at most this. Default: no rounding. */
  precision?: number | undefined;
  /** Lowers a higher exponent to this one. */
  maxExponent?: number | undefined;
}

export interface Encoded {
  mantissa: bigint;
  exponent: number;
}

export const DIGIT_BITS = 4;
// Beyond what any chain of products reaches before its mantissa overflows, and still cheap to decode.
const MAX_EXPONENT = 2 ** 20;

/** python-paillier's `max_int`. */
export const largestMantissa = (n: bigint): bigint => n / 3n - 1n;

export const fits = (mantissa: bigint, n: bigint): boolean =>
  magnitude(mantissa) <= largestMantissa(n);

export function asExponent(value: unknown, name: string): number {
  const exponent = Number(asInteger(value, name));
  if (Math.abs(exponent) <= MAX_EXPONENT) return exponent;
  const problem = `${name} must be within ±${MAX_EXPONENT}.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Check where the number came from.');
}

/** The highest exponent that loses none of the bits which the value's type could hold. */
function losslessExponent(value: PheValue): number {
  if (typeof value === 'bigint') return 0;
  const { significand, power } = fromFloat(value);
  const top = value === 0 ? 0 : bitLength(magnitude(significand)) + power;
  return Math.floor((top - FLOAT_BITS) / DIGIT_BITS);
}

function exponentFor(precision: number): number {
  // A quotient of rounded logarithms, as in Python, so that the two agree at the powers of 16.
  if (Number.isFinite(precision) && precision > 0)
    return Math.floor(Math.log(precision) / Math.log(16));
  throw invalid(phrase`${['precision']} must be a positive number, such as 1e-6.`);
}

export function encode(value: PheValue, n: bigint, options: PheEncodingOptions = {}): Encoded {
  checkOptions(options, ['precision', 'maxExponent']);
  if (typeof value !== 'bigint' && !Number.isFinite(value))
    throw wrongType('The value', 'a bigint or a finite number', value);
  const { precision, maxExponent = MAX_EXPONENT } = options;
  const exponent = Math.min(
    precision === undefined ? losslessExponent(value) : exponentFor(precision),
    asExponent(maxExponent, 'maxExponent'),
  );
  const { significand, power } =
    typeof value === 'bigint' ? { significand: value, power: 0 } : fromFloat(value);
  const mantissa = shiftedToNearest(significand, power - DIGIT_BITS * exponent);
  if (fits(mantissa, n)) return { mantissa, exponent };
  const problem = 'The value needs a mantissa of over a third of the modulus.';
  const hint = 'Use a smaller value, a coarser precision or a larger key.';
  throw new BlindsumError('OUT_OF_RANGE', problem, hint);
}

export function decode({ mantissa, exponent }: Encoded, n: bigint): PheValue {
  if (!fits(mantissa, n)) {
    const problem = 'The number overflowed, or was encrypted under another key.';
    const hint = 'Check the key, or compute it with a coarser precision or fewer products.';
    throw new BlindsumError('OUT_OF_RANGE', problem, hint);
  }
  if (exponent >= 0) return mantissa << BigInt(DIGIT_BITS * exponent);
  const value = toFloat({ significand: mantissa, power: DIGIT_BITS * exponent });
  if (Number.isFinite(value)) return value;
  const hint = 'Check the key, or decrypt its ciphertext to get the mantissa.';
  throw new BlindsumError('OUT_OF_RANGE', 'The number is too large for a float.', hint);
}
