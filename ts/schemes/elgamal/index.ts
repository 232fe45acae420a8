/**
 * Exponential ElGamal: `blindsum/elgamal`.
 *
 *     keys     secret s, public P = s·G
 *     encrypt  (r·G, r·P + m·G), for a fresh uniform r
 *     decrypt  C2 - s·C1 = m·G, then a search for m
 *
 * It is IND-CPA secure if the decisional Diffie-Hellman problem is hard in the group.
 *
 * @example
 * ```js
 * import { generateKeys } from 'blindsum/elgamal';
 *
 * const { publicKey, secretKey } = await generateKeys();
 * const total = await publicKey.sum(await publicKey.encryptMany([20, 30, -8]));
 * console.log(await secretKey.decrypt(total)); // 42n
 * ```
 *
 * @module
 */
import type { KeySource } from '../../core/key-source.js';
import type { KeyPair } from '../../core/secret-key.js';
import type { KeyImportOptions } from '../import-options.js';
import {
  type ElGamalPublicKey,
  generatePair,
  type KeyOptions,
  readPublicKey,
  readSecretKey,
} from './keys.js';
import type { PublicComponents } from './public-key.js';
import type { ElGamalSecretKey, SecretComponents } from './secret-key.js';
import { PLAIN } from './variant.js';

export { addToPoints, type PointOptions } from './points.js';
export type { ElGamalPublicKey, ElGamalSecretKey, KeyOptions, PublicComponents, SecretComponents };

/**
 * Makes a key pair, by default on secp256k1.
 *
 * @example
 * const { publicKey, secretKey } = await generateKeys();
 */
export function generateKeys(
  options: KeyOptions = {},
): Promise<KeyPair<ElGamalPublicKey, ElGamalSecretKey>> {
  return generatePair(PLAIN, options);
}

/** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
export function importPublicKey(
  source: KeySource | PublicComponents,
  options: KeyImportOptions = {},
): Promise<ElGamalPublicKey> {
  return readPublicKey(PLAIN, source, options);
}

/** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
export function importSecretKey(
  source: KeySource | SecretComponents,
  options: KeyImportOptions = {},
): Promise<ElGamalSecretKey> {
  return readSecretKey(PLAIN, source, options);
}
