// All that is public about a shared CL-HSM key, checked: the deals, and what follows from them.
import { withWorkspace } from '../../bignum/workspace.js';
import type { Form, Term } from '../../classgroup/forms.js';
import { sameBytes } from '../../core/bytes.js';
import { unframed } from '../../core/framing.js';
import type { Activity } from '../../runtime/activity.js';
import { SCHEME } from '../../schemes/cl/format.js';
import { ClBackend, ClPublicKey } from '../../schemes/cl/public-key.js';
import { withBench } from '../../schemes/cl/setup.js';
import { type Dealt, judge } from '../complaint.js';
import {
  type Confirmed,
  ceremonyToBytes,
  messagesIn,
  readConfirmed,
  type Sources,
} from '../dkg.js';
import { damagedKey } from '../key-format.js';
import { type Deal, isShareRight, readDeals } from './deal.js';
import { type Plan, readPlan } from './plan.js';

export interface Ceremony extends Plan, Confirmed<Deal> {
  /** To the sum of all the polynomials. The first is the key. */
  commitments: Form[];
  publicKey: ClPublicKey;
}

export async function readCeremony(
  first: Plan,
  sources: Sources,
  activity: Activity,
): Promise<Ceremony> {
  const { plan, deals } = await readDeals(first, sources.deals, activity);
  const { committee, setting } = plan;
  const confirmed = await readConfirmed(committee, deals, sources.confirmations, activity);
  const commitments = await Promise.all(
    Array.from({ length: committee.threshold }, (_, k) =>
      setting.group.multiExpAsync(
        deals.map((deal): Term => [deal.commitments[k] as Form, 1]),
        activity,
      ),
    ),
  );
  const backend = await withBench(activity, {}, (bench) =>
    ClBackend.open(setting, commitments[0] as Form, bench),
  );
  await backend.prepare();
  return { ...plan, ...confirmed, commitments, publicKey: new ClPublicKey(backend) };
}

export async function ceremonyFromBytes(
  source: Uint8Array,
  insecure: boolean | undefined,
  activity: Activity,
): Promise<Ceremony> {
  const { bytes, setup, messages } = messagesIn(source, SCHEME);
  const [parameters, context] = unframed(setup.context, 2) ?? [];
  if (!parameters || !context) throw damagedKey(SCHEME);
  const plan = await readPlan({ ...setup, context, parameters, insecure }, activity);
  const ceremony = await readCeremony(plan, messages, activity);
  if (sameBytes(ceremonyToBytes(ceremony), bytes)) return ceremony;
  throw damagedKey(SCHEME);
}

/** The number of the trustee who cheated. */
export async function judgeDeals(
  first: Plan,
  sources: Iterable<Uint8Array>,
  complaint: Uint8Array,
  activity: Activity,
): Promise<number> {
  const { plan, deals } = await readDeals(first, sources, activity);
  const fits: Dealt<Deal>['fits'] = (deal, opener) =>
    withWorkspace((workspace) => isShareRight(plan, deal, { ...opener, workspace }, activity));
  return judge(plan.committee, { deals, fits }, complaint, activity);
}
