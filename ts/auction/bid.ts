// A bid: an amount encrypted bit by bit, lowest first, with a proof that each bit is 0 or 1. The
// proof takes the randomness of every bit, so nobody can build a bid from the parts of another's.
//
//   bid    ticket | seal
//   seal   ciphertexts | proof
import type { Finding, Submission } from '../board/application.js';
import type { Credential } from '../board/credential.js';
import { nameKey } from '../board/fields.js';
import { encryptAndProve, type SubmissionSpec } from '../board/submission.js';
import { concatenateAll, sameBytes } from '../core/bytes.js';
import { wipeAll } from '../core/secret-holder.js';
import { toHex } from '../core/text.js';
import { ConstraintRelation } from '../proofs/elgamal/constraints.js';
import { verifyRelation } from '../proofs/sigma/verifier.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import { asBytes, type Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { type Bidder, bindingOf, codeOf, invalidBid, readTicket, writeTicket } from './ticket.js';

/** What `sealBid` gives. */
export interface SealedBid {
  /** The bid, for `send`. It shows nothing of the amount, and the record publishes it. */
  bytes: Bytes;
  /** 64 hex digits, by which the bidder finds the bid in its receipt and in the outcome. */
  code: string;
}

/** What one auction fixes for its bids. Its `rules` say that each ciphertext holds 0 or 1. */
export interface BidSpec extends SubmissionSpec {
  /** Whether a bid has its bidder's name. If not, the roll has it. */
  isNamed: boolean;
  ciphertextBytes: number;
  sealBytes: number;
}

export interface Bid extends Submission {
  bidder: Bidder;
  seal: Uint8Array;
}

export function bidSpecOf(
  { algebra, id, key }: Omit<SubmissionSpec, 'rules'>,
  bits: number,
  isNamed: boolean,
): BidSpec {
  const eachIsBit = Array.from({ length: bits }, (_, place) => ({
    sum: [[place, 1] as const],
    allowed: [0n, 1n],
  }));
  const rules = new ConstraintRelation(algebra, key, bits, eachIsBit);
  const ciphertextBytes = 2 * bits * algebra.pointBytes;
  const sealBytes = ciphertextBytes + rules.fullProofBytes;
  return { algebra, id, key, rules, isNamed, ciphertextBytes, sealBytes };
}

const hashOf = ({ algebra }: BidSpec, seal: Uint8Array): Bytes =>
  Transcript.hash(algebra, 'bid/seal', [seal]);

/** Encrypts some plaintexts and appends a proof, which holds only if they are bits. */
export async function sealOf(
  spec: BidSpec,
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
  spec: BidSpec,
  credential: Credential,
  { bidder, seal }: Pick<Bid, 'bidder' | 'seal'>,
  activity: Activity,
): Promise<SealedBid> {
  const sealHash = hashOf(spec, seal);
  const ticket = await writeTicket(spec, credential, { bidder, sealHash }, activity);
  return { bytes: concatenateAll([ticket, seal]), code: toHex(codeOf(spec, bidder, sealHash)) };
}

/** The fields of a whole bid, whose signature and proof are yet to be checked. */
export function readBid(spec: BidSpec, bytes: Uint8Array): Bid {
  const { length, sealHash, ...ticket } = readTicket(
    spec,
    asBytes(bytes, 'A bid', 'INVALID_MESSAGE'),
  );
  const { name } = ticket.bidder;
  if (spec.isNamed === (name === '')) {
    const fault = spec.isNamed
      ? 'has no name.'
      : 'has a name, though the auction lists its bidders.';
    throw invalidBid(fault, 'Make it again.');
  }
  if (bytes.length !== length + spec.sealBytes) {
    const fault = `has ${bytes.length} bytes instead of ${length + spec.sealBytes}.`;
    throw invalidBid(fault, 'Send it again, whole.');
  }
  const seal = bytes.subarray(length);
  if (!sameBytes(hashOf(spec, seal), sealHash))
    throw invalidBid('was damaged or altered after it was signed.', 'Send it again.');
  return { ...ticket, bytes, seal, sequence: 0, ...(spec.isNamed && { name: nameKey(name) }) };
}

export async function checkSeals(
  spec: BidSpec,
  bids: readonly Bid[],
  activity: Activity,
): Promise<Finding[]> {
  const records = bids.map(({ bidder, seal }) => [bindingOf(spec, bidder), seal]);
  const problem =
    "The bid's proof does not hold: it was taken from another bid, or its amount is out of range.";
  return (await verifyRelation(spec.rules, records, { activity })).map(({ fault }) =>
    fault ? { error: new BlindsumError('INVALID_PROOF', problem, 'Make a new one.') } : {},
  );
}
