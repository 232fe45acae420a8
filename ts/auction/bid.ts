// A bid: an amount encrypted bit by bit, lowest first, with a proof that each bit is 0 or 1. The
// proof takes the randomness of every bit, so nobody can build a bid from the parts of another's.
//
//   bid    ticket | seal
//   seal   ciphertexts | proof
import { Credential } from '../board/credential.js';
import { encryptAndProve } from '../board/submission.js';
import { backendOf } from '../core/base-public-key.js';
import { concatenateAll, pieces, sameBytes } from '../core/bytes.js';
import { wipeAll } from '../core/secret-holder.js';
import { verifyRelation } from '../proofs/sigma/verifier.js';
import { Transcript } from '../proofs/transcript.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asBytes, type Bytes, checkOptions, type Integer } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { bitsVartime } from '../two-party/dgk-comparison.js';
import type { Ciphertext } from '../two-party/lists.js';
import { Auction, type AuctionSpec } from './auction.js';
import { asAmount } from './terms.js';
import {
  type Bidder,
  bidderOf,
  bindingOf,
  checkTickets,
  invalidBid,
  readTicket,
  type Ticket,
  writeTicket,
} from './ticket.js';

/** The options of `sealBid`. */
export interface BidOptions extends CallOptions {
  /** The bidder's name, which is public. It is needed unless the auction lists its bidders. */
  name?: string | undefined;
}

/** What `sealBid` gives. */
export interface SealedBid {
  /** The bid, which must go to the box alone, since the key holder could decrypt it. */
  bytes: Bytes;
  /** 64 hex digits, by which the bidder finds the bid in the outcome. */
  code: string;
}

export interface Bid {
  bytes: Uint8Array;
  ticket: Ticket;
  seal: Uint8Array;
}

const hashOf = ({ algebra }: AuctionSpec, seal: Uint8Array): Bytes =>
  Transcript.hash(algebra, 'bid/seal', [seal]);

const ciphertextsEnd = ({ algebra, terms }: AuctionSpec): number =>
  2 * terms.bits * algebra.pointBytes;

/** Encrypts some plaintexts and appends a proof, which holds only if they are bits. */
export async function sealOf(
  spec: AuctionSpec,
  bidder: Bidder,
  plaintexts: readonly bigint[],
  activity: Activity,
): Promise<Bytes> {
  const randomness = spec.algebra.scalars.random(plaintexts.length);
  try {
    const binding = bindingOf(spec, bidder);
    return concatenateAll(
      await encryptAndProve(spec, binding, { plaintexts, randomness }, activity),
    );
  } finally {
    wipeAll(randomness);
  }
}

export async function signedBid(
  spec: AuctionSpec,
  credential: Credential,
  bidder: Bidder,
  seal: Uint8Array,
  activity: Activity,
): Promise<SealedBid> {
  const ticket = await writeTicket(spec, credential, bidder, hashOf(spec, seal), activity);
  return { bytes: concatenateAll([ticket, seal]), code: readTicket(spec, ticket).code };
}

/**
 * Encrypts, proves and signs an amount, which counts the auction's smallest unit.
 *
 * @example
 * const bid = await sealBid(auction, credential, 1250n, { name: 'North' });
 * await box.submit(bid.bytes);
 */
export async function sealBid(
  auction: Auction,
  credential: Credential,
  amount: Integer,
  options: BidOptions = {},
): Promise<SealedBid> {
  checkOptions(options, ['name', ...CALL_OPTIONS]);
  const spec = Auction.specOf(auction);
  Credential.pointOf(credential); // throws unless it is a credential that is not disposed
  const bidder = bidderOf(spec, credential.publicCredential, options.name);
  const width = spec.terms.bits;
  const bits = bitsVartime(asAmount(amount, 'amount', width), width);
  return Activity.run(options, async (activity) => {
    const seal = await sealOf(spec, bidder, Array.from(bits, BigInt), activity);
    return signedBid(spec, credential, bidder, seal, activity);
  }).finally(() => bits.fill(0));
}

/** A copy of a whole bid, whose signature and proof are yet to be checked. */
export function readBid(spec: AuctionSpec, source: Uint8Array): Bid {
  const ticket = readTicket(spec, asBytes(source, 'A bid', 'INVALID_MESSAGE'));
  const length = ticket.bytes.length + ciphertextsEnd(spec) + spec.rules.fullProofBytes;
  if (source.length !== length)
    throw invalidBid(`has ${source.length} bytes instead of ${length}.`, 'Send it again, whole.');
  const bytes = new Uint8Array(source);
  const seal = bytes.subarray(ticket.bytes.length);
  if (sameBytes(hashOf(spec, seal), ticket.sealHash)) return { bytes, ticket, seal };
  throw invalidBid('was damaged or altered after it was signed.', 'Send it again.');
}

/** Gives each bid's fault, if it has one. A proof is checked only if the signature holds. */
export async function checkBids(
  spec: AuctionSpec,
  bids: readonly Bid[],
  activity: Activity,
): Promise<(BlindsumError | undefined)[]> {
  const tickets = bids.map(({ ticket }) => ticket);
  const faults = await checkTickets(spec, tickets, activity);
  const records = bids
    .filter((_, index) => !faults[index])
    .map(({ ticket, seal }) => [bindingOf(spec, ticket), seal]);
  const verdicts = (await verifyRelation(spec.rules, records, { activity })).values();
  const problem =
    "The bid's proof does not hold: it was taken from another bid, or its amount is out of range.";
  const unproved = (): BlindsumError =>
    new BlindsumError('INVALID_PROOF', problem, 'Make a new one.');
  return faults.map((fault) => fault ?? (verdicts.next().value?.fault && unproved()));
}

/** The encrypted bits of a bid, lowest first, in the compact form. */
export function ciphertextsOf(spec: AuctionSpec, { seal }: Bid): Ciphertext[] {
  const { algebra, publicKey } = spec;
  const raw = pieces(seal.subarray(0, ciphertextsEnd(spec)), 2 * algebra.pointBytes);
  return raw.map((bit) => backendOf(publicKey).codec.wrap(bit));
}
