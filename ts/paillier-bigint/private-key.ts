import { bitLength } from '../bignum/natural.js';
import { wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { asKeyPart, type Factors } from '../schemes/paillier/bigint-parts.js';
import { demand } from '../schemes/residue/parts.js';
import { decryption, randomFactorRecovery } from './decryption.js';
import { perKey } from './per-key.js';
import { asCiphertext, type PublicKey } from './public-key.js';

function factorsOf({ n, _p: p, _q: q }: PrivateKey): Factors | undefined {
  if (p === undefined || q === undefined) return undefined;
  demand(p * q === n && p !== q, 'p and q are not two primes whose product is n');
  return { p, q };
}

const decryptionOf = perKey((key: PrivateKey) => {
  const { n, lambda, mu, publicKey } = key;
  return decryption({ n, g: publicKey.g, lambda, mu, factors: factorsOf(key) });
});

const recoveryOf = perKey((key: PrivateKey) => {
  if (key.publicKey.g !== key.n + 1n) {
    const hint = 'Make the keys with generateRandomKeys(bitLength, true).';
    throw new RangeError(`The random factor can be found only if g is n + 1. ${hint}`);
  }
  const factors = factorsOf(key);
  if (factors) return randomFactorRecovery(key.n, factors);
  const problem = 'The random factor can be found only with p and q.';
  throw new BlindsumError('INVALID_KEY', problem, 'Pass them to the constructor of PrivateKey.');
});

/** A Paillier private key. Its parts are bigints, which cannot be wiped. */
export class PrivateKey {
  /** The exponent of decryption: a multiple of both p - 1 and q - 1. */
  readonly lambda: bigint;
  /** The inverse of (g^lambda mod n² - 1) / n, modulo n. */
  readonly mu: bigint;
  /** One prime of n, if it was given. */
  readonly _p: bigint | undefined;
  /** The other prime of n, if it was given. */
  readonly _q: bigint | undefined;
  /** The public key that belongs to this one. */
  readonly publicKey: PublicKey;

  /** Makes a key from its stored parts. Its first use checks that they belong together. */
  constructor(lambda: bigint, mu: bigint, publicKey: PublicKey, p?: bigint, q?: bigint) {
    this.lambda = asKeyPart(lambda, 'lambda');
    this.mu = asKeyPart(mu, 'mu');
    this._p = p === undefined ? p : asKeyPart(p, 'p');
    this._q = q === undefined ? q : asKeyPart(q, 'q');
    if (typeof publicKey?.n !== 'bigint' || typeof publicKey.g !== 'bigint')
      throw wrongType('publicKey', 'a PublicKey', publicKey, 'INVALID_KEY');
    this.publicKey = publicKey;
  }

  /** The length of the modulus. */
  get bitLength(): number {
    return bitLength(this.n);
  }

  /** The modulus. */
  get n(): bigint {
    return this.publicKey.n;
  }

  /** The plaintext, from 0 to n - 1. A ciphertext of another key gives a random number. */
  decrypt(c: bigint): bigint {
    return decryptionOf(this)(asCiphertext(c));
  }

  /**
   * The r of a ciphertext g^m · r^n, modulo n. It needs p and q, and throws a `RangeError` unless g
   * is n + 1, as in the simple variant.
   */
  getRandomFactor(c: bigint): bigint {
    return recoveryOf(this)(asCiphertext(c));
  }
}
