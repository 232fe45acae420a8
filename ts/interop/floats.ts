// Exact conversion between a double and significand · 2^power.
import { bitLength } from '../bignum/natural.js';
import { magnitude } from '../core/integers.js';
import { shiftedToNearest } from './integers.js';

export const FLOAT_BITS = 53;
/** The power of the last bit of a subnormal. */
const LOWEST_POWER = -1074;

export interface Dyadic {
  significand: bigint;
  power: number;
}

/** Takes a finite number apart, exactly. */
export function fromFloat(value: number): Dyadic {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, Math.abs(value));
  const bits = view.getBigUint64(0);
  const steps = Math.max(Number(bits >> 52n) - 1, 0);
  // What is left of the exponent field is the leading 1, which a subnormal lacks.
  const size = bits - (BigInt(steps) << 52n);
  return { significand: value < 0 ? -size : size, power: LOWEST_POWER + steps };
}

/** The nearest double, rounded once, with ties to even. It is infinite if none is large enough. */
export function toFloat({ significand, power }: Dyadic): number {
  if (significand === 0n) return 0;
  const size = magnitude(significand);
  const steps = Math.max(bitLength(size) + power - FLOAT_BITS - LOWEST_POWER, 0);
  const kept = shiftedToNearest(size, power - LOWEST_POWER - steps);
  // A carry out of the rounding lands in the exponent field, where it belongs.
  const bits = (BigInt(steps) << 52n) + kept;
  const infinity = 0x7ffn << 52n;
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, bits < infinity ? bits : infinity);
  return significand < 0n ? -view.getFloat64(0) : view.getFloat64(0);
}
