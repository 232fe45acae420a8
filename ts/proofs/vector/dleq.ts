// A batched DLEQ (Chaum-Pedersen) proof: D[i] = x·B[i] for every i, where X = x·G.
//
//     prover     D                       then weights e
//                T = a·G, U = a·Σ e·B    then a challenge c
//                z = a + c·x
//     verifier   z·G = T + c·X, and z·Σ e·B = U + c·Σ e·D
import type { PointVector, ScalarVector, VectorAlgebra } from '../../group/vector-algebra.js';
import {
  bytesOf,
  Challenges,
  type Made,
  type Proved,
  readMessage,
  withSecrets,
} from './message.js';

export interface Dleq extends Proved<PointVector> {
  make(context: Uint8Array, x: ScalarVector): Promise<Made<PointVector>>;
}

/** The multiples of some bases B by the logarithm of the point X. */
export function provedMultiples(v: VectorAlgebra, X: PointVector, B: PointVector): Dleq {
  const count = v.count(B);
  const layout = { points: count + 2, scalars: 1 };
  const challengesOf = (context: Uint8Array, D: PointVector): Challenges =>
    new Challenges(v, 'vector/dleq', { context, statement: [X, B], count }, [D]);

  return {
    bytes: bytesOf(v, layout),

    make: (context, x) =>
      withSecrets(async (secret) => {
        const D = await v.times(x, B);
        const challenges = challengesOf(context, D);
        const a = secret(v.random(1));
        const T = await v.timesBase(0, a);
        const U = await v.times(a, await v.multiScalarMulVartime(challenges.weights, B));
        const z = v.multiply(challenges.after([T, U]), x, a);
        return { message: challenges.message([T, U], [z]), value: D };
      }),

    async check(context, message) {
      const read = await readMessage(v, layout, message);
      if (!read) return undefined;
      const [D, T, U, z] = [read.points(count), read.points(1), read.points(1), read.scalars(1)];
      const challenges = challengesOf(context, D);
      const [e, c] = [challenges.weights, challenges.after([T, U])];
      // biome-ignore format: an equation on each line
      const holds = await v.holdVartime([
        [[[z, v.bases[0]]], [[v.one, T], [c, X]]],
        [[[v.multiply(z, e), B]], [[v.one, U], [v.multiply(c, e), D]]],
      ]);
      return holds ? D : undefined;
    },
  };
}
