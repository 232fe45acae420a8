import { checkJointGroup } from '../../group/joint-module.js';
import { VectorAlgebra } from '../../group/vector-algebra.js';
import type { Run } from './run.js';

const algebras = new WeakMap<Run, VectorAlgebra>();

/** The arithmetic of vectors under a run's key. */
export async function vectorsOf(run: Run): Promise<VectorAlgebra> {
  const known = algebras.get(run);
  if (known) return known;
  const { committee, publicKey } = run.ceremony;
  const { algebra } = committee;
  checkJointGroup(algebra.group);
  const vectors = await VectorAlgebra.under(
    algebra,
    algebra.pointOf(publicKey).point,
    run.activity,
  );
  algebras.set(run, vectors);
  return vectors;
}
