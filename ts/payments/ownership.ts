// A Schnorr signature under a twisted ElGamal key P: a proof of knowledge of the s with H = s·P.
import type { Scalar } from '../group/algebra.js';
import { makeProof } from '../proofs/sigma/prover.js';
import { Relation, sameLogarithm } from '../proofs/sigma/relation.js';
import { checkProofs, type ProofRecord } from '../proofs/sigma/verifier.js';
import type { Activity } from '../runtime/activity.js';
import type { PaymentsModule } from './module.js';

const [H, P] = [1, 2];
const relations = new WeakMap<PaymentsModule, Relation>();

function relationIn(module: PaymentsModule): Relation {
  const relation =
    relations.get(module) ??
    new Relation(module.algebra, [module.blinding], 1, [sameLogarithm([H, P])]);
  relations.set(module, relation);
  return relation;
}

export function signatureBytes(module: PaymentsModule): number {
  return relationIn(module).proofBytes;
}

export function signAsOwner(
  module: PaymentsModule,
  hash: Uint8Array,
  point: Uint8Array,
  secret: Scalar,
  activity: Activity,
): Promise<Uint8Array> {
  return makeProof(relationIn(module), [hash, point], [{ witnesses: [secret] }], activity, 1);
}

/** The place of the first invalid signature, or -1. A record is the hash, P and the signature. */
export async function findInvalidSignature(
  module: PaymentsModule,
  records: readonly ProofRecord[],
  activity: Activity,
): Promise<number> {
  const verdicts = await checkProofs(relationIn(module), records, { activity });
  return verdicts.findIndex(({ fault }) => fault !== undefined);
}
