// Encrypts shares to their trustees, by hashed ElGamal. The dealer publishes R = e·G, and both ends
// can compute K = e·X = x·R for the recipient's key X = x·G. The share is XORed with hashes of K.
//
// A sealed share has no tag. The message around it is signed, and the share is checked against
// public commitments once it is open.
import { concatenateAll } from '../core/bytes.js';
import { wipeAll } from '../core/secret-holder.js';
import type { Scalar } from '../group/scalars.js';
import type { KeySet } from '../proofs/key-set.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Member } from './committee.js';
import { receivingPair } from './identity.js';
import type { Plan } from './plan.js';

/** The encrypted part of a deal. */
export interface SealedShares {
  sender: Member;
  /** The dealer's fresh point R. */
  sealingPoint: Uint8Array;
  /** One share for each trustee, in their order. */
  sealedShares: Uint8Array[];
}

/** A trustee's unsealed share of each deal, in the deals' order. */
export interface OwnShares {
  member: Member;
  shares: Uint8Array[];
}

/** Seals a share, or opens a sealed one. A key's one dealer has the number 0 in the hash. */
function applyPad(
  { committee: { algebra, id }, dealer }: Plan,
  [sender, recipient]: [Member, Member],
  sharedPoint: Uint8Array,
  bytes: Uint8Array,
): Bytes {
  const fields = [id, dealer ? 0 : sender.number, recipient.number, sharedPoint];
  const result = new Uint8Array(bytes);
  for (let block = 0, at = 0; at < result.length; block++) {
    const pad = Transcript.hash(algebra, 'pad', [...fields, block]);
    for (const byte of pad.subarray(0, result.length - at)) {
      result[at] = (result[at] as number) ^ byte;
      at++;
    }
    pad.fill(0);
  }
  return result;
}

/** Encrypts each trustee's share under the dealer's fresh secret e, and joins the results. */
export async function sealShares(
  plan: Plan,
  dealer: Member,
  secret: Scalar,
  shares: readonly Uint8Array[],
  activity: Activity,
): Promise<Bytes> {
  const { algebra, members } = plan.committee;
  const sharedPoints = await algebra.times(
    members.map(({ receivingPoint }) => receivingPoint),
    members.map(() => secret),
    activity,
  );
  const sealed = members.map((recipient, at) =>
    applyPad(plan, [dealer, recipient], sharedPoints[at] as Uint8Array, shares[at] as Uint8Array),
  );
  wipeAll(sharedPoints);
  return concatenateAll(sealed);
}

/** Decrypts one trustee's share of a deal, given K = x·R. */
export function unseal(
  plan: Plan,
  { sender, sealedShares }: SealedShares,
  recipient: Member,
  sharedPoint: Uint8Array,
): Bytes {
  const sealed = sealedShares[recipient.number - 1] as Uint8Array;
  return applyPad(plan, [sender, recipient], sharedPoint, sealed);
}

/**
 * Runs `use` on a trustee's share of each deal, and then wipes them. They are unsealed afresh each
 * time, so a trustee's only stored secret is its identity.
 */
export async function withOwnShares<T>(
  plan: Plan,
  deals: readonly SealedShares[],
  keys: KeySet,
  activity: Activity,
  use: (own: OwnShares) => Promise<T>,
): Promise<T> {
  const member = plan.committee.memberWith(keys);
  const sharedPoints = await plan.committee.algebra.times(
    deals.map(({ sealingPoint }) => sealingPoint),
    deals.map(() => receivingPair(keys).secret),
    activity,
  );
  const shares = deals.map((deal, at) =>
    unseal(plan, deal, member, sharedPoints[at] as Uint8Array),
  );
  wipeAll(sharedPoints);
  return use({ member, shares }).finally(() => wipeAll(shares));
}
