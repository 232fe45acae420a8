// Proofs that linear combinations of plaintexts take only allowed values: set membership, ranges and
// whole ballots.
//
// A ciphertext (C1, C2) holds v exactly when C1 = r·G and C2 - v·G = r·P for some r, so a set is one
// OR proof with a branch for each value. A long range is decomposed first. While n > 8 values are
// left, the prover publishes a digit: a ciphertext that holds one of 0, s, 2s and 3s, for s = ⌊n/4⌋.
// Subtracting it leaves the lowest n - 3s values.
import { concatenateAll } from '../../core/bytes.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { KeyPoint } from '../../group/key-point.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Scalar } from '../../group/scalars.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { type ClaimSecrets, proveRelation } from '../sigma/prover.js';
import { type Claim, Relation } from '../sigma/relation.js';
import type { CiphertextSecrets } from '../system.js';
import { basesOf, ciphertextPoints } from './bases.js';

/** A linear combination of ciphertexts, each of which is named by its index. */
export type LinearCombination = readonly (readonly [ciphertext: number, factor: number])[];

type Values = readonly bigint[] | { min: bigint; max: bigint };

export interface Constraint {
  sum: LinearCombination;
  /**
   * A set of distinct values, or a range. With `anything` the message may be any point, and the
   * prover shows only that it knows r: a Schnorr proof for C1 = r·G.
   */
  allowed: Values | 'anything';
}

const MAX_DIRECT_VALUES = 8n;

function claimAbout(key: KeyPoint, sum: LinearCombination, values?: readonly bigint[]): Claim {
  const first = 1 + basesOf([key]).length;
  const equations = ciphertextPoints([key], 0).map(
    ({ place, base }): Claim['equations'][number] => ({
      image: sum.map(([ciphertext, factor]) => [first + 2 * ciphertext + place, factor]),
      base,
      witness: 0,
    }),
  );
  return values ? { equations, values } : { equations: equations.slice(0, 1) };
}

/** The step s of each digit, and the values that are left once the digits are subtracted. */
function decompose(allowed: Values): { steps: bigint[]; values: readonly bigint[] } {
  if (!('min' in allowed)) return { steps: [], values: allowed };
  const steps: bigint[] = [];
  let left = allowed.max - allowed.min + 1n;
  while (left > MAX_DIRECT_VALUES) {
    const step = left / 4n;
    steps.push(step);
    left -= 3n * step;
  }
  return { steps, values: Array.from({ length: Number(left) }, (_, i) => allowed.min + BigInt(i)) };
}

function totalOf(sum: LinearCombination, secrets: readonly CiphertextSecrets[]): bigint {
  return sum.reduce(
    (total, [index, factor]) =>
      total + BigInt(factor) * (secrets[index] as CiphertextSecrets).plaintext,
    0n,
  );
}

/** The plaintexts of the digits of `value` - min. It is BigInt arithmetic on a plaintext. */
function digitsVartime(value: bigint, steps: readonly bigint[]): bigint[] {
  let left = value;
  return steps.map((step) => {
    const digit =
      step * BigInt(Number(left >= step) + Number(left >= 2n * step) + Number(left >= 3n * step));
    left -= digit;
    return digit;
  });
}

/** The claims and digits that prove some constraints. Digits are numbered after the ciphertexts. */
interface Decomposition {
  ciphertextCount: number;
  claims: { constraint: number; sum: LinearCombination; values?: readonly bigint[] }[];
  ranges: { sum: LinearCombination; min: bigint; steps: bigint[] }[];
}

function planOf(constraints: readonly Constraint[], ciphertextCount: number): Decomposition {
  const plan: Decomposition = { ciphertextCount, claims: [], ranges: [] };
  for (const [constraint, { sum, allowed }] of constraints.entries()) {
    if (allowed === 'anything') {
      plan.claims.push({ constraint, sum });
      continue;
    }
    const { steps, values } = decompose(allowed);
    const rest = [...sum];
    for (const step of steps) {
      const digit = plan.ciphertextCount++;
      plan.claims.push({ constraint, sum: [[digit, 1]], values: [0n, step, 2n * step, 3n * step] });
      rest.push([digit, -1]);
    }
    plan.claims.push({ constraint, sum: rest, values });
    if (steps.length > 0) plan.ranges.push({ sum, min: values[0] as bigint, steps });
  }
  return plan;
}

/** Constraints on a list of ciphertexts. Their proof is the raw digits and then the sigma proof. */
export class ConstraintRelation extends Relation {
  /** The length of the digits and the sigma proof together. */
  readonly fullProofBytes: number;
  readonly #plan: Decomposition;

  constructor(
    algebra: PrimeOrderGroup,
    key: KeyPoint,
    ciphertextCount: number,
    constraints: readonly Constraint[],
  ) {
    const plan = planOf(constraints, ciphertextCount);
    const claims = plan.claims.map(({ sum, values }) => claimAbout(key, sum, values));
    super(algebra, basesOf([key]), 2 * plan.ciphertextCount, claims);
    this.#plan = plan;
    this.fullProofBytes =
      (this.ownCount - 2 * ciphertextCount) * algebra.pointBytes + this.proofBytes;
  }

  /** The index of the constraint that a claim is part of. */
  constraintOf(claim: number): number | undefined {
    return this.#plan.claims[claim]?.constraint;
  }

  /** `statement` is the hash, then the raw ciphertexts. If they break a constraint, the proof fails. */
  async prove(
    statement: readonly Uint8Array[],
    secrets: readonly CiphertextSecrets[],
    activity: Activity,
  ): Promise<Bytes> {
    const { algebra, keys } = this;
    const plaintexts = this.#plan.ranges.flatMap(({ sum, min, steps }) =>
      digitsVartime(totalOf(sum, secrets) - min, steps),
    );
    const ownScalars = plaintexts.length > 0 ? algebra.scalars.random(plaintexts.length) : [];
    try {
      const digits =
        ownScalars.length > 0
          ? await algebra.encrypt(keys[0] as KeyPoint, plaintexts, ownScalars, activity)
          : [];
      const all = [
        ...secrets,
        ...plaintexts.map((plaintext, at) => ({ plaintext, randomness: ownScalars[at] as Scalar })),
      ];
      const claimSecrets = this.#plan.claims.map(({ sum, values }): ClaimSecrets => {
        const value = values ? totalOf(sum, all) : 0n;
        const randomness = sum.map(([index]) => (all[index] as CiphertextSecrets).randomness);
        if (sum.length === 1 && sum[0]?.[1] === 1) return { witnesses: randomness, value };
        const witness = algebra.scalars.dot(
          randomness,
          sum.map(([, factor]) => BigInt(factor)),
        );
        ownScalars.push(witness);
        return { witnesses: [witness], value };
      });
      return concatenateAll([
        ...digits,
        await proveRelation(this, [...statement, ...digits], claimSecrets, activity, 1),
      ]);
    } finally {
      wipeAll(ownScalars);
    }
  }
}
