// Multiplies each row i of some ciphertexts by a secret factor k[i], and proves it for all rows at
// once. Z is a column of points: every C1, or every C2, of one ciphertext of the rows.
//
//     a sign flip   Z' = k·Z + r·B, for k = ±1. B is G for a C1 and P for a C2, and the two share r.
//     a blinding    Z' = k·Z, for k ≠ 0
//
// The prover commits to k with the hashed generators H, and shows that a random combination of the
// outputs is the same combination of k·Z. What is in brackets is for a sign flip alone.
//
//     prover     Z', K = Σ k·H + α·G                              then weights e
//                A = Σ a·H + β·G, T = Σ e·a·Z [+ τ·B]
//                [Q1 = (Σ 2e·k·a)·H[0] + γ1·G, Q0 = (Σ e·a²)·H[0] + γ0·G]     then a challenge c
//                z = a + c·k, zα = β + c·α, [zτ = τ + c·Σ e·r, zγ = γ0 + c·γ1]
//     verifier   Σ z·H + zα·G = A + c·K
//                Σ e·z·Z [+ zτ·B] = T + c·Σ e·Z'
//                [(Σ e·(z² − c²))·H[0] + zγ·G = Q0 + c·Q1], whose term in c² vanishes if k² = 1
//
// It is perfectly hiding in k, and sound for a prover that knows no relation between G and the H,
// even one that knows the secret key. A factor of 0 shows in a blinding's outputs.
import { concatenate } from '../../core/bytes.js';
import type {
  CiphertextVector,
  Equation,
  PointVector,
  ScalarVector,
  Terms,
  VectorAlgebra,
} from '../../group/vector-algebra.js';
import { hashedGenerators } from '../generators.js';
import {
  bytesOf,
  Challenges,
  type Made,
  type Proved,
  readMessage,
  withSecrets,
} from './message.js';

export interface Scaling extends Proved<CiphertextVector[]> {
  /** The proof holds only if the factors are signs for a sign flip, and not 0 for a blinding. */
  make(context: Uint8Array, factors: ScalarVector): Promise<Made<CiphertextVector[]>>;
}

const paired = (columns: PointVector[]): CiphertextVector[] =>
  columns.flatMap((C1, j) => (j % 2 === 0 ? [[C1, columns[j + 1] as PointVector] as const] : []));

