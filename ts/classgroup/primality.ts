// Miller and Rabin's test with fixed bases, for public numbers.

export const SHORT_BITS = 64;
/** No composite of SHORT_BITS bits is a strong probable prime to all of these. */
const SHORT_BASES = [2n, 3n, 5n, 7n, 11n, 13n, 17n, 19n, 23n, 29n, 31n, 37n];

function isStrongProbablePrime(n: bigint, base: bigint): boolean {
  const digits = (n - 1n).toString(2);
  const oddLength = digits.lastIndexOf('1') + 1;
  let power = 1n;
  for (const digit of digits.slice(0, oddLength))
    power = (power * power * (digit === '1' ? base : 1n)) % n;
  if (power === 1n) return true;
  for (let i = oddLength; i < digits.length; i++, power = (power * power) % n)
    if (power === n - 1n) return true;
  return false;
}

/** Tests for a prime, exactly up to SHORT_BITS bits. A longer composite passes only if made to. */
export const passesForPrime = (n: bigint): boolean =>
  SHORT_BASES.includes(n) ||
  (n > 2n && SHORT_BASES.every((base) => isStrongProbablePrime(n, base)));
