// An upper bound on the size of an encrypted mantissa, carried through every step, so that a step
// which could overflow is refused.
import { bitLength } from '../bignum/natural.js';
import { magnitude } from '../core/integers.js';
import { FLOAT_BITS } from './floats.js';
import { DIGIT_BITS, largestMantissa } from './phe-encoding.js';

export interface Bound {
  readonly size: bigint;
  /** False once a ciphertext from elsewhere has gone in. Only the key's guard band checks those. */
  readonly isProven: boolean;
}

/** A ciphertext from elsewhere is taken to hold the longest mantissa that a float is given. */
export const ASSUMED_BOUND: Bound = {
  size: 1n << BigInt(FLOAT_BITS + DIGIT_BITS - 1),
  isProven: false,
};

/** The bound of a mantissa that is about to be encrypted. It keeps only the number of bits. */
export function boundOf(mantissa: bigint, n: bigint): Bound {
  const allOnes = (1n << BigInt(bitLength(magnitude(mantissa) | 1n))) - 1n;
  const largest = largestMantissa(n);
  return { size: allOnes < largest ? allOnes : largest, isProven: true };
}

export const sumOfBounds = (a: Bound, b: Bound): Bound => ({
  size: a.size + b.size,
  isProven: a.isProven && b.isProven,
});

export const scaledBound = ({ size, isProven }: Bound, factor: bigint): Bound => ({
  size: size * magnitude(factor),
  isProven,
});
