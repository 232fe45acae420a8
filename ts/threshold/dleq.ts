// Multiples x·B of some points, with a proof that x is the logarithm of a public point X (Chaum and
// Pedersen). A decryption share is this, and so is a complaint.
import { joined, pieces } from '../core/bytes.js';
import type { Algebra } from '../group/algebra.js';
import type { KeyPair } from '../group/key-set.js';
import { makeProof } from '../proofs/sigma/prover.js';
import { G, Relation, sameLogarithm } from '../proofs/sigma/relation.js';
import { checkProofs } from '../proofs/sigma/verifier.js';
import type { Activity } from '../runtime/activity.js';

const X = 1;

/** Its points are X, each base, then each multiple. */
function relationFor(algebra: Algebra, count: number): Relation {
  const claims = Array.from({ length: count }, (_, i) =>
    sameLogarithm([X, G], [X + 1 + count + i, X + 1 + i]),
  );
  return new Relation(algebra, [], 1 + 2 * count, claims);
}

/** The multiples, then their proof. */
export async function proveDleq(
  algebra: Algebra,
  { hash, pair, bases }: { hash: Uint8Array; pair: KeyPair; bases: readonly Uint8Array[] },
  activity: Activity,
): Promise<Uint8Array> {
  const multiples = joined(
    await algebra.times(
      bases,
      bases.map(() => pair.secret),
      activity,
    ),
  );
  const secrets = bases.map(() => ({ witnesses: [pair.secret] }));
  const statement = [hash, pair.point, ...bases, multiples];
  return joined([
    multiples,
    await makeProof(relationFor(algebra, bases.length), statement, secrets, activity, 1),
  ]);
}

/** For each prover: its multiples of the bases, or `undefined` if its proof fails. */
export async function checkMultiples(
  algebra: Algebra,
  bases: readonly Uint8Array[],
  provers: readonly { hash: Uint8Array; point: Uint8Array; proved: Uint8Array }[],
  activity: Activity,
): Promise<(Uint8Array[] | undefined)[]> {
  const all = joined(bases);
  const records = provers.map(({ hash, point, proved }) => [hash, point, all, proved]);
  const verdicts = await checkProofs(relationFor(algebra, bases.length), records, { activity });
  return provers.map(({ proved }, at) =>
    verdicts[at]?.fault ? undefined : pieces(proved.subarray(0, all.length), algebra.pointBytes),
  );
}
