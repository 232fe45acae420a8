// Joint decryption. Acting trustee j has the share s[j] and the Lagrange coefficient λ[j].
//
//     each trustee   D[j] = λ[j]·s[j]·C1, with one DLEQ proof for all the ciphertexts
//     everyone       m·G = C2 − Σ D[j]
import { inverseVartime } from '../../core/integers.js';
import type { CiphertextVector, PointVector } from '../../group/vector-algebra.js';
import { type Dleq, provedMultiples } from '../../proofs/vector/dleq.js';
import { factorial, wholeLagrange } from '../integer-shares.js';
import type { Run } from './run.js';
import { vectorsOf } from './vectors.js';

/** An acting trustee's λ, and its verification key times that. */
type Weighted = { coefficient: Uint8Array; key: PointVector };

const quorums = new WeakMap<Run, Map<number, Weighted>>();

async function quorumOf(run: Run): Promise<Map<number, Weighted>> {
  const known = quorums.get(run);
  if (known) return known;
  const v = await vectorsOf(run);
  const { committee, verificationKeys } = run.ceremony;
  const { length } = committee.members;
  const overDelta = inverseVartime(factorial(length), committee.algebra.order) as bigint;
  const quorum = new Map<number, Weighted>();
  for (const trustee of run.acting) {
    const coefficient = v.scalars([wholeLagrange(trustee, [...run.acting], length) * overDelta]);
    const key = (await v.decode(verificationKeys[trustee - 1] as Uint8Array)) as PointVector;
    quorum.set(trustee, { coefficient, key: await v.times(coefficient, key) });
  }
  quorums.set(run, quorum);
  return quorum;
}

/** The point m·G of each ciphertext, of which there is at least one. */
export async function decryptVector(run: Run, [C1, C2]: CiphertextVector): Promise<PointVector> {
  const v = await vectorsOf(run);
  const quorum = await quorumOf(run);
  const weighted = (trustee: number) => quorum.get(trustee) as Weighted;
  const proofOf = (trustee: number): Dleq => provedMultiples(v, weighted(trustee).key, C1);
  const partials = await run.together({
    name: 'decryption',
    bytes: proofOf(run.acting[0] as number).bytes,
    make({ trustee, context }, share) {
      const secret = v.multiply(weighted(trustee).coefficient, share);
      return proofOf(trustee)
        .make(context, secret)
        .finally(() => secret.fill(0));
    },
    check: ({ trustee, context }, message) => proofOf(trustee).check(context, message),
  });
  let points = C2;
  for (const partial of partials) points = await v.add(points, partial, v.minusOne);
  return points;
}

/** The point m·G of each raw ciphertext, in the compact encoding and one after another. */
export async function decrypt(run: Run, ciphertexts: Uint8Array): Promise<Uint8Array> {
  if (ciphertexts.length === 0) return new Uint8Array();
  const v = await vectorsOf(run);
  return v.encode(await decryptVector(run, await v.decodeCiphertexts(ciphertexts)));
}
