// How strongly a row suggests that it is the total of a run of rows next to it. Evidence is in bits:
// n bits for an agreement that comes about by chance roughly once in 2^n times.

/** A row of data. Floats are exact below 2^53, which is more than a spreadsheet holds. */
export interface DataRow {
  values: number[];
  /** The cells that are not amounts. */
  labels: string[];
}

/** The rows that may be the terms of a total. */
interface Run {
  length: number;
  /** The sum of each column. */
  sums: number[];
  /** The rows, or for a long run its last ones. */
  rows: DataRow[];
  /** A common divisor of each column, if the run is longer than `rows`. */
  divisors?: number[] | undefined;
}

export interface Evidence {
  bits: number;
  /** Further bits that count only if the totals account for nearly the whole table. */
  weakBits: number;
  /** The bits to subtract if a run of any other length would have been accepted too. */
  lengthPenalty: number;
  /** The evidence from a row that only repeats one other. It counts in a table of just those two. */
  repeatBits?: number;
}

const MAX_COLUMN_BITS = 40;
const LABEL_BITS = 3;
/** Equal rows are common, so a repeated row needs this many bits more than a sum does. */
const REPEAT_BITS = 6;

export function gcd(a: number, b: number): number {
  let [large, small] = [Math.abs(a), Math.abs(b)];
  while (small > 0) [large, small] = [small, large % small];
  return large;
}

/** The largest power of ten, up to `limit`, that divides the value. */
function powerOfTenIn(value: number, limit = Math.abs(value)): number {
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

/** How a row's labels differ from its run's: -1 if they go on with a series, 1 if not, 2 if empty. */
function labelContrast({ labels }: DataRow, rows: DataRow[]): number {
  const near = [rows[0], rows.at(-1)];
  let verdict = 0;
  for (const [place, label] of labels.entries()) {
    const others = near.map((row) => row?.labels[place] ?? '');
    if (others.includes(label)) continue;
    if (!label) return 2;
    if (others.some((other) => shapeOf(other) !== shapeOf(label))) verdict = 1;
    else verdict ||= -1;
  }
  return verdict;
}

/** The number of a column's terms, and their evidence, or `undefined` if they do not add up. */
function weighColumn(
  total: number,
  run: Run,
  column: number,
  unit: number,
): { count: number; bits: number } | undefined {
  const sum = run.sums[column] ?? 0;
  if (total === 0 || !isNear(total, sum, run.length, unit)) return undefined;
  const terms = run.rows.map(({ values }) => values[column] ?? 0).filter(Boolean);
  // Multiples of one price add up as easily as small numbers do.
  const divisor = run.divisors?.[column] ?? terms.reduce(gcd, 0);
  const size = Math.abs(total);
  const count = run.divisors ? Math.min(run.length, Math.round(size / divisor)) : terms.length;
  if (count < 2 || (!run.divisors && terms.includes(total)))
    return total === sum ? { count: 1, bits: Math.log2(size / powerOfTenIn(total)) } : undefined;
  const error = Math.abs(total - sum);
  const rounding = (count * powerOfTenIn(divisor, unit) + powerOfTenIn(total, unit)) / 2;
  if (error > Math.max(rounding, size * 2 ** -40)) return undefined;
  // Terms that cancel keep their sum small, so that runs of many lengths come close to any row.
  const cancelling = terms.some((term) => term * total < 0) ? 1 + 1.5 * Math.log2(count) : 0;
  const bits = Math.log2(size / Math.max(divisor, 3 * error)) - cancelling;
  return { count, bits: Math.max(0, Math.min(bits, MAX_COLUMN_BITS)) };
}

/** The evidence that a row is a run's total, if any column adds up. `unit` is the amount 1, scaled. */
export function weigh(total: DataRow, run: Run, unit: number): Evidence | undefined {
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
  let [bits, singleTermBits, terms] = [0, 0, 1];
  for (const match of distinct.values()) {
    if (match.count > 1) bits += match.bits;
    else singleTermBits += match.bits;
    terms = Math.max(terms, match.count);
  }
  // A row of totals may hold averages too, but among many columns some agree by chance.
  if (misses > 0) bits -= 1 + Math.min(matches, misses) * Math.log2(matches + misses);

  const label = labelContrast(total, run.rows);
  const repeats = ({ values }: DataRow): boolean => values.every((v, at) => v === total.values[at]);
  if (terms === 1 && (misses > 0 || run.rows.some(repeats))) {
    if (misses > 0 || run.length > 1) return undefined;
    const repeatBits = label > 0 ? singleTermBits + label * LABEL_BITS - REPEAT_BITS : 0;
    return { bits: 0, weakBits: -2, lengthPenalty: 0, repeatBits };
  }
  // The more terms there are, the less likely it is that one row is as large as all of them.
  const size = misses > matches ? 0 : Math.max(0, Math.min(5, 1.6 * terms - 2.2));
  // Small counts say little, unless several columns of several rows all agree.
  const breadth = misses === 0 && matches > 1 && run.length > 2 ? 3 : 0;
  return {
    bits: bits + (label === 2 ? LABEL_BITS : 0),
    weakBits: Math.sign(label) * LABEL_BITS + size + breadth + (terms === 1 ? singleTermBits : 0),
    lengthPenalty: Math.log2(terms),
  };
}
