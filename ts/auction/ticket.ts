// The front of a bid: who made it, and the hash of the rest. It is all that the key holder may see.
//
//   ticket   header | public credential | hash of the seal | signature | length of the name | name
import { CREDENTIAL, Credential } from '../board/credential.js';
import { ByteReader } from '../core/byte-reader.js';
import { concatenateAll, sameBytes, startsWith } from '../core/bytes.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { toHex, toText } from '../core/text.js';
import { signatureBytes, verifySignatures } from '../proofs/sigma/schnorr.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { AuctionSpec } from './auction.js';
import { asName, textOf } from './terms.js';

/** Who made a bid. */
export interface Bidder {
  /** The bidder's listed name or, in an open auction, the one that the bidder chose. */
  name: string;
  /** The bidder's public credential, in base64. */
  credential: string;
}

/** A ticket whose bidder may bid. Its signature is yet to be checked. */
export interface Ticket extends Bidder {
  bytes: Uint8Array;
  point: Uint8Array;
  sealHash: Uint8Array;
  /** What the bidder signs. In hex it is the bid's code. */
  digest: Uint8Array;
  code: string;
  signature: Uint8Array;
}

export const invalidBid = (fault: string, hint?: string): BlindsumError =>
  new BlindsumError('INVALID_MESSAGE', `The bid ${fault}`, hint);

/** The Fiat-Shamir context that binds a bid's proof to the terms, the key and the bidder. */
export const bindingOf = ({ algebra, id }: AuctionSpec, { credential, name }: Bidder): Bytes =>
  Transcript.hash(algebra, 'bid', [id, credential, name]);

const digestOf = (spec: AuctionSpec, bidder: Bidder, sealHash: Uint8Array): Bytes =>
  Transcript.hash(spec.algebra, 'bid/ticket', [bindingOf(spec, bidder), sealHash]);

/** The name under which a credential bids: the listed one, or in an open auction its own choice. */
export function bidderOf(
  { roll }: AuctionSpec,
  publicCredential: Uint8Array,
  name: unknown,
): Bidder {
  const credential = toText(publicCredential);
  if (!roll) return { name: asName(name), credential };
  const listed = roll.get(credential);
  if (listed !== undefined && listed === (name ?? listed)) return { name: listed, credential };
  const [problem, hint] =
    listed === undefined
      ? ["The credential is not on this auction's list of bidders.", 'Use the one that is.']
      : ['The auction lists this credential under another name.', 'Leave the name out.'];
  throw new BlindsumError('UNAUTHORIZED', problem, hint);
}

export async function writeTicket(
  spec: AuctionSpec,
  credential: Credential,
  bidder: Bidder,
  sealHash: Uint8Array,
  activity: Activity,
): Promise<Bytes> {
  const signature = await Credential.sign(credential, digestOf(spec, bidder, sealHash), activity);
  const name = new TextEncoder().encode(bidder.name);
  const { publicCredential } = credential;
  return concatenateAll([
    spec.headers.bid,
    publicCredential,
    sealHash,
    signature,
    [name.length],
    name,
  ]);
}

/** The ticket at the start of `source`, of which it keeps no view. */
export function readTicket(spec: AuctionSpec, source: Uint8Array): Ticket {
  const { algebra, headers } = spec;
  readHeader(source, 'bid');
  if (!startsWith(source, headers.bid))
    throw invalidBid('is for another auction.', 'Make one for this auction.');
  const reader = new ByteReader(source, () => invalidBid('is cut short.', 'Send it again, whole.'));
  const take = (length: number): Bytes => new Uint8Array(reader.take(length));
  reader.take(HEADER_BYTES);
  const publicCredential = take(HEADER_BYTES + algebra.pointBytes);
  const [sealHash, signature] = [take(SHA256_BYTES), take(signatureBytes(algebra))];
  const nameBytes = take(reader.uint(1));
  const name = textOf(nameBytes);
  let point: Uint8Array;
  try {
    point = CREDENTIAL.readPublic(algebra, publicCredential)[0] as Uint8Array;
    asName(name);
  } catch {
    throw invalidBid('has a damaged credential or name.', 'Make it again.');
  }
  if (!sameBytes(new TextEncoder().encode(name), nameBytes))
    throw invalidBid('has a name that is not UTF-8.', 'Make it again.');
  const bidder = bidderOf(spec, publicCredential, name);
  const digest = digestOf(spec, bidder, sealHash);
  const bytes = new Uint8Array(reader.consumed);
  return { ...bidder, bytes, point, sealHash, digest, code: toHex(digest), signature };
}

/** Checks the tickets' signatures, and gives an error for each one that fails. */
export async function checkTickets(
  { algebra }: AuctionSpec,
  tickets: readonly Ticket[],
  activity: Activity,
): Promise<(BlindsumError | undefined)[]> {
  const fault = "does not match its bidder's signature: it was altered, or made by someone else.";
  const verdicts = await verifySignatures(algebra, tickets, activity);
  return verdicts.map((isSigned) => (isSigned ? undefined : invalidBid(fault)));
}
