// Only its recipient can see that a sealed share is wrong. It complains by showing x·R, with a proof,
// so that anyone can open that one share and see which of the two lied.
import { joined, startsWith } from '../core/bytes.js';
import { SHA256_BYTES } from '../core/sha256.js';
import type { KeySet } from '../group/key-set.js';
import type { Activity } from '../runtime/activity.js';
import type { Committee, Member, Message } from './committee.js';
import { checkMultiples, proveDleq } from './dleq.js';
import { TrusteeError } from './errors.js';
import { receivingPair } from './identity.js';

type Deal = Message & { sealingPoint: Uint8Array };

/** It names the deal, so that a relay cannot set a complaint against another one. */
function hashOf({ algebra, id }: Committee, deal: Deal): Uint8Array {
  return algebra.hash('complaint', id, deal.bytes);
}

export async function makeComplaint(
  committee: Committee,
  keys: KeySet,
  deal: Deal,
  activity: Activity,
): Promise<Uint8Array> {
  const hash = hashOf(committee, deal);
  const proved = await proveDleq(
    committee.algebra,
    { hash, pair: receivingPair(keys), bases: [deal.sealingPoint] },
    activity,
  );
  return committee.write(keys, 'complaint', joined([hash, proved]), activity);
}

/** What a trustee throws when its share in a deal is wrong. */
export async function wrongShareDealt(
  committee: Committee,
  keys: KeySet,
  deal: Deal,
  activity: Activity,
): Promise<TrusteeError> {
  const fault = ` dealt trustee ${committee.memberWith(keys).number} a wrong share. Publish the complaint, and start again without the dealer.`;
  const complaint = await makeComplaint(committee, keys, deal, activity);
  return new TrusteeError(deal.sender.number, fault, { cheated: true, complaint });
}

/** Checked deals of any scheme, and a test of one share in one of them. */
export interface Dealt<Checked extends Deal> {
  deals: Checked[];
  fits(deal: Checked, opener: { recipient: Member; sharedPoint: Uint8Array }): Promise<boolean>;
}

export async function judge<Checked extends Deal>(
  committee: Committee,
  { deals, fits }: Dealt<Checked>,
  complaint: Uint8Array,
  activity: Activity,
): Promise<number> {
  const [{ sender, body }] = (await committee.read([complaint], 'complaint', activity)) as [
    Message,
  ];
  const deal = deals.find((one) => startsWith(body, hashOf(committee, one)));
  if (!deal)
    throw new TrusteeError(
      sender.number,
      "'s complaint is about none of these deals. Get the deals that it saw.",
      { cheated: false },
    );
  const prover = {
    hash: hashOf(committee, deal),
    point: sender.receivingPoint,
    proved: body.subarray(SHA256_BYTES),
  };
  const [multiples] = await checkMultiples(
    committee.algebra,
    [deal.sealingPoint],
    [prover],
    activity,
  );
  const sharedPoint = multiples?.[0];
  const isFounded = sharedPoint && !(await fits(deal, { recipient: sender, sharedPoint }));
  return isFounded ? deal.sender.number : sender.number;
}
