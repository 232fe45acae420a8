// Fresh encryptions of zero, R[i] = (r[i]·G, r[i]·P), with one proof of knowledge of all the r[i].
//
//     prover     R                  then weights e
//                T = (a·G, a·P)     then a challenge c
//                z = a + c·Σ e·r
//     verifier   (z·G, z·P) = T + c·Σ e·R
import type { CiphertextVector, Equation, VectorAlgebra } from '../../group/vector-algebra.js';
import {
  bytesOf,
  Challenges,
  type Made,
  type Proved,
  readMessage,
  withSecrets,
} from './message.js';

export interface Zeros extends Proved<CiphertextVector> {
  make(context: Uint8Array): Promise<Made<CiphertextVector>>;
}

export function provedZeros(v: VectorAlgebra, count: number): Zeros {
  const layout = { points: 2 * count + 2, scalars: 1 };
  const challengesOf = (context: Uint8Array, R: CiphertextVector): Challenges =>
    new Challenges(v, 'vector/zeros', { context, statement: [], count }, [...R]);

  return {
    bytes: bytesOf(v, layout),

    make: (context) =>
      withSecrets(async (secret) => {
        const [r, a] = [secret(v.random(count)), secret(v.random(1))];
        const R = [await v.timesBase(0, r), await v.timesBase(1, r)] as const;
        const challenges = challengesOf(context, R);
        const T = [await v.timesBase(0, a), await v.timesBase(1, a)];
        const z = v.multiply(challenges.after(T), secret(v.innerProduct(challenges.weights, r)), a);
        return { message: challenges.message(T, [z]), value: R };
      }),

    async check(context, message) {
      const read = await readMessage(v, layout, message);
      if (!read) return undefined;
      const R = [read.points(count), read.points(count)] as const;
      const T = [read.points(1), read.points(1)] as const;
      const z = read.scalars(1);
      const challenges = challengesOf(context, R);
      const ce = v.multiply(challenges.after([...T]), challenges.weights);
      // biome-ignore format: the equation on one line
      const half = (j: 0 | 1): Equation => [[[z, v.bases[j]]], [[v.one, T[j]], [ce, R[j]]]];
      return (await v.holdVartime([half(0), half(1)])) ? R : undefined;
    },
  };
}
