// The front of a bid: who made it, and the hash of the rest.
//
//   ticket   header | public credential | hash of the seal | signature | length of the name | name
import { CREDENTIAL, Credential } from '../board/credential.js';
import { asName } from '../board/fields.js';
import { headerOf, type SubmissionSpec } from '../board/submission.js';
import { ByteReader } from '../core/byte-reader.js';
import { concatenateAll, sameBytes, startsWith } from '../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { toText } from '../core/text.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { signatureBytes } from '../proofs/sigma/schnorr.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';

const MAX_NAME_BYTES = 255;

/** Who made a bid. */
export interface Bidder {
  /** The name under which the bidder was invited or, in an open auction, the one that they chose. */
  name: string;
  /** The bidder's public credential, in base64. */
  credential: string;
}

/** A ticket whose signature is yet to be checked. An invited bidder's has an empty name. */
export interface Ticket {
  bidder: Bidder;
  length: number;
  point: Uint8Array;
  sealHash: Uint8Array;
  /** What the bidder signs. */
  code: Uint8Array;
  signature: Uint8Array;
}

type Scope = Pick<SubmissionSpec, 'algebra' | 'id'>;

export const invalidBid = (fault: string, hint?: string): BlindsumError =>
  new BlindsumError('INVALID_MESSAGE', `The bid ${fault}`, hint);

export const maxTicketBytes = (algebra: PrimeOrderGroup): number =>
  2 * HEADER_BYTES +
  algebra.pointBytes +
  SHA256_BYTES +
  signatureBytes(algebra) +
  1 +
  MAX_NAME_BYTES;

/** The Fiat-Shamir context that binds a bid's proof to the terms, the key and the bidder. */
export const bindingOf = ({ algebra, id }: Scope, { credential, name }: Bidder): Bytes =>
  Transcript.hash(algebra, 'bid', [id, credential, name]);

export const codeOf = (scope: Scope, bidder: Bidder, sealHash: Uint8Array): Bytes =>
  Transcript.hash(scope.algebra, 'bid/ticket', [bindingOf(scope, bidder), sealHash]);

export async function writeTicket(
  scope: Scope,
  credential: Credential,
  { bidder, sealHash }: Pick<Ticket, 'bidder' | 'sealHash'>,
  activity: Activity,
): Promise<Bytes> {
  const signature = await Credential.sign(credential, codeOf(scope, bidder, sealHash), activity);
  const name = new TextEncoder().encode(bidder.name);
  const header = headerOf(scope.algebra, 'bid', scope.id);
  return concatenateAll([
    header,
    credential.publicCredential,
    sealHash,
    signature,
    [name.length],
    name,
  ]);
}

/** The ticket at the start of a bid. */
export function readTicket(scope: Scope, bid: Uint8Array): Ticket {
  const { algebra, id } = scope;
  readHeader(bid, 'bid');
  if (!startsWith(bid, headerOf(algebra, 'bid', id)))
    throw invalidBid('is for another auction.', 'Make one for this auction.');
  const reader = new ByteReader(bid, () => invalidBid('is cut short.', 'Send it again, whole.'));
  reader.take(HEADER_BYTES);
  const publicCredential = reader.take(HEADER_BYTES + algebra.pointBytes);
  const [sealHash, signature] = [reader.take(SHA256_BYTES), reader.take(signatureBytes(algebra))];
  const nameBytes = new Uint8Array(reader.take(reader.uint(1)));
  const name = new TextDecoder('utf-8', { ignoreBOM: true }).decode(nameBytes);
  let point: Uint8Array;
  try {
    point = CREDENTIAL.readPublic(algebra, publicCredential)[0] as Uint8Array;
    if (name !== '') asName(name, 'name');
  } catch {
    throw invalidBid('has a damaged credential or name.', 'Make it again.');
  }
  if (!sameBytes(new TextEncoder().encode(name), nameBytes))
    throw invalidBid('has a name that is not UTF-8.', 'Make it again.');
  const bidder = { name, credential: toText(publicCredential) };
  const code = codeOf(scope, bidder, sealHash);
  return { bidder, length: reader.consumed.length, point, sealHash, code, signature };
}
