// Pedersen's DKG with Feldman's VSS over the integers, since the order of g is unknown (Braun,
// Damgård and Orlandi, 2023). Δ is the factorial of the number of trustees. For a threshold t:
//
//     deal     draw f(X) = Δ·s + a[1]·X + … of degree t − 1, publish A[0] = g^s and
//              A[k] = g^(Δ·a[k]), seal f(j) to j
//     verify   g^(Δ·f(j)) = A[0]^(Δ²) · Π A[k]^(j^k)
//     key      the product of every dealer's A[0]. Nobody ever holds its secret, the sum of all s.
//
// As in elgamal/deal.ts, a dealer proves that it knows s, and the logarithm of its sealing point R.
// A deal's body is R, a Schnorr signature under R, each A[k], the proof of s, and the sealed shares.
import { Natural } from '../../bignum/natural.js';
import { withWorkspace } from '../../bignum/workspace.js';
import { type Form, isSameForm, type Term } from '../../classgroup/forms.js';
import { ByteReader } from '../../core/byte-reader.js';
import { concatenateAll, pieces } from '../../core/bytes.js';
import { unframed } from '../../core/framing.js';
import { classGroupDleq } from '../../proofs/cl/dleq.js';
import type { DleqStatement, UnknownOrderDleq } from '../../proofs/dleq/unknown-order.js';
import { sign, signatureBytes, verifySignatures } from '../../proofs/sigma/schnorr.js';
import type { Activity } from '../../runtime/activity.js';
import { yieldIfDue } from '../../runtime/scheduler.js';
import { SCHEME } from '../../schemes/cl/format.js';
import { ClBackend, ClPublicKey } from '../../schemes/cl/public-key.js';
import { withSetupContext } from '../../schemes/cl/setup.js';
import type { Member, SignedMessage } from '../committee.js';
import { badDeal, dealerHash, powersAt } from '../dkg.js';
import type { Deal, SchemeTypes, SharingScheme } from '../scheme.js';
import { type ClPlan, type ClSetup, formBytesOf, readSetup, readSquares } from './plan.js';

type ClDeal = Deal & { commitments: Form[] };

export interface ClTypes extends SchemeTypes {
  setup: ClSetup;
  plan: ClPlan;
  deal: ClDeal;
  /** The commitments are to the sum of all the polynomials. The first is the public key. */
  jointKey: { publicKey: ClPublicKey; commitments: Form[] };
  partial: Form;
  opened: bigint;
}

const possession = ({ parameterSet }: ClPlan): UnknownOrderDleq<Form> =>
  classGroupDleq(parameterSet, parameterSet.exponentBits);

const statementOf = (
  { committee, parameterSet }: ClPlan,
  dealer: Member,
  [first]: Form[],
): DleqStatement<Form> => ({
  hash: dealerHash(committee, dealer),
  pairs: [[parameterSet.components.g, first as Form]],
});

const powerOfG = ({ parameterSet }: ClPlan, exponent: Natural, activity: Activity): Promise<Form> =>
  parameterSet.group.multiExpAsync([[parameterSet.components.g, exponent]], activity);

/** Trustee j's verification key g^(Δ·f(j)), from the commitments to a polynomial f. */
export function verificationKey(
  { committee, parameterSet, delta }: ClPlan,
  commitments: Form[],
  member: Member,
  activity: Activity,
): Promise<Form> {
  const [, ...powers] = powersAt(committee, member);
  const terms = [delta ** 2n, ...powers].map((power, k): Term => [commitments[k] as Form, power]);
  return parameterSet.group.multiExpAsync(terms, activity);
}

