/**
 * Paillier and Damgård-Jurik: `blindsum/paillier`.
 *
 * @example
 * ```js
 * import { generateKeys } from 'blindsum/paillier';
 *
 * const { publicKey, secretKey } = await generateKeys();
 * const tripled = publicKey.scale(publicKey.encrypt(10n ** 20n), 3);
 * console.log(await secretKey.decrypt(tripled)); // 300000000000000000000n
 * ```
 *
 * @module
 */

export type { PublicComponents, SecretComponents } from './key.js';
export * from './scheme.js';
export type { PaillierSecretKey } from './secret-key.js';
