// Random primes of a given form. A stretch of a progression is sieved, and threads test what is left.
import { concatenate } from '../core/bytes.js';
import { words } from '../core/integers.js';
import type { Activity } from '../runtime/activity.js';
import { ignored } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Input } from '../runtime/job.js';
import { bitLength, Natural, type Operand } from './natural.js';
import { MARGIN_BITS } from './ring.js';
import { resultOf, runAsync, type Steps } from './steps.js';
import type { Workspace } from './workspace.js';

export interface PrimeSpec {
  /** The prime is at least `low`, and below `high`. */
  low: Operand;
  high: Operand;
  /** The prime is `rest` modulo `step`, which is even. Default: 3 modulo 4. */
  step?: Operand;
  rest?: Operand;
  /** Whether (p - 1) / 2 must be prime too. */
  safe?: boolean;
  /** A further condition, which a good share of primes meet. */
  accept?: (prime: Natural) => boolean;
}

const SAFE_STRETCH = 2 ** 19;
const MAX_SIEVE_LIMIT = 2 ** 25;
// The odds that a random candidate of 200 bits or more passes these as a composite are far below
// 2^-128. Tests are cheap there; from 1000 bits on, a fifth as many do (Damgård, Landrock, Pomerance).
const roundsFor = (bits: number): number => (bits < 1000 ? 40 : 8);

/** The range of `bits`-bit numbers whose top two bits are set: a product of two is twice as long. */
export function ofLength(bits: number): Pick<PrimeSpec, 'low' | 'high'> {
  return { low: 3n << BigInt(bits - 2), high: 1n << BigInt(bits) };
}

/** The range in which a last factor brings a product to exactly `bits` bits. */
export function completing(others: Natural, bits: number): Pick<PrimeSpec, 'low' | 'high'> {
  const over = (power: number): Natural =>
    Natural.of(others.workspace, 1n << BigInt(power)).quotientVartime(others);
  return { low: over(bits - 1).plus(1), high: over(bits) };
}

/** Miller-Rabin to random bases, for an n of more than 64 bits. */
export function isPrimeVartime(n: Natural, activity: Activity, rounds?: number): Promise<boolean> {
  return runAsync(n.workspace.engine, millerRabin(n, rounds), activity);
}

function* millerRabin(n: Natural, rounds = roundsFor(n.bits)): Steps<boolean> {
  if (n.bits <= 64 || !n.isOdd) return false;
  const call = { operation: 'test_prime_vartime', count: rounds, inputs: [n.cell.bytes] };
  try {
    yield* resultOf({ ...call, output: 0, isHeavy: true, read: ignored });
    return true;
  } catch (error) {
    if (error instanceof BlindsumError && error.code === 'INVALID_KEY') return false;
    throw error;
  }
}

/** The places in a stretch of a progression at which no small prime divides the candidate. */
function sieve(
  progression: Input[],
  { stretch, limit }: { stretch: number; limit: number },
): Steps<Uint32Array> {
  const read = (struck: Uint8Array): Uint32Array => {
    const left = new Uint32Array(stretch - struck.reduce((count, flag) => count + flag, 0));
    for (let i = 0; i < left.length; i++) left[i] = struck.indexOf(0, (left[i - 1] ?? -1) + 1);
    return left;
  };
  const call = {
    operation: 'sieve_vartime',
    count: limit,
    inputs: progression,
    output: stretch,
    read,
  };
  return resultOf(call);
}

/** The bound on sieving primes. It grows as the cube of the size, as the cost of a test does. */
const sieveLimit = (bits: number, safe = false): number =>
  Math.ceil(Math.min(Math.max((bits / 30) ** 3, 256) * (safe ? 32 : 1), MAX_SIEVE_LIMIT));

/** Which of some places, given as words, is the first to pass a test to base 2; or -1. */
function firstToPass(progression: Input[], places: Uint8Array, share = 0): Steps<number> {
  const count = places.length / 4;
  const inputs = [...progression, places];
  const read = (passed: Uint8Array): number => passed.indexOf(1);
  const call = { operation: 'find_prime_vartime', count, inputs, output: count, read };
  return resultOf({ ...call, isHeavy: true }, share);
}

