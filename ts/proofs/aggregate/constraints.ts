// What an aggregate proof can say about the plaintexts of a list of ciphertexts. It all holds modulo
// the group's order, so a factor of a product needs a range for it to hold over the integers.
import type { Field } from '../../core/framing.js';

/** The constant plus each factor times the plaintext of a ciphertext, which is named by its index. */
export interface Combination {
  terms: readonly (readonly [ciphertext: number, factor: bigint])[];
  constant?: bigint;
}

/** One ciphertext's plaintext, by its index, or a combination of several. */
export type Linear = number | Combination;

export type Constraint =
  /** min ≤ value ≤ max */
  | { type: 'range'; value: Linear; min: bigint; max: bigint }
  /** left · right = product */
  | { type: 'product'; left: Linear; right: Linear; product: Linear }
  /** The sum of the values' squares is at most `max`. */
  | { type: 'squares'; values: readonly Linear[]; max: bigint };

export function expand(linear: Linear): Required<Combination> {
  if (typeof linear === 'number') return { terms: [[linear, 1n]], constant: 0n };
  return { terms: linear.terms, constant: linear.constant ?? 0n };
}

function linearFields(linear: Linear): Field[] {
  const { terms, constant } = expand(linear);
  return [terms.length, ...terms.flat(), constant];
}

/** A constraint as a transcript takes it. */
export function constraintFields(constraint: Constraint): Field[] {
  const { type } = constraint;
  if (type === 'range')
    return [type, ...linearFields(constraint.value), constraint.min, constraint.max];
  if (type === 'product')
    return [type, ...[constraint.left, constraint.right, constraint.product].flatMap(linearFields)];
  const { values, max } = constraint;
  return [type, values.length, ...values.flatMap(linearFields), max];
}

/** Whether the plaintexts satisfy a constraint over the integers. It is BigInt arithmetic on them. */
export function isSatisfiedVartime(constraint: Constraint, plaintexts: readonly bigint[]): boolean {
  const evaluate = (linear: Linear): bigint => {
    const { terms, constant } = expand(linear);
    return terms.reduce((sum, [at, factor]) => sum + factor * (plaintexts[at] as bigint), constant);
  };
  if (constraint.type === 'product')
    return evaluate(constraint.left) * evaluate(constraint.right) === evaluate(constraint.product);
  if (constraint.type === 'squares')
    return (
      constraint.values.reduce<bigint>((sum, v) => sum + evaluate(v) ** 2n, 0n) <= constraint.max
    );
  const value = evaluate(constraint.value);
  return value >= constraint.min && value <= constraint.max;
}
