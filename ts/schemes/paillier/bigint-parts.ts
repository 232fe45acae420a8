// The parts of a key as paillier-bigint holds them: bigints, with lambda in place of the primes.
import { squareRoot } from '../../bignum/natural.js';
import { MAX_RING_BITS } from '../../bignum/ring.js';
import { wrongType } from '../../runtime/arguments.js';
import { badKey, tooLong } from '../residue/parts.js';

export interface Factors {
  p: bigint;
  q: bigint;
}

export function asKeyPart(part: unknown, name: string): bigint {
  if (typeof part !== 'bigint')
    throw wrongType(`The key's ${name}`, 'a bigint', part, 'INVALID_KEY');
  if (part <= 0n) throw badKey(`${name} is not positive`);
  if (part >> BigInt(MAX_RING_BITS) > 0n) throw tooLong(name);
  return part;
}

/**
 * Factors n, since that package's keys are often stored without p and q. Either form of lambda divides
 * (p - 1)(q - 1) = n - (p + q - 1), and for random primes far exceeds p + q, so n mod lambda gives
 * their sum, and a square root their difference.
 */
export function factorsFromLambdaVartime(n: bigint, lambda: bigint): Factors | undefined {
  const sum = (n % lambda) + 1n;
  const square = sum * sum - 4n * n;
  const difference = square > 0n ? squareRoot(square) : 0n;
  const [p, q] = [(sum + difference) / 2n, (sum - difference) / 2n];
  return p * q === n ? { p, q } : undefined;
}
