// Timing and random inputs, for Node and browsers alike.

/** Milliseconds, unless the name says otherwise. */
export type Figures = Record<string, number>;

const WARM_UP_MS = 400;
const TURNS = 21;
const QUICK_SHARE = 1 / 20;

/** A quick run only shows that everything works. */
export const pace = { quick: false };

/** A size or a count, or a smaller one in a quick run. */
export function sized<T>(full: T, quick: T): T {
  return pace.quick ? quick : full;
}

export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}

/** Something to time: `samples` calls of `work`, each of which handles `items`. */
export interface Entrant {
  samples: number;
  items: number;
  /** 0 for work that takes seconds, or that is warm already. */
  warmUpMs?: number;
  work(sample: number): unknown;
  /** Looks at what `work` gave, once the clock has stopped. */
  check?(result: unknown, sample: number): unknown;
}

async function timeOnce({ work, check, items }: Entrant, sample: number): Promise<number> {
  const start = performance.now();
  let result = work(sample);
  if (result instanceof Promise) result = await result;
  const elapsed = performance.now() - start;
  if (check) await check(result, sample);
  return elapsed / items;
}

export function entrant<T>(inputs: T[], work: (input: T) => unknown, items = 1): Entrant {
  return { samples: inputs.length, items, work: (sample) => work(inputs[sample] as T) };
}

/** An entrant whose every result is checked, at no cost to its time. */
export function checked<T, Result>(
  inputs: T[],
  work: (input: T) => Result,
  check: (result: Awaited<Result>, input: T) => unknown,
  items = 1,
): Entrant {
  return {
    ...entrant(inputs, work, items),
    check: (result, sample) => check(result as Awaited<Result>, inputs[sample] as T),
  };
}

export function withoutWarmUp(long: Entrant): Entrant {
  return { ...long, warmUpMs: 0 };
}

/** For the scalar build, which takes up to three times as long. */
export function thinned(entrants: Record<string, Entrant>): Record<string, Entrant> {
  const thin = (all: Entrant): Entrant => ({ ...all, samples: Math.ceil(all.samples / 3) });
  return Object.fromEntries(Object.entries(entrants).map(([name, all]) => [name, thin(all)]));
}

/**
 * The median time per item of each entrant, after a warm-up. They take turns, so that a spell in
 * which the machine is slow falls on all of them.
 */
export async function race(entrants: Record<string, Entrant>): Promise<Figures> {
  const lanes = Object.entries(entrants).map(([name, rest]) => ({
    name,
    ...rest,
    samples: Math.ceil(rest.samples * sized(1, QUICK_SHARE)),
    times: [] as number[],
  }));
  for (const { samples, work, warmUpMs = WARM_UP_MS } of lanes) {
    const warm = performance.now() + sized(warmUpMs, 0);
    for (let i = 0; performance.now() < warm; i++) await work(i % samples);
  }
  for (let turn = 1; turn <= TURNS; turn++) {
    for (const lane of lanes) {
      const { samples, times } = lane;
      while (times.length < (samples * turn) / TURNS)
        times.push(await timeOnce(lane, times.length));
    }
  }
  return Object.fromEntries(lanes.map(({ name, times }) => [name, median(times)]));
}

export function repeat(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/**
 * Uniform values with |m| < 2^bits, one from each of `count` equal bands of size and in random
 * order. A search's time follows |m|, so the bands steady the median without moving it.
 */
export function uniformValues(bits: number, count: number, signed = true): bigint[] {
  const band = Math.floor(2 ** bits / count);
  const values = repeat(count).map((index) => {
    const size = BigInt(index * band) + (randomBits(bits + 32) % BigInt(band));
    return { value: signed && randomBits(1) ? -size : size, order: Number(randomBits(32)) };
  });
  return values.sort((a, b) => a.order - b.order).map(({ value }) => value);
}

/** Uniform below 2^bits. */
export function randomBits(bits: number): bigint {
  const words = crypto.getRandomValues(new BigUint64Array(Math.ceil(bits / 64)));
  const whole = words.reduce((high, low) => (high << 64n) | low, 0n);
  return BigInt.asUintN(bits, whole);
}

/** A benchmark that gives wrong answers measures nothing. */
export function expectSame(actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Error(`Expected ${expected}, but got ${actual}.`);
}
