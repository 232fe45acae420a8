// Means and variances from exact sums, with one rounding at the very end.
import { formatScaled } from '../../encoding/digits.js';
import type { NumberResult } from '../fields.js';
import { bitLength } from './codec.js';

/** The float nearest to a fraction, or null if the denominator is not positive. */
export function ratio(numerator: bigint, denominator: bigint): number | null {
  if (denominator <= 0n) return null;
  const size = numerator < 0n ? -numerator : numerator;
  // With 64 bits or more in the quotient, its last bit can stand for any remainder.
  const shift = Math.max(0, 65 + bitLength(denominator) - bitLength(size));
  const scaled = size << BigInt(shift);
  const quotient = (scaled / denominator) | BigInt(scaled % denominator !== 0n);
  return Number(numerator < 0n ? -quotient : quotient) / 2 ** shift;
}

/** Sums count units of 10^−`decimals`, and `squares` the squares of such units. */
export function momentsOf(
  { count, sum, squares }: { count: number; sum: bigint; squares: bigint | undefined },
  decimals: number,
): NumberResult {
  const [n, unit] = [BigInt(count), 10n ** BigInt(decimals)];
  const first = { count, sum: formatScaled(sum, decimals), mean: ratio(sum, n * unit) };
  if (squares === undefined) return first;
  const spread = n * squares - sum * sum;
  return {
    ...first,
    sumOfSquares: formatScaled(squares, 2 * decimals),
    variance: ratio(spread, n * n * unit * unit),
    sampleVariance: ratio(spread, n * (n - 1n) * unit * unit),
  };
}
