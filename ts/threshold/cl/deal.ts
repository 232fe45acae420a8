// One trustee's part in making a key: Pedersen's protocol over the integers, since the order of g is
// unknown (after Braun, Damgård and Orlandi, 2023). Δ is the factorial of the number of trustees.
//
// Each dealer draws f(X) = Δ·s + a[1]·X + … of degree t − 1, publishes A[0] = g^s and
// A[k] = g^(Δ·a[k]), and seals f(j) to trustee j, who checks that
//
//     g^(Δ·f(j)) = A[0]^(Δ²) · Π A[k]^(j^k)
//
// The secret key is the sum of all s, and nobody ever holds it. As in elgamal/deal.ts, the dealer
// proves that it knows s, and the logarithm of its sealing point.
import { Natural } from '../../bignum/natural.js';
import { type Workspace, withWorkspace } from '../../bignum/workspace.js';
import { type Form, isSameForm, type Term } from '../../classgroup/forms.js';
import { joined, pieces } from '../../core/bytes.js';
import type { Scalar } from '../../group/algebra.js';
import type { KeySet } from '../../group/key-set.js';
import { type Claim, LogarithmProofs } from '../../proofs/cl/logarithm.js';
import { areSigned, sign, signatureBytes } from '../../proofs/sigma/schnorr.js';
import type { Activity } from '../../runtime/activity.js';
import { asList } from '../../runtime/arguments.js';
import { committeeFor } from '../ceremonies.js';
import type { Member, Message } from '../committee.js';
import { wrongShareDealt } from '../complaint.js';
import { badDeal, hashFor, powersAt } from '../dkg.js';
import { receivingPair } from '../identity.js';
import { applyPad } from '../sealing.js';
import { formBytesOf, type Plan, readSquares } from './plan.js';

export interface Deal extends Message {
  sealingPoint: Uint8Array;
  commitments: Form[];
  sealedShares: Uint8Array[];
}

const possession = ({ setting }: Plan): LogarithmProofs =>
  new LogarithmProofs(setting, setting.exponentBits);

const claimOf = ({ committee, setting }: Plan, dealer: Member, [first]: Form[]): Claim => ({
  hash: hashFor(committee, dealer),
  pairs: [[setting.components.g, first as Form]],
});

/** g^(Δ·f(j)), from the commitments to a polynomial or to a sum of them. */
export function committedShare(
  { committee, setting, delta }: Plan,
  commitments: Form[],
  member: Member,
  activity: Activity,
): Promise<Form> {
  const [, ...powers] = powersAt(committee, member);
  const terms = [delta ** 2n, ...powers].map((power, k): Term => [commitments[k] as Form, power]);
  return setting.group.multiExpAsync(terms, activity);
}

const powerOfG = ({ setting }: Plan, exponent: Natural, activity: Activity): Promise<Form> =>
  setting.group.multiExpAsync([[setting.components.g, exponent]], activity);

export function makeDeal(plan: Plan, keys: KeySet, activity: Activity): Promise<Uint8Array> {
  const { committee, setting, delta, coefficientBits, shareBytes } = plan;
  const { algebra, threshold, members } = committee;
  const dealer = committee.memberWith(keys);
  return withWorkspace(async (workspace) => {
    const s = Natural.random(workspace, setting.exponentBits);
    const higher = Array.from({ length: threshold - 1 }, () =>
      Natural.random(workspace, coefficientBits),
    );
    const commitments = await Promise.all(
      [s, ...higher.map((a) => a.times(delta))].map((exponent) =>
        powerOfG(plan, exponent, activity),
      ),
    );
    const proof = await possession(plan).prove(claimOf(plan, dealer, commitments), s, activity);

    const secret = workspace.hold(algebra.randomScalars(1)[0] as Scalar);
    const [point] = (await algebra.timesGenerator([secret], activity)) as [Uint8Array];
    const signature = await sign(algebra, { secret, point }, hashFor(committee, dealer), activity);
    const sealed: Uint8Array[] = [];
    for (const recipient of members) {
      const share = [s.times(delta), ...higher].reduceRight((sum, a) =>
        sum.times(recipient.number).plus(a),
      );
      const [digits, plain] = [share.toBytes(), workspace.hold(new Uint8Array(shareBytes))];
      plain.set(digits, shareBytes - digits.length);
      const [shared] = await algebra.times([recipient.receivingPoint], [secret], activity);
      const sharedPoint = workspace.hold(shared as Uint8Array);
      sealed.push(applyPad(committee, { sender: dealer.number, recipient, sharedPoint }, plain));
    }
    const forms = commitments.map((form) => setting.group.compress(form));
    return committee.write(
      keys,
      'deal',
      joined([point, signature, ...forms, proof, ...sealed]),
      activity,
    );
  });
}

