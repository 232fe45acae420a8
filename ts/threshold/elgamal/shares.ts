// Decryption shares. Trustee j publishes D[j] = s[j]·C1 with a proof. Any t of them give
// s·C1 = the sum of λ[j]·D[j], with Lagrange's factors λ, and so m·G = C2 - s·C1.
import { joined } from '../../core/bytes.js';
import { inverseVartime } from '../../core/integers.js';
import type { Scalar } from '../../group/algebra.js';
import type { KeySet } from '../../group/key-set.js';
import type { Activity } from '../../runtime/activity.js';
import type { Committee } from '../committee.js';
import { type Request, readShares, wrongShare } from '../decryption.js';
import { checkMultiples, proveDleq } from '../dleq.js';
import type { Ceremony } from './ceremony.js';

/** The C1 of each ciphertext. */
function basesOf({ algebra }: Committee, { raws }: Request): Uint8Array[] {
  return raws.map((raw) => raw.subarray(0, algebra.pointBytes));
}

export async function makeShare(
  { committee, verificationPoints }: Ceremony,
  { keys, secret }: { keys: KeySet; secret: Scalar },
  request: Request,
  activity: Activity,
): Promise<Uint8Array> {
  const { hash } = request;
  const point = verificationPoints[committee.memberWith(keys).number - 1] as Uint8Array;
  const proved = await proveDleq(
    committee.algebra,
    { hash, pair: { secret, point }, bases: basesOf(committee, request) },
    activity,
  );
  return committee.write(keys, 'decryption share', joined([hash, proved]), activity);
}

/** The factors that give f(0) from the values of f at these distinct points. */
function lagrangeVartime(points: bigint[], order: bigint): bigint[] {
  return points.map((own) => {
    const others = points.filter((other) => other !== own);
    const numerator = others.reduce((product, other) => product * other, 1n);
    const denominator = others.reduce((product, other) => product * (other - own), 1n);
    return numerator * (inverseVartime(denominator, order) as bigint);
  });
}

/** m·G for each ciphertext, and who took part. Every share is checked, needed or not. */
export async function combineShares(
  { committee, verificationPoints }: Ceremony,
  request: Request,
  shares: Iterable<Uint8Array>,
  activity: Activity,
): Promise<{ points: Uint8Array[]; trustees: number[] }> {
  const { algebra, threshold } = committee;
  const messages = await readShares(committee, request, shares, activity);
  const provers = messages.map(({ sender, proved }) => ({
    hash: request.hash,
    point: verificationPoints[sender.number - 1] as Uint8Array,
    proved,
  }));
  const checked = await checkMultiples(algebra, basesOf(committee, request), provers, activity);
  const multiples = messages.map(({ sender }, at) => {
    if (checked[at]) return checked[at];
    throw wrongShare(sender);
  });

  const trustees = messages.map(({ sender }) => sender.number);
  const factors = [
    1n,
    ...lagrangeVartime(trustees.slice(0, threshold).map(BigInt), algebra.order).map(
      (factor) => -factor,
    ),
  ];
  const rows = request.raws.map((raw, index) => [
    raw.subarray(algebra.pointBytes),
    ...multiples.slice(0, threshold).map((list) => list[index] as Uint8Array),
  ]);
  return {
    points: await algebra.multiScalarMul(
      rows,
      rows.map(() => factors),
      activity,
    ),
    trustees,
  };
}
