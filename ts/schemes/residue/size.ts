// The length of a modulus, the security that it gives, and the checks that every modulus passes.
import { type Natural, squareRoot } from '../../bignum/natural.js';
import { hasFactorBelow, isPrimeVartime } from '../../bignum/primes.js';
import { MAX_RING_BITS } from '../../bignum/ring.js';
import type { Activity, CallOptions } from '../../runtime/activity.js';
import { asChoice, asCount, asFlag } from '../../runtime/arguments.js';
import {
  BlindsumError,
  type ErrorCode,
  invalid,
  optionSetTo,
  phrase,
} from '../../runtime/errors.js';
import { LEVELS } from './levels.js';
import { demand, tooLong } from './parts.js';

/** A level of security, in bits. */
export type Security = 112 | 128 | 192 | 256;

/** How large a key over a ring is. */
export interface SizeOptions extends CallOptions {
  /** The level of security, in bits. Default: 128. */
  security?: Security | undefined;
  /** The length of the modulus, in place of `security`. */
  bits?: number | undefined;
  /** Allows a key that is weaker than 112 bits. */
  insecure?: boolean | undefined;
}

export interface Size {
  bits: number;
  security: number;
  /** The shortest factor that the elliptic-curve method finds no sooner than the sieve would. */
  minPrimeBits: number;
  insecure: boolean;
}

const WEAKEST = LEVELS[3];
const MIN_BITS = 256;
const MAX_BITS = MAX_RING_BITS / 2;
const SMALL_PRIMES = 3 * 5 * 7 * 11 * 13; // Damgård-Jurik divides by these
/** No imported modulus has a prime of this many bits or fewer. */
export const SIEVED_BITS = 16;
const SLACK_BITS = 8;

/** The security of a modulus. It may be one bit short, as other libraries' often are. */
export function sizeOf(bits: number, insecure = false): Size {
  const toy = {
    security: Math.max(16, Math.min(80, bits >> 4)),
    minPrimeBits: Math.max(72, bits >> 2),
  };
  return { ...(LEVELS.find((level) => bits >= level.bits - 1) ?? toy), bits, insecure };
}

function tooWeak(code: ErrorCode, what: string, least: number): BlindsumError {
  const hint = phrase`Use ${least} bits or more, or pass ${optionSetTo('insecure', true)}.`;
  return new BlindsumError(code, `${what} gives less than 112-bit security.`, hint);
}

/**
 * The length that `bits` or `security` asks for, where `levels` gives the least for each level.
 * Messages call what has that length a `noun`.
 */
export function readLength(
  options: SizeOptions,
  noun: string,
  levels: readonly Pick<Size, 'security' | 'bits'>[],
  [min, max]: [number, number],
): number {
  const insecure = asFlag(options.insecure ?? false, 'insecure');
  const wanted = asChoice(options.security ?? 128, 'security', [112, 128, 192, 256]);
  const leastFor = (security: number): number =>
    levels.find((level) => level.security === security)?.bits as number;
  const bits = asCount(options.bits ?? leastFor(wanted), 'bits', min, max);
  if (bits < leastFor(WEAKEST.security) && !insecure)
    throw tooWeak('INVALID_ARGUMENT', `A ${noun} of ${bits} bits`, leastFor(WEAKEST.security));
  if (options.security === undefined || bits >= leastFor(wanted)) return bits;
  const problem = `${wanted}-bit security needs a ${noun} of ${leastFor(wanted)} bits.`;
  throw invalid(problem, phrase`Raise ${['bits']}, or leave one of the two out.`);
}

export function readSize(options: SizeOptions): Size {
  const bits = readLength(options, 'modulus', LEVELS, [MIN_BITS, MAX_BITS]);
  return { ...sizeOf(bits - (bits % 2), options.insecure === true), bits }; // ours may not be a bit short
}

/** Checks that a key's modulus is neither too long nor, unless `insecure`, too weak. */
export function checkModulusBits(bits: number, insecure: boolean): Size {
  if (bits > MAX_BITS) throw tooLong('modulus');
  const size = sizeOf(bits, insecure);
  if (size.security >= WEAKEST.security || insecure) return size;
  throw tooWeak('INVALID_KEY', `A modulus of ${bits} bits`, WEAKEST.bits);
}

/** Checks what can be seen of a modulus without its factors. */
export function checkModulus(n: Natural, insecure: boolean): Size {
  checkModulusBits(n.bits, true);
  demand(n.bits >= MIN_BITS - 1, `its modulus has only ${n.bits} bits`);
  demand(n.isOdd, 'its modulus is even');
  demand(n.gcdVartime(SMALL_PRIMES).equals(1), 'its modulus has a small factor');
  return checkModulusBits(n.bits, insecure);
}

/** The slower checks, for a modulus from outside that has passed {@link checkModulus}. */
export async function checkHardToFactor(n: Natural, activity: Activity): Promise<void> {
  const value = n.toBigInt();
  const gap = (squareRoot(value - 1n) + 1n) ** 2n - value; // the first step of Fermat's method
  demand(squareRoot(gap) ** 2n !== gap, 'its modulus is a square, or its primes are close');
  demand(!(await hasFactorBelow(n, 2 ** SIEVED_BITS, activity)), 'its modulus has a small factor');
  demand(!(await isPrimeVartime(n, activity, 1)), 'its modulus is prime');
}

/** Checks the secret order v of a subgroup modulo a prime, before any time is spent on it. */
export function checkSubgroup(prime: Natural, v: Natural, t: Natural, insecure: boolean): Natural {
  demand(
    v.bits > 1 && prime.remainderVartime(v).equals(1).isSet,
    'a secret order does not divide its prime less 1',
  );
  demand(
    t
      .isBelow(checkShortBits(v.bits, insecure) + SLACK_BITS)
      .and(t.plus(SLACK_BITS).isBelow(v.bits).equals(0)),
    't is not the length of its secret orders',
  );
  return v;
}

export function checkPrimeBits(bits: number, insecure: boolean): void {
  if (bits < WEAKEST.minPrimeBits && !insecure)
    throw tooWeak('INVALID_KEY', `A prime of ${bits} bits`, WEAKEST.minPrimeBits);
}

/** Checks that the factors, with any repeats, make n, and gives each once. */
export function checkFactors(n: Natural, factors: Natural[], insecure: boolean): Natural[] {
  const whole = factors.reduce((product, factor) => product.times(factor));
  demand(whole.equals(n), 'its primes do not multiply to its modulus');
  const distinct = [...new Set(factors)];
  for (const [place, factor] of distinct.entries()) {
    demand(
      distinct.slice(0, place).every((other) => !other.equals(factor).isSet),
      'two of its primes are equal',
    );
    checkPrimeBits(factor.bits, insecure);
  }
  return distinct;
}

/** The length of a secret exponent or a subgroup's order: a generic attack takes its square root. */
export function checkShortBits(bits: number, insecure: boolean): number {
  if (bits >= 2 * WEAKEST.security - SLACK_BITS || insecure) return bits;
  throw tooWeak('INVALID_KEY', `An exponent of ${bits} bits`, 2 * WEAKEST.security);
}