/** Row i has ciphertext i of each of the `inputs`, which are equally long and not empty. */
export async function provedScaling(
  v: VectorAlgebra,
  kind: 'sign-flip' | 'blinding',
  inputs: readonly CiphertextVector[],
): Promise<Scaling> {
  const isFlip = kind === 'sign-flip';
  const Z = inputs.flat();
  const count = v.count(Z[0] as PointVector);
  const refreshed = isFlip ? inputs.length : 0;
  const layout = {
    points: Z.length * (count + 1) + (isFlip ? 4 : 2),
    scalars: count + 1 + (isFlip ? refreshed + 1 : 0),
  };
  const H = await hashedGenerators(v.module, 0, count, { activity: v.activity });
  const [G, H0] = [v.bases[0], v.range(H, 0, 1)];
  const challengesOf = (context: Uint8Array, outputs: PointVector[], K: PointVector): Challenges =>
    new Challenges(v, `vector/${kind}`, { context, statement: Z, count }, [...outputs, K]);

  /** Whether each ciphertext is the pair of identities, which a factor of 0 makes of any. */
  const areNull = ([C1, C2]: CiphertextVector): boolean[] => {
    const second = v.areIdentity(C2);
    return v.areIdentity(C1).map((isIdentity, i) => isIdentity && second[i] === true);
  };
  const hasZeroFactor = (outputs: CiphertextVector[]): boolean =>
    outputs.some((output, j) => {
      const wasNull = areNull(inputs[j] as CiphertextVector);
      return areNull(output).some((isNull, i) => isNull && !wasNull[i]);
    });

  const make: Scaling['make'] = (context, k) =>
    withSecrets(async (secret) => {
      const draw = (length = 1): ScalarVector => secret(v.random(length));
      const r = Array.from({ length: refreshed }, () => draw(count));
      const outputs: PointVector[] = [];
      for (const [j, column] of Z.entries()) {
        const own = r[j >> 1];
        outputs.push(await (own ? v.timesBase(j % 2, own, column, k) : v.times(k, column)));
      }
      const alpha = draw();
      const kH = secret(await (isFlip ? v.sum(H, k) : v.multiScalarMul(k, H)));
      const challenges = challengesOf(context, outputs, await v.timesBase(0, alpha, kH));
      const e = challenges.weights;

      /** The point Σ scalars·points + mask·bases[base]. */
      const commit = async (
        scalars: ScalarVector,
        points: PointVector,
        mask?: ScalarVector,
        base = 0,
      ) => {
        const all = mask ? secret(concatenate(scalars, mask)) : scalars;
        return v.multiScalarMul(
          all,
          mask ? concatenate(points, v.bases[base] as PointVector) : points,
        );
      };
      const [a, beta, tau, gamma1, gamma0] = [
        draw(count),
        draw(),
        r.map(() => draw()),
        draw(),
        draw(),
      ];
      const ea = secret(v.multiply(e, a));
      const commitments = [await commit(a, H, beta)];
      for (const [j, column] of Z.entries())
        commitments.push(await commit(ea, column, tau[j >> 1], j % 2));
      if (isFlip) {
        const cross = secret(v.multiply(secret(v.innerProduct(ea, k)), v.scalars([2n])));
        commitments.push(await commit(cross, H0, gamma1));
        commitments.push(await commit(secret(v.innerProduct(ea, a)), H0, gamma0));
      }

      const c = challenges.after(commitments);
      const responses = [
        v.multiply(c, k, a),
        v.multiply(c, alpha, beta),
        ...r.map((own, j) => v.multiply(c, secret(v.innerProduct(e, own)), tau[j])),
        ...(isFlip ? [v.multiply(c, gamma1, gamma0)] : []),
      ];
      return { message: challenges.message(commitments, responses), value: paired(outputs) };
    });

  const check: Scaling['check'] = async (context, message) => {
    const read = await readMessage(v, layout, message);
    if (!read) return undefined;
    const outputs = Z.map(() => read.points(count));
    const [K, A, T] = [read.points(1), read.points(1), Z.map(() => read.points(1))];
    const Q = read.points(isFlip ? 2 : 0);
    const [z, zAlpha] = [read.scalars(count), read.scalars(1)];
    const zTau = v.eachScalar(read.scalars(refreshed));
    if (!isFlip && hasZeroFactor(paired(outputs))) return undefined;

    const challenges = challengesOf(context, outputs, K);
    const [e, c] = [challenges.weights, challenges.after([A, ...T, Q])];
    const [ez, ec] = [v.multiply(e, z), v.multiply(e, c)];
    // biome-ignore format: an equation on each line
    const equations: Equation[] = [
      [[[z, H], [zAlpha, G]], [[v.one, A], [c, K]]],
      ...Z.map((column, j): Equation => {
        const mask: Terms[] = isFlip ? [[zTau[j >> 1] as ScalarVector, v.bases[j % 2] as PointVector]] : [];
        return [[[ez, column], ...mask], [[v.one, T[j] as PointVector], [ec, outputs[j] as PointVector]]];
      }),
    ];
    if (isFlip) {
      const squares = v.multiply(v.innerProduct(ec, c), v.minusOne, v.innerProduct(ez, z));
      // biome-ignore format: the equation on one line
      equations.push([[[squares, H0], [read.scalars(1), G]], [[concatenate(c, v.one), Q]]]);
    }
    return (await v.holdVartime(equations)) ? paired(outputs) : undefined;
  };

  return { bytes: bytesOf(v, layout), make, check };
}
