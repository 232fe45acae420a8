// Writes any number from 0 to a span as a sum of digits, with steps such that no other number has
// such a sum (after Chaabouni, Lipmaa and shelat). For a span of B^k − 1 they are the powers of B.

const BASES = [2, 4, 8, 16, 32, 64, 128, 256];

export interface Decomposition {
  /** What each digit of the base is multiplied by, from the largest. */
  steps: bigint[];
  /** The span that the digits leave. It is 0, 1 or else below the largest digit. */
  rest: number;
}

export function decompose(span: bigint, base: number): Decomposition {
  const top = BigInt(base - 1);
  const steps: bigint[] = [];
  let rest = span;
  while (rest >= top && rest > 1n) {
    const step = (rest + 1n) / BigInt(base);
    steps.push(step);
    rest -= top * step;
  }
  return { steps, rest: Number(rest) };
}

export interface DigitPlan {
  base: number;
  digitCount: number;
  /** The gates of the digits, of the base's table if there are digits, and of the bits. */
  gates: number;
}

/** A rest of 1 is a bit. A larger one is a digit, and is still a digit when it is raised to the top. */
function planIn(base: number, spanCounts: ReadonlyMap<bigint, number>): DigitPlan {
  let [digitCount, bits] = [0, 0];
  for (const [span, count] of spanCounts) {
    const { steps, rest } = decompose(span, base);
    digitCount += count * (steps.length + (rest > 1 ? 2 : 0));
    if (rest === 1) bits += count;
  }
  return { base, digitCount, gates: digitCount + (digitCount > 0 ? base : 0) + bits };
}

/** The least of the bases that take the fewest gates for these spans. */
export function planDigits(spans: readonly bigint[]): DigitPlan {
  const spanCounts = new Map<bigint, number>();
  for (const span of spans) spanCounts.set(span, (spanCounts.get(span) ?? 0) + 1);
  return BASES.map((base) => planIn(base, spanCounts)).reduce((best, plan) =>
    plan.gates < best.gates ? plan : best,
  );
}
