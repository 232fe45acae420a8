/**
 * Twisted ElGamal: `blindsum/twisted-elgamal`. H is a second generator, whose logarithm nobody knows.
 *
 *     keys     secret s, public P = H/s
 *     encrypt  the commitment C = m·G + r·H and the handle D = r·P, for a fresh uniform r
 *     decrypt  C - s·D = m·G, then a search for m
 *
 * C is a Pedersen commitment that depends on no key, so it can have a handle for each of several
 * keys, and range proofs apply to it as it is. The scheme is IND-CPA secure, with any number of
 * handles, if the decisional Diffie-Hellman problem is hard in the group.
 *
 * @module
 */
import type { KeySource } from '../../core/key-source.js';
import type { KeyPair } from '../../core/secret-key.js';
import {
  type ElGamalPublicKey,
  generatePair,
  type KeyOptions,
  readPublicKey,
  readSecretKey,
} from '../elgamal/keys.js';
import type { PublicComponents } from '../elgamal/public-key.js';
import type { ElGamalSecretKey, SecretComponents } from '../elgamal/secret-key.js';
import type { KeyImportOptions } from '../import-options.js';
import { TWISTED } from './variant.js';

export { Recipients } from './recipients.js';
export type { KeyOptions, PublicComponents, SecretComponents };
/** A public key of twisted ElGamal, with the methods of an ElGamal key. */
export type TwistedElGamalPublicKey = ElGamalPublicKey;
/** A secret key of twisted ElGamal. It has the methods of an ElGamal key, and takes the same tables. */
export type TwistedElGamalSecretKey = ElGamalSecretKey;

/**
 * Makes a key pair, by default on secp256k1.
 *
 * @example
 * const { publicKey, secretKey } = await generateKeys();
 */
export function generateKeys(
  options: KeyOptions = {},
): Promise<KeyPair<TwistedElGamalPublicKey, TwistedElGamalSecretKey>> {
  return generatePair(TWISTED, options);
}

/** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
export function importPublicKey(
  source: KeySource | PublicComponents,
  options: KeyImportOptions = {},
): Promise<TwistedElGamalPublicKey> {
  return readPublicKey(TWISTED, source, options);
}

/** Takes `toBytes()`, its text, a key file's bytes, or `components()`. */
export function importSecretKey(
  source: KeySource | SecretComponents,
  options: KeyImportOptions = {},
): Promise<TwistedElGamalSecretKey> {
  return readSecretKey(TWISTED, source, options);
}
