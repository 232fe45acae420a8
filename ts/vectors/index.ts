/**
 * Whole lists of ciphertexts at once, under a key of any scheme: sums by column, a plain matrix
 * times an encrypted vector, and batch forms of a key's methods.
 *
 * @example
 * ```js
 * import { generateKeys } from 'blindsum/elgamal';
 * import { multiplyMatrix } from 'blindsum/vectors';
 *
 * const { publicKey, secretKey } = await generateKeys();
 * const vector = await publicKey.encryptMany([3, 4]);
 * const product = await multiplyMatrix(publicKey, [[1, 1], [2, -1]], vector);
 * console.log(await secretKey.decryptMany(product)); // [ 7n, 2n ]
 * ```
 *
 * @module
 */
export {
  addMany,
  addPlainMany,
  fromRawMany,
  rerandomizeMany,
  scaleMany,
  subtractMany,
  toRawMany,
} from './elementwise.js';
export {
  dotVartime,
  multiplyMatrix,
  multiplyMatrixVartime,
  type PackOptions,
  packCiphertexts,
} from './products.js';
export { sumColumns, sumMany } from './sums.js';