async function readDeal(plan: Plan, message: Message, activity: Activity): Promise<Deal> {
  const { committee, shareBytes } = plan;
  const { algebra, threshold, members } = committee;
  const { sender, body } = message;
  const formsAt = algebra.pointBytes + signatureBytes(algebra);
  const proofAt = formsAt + threshold * formBytesOf(plan);
  const sharesAt = proofAt + possession(plan).proofBytes;
  if (body.length !== sharesAt + members.length * shareBytes)
    throw badDeal(sender, 'has the wrong length');

  const point = body.subarray(0, algebra.pointBytes);
  const commitments = await readSquares(plan, body.subarray(formsAt, proofAt));
  if (!commitments || !algebra.isKey(point)) throw badDeal(sender, 'has a part outside its group');
  const signed = {
    digest: hashFor(committee, sender),
    point,
    signature: body.subarray(algebra.pointBytes, formsAt),
  };
  const [[knowsPoint], knowsSecret] = await Promise.all([
    areSigned(algebra, [signed], activity),
    possession(plan).holds(
      claimOf(plan, sender, commitments),
      body.subarray(proofAt, sharesAt),
      activity,
    ),
  ]);
  if (!knowsPoint || !knowsSecret)
    throw badDeal(sender, 'does not prove that it knows its part of the key');
  return {
    ...message,
    sealingPoint: point,
    commitments,
    sealedShares: pieces(body.subarray(sharesAt), shareBytes),
  };
}

/** Every trustee's deal, with all checked that anyone can check, and the plan of their ceremony. */
export async function readDeals(
  first: Plan,
  sources: Iterable<Uint8Array>,
  activity: Activity,
): Promise<{ plan: Plan; deals: Deal[] }> {
  const list = asList(sources, 'deals');
  const plan = { ...first, committee: committeeFor(first.committee, list) };
  const deals: Deal[] = [];
  for (const message of await plan.committee.readFromAll(list, 'deal', activity))
    deals.push(await readDeal(plan, message, activity));
  return { plan, deals };
}

interface Opener {
  recipient: Member;
  /** The product of the recipient's secret and the deal's sealing point. */
  sharedPoint: Uint8Array;
  workspace: Workspace;
}

/** Δ·f(j), as a deal has it for trustee j. */
function unsealed({ committee, delta }: Plan, deal: Deal, { workspace, ...rest }: Opener): Natural {
  const sealed = deal.sealedShares[rest.recipient.number - 1] as Uint8Array;
  const plain = applyPad(committee, { sender: deal.sender.number, ...rest }, sealed);
  return Natural.fromBytes(workspace, workspace.hold(plain)).times(delta);
}

export async function isShareRight(
  plan: Plan,
  deal: Deal,
  opener: Opener,
  activity: Activity,
): Promise<boolean> {
  const [actual, expected] = await Promise.all([
    powerOfG(plan, unsealed(plan, deal, opener), activity),
    committedShare(plan, deal.commitments, opener.recipient, activity),
  ]);
  return isSameForm(actual, expected);
}

async function openerOf(
  { committee }: Plan,
  deal: Deal,
  keys: KeySet,
  workspace: Workspace,
  activity: Activity,
): Promise<Opener> {
  const [point] = await committee.algebra.times(
    [deal.sealingPoint],
    [receivingPair(keys).secret],
    activity,
  );
  return {
    recipient: committee.memberWith(keys),
    sharedPoint: workspace.hold(point as Uint8Array),
    workspace,
  };
}

export function checkOwnShares(
  plan: Plan,
  deals: Deal[],
  keys: KeySet,
  activity: Activity,
): Promise<void> {
  return withWorkspace(async (workspace) => {
    for (const deal of deals) {
      const opener = await openerOf(plan, deal, keys, workspace, activity);
      if (!(await isShareRight(plan, deal, opener, activity)))
        throw await wrongShareDealt(plan.committee, keys, deal, activity);
    }
  });
}

/** Δ times the sum of what was dealt to a trustee, which has confirmed these deals. */
export async function ownExponent(
  plan: Plan,
  deals: Deal[],
  keys: KeySet,
  workspace: Workspace,
  activity: Activity,
): Promise<Natural> {
  let sum = Natural.of(workspace, 0);
  for (const deal of deals)
    sum = sum.plus(unsealed(plan, deal, await openerOf(plan, deal, keys, workspace, activity)));
  return sum;
}
