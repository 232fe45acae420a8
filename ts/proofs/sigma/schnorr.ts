// Schnorr signatures: a proof of knowledge of a key, whose statement holds the message's hash.
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { KeyPair } from '../key-set.js';
import { proveRelation } from './prover.js';
import { G, Relation, sameLogarithm } from './relation.js';
import { verifyRelation } from './verifier.js';

interface Signed {
  /** The message's `Transcript` hash, under a label of its own. */
  digest: Uint8Array;
  /** The signer's key, which is not the identity. */
  point: Uint8Array;
  signature: Uint8Array;
}

const relations = new WeakMap<PrimeOrderGroup, Relation>();

function relationOver(algebra: PrimeOrderGroup): Relation {
  const relation = relations.get(algebra) ?? new Relation(algebra, [], 1, [sameLogarithm([1, G])]);
  relations.set(algebra, relation);
  return relation;
}

export function signatureBytes(algebra: PrimeOrderGroup): number {
  return relationOver(algebra).proofBytes;
}

export function sign(
  algebra: PrimeOrderGroup,
  { secret, point }: KeyPair,
  digest: Uint8Array,
  activity: Activity,
): Promise<Bytes> {
  return proveRelation(relationOver(algebra), [digest, point], [{ witnesses: [secret] }], activity);
}

export async function verifySignatures(
  algebra: PrimeOrderGroup,
  messages: readonly Signed[],
  activity: Activity,
): Promise<boolean[]> {
  const records = messages.map(({ digest, point, signature }) => [digest, point, signature]);
  const verdicts = await verifyRelation(relationOver(algebra), records, { activity });
  return verdicts.map(({ fault }) => fault === undefined);
}