async function readDeal(plan: ClPlan, message: SignedMessage, activity: Activity): Promise<ClDeal> {
  const { committee, shareBytes } = plan;
  const { algebra, threshold, members } = committee;
  const { sender, body } = message;
  const reader = new ByteReader(body, () => badDeal(sender, 'has the wrong length'));
  const point = reader.take(algebra.pointBytes);
  const signature = reader.take(signatureBytes(algebra));
  const forms = reader.take(threshold * formBytesOf(plan));
  const proof = reader.take(possession(plan).proofBytes);
  const sealedShares = pieces(reader.take(members.length * shareBytes), shareBytes);
  reader.end();

  const commitments = await readSquares(plan, forms);
  if (!commitments || !algebra.isKey(point)) throw badDeal(sender, 'has a part outside its group');
  const [[knowsPoint], knowsSecret] = await Promise.all([
    verifySignatures(
      algebra,
      [{ digest: dealerHash(committee, sender), point, signature }],
      activity,
    ),
    possession(plan).verify(statementOf(plan, sender, commitments), proof, { activity }),
  ]);
  if (!knowsPoint || !knowsSecret)
    throw badDeal(sender, 'does not prove that it knows its part of the key');
  return { ...message, sealingPoint: point, commitments, sealedShares };
}

export const sharing: SharingScheme<ClTypes> = {
  id: SCHEME.id,
  name: SCHEME.name,
  hasDealer: false,
  readSetup,

  storedSetup(fields, insecure) {
    const [parameters, context] = unframed(fields.context, 2) ?? [];
    return parameters && context && { ...fields, context, parameters, insecure };
  },

  deal(plan, { dealer, sealingKey, seal }, activity) {
    const { committee, parameterSet, delta, coefficientBits, shareBytes } = plan;
    const { algebra, threshold, members } = committee;
    return withWorkspace(async (workspace) => {
      const s = Natural.random(workspace, parameterSet.exponentBits);
      const higher = Array.from({ length: threshold - 1 }, () =>
        Natural.random(workspace, coefficientBits),
      );
      const exponents = [s, ...higher.map((a) => a.times(delta))];
      const commitments = await Promise.all(exponents.map((x) => powerOfG(plan, x, activity)));
      const proof = await possession(plan).prove(
        statementOf(plan, dealer, commitments),
        { workspace, bytes: s.toBytes() },
        { activity },
      );
      const signature = await sign(algebra, sealingKey, dealerHash(committee, dealer), activity);
      const shares: Uint8Array[] = [];
      for (const { number } of members) {
        const share = [s.times(delta), ...higher].reduceRight((sum, a) =>
          sum.times(number).plus(a),
        );
        const [digits, padded] = [share.toBytes(), workspace.hold(new Uint8Array(shareBytes))];
        padded.set(digits, shareBytes - digits.length);
        shares.push(padded);
        await yieldIfDue();
      }
      const forms = commitments.map((form) => parameterSet.group.compress(form));
      return concatenateAll([sealingKey.point, signature, ...forms, proof, await seal(shares)]);
    });
  },

  async readDeals(plan, messages, activity) {
    const deals: ClDeal[] = [];
    for (const message of messages) deals.push(await readDeal(plan, message, activity));
    return deals;
  },

  verifyShare(plan, { commitments }, recipient, share, activity) {
    return withWorkspace(async (workspace) => {
      const [actual, expected] = await Promise.all([
        powerOfG(plan, Natural.fromBytes(workspace, share).times(plan.delta), activity),
        verificationKey(plan, commitments, recipient, activity),
      ]);
      return isSameForm(actual, expected);
    });
  },

  async jointKey({ committee, parameterSet }, deals, activity) {
    const commitments = await Promise.all(
      Array.from({ length: committee.threshold }, (_, k) =>
        parameterSet.group.multiExpAsync(
          deals.map((deal): Term => [deal.commitments[k] as Form, 1]),
          activity,
        ),
      ),
    );
    const backend = await withSetupContext(activity, {}, (context) =>
      ClBackend.open(parameterSet, commitments[0] as Form, context),
    );
    await backend.prepare();
    return { publicKey: new ClPublicKey(backend), commitments };
  },
};
