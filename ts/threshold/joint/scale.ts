import type { CiphertextVector } from '../../group/vector-algebra.js';
import { provedScaling } from '../../proofs/vector/scaling.js';
import type { Run } from './run.js';
import { vectorsOf } from './vectors.js';

/**
 * Each acting trustee in turn multiplies every row by a secret factor of its own: a sign, or in a
 * blinding any scalar but 0. Row i has ciphertext i of each vector.
 */
export async function scaleInTurn<Vectors extends [CiphertextVector, ...CiphertextVector[]]>(
  run: Run,
  kind: 'sign-flip' | 'blinding',
  vectors: Vectors,
): Promise<Vectors> {
  const v = await vectorsOf(run);
  const count = v.count(vectors[0][0]);
  let current: CiphertextVector[] = vectors;
  for (const trustee of run.acting) {
    const { bytes, make, check } = await provedScaling(v, kind, current);
    current = await run.turn(trustee, {
      name: kind,
      bytes,
      make({ context }) {
        const factors = kind === 'sign-flip' ? v.randomSigns(count) : v.random(count);
        return make(context, factors).finally(() => factors.fill(0));
      },
      check: ({ context }, message) => check(context, message),
    });
  }
  return current as Vectors;
}
