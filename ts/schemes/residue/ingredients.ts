// Pieces of keys and equations that several schemes use.
import type { Recorder } from '../../bignum/formula.js';
import { Natural, type Operand } from '../../bignum/natural.js';
import {
  findPrimeVartime,
  ofLength,
  type PrimeSpec,
  primeSearchVartime,
} from '../../bignum/primes.js';
import { chineseRemainder, type Residue, Ring } from '../../bignum/ring.js';
import { runAsync, type Steps } from '../../bignum/steps.js';
import type { Workspace } from '../../bignum/workspace.js';
import type { Activity } from '../../runtime/activity.js';
import { demand, type Parts } from './parts.js';
import type { Size } from './size.js';

/** The prime search's part in the progress of making a key. */
export const PRIMES_SHARE = 0.9;

export type TwoPrimes = Record<'p' | 'q' | 'n', Natural>;

/** Primes 3 modulo 4 whose product has `bits` bits, with gcd(p - 1, q - 1) = 2. */
export function twoPrimes(
  workspace: Workspace,
  bits: number,
  activity: Activity,
  safe = false,
): Promise<TwoPrimes> {
  return runAsync(workspace.engine, twoPrimesSearch(workspace, bits, safe), activity);
}

/** The steps of {@link twoPrimes}. */
export function* twoPrimesSearch(
  workspace: Workspace,
  bits: number,
  safe = false,
): Steps<TwoPrimes> {
  // Half of all primes are 1 modulo 3, and would rule out half of the others. A safe one never is.
  const spec = { step: 12, rest: 11, safe };
  const find = (range: PrimeSpec): Steps<Natural> =>
    primeSearchVartime(workspace, { ...spec, ...range }, PRIMES_SHARE / 2);
  const p = yield* find(ofLength(bits - (bits >> 1)));
  const accept = (q: Natural): boolean => q.minus(1).gcdVartime(p.minus(1)).equals(2).isSet;
  const q = yield* find({ ...ofLength(bits >> 1), accept });
  return { p, q, n: p.times(q) };
}

/** A random element of prime order in the ring of a prime. */
export async function ofOrder(field: Ring, order: Operand, activity: Activity): Promise<Residue> {
  const cofactor = field.modulus.minus(1).quotientVartime(order);
  for (;;) {
    const element = await field.random().powerAsync(cofactor, activity);
    if (!element.isOne().isSet) return element;
  }
}

export interface HiddenSubgroup {
  p: Natural;
  q: Natural;
  /** Secret primes of t bits, which divide p - 1 and q - 1. */
  vp: Natural;
  vq: Natural;
  t: number;
  /** An element of order vp modulo p, and of order vq modulo q. */
  h: Natural;
}

/** Primes that are 1 modulo `factor` and a secret prime each. A shared one would divide n - 1. */
export async function hiddenSubgroup(
  workspace: Workspace,
  size: Size,
  factor: bigint,
  activity: Activity,
): Promise<HiddenSubgroup> {
  const t = Math.max(2 * size.security, 72);
  const half = async (bits: number): Promise<[Natural, Natural, Residue]> => {
    const v = await findPrimeVartime(workspace, ofLength(t), activity, 0);
    const spec = { ...ofLength(bits), step: v.times(2n * factor), rest: 1 };
    const prime = await findPrimeVartime(workspace, spec, activity, PRIMES_SHARE / 2);
    return [prime, v, await ofOrder(new Ring(prime), v, activity)];
  };
  const [p, vp, hp] = await half(size.bits - (size.bits >> 1));
  const [q, vq, hq] = await half(size.bits >> 1);
  return { p, q, vp, vq, t, h: chineseRemainder(hp, hq) };
}

/** A random element of a prime's ring that is not a square. */
export function nonSquareVartime(field: Ring): Residue {
  for (;;) {
    const element = field.random();
    if (element.value().hasJacobiVartime(field.modulus, -1).isSet) return element;
  }
}

/** A part of the key as a unit of the ring. */
export function unit(ring: Ring, n: Natural, value: Natural, name: string): Residue {
  const fits = value.isBelow(ring.modulus).and(value.gcdVartime(n).equals(1));
  demand(fits.isSet && value.bits > 1, `${name} is not a unit above 1 and below its modulus`);
  return ring.of(value);
}

/** A unit whose powers are to hide plaintexts. One that is ±1 modulo a factor would not. */
export function hidingUnit(ring: Ring, n: Natural, parts: Parts, name: string): Residue {
  const base = unit(ring, n, parts.get(name), name);
  demand(
    base.squared().value().minus(1).gcdVartime(n).equals(1),
    `${name} has too small an order to hide anything`,
  );
  return base;
}

/** Refuses a key under which a ciphertext's Jacobi symbol would be its plaintext's last bit. */
export function checkSymbolsHidden(parts: Parts, maskBase: string): void {
  const { n, g } = parts.pick('n', 'g');
  const shows = g.hasJacobiVartime(n, -1).and(parts.get(maskBase).hasJacobiVartime(n, 1));
  demand(!shows.isSet, `${maskBase} does not hide the Jacobi symbol of g`);
}

/** (1 + n)^m modulo n^(s + 1), by the binomial theorem. The ring's modulus divides that. */
export function onePlusToThe(ring: Ring, n: Natural, s: number, m: Natural): Residue {
  if (s === 1) return ring.of(m.times(n).plus(1));
  let term = ring.of(1);
  let sum = term.value();
  for (let j = 1; j <= s; j++) {
    const ratio = ring.of(n).times(ring.of(j).inverseVartime());
    term = term.times(ring.of(m.plus(ring.modulus.minus(j - 1)))).times(ratio);
    sum = sum.plus(term.value());
  }
  return ring.of(sum);
}

/**
 * log(a) / base modulo base^s, for an a that is 1 modulo `base` in the ring of base^(s + 1). The
 * series of the logarithm ends there after s terms. For s = 1 this is Paillier's L.
 */
export function logarithm(a: Residue, base: Natural, s: number): Natural {
  const { ring } = a;
  const excess = a.value().minus(1);
  if (s === 1) return excess.exactlyOver(base);
  const x = ring.of(excess);
  let [power, sum] = [x, excess];
  for (let j = 2; j <= s; j++) {
    power = power.times(x);
    const coefficient = ring.of(j % 2 === 1 ? j : ring.modulus.minus(j)).inverseVartime();
    sum = sum.plus(power.times(coefficient).value());
  }
  return ring.reduce(sum).exactlyOver(base);
}

/**
 * The m modulo p^s for which c is g^m times an element whose order modulo p^(s + 1) divides `order`,
 * and a flag for whether there is one. `gToThe` raises g in a given ring.
 */
export function classModulo(
  p: Natural,
  s: number,
  order: Natural,
  gToThe: (ring: Ring, exponent: Natural) => Residue,
  c: Natural,
): { m: Residue; exists: Natural } {
  const [small, wide] = [Ring.ofPower(p, s), Ring.ofPower(p, s + 1)];
  const scale = small.of(logarithm(gToThe(wide, order), p, s)).inverseVartime();
  const stripped = wide.of(c).power(order);
  return {
    m: small.of(logarithm(stripped, p, s)).times(scale),
    exists: new Ring(p).of(stripped.value()).isOne(),
  };
}

/** A random exponent, drawn afresh at each evaluation of a formula. */
export function nonce(ring: Ring, bits: number, formula: Recorder): Natural {
  return Natural.random(ring.workspace, bits, formula);
}