/** The first prime that `accept` takes among the public, odd and long `start`, `start + step`, … */
export async function firstPrimeVartime(
  workspace: Workspace,
  start: bigint,
  step: bigint,
  accept: (candidate: bigint) => boolean,
  activity: Activity,
): Promise<bigint> {
  const run = <T>(steps: Steps<T>): Promise<T> => runAsync(workspace.engine, steps, activity);
  const stretch = bitLength(start);
  for (let first = start; ; first += step * BigInt(stretch)) {
    const at = (place: number): bigint => first + step * BigInt(place);
    // The spare word leaves room for a candidate that is longer than the first.
    const firstBytes = concatenate(Natural.of(workspace, first).cell.bytes as Uint8Array, words(0));
    const progression = [firstBytes, words(Number(step)), words(0)];
    const sieved = await run(sieve(progression, { stretch, limit: sieveLimit(stretch) }));
    for (let places = [...sieved].filter((place) => accept(at(place))); places.length > 0; ) {
      const found = await run(firstToPass(progression, words(...places)));
      if (found < 0) break;
      const prime = at(places[found] as number);
      if (await isPrimeVartime(Natural.of(workspace, prime), activity)) return prime;
      places = places.slice(found + 1);
    }
  }
}

/** Whether an odd prime below `limit` divides a public n. */
export async function hasFactorBelow(
  n: Natural,
  limit: number,
  activity: Activity,
): Promise<boolean> {
  const progression = [n.cell.bytes, words(2), words(0)];
  const sieving = sieve(progression, { stretch: 1, limit });
  return (await runAsync(n.workspace.engine, sieving, activity)).length === 0;
}

/** Finds a random prime. `share` is the search's part in the progress. */
export function findPrimeVartime(
  workspace: Workspace,
  spec: PrimeSpec,
  activity: Activity,
  share: number,
): Promise<Natural> {
  return runAsync(workspace.engine, primeSearchVartime(workspace, spec, share), activity);
}

/**
 * The steps that find a random prime. Their number is known only on average, so each average
 * search's worth of tests takes up two thirds of what is left of `share`.
 */
export function* primeSearchVartime(
  workspace: Workspace,
  spec: PrimeSpec,
  share: number,
): Steps<Natural> {
  const { safe = false, rest = 3, accept = () => true } = spec;
  const [low, high, step] = [spec.low, spec.high, spec.step ?? 4].map((value) =>
    Natural.of(workspace, value),
  ) as [Natural, Natural, Natural];
  const { bits } = low;
  const stretch = safe ? SAFE_STRETCH : bits;
  const limit = sieveLimit(bits, safe);
  // Mertens' theorem gives the odds that what the sieve leaves is prime.
  const averageTests = Math.ceil((bits / (1.78 * Math.log2(limit))) ** (safe ? 2 : 1));
  const first = low.quotientVartime(step).plus(1);
  const span = high.quotientVartime(step).minus(first.plus(stretch + 1));

  for (let left = share; ; ) {
    const offset = Natural.random(workspace, span.bits + MARGIN_BITS).remainderVartime(span);
    const start = first.plus(offset).times(step).plus(rest);
    const progression = [start.cell.bytes, step.cell.bytes, words(Number(safe))];
    const places = yield* sieve(progression, { stretch, limit });
    const bytes = workspace.hold(new Uint8Array(places.buffer));

    for (let from = 0; from < places.length; from += averageTests) {
      const count = Math.min(averageTests, places.length - from);
      const part = (2 * left * count) / (3 * averageTests);
      left -= part;
      const some = bytes.subarray(4 * from, 4 * (from + count));
      const found = yield* firstToPass(progression, some, part);
      if (found < 0) continue;
      const prime = start.plus(step.times(places[from + found] as number));
      // With (p - 1) / 2 prime, the test to base 2 has proved p prime (Pocklington).
      if (accept(prime) && (yield* millerRabin(safe ? prime.slice(1) : prime))) {
        yield { share: left };
        return prime;
      }
      from += found + 1 - averageTests; // go on from the next candidate
    }
  }
}
