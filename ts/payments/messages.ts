// Parses the three messages that an account's owner sends to a ledger.
import { FINGERPRINT_BYTES } from '../core/header.js';
import { damaged, ObjectReader } from './format.js';
import { SIGMA_BYTES } from './module.js';
import type { AccountKey, LedgerTerms } from './terms.js';

interface MessageBase {
  /** The hash of the ledger's id and of the message's fields before `body`. */
  hash: Uint8Array;
  /** A signature; or for a transfer, its five points and both proofs. */
  body: Uint8Array;
}

export interface Registration extends MessageBase {
  type: 'registration';
  owner: AccountKey;
}

export interface Collection extends MessageBase {
  type: 'collection';
  /** The fingerprint of the author's key. A transfer's `to` is that of the receiver's. */
  from: Uint8Array;
  sequence: number;
  /** The pending balance that it takes, as a raw ciphertext. Without one, it takes all. */
  seen?: Uint8Array;
}

export interface Transfer extends Omit<Collection, 'type' | 'seen'> {
  type: 'transfer';
  to: Uint8Array;
  commitment: Uint8Array;
  handles: Record<'sender' | 'receiver' | 'auditor', Uint8Array>;
}

export type LedgerMessage = Registration | Collection | Transfer;

const MESSAGE_TYPES = ['transfer', 'registration', 'collection', 'exact-collection'] as const;
const TRANSFER_POINTS = 5;

/** Parses a message. It checks the ledger, the length and a registration's key, but no proof. */
export function parseMessage(
  terms: LedgerTerms,
  bytes: unknown,
  wanted: readonly (typeof MESSAGE_TYPES)[number][] = MESSAGE_TYPES,
): LedgerMessage {
  const { algebra, ownership, rangeProofBytes } = terms.module;
  const { pointBytes } = algebra;
  const reader = new ObjectReader(bytes, 'A message', wanted);
  terms.check(reader);
  const rest = (length: number): MessageBase => {
    if (reader.remaining !== length) throw damaged(reader.type);
    return { hash: terms.hash(reader.type, reader.consumed), body: reader.take(length) };
  };
  if (reader.type === 'registration') {
    const point = reader.take(pointBytes);
    if (!algebra.isKey(point)) throw damaged(reader.type);
    return { type: reader.type, owner: terms.accountKey(point), ...rest(ownership.proofBytes) };
  }

  const [from, sequence] = [reader.take(FINGERPRINT_BYTES), reader.number()];
  if (reader.type === 'collection')
    return { type: reader.type, from, sequence, ...rest(ownership.proofBytes) };
  if (reader.type === 'exact-collection') {
    const seen = reader.take(2 * pointBytes);
    return { type: 'collection', from, sequence, seen, ...rest(ownership.proofBytes) };
  }

  const to = reader.take(FINGERPRINT_BYTES);
  const { hash, body } = rest(TRANSFER_POINTS * pointBytes + rangeProofBytes + SIGMA_BYTES);
  const point = (at: number): Uint8Array => body.subarray(at * pointBytes, (at + 1) * pointBytes);
  const handles = { sender: point(1), receiver: point(2), auditor: point(3) };
  return { type: 'transfer', from, sequence, to, commitment: point(0), handles, hash, body };
}
