// Independent answers for the groups modulo a prime, from BigInt.
import { modpPrime } from '../../dist/core/modp-primes.js';
import { chacha, fromLittleEndian, joined, mod, SEED, toBigEndian } from './oracle.js';

function oracle(bits, id, security, exponentBits) {
  const prime = modpPrime(bits);
  const bytes = bits / 8;

  function inverse(x) {
    let [a, b, s, t] = [prime, x, 0n, 1n];
    while (b > 0n) [a, b, s, t] = [b, a % b, t, s - (a / b) * t];
    return mod(s, prime);
  }

  function power(exponent, base = 2n) {
    if (exponent < 0) return inverse(power(-exponent, base));
    let result = 1n;
    for (const bit of BigInt(exponent).toString(2)) {
      result = (result * result) % prime;
      if (bit === '1') result = (result * base) % prime;
    }
    return result;
  }

  const encode = (x) => toBigEndian(x, bytes);
  const scrambler = power(65536, 3n);
  return {
    group: `ffdhe${bits}` as 'ffdhe2048',
    id,
    security,
    bytes,
    exponentBits,
    prime,
    power,
    encode,
    raw: (key, m, r) => joined([encode(power(r)), encode((power(m) * power(r, key)) % prime)]),
    /** The r that the item of a batch gets under `withFixedSeed`. */
    nonceOf: (item) => BigInt.asUintN(exponentBits, fromLittleEndian(chacha(SEED, item, 64))),
    /** What a table stores for 2^i (docs/formats/tables.md). */
    hash: (i) => (((2n * scrambler * (power(i) + power(-i))) % prime) << 64n) / prime,
  };
}

export const MODP_GROUPS = [
  oracle(2048, 3, 112, 225),
  oracle(3072, 4, 128, 275),
  oracle(8192, 5, 192, 400),
];
