// The bytes of a ballot and of an audit. An audit is the opening of a ballot in a Benaloh challenge.
//
//   ballot   header | voter's point | ciphertexts | sequence number | proof | signature
//   audit    header | voter's point | ciphertexts | each one's plaintext and randomness | signature
import type { Submission } from '../board/application.js';
import type { Credential } from '../board/credential.js';
import { withSignature } from '../board/notice.js';
import { ByteReader } from '../core/byte-reader.js';
import { concatenateAll, startsWith } from '../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { signatureBytes } from '../proofs/sigma/schnorr.js';
import { Transcript } from '../proofs/transcript.js';
import { asBytes, type Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { openingBytes } from './plaintexts.js';
import type { BallotSpec } from './spec.js';

export type EntryKind = 'ballot' | 'ballot audit';

export const SEQUENCE_BYTES = 8;

/** A ballot or an audit, whose signature and contents are yet to be checked. */
export interface Entry extends Submission {
  ciphertexts: Uint8Array;
  /** What lies between the ciphertexts and the signature. */
  rest: Uint8Array;
}

export function trackingOf(
  { algebra, id }: BallotSpec,
  point: Uint8Array,
  ciphertexts: Uint8Array,
): Bytes {
  return Transcript.hash(algebra, 'tracking', [id, point, ciphertexts]);
}

/** The Fiat-Shamir context that binds a ballot's proof to the key, the election and the voter. */
export function bindingOf(
  { algebra, id, key }: BallotSpec,
  point: Uint8Array,
  sequence: number,
): Bytes {
  return Transcript.hash(algebra, 'ballot', [key.point, id, point, sequence]);
}

/** What a voter signs: the hash of a message, bound to the election. */
export function digestOf({ algebra, id }: BallotSpec, unsigned: Uint8Array): Bytes {
  return Transcript.hash(algebra, 'election-message', [id, unsigned]);
}

/** The parts in order, and then a signature on all of them. */
export function signed(
  spec: BallotSpec,
  credential: Credential,
  parts: Uint8Array[],
): Promise<Bytes> {
  const unsigned = concatenateAll(parts);
  return withSignature(unsigned, digestOf(spec, unsigned), credential);
}

function restBytes(spec: BallotSpec, kind: EntryKind): number {
  return kind === 'ballot' ? SEQUENCE_BYTES + spec.rules.fullProofBytes : openingBytes(spec);
}

export function entryBytes(spec: BallotSpec, kind: EntryKind): number {
  const { algebra, width } = spec;
  const points = (1 + 2 * width) * algebra.pointBytes;
  return HEADER_BYTES + points + restBytes(spec, kind) + signatureBytes(algebra);
}

/** Checks an entry's header and length, and gives its fields as views of `bytes`. */
export function readEntry(spec: BallotSpec, kind: EntryKind, bytes: Uint8Array): Entry {
  const { algebra, width, headers } = spec;
  if (!startsWith(asBytes(bytes, `A ${kind}`, 'INVALID_BALLOT'), headers[kind])) {
    readHeader(bytes, kind);
    const problem = `The ${kind} is for another election.`;
    throw new BlindsumError('INVALID_BALLOT', problem, 'Make one for this election.');
  }
  const reader = new ByteReader(bytes, () => {
    const problem = `The ${kind} has ${bytes.length} bytes instead of ${entryBytes(spec, kind)}.`;
    return new BlindsumError('INVALID_BALLOT', problem, 'Send it again, whole.');
  });
  reader.take(HEADER_BYTES);
  const point = reader.take(algebra.pointBytes);
  const ciphertexts = reader.take(2 * width * algebra.pointBytes);
  const rest = reader.take(restBytes(spec, kind));
  const signature = reader.take(signatureBytes(algebra));
  reader.end();
  const sequence =
    kind === 'ballot' ? Number(new DataView(rest.buffer, rest.byteOffset).getBigUint64(0)) : 0;
  if (!Number.isSafeInteger(sequence)) {
    const problem = "The ballot's sequence number is past 2^53.";
    throw new BlindsumError('INVALID_BALLOT', problem, 'Make it again.');
  }
  const code = trackingOf(spec, point, ciphertexts);
  return { bytes, point, code, ciphertexts, rest, signature, sequence, isAudit: kind !== 'ballot' };
}
