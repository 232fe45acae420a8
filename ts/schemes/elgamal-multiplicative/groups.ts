// The groups of RFC 7919 that keys may be on. No other prime is taken: proving one safe takes long.
import type { Natural } from '../../bignum/natural.js';
import { modpPrime } from '../../core/modp-primes.js';
import { invalid } from '../../runtime/errors.js';
import { badKey } from '../residue/parts.js';
import type { Size } from '../residue/size.js';

// The exponents are a little longer than the RFC's least.
const GROUPS = [
  { bits: 2048, exponentBits: 256 },
  { bits: 3072, exponentBits: 288 },
  { bits: 8192, exponentBits: 416 },
] as const;

/** The smallest group that is large enough. */
export function groupOfSize(size: Size): { p: bigint; exponentBits: number } {
  const group = GROUPS.find(({ bits }) => bits >= size.bits);
  if (group) return { p: modpPrime(group.bits), exponentBits: group.exponentBits };
  throw invalid('The groups of RFC 7919 end at 8192 bits, or 192-bit security.', 'Ask for less.');
}

/** The length of exponents modulo a prime of RFC 7919. It refuses any other prime. */
export function exponentBitsFor(p: Natural): number {
  const group = GROUPS.find(({ bits }) => bits === p.bits && p.equals(modpPrime(bits)).isSet);
  if (group) return group.exponentBits;
  throw badKey('p is not the prime of ffdhe2048, ffdhe3072 or ffdhe8192');
}
