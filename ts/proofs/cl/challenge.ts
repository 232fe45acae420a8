// The Fiat-Shamir challenges of proofs in class groups.
import { bitLength, fromBigEndian } from '../../bignum/natural.js';
import type { ParameterSet } from '../../schemes/cl/parameter-set.js';

/** A challenge is as long as the security level, but shorter than q, so that no two are congruent. */
export function challengeBitsOf({ security, components }: ParameterSet): number {
  return Math.min(security, bitLength(components.primes[0] as bigint) - 1);
}

export function challengeOf(parameterSet: ParameterSet, digest: Uint8Array): bigint {
  return BigInt.asUintN(challengeBitsOf(parameterSet), fromBigEndian(digest));
}
