// DLEQ (Chaum-Pedersen) in a group of prime order: the multiples x·B of some bases, with a proof that
// x is also the logarithm of a public point X. Decryption shares and DKG complaints are of this kind.
import { concatenateAll, pieces } from '../../core/bytes.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { KeyPair } from '../key-set.js';
import { proveRelation } from '../sigma/prover.js';
import { G, Relation, sameLogarithm } from '../sigma/relation.js';
import { verifyRelation } from '../sigma/verifier.js';

const X = 1;

/** The relation whose points are X, each base, and then each multiple. */
function relationFor(algebra: PrimeOrderGroup, count: number): Relation {
  const claims = Array.from({ length: count }, (_, i) =>
    sameLogarithm([X, G], [X + 1 + count + i, X + 1 + i]),
  );
  return new Relation(algebra, [], 1 + 2 * count, claims);
}

/** Multiplies each base by the pair's secret, and gives the multiples followed by their proof. */
export async function proveDleq(
  algebra: PrimeOrderGroup,
  { hash, pair, bases }: { hash: Uint8Array; pair: KeyPair; bases: readonly Uint8Array[] },
  activity: Activity,
): Promise<Bytes> {
  const scalars = bases.map(() => pair.secret);
  const multiples = concatenateAll(await algebra.times(bases, scalars, activity));
  const secrets = scalars.map((secret) => ({ witnesses: [secret] }));
  const statement = [hash, pair.point, ...bases, multiples];
  const relation = relationFor(algebra, bases.length);
  const proof = await proveRelation(relation, statement, secrets, activity, 1);
  return concatenateAll([multiples, proof]);
}

/** Gives each prover's multiples of the bases, or `undefined` where its proof fails. */
export async function verifyDleq(
  algebra: PrimeOrderGroup,
  bases: readonly Uint8Array[],
  provers: readonly { hash: Uint8Array; point: Uint8Array; proved: Uint8Array }[],
  activity: Activity,
): Promise<(Uint8Array[] | undefined)[]> {
  const all = concatenateAll(bases);
  const records = provers.map(({ hash, point, proved }) => [hash, point, all, proved]);
  const verdicts = await verifyRelation(relationFor(algebra, bases.length), records, { activity });
  return provers.map(({ proved }, at) =>
    verdicts[at]?.fault ? undefined : pieces(proved.subarray(0, all.length), algebra.pointBytes),
  );
}
