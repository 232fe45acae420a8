// One trustee's part in making a key (Pedersen's protocol, with proofs of possession).
//
// Each dealer draws a polynomial f of degree t - 1, publishes A[k] = f[k]·G for its coefficients,
// and seals f(j) to trustee j, who checks that f(j)·G is the sum of j^k·A[k]. The secret key is the
// sum of all f(0), and nobody ever holds it. The dealer proves that it knows f(0), so that it cannot
// cancel the others' parts, and the logarithm of its sealing point R, so that a complaint, which
// shows x·R, opens no other dealer's share.
import { joined, pieces, sameBytes } from '../../core/bytes.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { Scalar } from '../../group/algebra.js';
import type { KeySet } from '../../group/key-set.js';
import { makeProof } from '../../proofs/sigma/prover.js';
import { G, Relation, sameLogarithm } from '../../proofs/sigma/relation.js';
import { checkProofs } from '../../proofs/sigma/verifier.js';
import type { Activity } from '../../runtime/activity.js';
import type { Committee, Member, Message } from '../committee.js';
import { badDeal, hashFor, powersAt } from '../dkg.js';
import { applyPad } from '../sealing.js';

export interface Deal extends Message {
  sealingPoint: Uint8Array;
  commitments: Uint8Array[];
  sealedShares: Uint8Array[];
}

/** Its points are R, then each A[k]. */
function possession({ algebra, threshold }: Committee): Relation {
  return new Relation(algebra, [], 1 + threshold, [sameLogarithm([1, G]), sameLogarithm([2, G])]);
}

export async function makeDeal(
  committee: Committee,
  keys: KeySet,
  activity: Activity,
): Promise<Uint8Array> {
  const { algebra, threshold, members } = committee;
  const dealer = committee.memberWith(keys);
  const drawn = algebra.randomScalars(1 + threshold);
  const [ephemeral, ...coefficients] = drawn as [Scalar, Scalar, ...Scalar[]];
  const secrets = [...drawn];
  try {
    const points = await algebra.timesGenerator(drawn, activity);
    const witnesses = [{ witnesses: [ephemeral] }, { witnesses: [coefficients[0]] }];
    const proof = await makeProof(
      possession(committee),
      [hashFor(committee, dealer), ...points],
      witnesses,
      activity,
    );
    const sharedPoints = await algebra.times(
      members.map(({ receivingPoint }) => receivingPoint),
      members.map(() => ephemeral),
      activity,
    );
    secrets.push(...sharedPoints);
    const sealed = members.map((recipient, at) => {
      const share = algebra.scalarDot(coefficients, powersAt(committee, recipient));
      const plain = algebra.encodeScalar(share);
      secrets.push(share, plain);
      return applyPad(
        committee,
        { sender: dealer.number, recipient, sharedPoint: sharedPoints[at] as Uint8Array },
        plain,
      );
    });
    return await committee.write(keys, 'deal', joined([...points, proof, ...sealed]), activity);
  } finally {
    wipeAll(secrets);
  }
}

/** Every trustee's deal, with all checked that anyone can check. */
export async function readDeals(
  committee: Committee,
  sources: Iterable<Uint8Array>,
  activity: Activity,
): Promise<Deal[]> {
  const { algebra, threshold, members } = committee;
  const messages = await committee.readFromAll(sources, 'deal', activity);
  const relation = possession(committee);
  const proofAt = (1 + threshold) * algebra.pointBytes;
  const sharesAt = proofAt + relation.proofBytes;
  const records = messages.map(({ sender, body }) => [
    hashFor(committee, sender),
    body.subarray(0, sharesAt),
  ]);
  const verdicts = await checkProofs(relation, records, { activity });

  return messages.map((message, at) => {
    const { sender, body } = message;
    if (body.length !== sharesAt + members.length * algebra.scalarBytes)
      throw badDeal(sender, 'has the wrong length');
    if (verdicts[at]?.fault)
      throw badDeal(sender, 'does not prove that it knows its part of the key');
    const points = pieces(body.subarray(0, proofAt), algebra.pointBytes);
    if (points.some((point) => algebra.isIdentity(point)))
      throw badDeal(sender, 'has a secret of zero');
    const [sealingPoint, ...commitments] = points as [Uint8Array];
    return {
      ...message,
      sealingPoint,
      commitments,
      sealedShares: pieces(body.subarray(sharesAt), algebra.scalarBytes),
    };
  });
}

/** The recipient's share of a deal, given x·R, unless it does not fit the commitments. */
export async function openShare(
  committee: Committee,
  deal: Deal,
  { recipient, sharedPoint }: { recipient: Member; sharedPoint: Uint8Array },
  activity: Activity,
): Promise<Scalar | undefined> {
  const { algebra } = committee;
  const [expected] = await algebra.multiScalarMul(
    [deal.commitments],
    [powersAt(committee, recipient)],
    activity,
  );
  const sealed = deal.sealedShares[recipient.number - 1] as Uint8Array;
  const plain = applyPad(committee, { sender: deal.sender.number, recipient, sharedPoint }, sealed);
  const share = algebra.decodeScalar(plain);
  plain.fill(0);
  let fits = false;
  try {
    const [actual] = share ? await algebra.timesGenerator([share], activity) : [];
    fits = actual !== undefined && sameBytes(actual, expected as Uint8Array);
    return fits ? share : undefined;
  } finally {
    if (!fits) share?.fill(0);
  }
}
