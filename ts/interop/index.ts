/**
 * Keys and ciphertexts of python-paillier and paillier-bigint: `blindsum/paillier/interop`.
 *
 * @module
 */

export { ciphertextFromBigInt, ciphertextToBigInt } from './ciphertexts.js';
export type { JsonSource } from './json.js';
export {
  type BigintPrivateKey,
  type BigintPublicKey,
  type BigintSecretParts,
  exportBigintPublicKey,
  exportBigintSecretKey,
  importBigintPublicKey,
  importBigintSecretKey,
} from './paillier-bigint.js';
export type { PheEncodingOptions, PheValue } from './phe-encoding.js';
export {
  exportPhePublicKey,
  exportPheSecretKey,
  importPhePublicKey,
  importPheSecretKey,
} from './phe-keys.js';
export { type PheDecryptOptions, PheNumber } from './phe-number.js';
