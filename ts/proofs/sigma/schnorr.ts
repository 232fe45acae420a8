// Schnorr signatures: a proof of knowledge of a key, whose statement holds the message's hash.

import type { Algebra } from '../../group/algebra.js';
import type { Scalar } from '../../group/scalars.js';
import type { Activity } from '../../runtime/activity.js';
import { makeProof } from './prover.js';
import { G, Relation, sameLogarithm } from './relation.js';
import { checkProofs } from './verifier.js';

export interface Signed {
  /** The message's `Transcript` hash, under a label of its own. */
  digest: Uint8Array;
  /** The signer's key, which is not the identity. */
  point: Uint8Array;
  signature: Uint8Array;
}

const relations = new WeakMap<Algebra, Relation>();

function relationOver(algebra: Algebra): Relation {
  const relation = relations.get(algebra) ?? new Relation(algebra, [], 1, [sameLogarithm([1, G])]);
  relations.set(algebra, relation);
  return relation;
}

export function signatureBytes(algebra: Algebra): number {
  return relationOver(algebra).proofBytes;
}

export function sign(
  algebra: Algebra,
  { secret, point }: { secret: Scalar; point: Uint8Array },
  digest: Uint8Array,
  activity: Activity,
): Promise<Uint8Array> {
  return makeProof(relationOver(algebra), [digest, point], [{ witnesses: [secret] }], activity);
}

export async function areSigned(
  algebra: Algebra,
  messages: readonly Signed[],
  activity: Activity,
): Promise<boolean[]> {
  const records = messages.map(({ digest, point, signature }) => [digest, point, signature]);
  const verdicts = await checkProofs(relationOver(algebra), records, { activity });
  return verdicts.map(({ fault }) => fault === undefined);
}
