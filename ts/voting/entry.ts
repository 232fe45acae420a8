import { Credential } from '../board/credential.js';
import { joined, startsWith } from '../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { toHex, toText } from '../core/text.js';
import { signatureBytes } from '../proofs/sigma/schnorr.js';
import type { Activity } from '../runtime/activity.js';
import { asBytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { BallotSpec, Terms } from './election.js';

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
  /** 0 in an audit. */
  sequence: number;
}

/** The same, of a listed voter. */
export interface Entry extends EntryParts {
  /** The voter's place in the manifest. */
  voter: number;
  tracking: Uint8Array;
  trackingCode: string;
}

export function voterOf({ charter }: Terms, point: Uint8Array): number {
  const voter = charter.roll.get(toText(point));
  if (voter !== undefined) return voter;
  const problem = "The credential is not on this election's list of voters.";
  throw new BlindsumError('UNAUTHORIZED', problem, 'Use the one that was issued for it.');
}

export function trackingOf(
  { algebra, id }: Terms,
  point: Uint8Array,
  ciphertexts: Uint8Array,
): Uint8Array {
  return algebra.hash('tracking', id, point, ciphertexts);
}

/** What binds a ballot's proof to the key, the election and the voter. */
export function proofHashOf(
  { algebra, id, key }: BallotSpec,
  point: Uint8Array,
  sequence: number,
): Uint8Array {
  return algebra.hash('ballot', key.point, id, point, sequence);
}

export function digestOf({ algebra, id }: BallotSpec, unsigned: Uint8Array): Uint8Array {
  return algebra.hash('election-message', id, unsigned);
}

export async function signed(
  terms: Terms,
  credential: Credential,
  parts: Uint8Array[],
  activity: Activity,
): Promise<Uint8Array> {
  const unsigned = joined(parts);
  return joined([unsigned, await Credential.sign(credential, digestOf(terms, unsigned), activity)]);
}

export function entryBytes({ algebra, width, rules }: BallotSpec, kind: EntryKind): number {
  const rest =
    kind === 'ballot'
      ? SEQUENCE_BYTES + rules.fullProofBytes
      : width * (PLAINTEXT_BYTES + algebra.scalarBytes);
  return HEADER_BYTES + (1 + 2 * width) * algebra.pointBytes + rest + signatureBytes(algebra);
}

/** It keeps views of `bytes`. */
export function splitEntry(terms: BallotSpec, kind: EntryKind, bytes: Uint8Array): EntryParts {
  const { algebra, width, headers } = terms;
  if (!startsWith(asBytes(bytes, `A ${kind}`, 'INVALID_BALLOT'), headers[kind])) {
    readHeader(bytes, kind);
    const problem = `The ${kind} is for another election.`;
    throw new BlindsumError('INVALID_BALLOT', problem, 'Make one for this.');
  }
  const length = entryBytes(terms, kind);
  if (bytes.length !== length) {
    const problem = `The ${kind} has ${bytes.length} bytes instead of ${length}.`;
    throw new BlindsumError('INVALID_BALLOT', problem, 'Send it again, whole.');
  }
  const ciphertextsAt = HEADER_BYTES + algebra.pointBytes;
  const restAt = ciphertextsAt + 2 * width * algebra.pointBytes;
  const point = bytes.subarray(HEADER_BYTES, ciphertextsAt);
  const ciphertexts = bytes.subarray(ciphertextsAt, restAt);
  const rest = bytes.subarray(restAt, length - signatureBytes(algebra));
  const sequence =
    kind === 'ballot' ? Number(new DataView(rest.buffer, rest.byteOffset).getBigUint64(0)) : 0;
  if (!Number.isSafeInteger(sequence)) {
    const problem = "The ballot's sequence number is past 2^53.";
    throw new BlindsumError('INVALID_BALLOT', problem, 'Make it again.');
  }
  return { kind, bytes, point, ciphertexts, rest, sequence };
}

/** It keeps views of `bytes`. */
export function readEntry(terms: Terms, kind: EntryKind, bytes: Uint8Array): Entry {
  const parts = splitEntry(terms, kind, bytes);
  const voter = voterOf(terms, parts.point);
  const tracking = trackingOf(terms, parts.point, parts.ciphertexts);
  return Object.assign(parts, { voter, tracking, trackingCode: toHex(tracking) });
}
