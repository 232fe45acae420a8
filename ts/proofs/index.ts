/**
 * Non-interactive zero-knowledge proofs about ciphertexts: `blindsum/proofs`.
 *
 * @example
 * ```js
 * import { generateKeys } from 'blindsum/elgamal';
 * import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
 *
 * const { publicKey } = await generateKeys();
 * const { ciphertext, opening } = await encryptWithOpening(publicKey, 1);
 * const vote = { publicKey, ciphertext, values: [0, 1], context: 'voter 12' };
 * const proof = await prove({ type: 'set', ...vote }, opening);
 * await verify({ type: 'set', ...vote }, proof);
 * const copied = await verify({ type: 'set', ...vote, context: 'voter 13' }, proof).catch((e) => e);
 * console.log(copied.code); // INVALID_PROOF
 * ```
 *
 * @module
 */

export type { Context } from './context.js';
export type { Evidence } from './evidence.js';
export { importOpening } from './import-opening.js';
export { Opening } from './opening.js';
export { encryptWithOpening, prove, type Witness, type WitnessFor } from './prove.js';
export {
  type Shuffled,
  type ShuffleInput,
  type ShuffleStatement,
  shuffle,
  verifyShuffle,
} from './shuffle/index.js';
export type {
  Bounds,
  DecryptionStatement,
  DiscreteLogStatement,
  EqualStatement,
  KeyWithProof,
  PlaintextStatement,
  ProductStatement,
  RangeStatement,
  RangesStatement,
  SecretKeyStatement,
  SetStatement,
  Statement,
  SumStatement,
} from './statement.js';
export { findInvalid, type Proved, verify, verifyMany } from './verify.js';
