// Only its recipient can see that a sealed share is wrong. It complains by showing K = x·R with a
// DLEQ proof, so that anyone can unseal that one share and see which of the two lied.
import { concatenateAll, startsWith } from '../core/bytes.js';
import { SHA256_BYTES } from '../core/sha256.js';
import { proveDleq, verifyDleq } from '../proofs/dleq/prime-order.js';
import type { KeySet } from '../proofs/key-set.js';
import { Transcript } from '../proofs/transcript.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asList, type Bytes, checkOptions } from '../runtime/arguments.js';
import { loadPlan, readDeals } from './ceremony.js';
import type { Committee, SignedMessage } from './committee.js';
import { badDealer, TrusteeError } from './errors.js';
import { receivingPair } from './identity.js';
import type { Deal, Loader, SchemeTypes, SharingScheme } from './scheme.js';
import { unseal, withOwnShares } from './sealing.js';

/** The hash that binds a complaint to its deal, so that a relay cannot set it against another. */
function complaintHash({ algebra, id }: Committee, deal: Deal): Bytes {
  return Transcript.hash(algebra, 'complaint', [id, deal.bytes]);
}

export async function makeComplaint(
  committee: Committee,
  keys: KeySet,
  deal: Deal,
  activity: Activity,
): Promise<Bytes> {
  const hash = complaintHash(committee, deal);
  const statement = { hash, pair: receivingPair(keys), bases: [deal.sealingPoint] };
  const proved = await proveDleq(committee.algebra, statement, activity);
  return committee.write(keys, 'complaint', concatenateAll([hash, proved]), activity);
}

/** Throws unless a trustee's share of every deal is right. In a DKG, the error has a complaint. */
export function checkOwnShares<T extends SchemeTypes>(
  scheme: SharingScheme<T>,
  plan: T['plan'],
  deals: T['deal'][],
  keys: KeySet,
  activity: Activity,
): Promise<void> {
  return withOwnShares(plan, deals, keys, activity, async ({ member, shares }) => {
    for (const [at, deal] of deals.entries()) {
      if (await scheme.verifyShare(plan, deal, member, shares[at] as Uint8Array, activity))
        continue;
      const fault = `dealt trustee ${member.number} a wrong share`;
      if (plan.dealer) throw badDealer(fault);
      throw new TrusteeError(deal.sender.number, ` ${fault}.`, {
        cheated: true,
        hint: 'Publish the complaint, and start again without the dealer.',
        complaint: await makeComplaint(plan.committee, keys, deal, activity),
      });
    }
  });
}

/** The number of the trustee who cheated: the dealer of a wrong share, or else the accuser. */
export async function judge<T extends SchemeTypes>(
  load: Loader<SharingScheme<T>>,
  setup: T['setup'],
  sources: Iterable<Uint8Array>,
  complaint: Uint8Array,
  options: CallOptions,
): Promise<number> {
  checkOptions(options, CALL_OPTIONS);
  return Activity.run(options, async (activity) => {
    const [copies, complaints] = [asList(sources, 'deals'), asList([complaint], 'complaint')];
    const { scheme, plan: setupPlan } = await loadPlan(load, setup, activity);
    const { plan, deals } = await readDeals(scheme, setupPlan, copies, activity);
    const { committee } = plan;
    const [message] = await committee.read(complaints, 'complaint', activity);
    const { sender: accuser, body } = message as SignedMessage;
    const deal = deals.find((one) => startsWith(body, complaintHash(committee, one)));
    if (!deal) {
      const fault = "'s complaint is about none of these deals.";
      const hint = 'Get the deals that it saw.';
      throw new TrusteeError(accuser.number, fault, { cheated: false, hint });
    }
    const prover = {
      hash: complaintHash(committee, deal),
      point: accuser.receivingPoint,
      proved: body.subarray(SHA256_BYTES),
    };
    const bases = [deal.sealingPoint];
    const [multiples] = await verifyDleq(committee.algebra, bases, [prover], activity);
    const share = multiples?.[0] && unseal(plan, deal, accuser, multiples[0]);
    const isFounded = share && !(await scheme.verifyShare(plan, deal, accuser, share, activity));
    return (isFounded ? deal.sender : accuser).number;
  });
}
