// How strongly a row suggests that it is the total of a run of rows next to it. Evidence is in bits:
// n bits for an agreement that comes about by chance roughly once in 2^n times.

/** A row of data. Floats are exact below 2^53, which is more than a spreadsheet holds. */
export interface Line {
  values: number[];
  /** The cells that are not amounts. */
  labels: string[];
}

/** The rows that may be the terms of a total. */
export interface Run {
  length: number;
  /** The sum of each column. */
  sums: number[];
  /** The rows, or for a long run its last ones. */
  lines: Line[];
  /** For a long run, a common divisor of each column. */
  divisors?: number[] | undefined;
}

export interface Evidence {
  bits: number;
  /** Further bits that count only if the totals account for nearly the whole table. */
  hints: number;
  /** The bits to take back if any run of another length would have done as well. */
  freedom: number;
  /** If the row only repeats one other: the hints that it gives in a table of just those two. */
  echo?: number;
}

const MAX_COLUMN_BITS = 40;
const LABEL_BITS = 3;
/** Equal rows are common, so a repeated row needs this many bits more than a sum does. */
const ECHO_BITS = 6;

export function gcd(a: number, b: number): number {
  let [large, small] = [Math.abs(a), Math.abs(b)];
  while (small > 0) [large, small] = [small, large % small];
  return large;
}

/** The largest power of ten, up to `limit`, that divides the value. */
function lastDigit(value: number, limit = Math.abs(value)): number {
  let power = 1;
  while (power * 10 <= limit && value % (power * 10) === 0) power *= 10;
  return power;
}

/** Whether rounding `count` terms to whole units could explain the difference, if it is under 4%. */
export const isNear = (total: number, sum: number, count: number, unit: number): boolean =>
  Math.abs(total - sum) <= Math.min(Math.abs(total) / 25, ((count + 1) * unit) / 2) ||
  Math.abs(total - sum) < Math.abs(total) * 2 ** -40;

/** Labels of one series have one shape: `Flat 1` and `Flat 12`, or `a` and `b`. */
const shapeOf = (label: string): string => label.replace(/[\d.,-]+/g, '0').replace(/^[a-z]$/i, 'a');

/** -1 if the row's labels go on with a series, 1 if they differ, and 2 if they are left empty. */
function standsOut({ labels }: Line, lines: Line[]): number {
  const near = [lines[0], lines.at(-1)];
  let verdict = 0;
  for (const [place, label] of labels.entries()) {
    const others = near.map((line) => line?.labels[place] ?? '');
    if (others.includes(label)) continue;
    if (!label) return 2;
    if (others.some((other) => shapeOf(other) !== shapeOf(label))) verdict = 1;
    else verdict ||= -1;
  }
  return verdict;
}

/** One column's part: how many terms it has, and the bits if they add up. Nothing if they do not. */
function weighColumn(
  total: number,
  run: Run,
  column: number,
  unit: number,
): { count: number; bits: number } | undefined {
  const sum = run.sums[column] ?? 0;
  if (total === 0 || !isNear(total, sum, run.length, unit)) return undefined;
  const terms = run.lines.map(({ values }) => values[column] ?? 0).filter(Boolean);
  // Multiples of one price add up as easily as small numbers do.
  const divisor = run.divisors?.[column] ?? terms.reduce(gcd, 0);
  const size = Math.abs(total);
  const count = run.divisors ? Math.min(run.length, Math.round(size / divisor)) : terms.length;
  if (count < 2 || (!run.divisors && terms.includes(total)))
    return total === sum ? { count: 1, bits: Math.log2(size / lastDigit(total)) } : undefined;
  const error = Math.abs(total - sum);
  const rounding = (count * lastDigit(divisor, unit) + lastDigit(total, unit)) / 2;
  if (error > Math.max(rounding, size * 2 ** -40)) return undefined;
  // Terms that cancel keep their sum small, so that runs of many lengths come close to any row.
  const cancelling = terms.some((term) => term * total < 0) ? 1 + 1.5 * Math.log2(count) : 0;
  const bits = Math.log2(size / Math.max(divisor, 3 * error)) - cancelling;
  return { count, bits: Math.max(0, Math.min(bits, MAX_COLUMN_BITS)) };
}

/** `unit` is the value of the amount 1. Gives nothing if no column adds up. */
export function weigh(total: Line, run: Run, unit: number): Evidence | undefined {
  const columns = total.values.map((value, column) => weighColumn(value, run, column, unit));
  const matches = columns.filter(Boolean).length;
  if (matches === 0) return undefined;
  const misses = columns.filter(
    (match, column) => !match && (total.values[column] || run.sums[column]),
  ).length;
  // Columns with one total are often copies of each other, so they count once.
  const distinct = new Map(
    columns.flatMap((match, at) => (match ? [[total.values[at], match]] : [])),
  );
  let [bits, echoes, terms] = [0, 0, 1];
  for (const match of distinct.values()) {
    if (match.count > 1) bits += match.bits;
    else echoes += match.bits;
    terms = Math.max(terms, match.count);
  }
  // A row of totals may hold averages too, but among many columns some agree by chance.
  if (misses > 0) bits -= 1 + Math.min(matches, misses) * Math.log2(matches + misses);

  const label = standsOut(total, run.lines);
  const repeats = ({ values }: Line): boolean => values.every((v, at) => v === total.values[at]);
  if (terms === 1 && (misses > 0 || run.lines.some(repeats))) {
    if (misses > 0 || run.length > 1) return undefined;
    const echo = label > 0 ? echoes + label * LABEL_BITS - ECHO_BITS : 0;
    return { bits: 0, hints: -2, freedom: 0, echo };
  }
  // The more terms there are, the less likely it is that one row is as large as all of them.
  const size = misses > matches ? 0 : Math.max(0, Math.min(5, 1.6 * terms - 2.2));
  // Small counts say little, unless several columns of several rows all agree.
  const breadth = misses === 0 && matches > 1 && run.length > 2 ? 3 : 0;
  return {
    bits: bits + (label === 2 ? LABEL_BITS : 0),
    hints: Math.sign(label) * LABEL_BITS + size + breadth + (terms === 1 ? echoes : 0),
    freedom: Math.log2(terms),
  };
}
