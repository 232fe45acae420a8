// The integers that a key encrypts. Plaintexts count modulo some number, so a result could wrap
// around and pass for a small one. A guarded key therefore leaves all but 2^-64 of the residues
// unused: overflow, an inexact division, damage and a wrong key land in that guard band, and are
// refused. A modular key uses every residue.
import { asFlag, asInteger, type Integer } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { centred, magnitude } from './integers.js';

export const GUARD_BITS = 64;

/** An interval of integers, with both ends included. */
export type Range = Readonly<{ min: bigint; max: bigint }>;

/** Whether a key has a guard band. It is an option, and one of a key's `components()`. */
export interface Modularity {
  /**
   * `true` makes every residue a plaintext, for masks and protocols; results then wrap around with
   * no error. A new key is not modular unless its scheme always is; an imported key stays as it was.
   */
  modular?: boolean | undefined;
}

/** What one key could encrypt, with a guard band and without. A scheme may lack either. */
export interface Ranges {
  guarded?: Range | undefined;
  modular?: Range | undefined;
  /** Whether a stored key that does not say is modular. Default: only if it cannot be guarded. */
  isUsuallyModular?: boolean;
}

export interface PlaintextSpace {
  /** Plaintexts and factors count modulo this. */
  readonly modulus: bigint;
  readonly plaintextRange: Range;
  readonly modular: boolean;
}

/** The `count` integers nearest to zero. */
export const centredRange = (count: bigint): Range => ({
  min: -count / 2n,
  max: (count - 1n) / 2n,
});

/** The widest range of whole bits that leaves a guard band, if the modulus has room for one. */
export function guardedRange(modulus: bigint): Range | undefined {
  const bits = modulus.toString(2).length - 1 - GUARD_BITS;
  return bits < 1 ? undefined : centredRange((1n << BigInt(bits)) - (modulus & 1n));
}

export function readModular({ modular }: Modularity): boolean | undefined {
  return modular === undefined ? undefined : asFlag(modular, 'modular');
}

/** Picks a key's range. `stated` is what the key must record, since it is not the usual choice. */
export function choosePlaintexts(
  scheme: string,
  ranges: Ranges,
  wanted: boolean | undefined,
): Omit<PlaintextSpace, 'modulus'> & { stated: Modularity } {
  const usual = ranges.isUsuallyModular ?? !ranges.guarded;
  const modular = wanted ?? usual;
  const plaintextRange = modular ? ranges.modular : ranges.guarded;
  if (plaintextRange)
    return { modular, plaintextRange, stated: modular === usual ? {} : { modular } };
  const fault = modular ? 'cannot decrypt every residue' : 'has no room for a guard band';
  const problem = phrase`This ${scheme} key ${fault}, so ${['modular']} cannot be ${String(modular)}.`;
  throw invalid(problem, 'Leave the option out, or use another key.');
}

export function asPlaintext(value: Integer, { min, max }: Range): bigint {
  const m = asInteger(value, 'A plaintext');
  if (m >= min && m <= max) return m;
  const problem = "The plaintext is outside the key's plaintextRange.";
  const hint =
    'Use a value within it, a key with more room, or for residues a key with modular: true.';
  throw new BlindsumError('OUT_OF_RANGE', problem, hint);
}

const LONG_FACTOR = 1n << BigInt(GUARD_BITS - 1);
const RUN_OF_BITS = new RegExp(`0{${GUARD_BITS - 1}}|1{${GUARD_BITS}}`);

/**
 * Whether a factor could carry a plaintext right across the guard band. Two kinds could: one that
 * is large but small once reduced, and, where the modulus is a power of two, one with a run of equal
 * bits as long as the band, such as 2^100.
 */
function skipsGuardBand(factor: bigint, reduced: bigint, space: PlaintextSpace): boolean {
  const { modulus, plaintextRange } = space;
  const size = magnitude(reduced);
  if (reduced !== factor && size <= plaintextRange.max + 1n) return true;
  return size > LONG_FACTOR && (modulus & 1n) === 0n && RUN_OF_BITS.test(size.toString(2));
}

/** A factor, as its residue nearest to zero. */
export function asFactor(value: Integer, space: PlaintextSpace, name = 'A factor'): bigint {
  const factor = asInteger(value, name);
  const reduced = centred(factor, space.modulus);
  if (space.modular || !skipsGuardBand(factor, reduced, space)) return reduced;
  const problem = `${name} is so large that the result could wrap around unseen.`;
  const hint = 'Use a smaller one, a key with more room, or a key with modular: true.';
  throw new BlindsumError('OUT_OF_RANGE', problem, hint);
}
