// A Paillier ciphertext as the bare integer that other libraries hold.
import { bitLength, fromBigEndian, toBigEndian } from '../bignum/natural.js';
import { type Bytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { PaillierPublicKey } from '../schemes/paillier/index.js';
import { componentsOf } from './keys.js';

/** The bare integer that other Paillier libraries take. */
export function ciphertextToBigInt(publicKey: PaillierPublicKey, ciphertext: Uint8Array): bigint {
  componentsOf(publicKey);
  return fromBigEndian(publicKey.toRaw(ciphertext));
}

/** Wraps another library's ciphertext. That the integer is for this key is taken on trust. */
export function ciphertextFromBigInt(publicKey: PaillierPublicKey, integer: bigint): Bytes {
  const { n, s } = componentsOf(publicKey);
  if (typeof integer !== 'bigint')
    throw wrongType('The ciphertext', 'a bigint', integer, 'INVALID_CIPHERTEXT');
  const modulus = n ** BigInt(s + 1);
  if (integer <= 0n || integer >= modulus) {
    const problem = `The ciphertext is not between 0 and n^${s + 1}.`;
    const hint = 'Check that it was made under this key.';
    throw new BlindsumError('INVALID_CIPHERTEXT', problem, hint);
  }
  return publicKey.fromRaw(toBigEndian(integer, Math.ceil(bitLength(modulus) / 8)));
}
