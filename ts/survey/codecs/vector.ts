// A vector of floats, in fixed point. Each is a whole number of steps from −2^(bits − 1) up to
// 2^(bits − 1) − 1, and its slots hold that number plus 2^(bits − 1).
import type { Constraint } from '../../proofs/aggregate/constraints.js';
import { asArray, asCount, checkOptions, wrongType } from '../../runtime/arguments.js';
import { invalid, phrase } from '../../runtime/errors.js';
import type { VectorField } from '../fields.js';
import { type Codec, PRESENT } from './codec.js';
import { Limbs } from './limbs.js';

const MAX_LENGTH = 32_768;

function asBound(value: unknown, name: string): number {
  if (typeof value === 'number' && value >= 1e-30 && value <= 1e30) return value;
  throw invalid(phrase`${[name]} must be a number from 1e-30 to 1e30.`);
}

function readFloats(answer: unknown, length: number): number[] {
  const list = asArray(answer as unknown[], 'The answer');
  if (list.length !== length) throw invalid(`It has ${list.length} values instead of ${length}.`);
  return Array.from(list, (value, at) => {
    if (Number.isFinite(value)) return value as number;
    throw wrongType(`Value ${at}`, 'a finite number', value);
  });
}

/** The vector in the same direction whose norm is at most `maxNorm`. No square overflows. */
function shortened(values: number[], maxNorm: number): number[] {
  const peak = values.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  const relative = Math.sqrt(values.reduce((sum, value) => sum + (value / peak) ** 2, 0));
  if (peak * relative <= maxNorm) return values;
  return values.map((value) => (value / peak / relative) * maxNorm);
}

export function vectorCodec(field: VectorField): Codec {
  checkOptions(field, ['type', 'length', 'bits', 'clip', 'maxNorm']);
  const length = asCount(field.length, 'length', 1, MAX_LENGTH);
  const bits = asCount(field.bits ?? 16, 'bits', 2, 32);
  const clip = asBound(field.clip, 'clip');
  const maxNorm = field.maxNorm === undefined ? undefined : asBound(field.maxNorm, 'maxNorm');
  const half = 2 ** (bits - 1);
  const [step, offset] = [clip / half, BigInt(half)];
  const reach = Math.min((maxNorm ?? Infinity) / step, half * Math.ceil(Math.sqrt(length)));
  if (reach < 1) throw invalid(phrase`${['maxNorm']} is below one step, which is ${step}.`);
  const maxSquares = BigInt(Math.floor(reach * reach));

  const limbsAt = (first: number): Limbs => new Limbs(first, 2n * offset - 1n);
  const each = limbsAt(0).slots.length;
  const entries = Array.from({ length }, (_, at) => limbsAt(at * each));
  const isTooLong = (steps: number[]): boolean =>
    steps.reduce((sum, one) => sum + BigInt(one) ** 2n, 0n) > maxSquares;
  function toSteps(floats: number[]): number[] {
    const exact = (maxNorm ? shortened(floats, maxNorm) : floats).map((value) =>
      Math.min(Math.max(value / step, -half), half - 1),
    );
    const nearest = exact.map(Math.round);
    if (!maxNorm || !isTooLong(nearest)) return nearest;
    const truncated = exact.map(Math.trunc);
    // The error of the floats themselves may still leave it a hair too long.
    return isTooLong(truncated) ? truncated.map((one) => one - Math.sign(one)) : truncated;
  }
  return {
    json: { type: 'vector', length, bits, clip, ...(maxNorm && { maxNorm }) },
    width: length * each,
    constraints() {
      const ranges = entries.flatMap((entry) => entry.ranges());
      if (!maxNorm) return ranges;
      const values = entries.map(({ terms }) => ({
        terms: [...terms, [PRESENT, -offset] as const],
      }));
      return [...ranges, { type: 'squares', values, max: maxSquares } satisfies Constraint];
    },
    encode(answer) {
      const steps = toSteps(readFloats(answer, length));
      return entries.flatMap((entry, at) => entry.split(BigInt(steps[at] as number) + offset));
    },
    summarise(totals, count) {
      const sum = entries.map(
        (entry) => Number(entry.join(totals) - BigInt(count) * offset) * step,
      );
      return { count, sum, mean: count > 0 ? sum.map((total) => total / count) : null };
    },
  };
}
