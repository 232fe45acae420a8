/**
 * The API of the package paillier-bigint, on this library's arithmetic: `blindsum/paillier-bigint`.
 * Keys and ciphertexts are that package's own, and plaintexts count modulo n.
 *
 * @example
 * ```js
 * import * as paillier from 'blindsum/paillier-bigint';
 *
 * const { publicKey, privateKey } = await paillier.generateRandomKeys(3072);
 * const total = publicKey.addition(publicKey.encrypt(40n), publicKey.encrypt(2n));
 * console.log(privateKey.decrypt(total)); // 42n
 * ```
 *
 * @module
 */

export { generateRandomKeys, generateRandomKeysSync, type KeyPair } from './generate.js';
export { PrivateKey } from './private-key.js';
export { PublicKey, type WeakKeyOptions } from './public-key.js';
