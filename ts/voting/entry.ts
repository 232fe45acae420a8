// The entries of a ballot box. An audit is the opening of a ballot in a Benaloh challenge.
//
//   ballot   header | voter's point | ciphertexts | sequence number | proof | signature
//   audit    header | voter's point | ciphertexts | each one's plaintext and randomness | signature
import { Credential } from '../board/credential.js';
import { ByteReader } from '../core/byte-reader.js';
import { concatenateAll, startsWith } from '../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { toHex, toText } from '../core/text.js';
import { signatureBytes } from '../proofs/sigma/schnorr.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import { asBytes, type Bytes, isBytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { BallotSpec, ElectionTerms } from './election.js';

export type EntryKind = 'ballot' | 'ballot audit';

export const SEQUENCE_BYTES = 8;
export const PLAINTEXT_BYTES = 4;

/** A ballot or an audit, whose signature and contents are yet to be checked. */
export interface EntryParts {
  kind: EntryKind;
  bytes: Uint8Array;
  point: Uint8Array;
  ciphertexts: Uint8Array;
  /** What lies between the ciphertexts and the signature. */
  rest: Uint8Array;
  signature: Uint8Array;
  /** The ballot's sequence number, or 0 in an audit. */
  sequence: number;
}

/** A ballot or an audit of a listed voter, whose signature and contents are yet to be checked. */
export interface Entry extends EntryParts {
  /** The voter's place in the manifest. */
  voter: number;
  tracking: Uint8Array;
  trackingCode: string;
}

export function voterOf({ roll }: ElectionTerms, point: Uint8Array): number {
  const voter = roll.get(toText(point));
  if (voter !== undefined) return voter;
  const problem = "The credential is not on this election's list of voters.";
  throw new BlindsumError('UNAUTHORIZED', problem, 'Use the one that was issued for it.');
}

export function trackingOf(
  { algebra, id }: ElectionTerms,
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

/** What a voter or the organiser signs: the hash of a message, bound to the election. */
export function digestOf({ algebra, id }: BallotSpec, unsigned: Uint8Array): Bytes {
  return Transcript.hash(algebra, 'election-message', [id, unsigned]);
}

/** The parts in order, and then a signature on all of them. */
export async function signed(
  terms: ElectionTerms,
  credential: Credential,
  parts: Uint8Array[],
  activity: Activity,
): Promise<Bytes> {
  const unsigned = concatenateAll(parts);
  return concatenateAll([
    unsigned,
    await Credential.sign(credential, digestOf(terms, unsigned), activity),
  ]);
}

function restBytes({ algebra, width, rules }: BallotSpec, kind: EntryKind): number {
  return kind === 'ballot'
    ? SEQUENCE_BYTES + rules.fullProofBytes
    : width * (PLAINTEXT_BYTES + algebra.scalars.encodedBytes);
}

export function entryBytes(terms: BallotSpec, kind: EntryKind): number {
  const { algebra, width } = terms;
  const points = (1 + 2 * width) * algebra.pointBytes;
  return HEADER_BYTES + points + restBytes(terms, kind) + signatureBytes(algebra);
}

/** Checks an entry's header and length, and gives its fields as views of `bytes`. */
export function splitEntry(terms: BallotSpec, kind: EntryKind, bytes: Uint8Array): EntryParts {
  const { algebra, width, headers } = terms;
  if (!startsWith(asBytes(bytes, `A ${kind}`, 'INVALID_BALLOT'), headers[kind])) {
    readHeader(bytes, kind);
    const problem = `The ${kind} is for another election.`;
    throw new BlindsumError('INVALID_BALLOT', problem, 'Make one for this election.');
  }
  const reader = new ByteReader(bytes, () => {
    const problem = `The ${kind} has ${bytes.length} bytes instead of ${entryBytes(terms, kind)}.`;
    return new BlindsumError('INVALID_BALLOT', problem, 'Send it again, whole.');
  });
  reader.take(HEADER_BYTES);
  const point = reader.take(algebra.pointBytes);
  const ciphertexts = reader.take(2 * width * algebra.pointBytes);
  const rest = reader.take(restBytes(terms, kind));
  const signature = reader.take(signatureBytes(algebra));
  reader.end();
  const sequence =
    kind === 'ballot' ? Number(new DataView(rest.buffer, rest.byteOffset).getBigUint64(0)) : 0;
  if (!Number.isSafeInteger(sequence)) {
    const problem = "The ballot's sequence number is past 2^53.";
    throw new BlindsumError('INVALID_BALLOT', problem, 'Make it again.');
  }
  return { kind, bytes, point, ciphertexts, rest, signature, sequence };
}

/** Splits an entry as `splitEntry` does, and looks up its voter and its tracking code. */
export function readEntry(terms: ElectionTerms, kind: EntryKind, bytes: Uint8Array): Entry {
  const parts = splitEntry(terms, kind, bytes);
  const voter = voterOf(terms, parts.point);
  const tracking = trackingOf(terms, parts.point, parts.ciphertexts);
  return Object.assign(parts, { voter, tracking, trackingCode: toHex(tracking) });
}

/** Reads an entry from a copy of a caller's bytes. Bytes of the wrong length are not copied. */
export function copyEntry(terms: ElectionTerms, kind: EntryKind, bytes: Uint8Array): Entry {
  const isWhole = isBytes(bytes) && bytes.length === entryBytes(terms, kind);
  return readEntry(terms, kind, isWhole ? new Uint8Array(bytes) : bytes);
}
