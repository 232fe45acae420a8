// The keys of paillier-bigint, which decrypts as m = L(c^lambda mod n²) · mu mod n, where
// L(x) = (x - 1) / n and lambda is any multiple of both p - 1 and q - 1.
import { inverseVartime } from '../core/integers.js';
import { BlindsumError } from '../runtime/errors.js';
import type { KeyImportOptions } from '../schemes/import-options.js';
import {
  asKeyPart,
  type Factors,
  factorsFromLambdaVartime,
} from '../schemes/paillier/bigint-parts.js';
import {
  importPublicKey,
  importSecretKey,
  type PaillierPublicKey,
  type PaillierSecretKey,
} from '../schemes/paillier/index.js';
import { ciphertextFromBigInt } from './ciphertexts.js';
import { asFields } from './json.js';
import { classicParts, publicHalf } from './keys.js';

/** A `PublicKey` of paillier-bigint, or the same fields in a plain object. */
export interface BigintPublicKey {
  /** The modulus. */
  readonly n: bigint;
  /** The base of plaintexts. */
  readonly g: bigint;
}

/** A `PrivateKey` of paillier-bigint, or the same fields in a plain object. */
export interface BigintPrivateKey {
  /** The exponent of decryption. */
  readonly lambda: bigint;
  /** The public key that belongs to this one. */
  readonly publicKey: BigintPublicKey;
}

/** The arguments of paillier-bigint's `PrivateKey` constructor. */
export interface BigintSecretParts extends BigintPrivateKey {
  /** The inverse of L(g^lambda), modulo n. */
  readonly mu: bigint;
  /** One prime of n. */
  readonly p: bigint;
  /** The other prime of n. */
  readonly q: bigint;
}

function readPublic(source: unknown): BigintPublicKey {
  const key = asFields(source, 'The public key', 'INVALID_KEY');
  return { n: asKeyPart(key.n, 'n'), g: asKeyPart(key.g, 'g') };
}

function factorsOf(n: bigint, lambda: bigint): Factors {
  const factors = factorsFromLambdaVartime(n, lambda);
  if (factors) return factors;
  const problem = "The key's lambda does not give the factors of its n.";
  const hint = 'Check that they belong together, or pass { p, q, g } to importSecretKey.';
  throw new BlindsumError('INVALID_KEY', problem, hint);
}

/** Takes a `PublicKey` of paillier-bigint. */
export async function importBigintPublicKey(
  source: BigintPublicKey,
  options?: KeyImportOptions,
): Promise<PaillierPublicKey> {
  return importPublicKey(readPublic(source), options);
}

/** Takes a `PrivateKey` of paillier-bigint. */
export async function importBigintSecretKey(
  source: BigintPrivateKey,
  options?: KeyImportOptions,
): Promise<PaillierSecretKey> {
  const key = asFields(source, 'The private key', 'INVALID_KEY');
  const lambda = asKeyPart(key.lambda, 'lambda');
  const { n, g } = readPublic(key.publicKey);
  return importSecretKey({ n, g, ...factorsOf(n, lambda) }, options);
}

/** The arguments of paillier-bigint's `PublicKey` constructor. */
export function exportBigintPublicKey(publicKey: PaillierPublicKey): BigintPublicKey {
  return classicParts(publicKey, 'paillier-bigint');
}

/** The arguments of paillier-bigint's `PrivateKey` constructor. A bigint cannot be wiped. */
export async function exportBigintSecretKey(
  secretKey: PaillierSecretKey,
): Promise<BigintSecretParts> {
  const publicKey = exportBigintPublicKey(publicHalf(secretKey));
  const { n, p, q } = secretKey.components();
  const lambda = (p - 1n) * (q - 1n);
  // L((1 + n)^lambda) is lambda, so mu is the plaintext of 1 + n, over lambda.
  const plaintext = await secretKey.decrypt(ciphertextFromBigInt(secretKey.publicKey, 1n + n), {
    signed: false,
  });
  const mu = (((plaintext * (inverseVartime(lambda, n) as bigint)) % n) + n) % n;
  return { lambda, mu, publicKey, p, q };
}
