// The header that all proofs share: that of their key, and then a byte for their type.
import { concatenate, startsWith } from '../core/bytes.js';
import { HEADER_BYTES, readHeader, writeHeader } from '../core/header.js';
import type { PublicKey } from '../core/public-key.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';

/** A type's number is its place here, from 1. */
export const TYPES = [
  'secret-key',
  'plaintext',
  'set',
  'range',
  'sum',
  'equal',
  'decryption',
  'discrete-log',
  'shuffle',
  'ranges',
  'product',
] as const;

type Type = (typeof TYPES)[number];

export function proofHeader(key: PublicKey, type: Type): Bytes {
  const header = writeHeader({ ...readHeader(key.toBytes()), kind: 'proof' });
  return concatenate(header, [TYPES.indexOf(type) + 1]);
}

/** The type that a proof says it has. */
export const typeOfProof = (proof: Uint8Array): Type | undefined =>
  TYPES[(proof[HEADER_BYTES] ?? 0) - 1];

/** A view of what follows the header. It throws unless the proof is of this key and this type. */
export function proofBody(proof: Uint8Array, key: PublicKey, type: Type): Uint8Array {
  const header = proofHeader(key, type);
  if (startsWith(proof, header)) return proof.subarray(header.length);
  readHeader(proof, 'proof');
  if (!startsWith(proof, header.subarray(0, HEADER_BYTES)))
    throw new BlindsumError('KEY_MISMATCH', "The proof is for another key than the statement's.");
  const found = typeOfProof(proof) ?? 'unknown';
  const problem = `The proof has the type "${found}", but the statement "${type}".`;
  throw new BlindsumError('INVALID_PROOF', problem, 'Check that they belong together.');
}
