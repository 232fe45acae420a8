// Chooses how to multiply by a public matrix. Costs are in additions of two elements, for each weight.

/** As in wasm/groups/group.h. */
export const WINDOW_MAX_BITS = 10;
const WINDOW_MIN_BITS = 3;

/** A page of the vector has this many columns at most, which keeps a row's chunk short. */
const PAGE_COLUMNS = { tables: 256, buckets: 1024 };
const MAX_RUN_LENGTH = 8;
const MAX_TABLE_BYTES = 8 * 2 ** 20;

/** What a plan needs to know of a key. */
export interface Sizes {
  /** The size of one ciphertext in a table. */
  entryBytes: number;
  hasBuckets: boolean;
}

export interface Plan {
  method: 'tables' | 'buckets';
  /** Columns in a run of a table, or bits in a window of buckets. */
  runLength: number;
  pageColumns: number;
}

interface Shape {
  rows: number;
  columns: number;
  bits: number;
}

type Priced = Plan & { cost: number };

function byTables(
  { entryBytes }: Sizes,
  { rows, columns, bits }: Shape,
  runLength: number,
): Priced {
  const runs = Math.ceil(Math.min(columns, PAGE_COLUMNS.tables) / runLength);
  const fits = runLength === 1 || runs * 2 ** runLength * entryBytes <= MAX_TABLE_BYTES;
  // An entry costs half an addition more to store, and a run has a fixed cost: an inversion or a gcd.
  const cost = ((1.5 * 2 ** runLength + 8) / rows + bits * (1 - 2 ** -runLength)) / runLength;
  return {
    method: 'tables',
    runLength,
    pageColumns: runs * runLength,
    cost: fits ? cost : Infinity,
  };
}

function byBuckets({ columns, bits }: Shape, width: number): Priced {
  const most = bits < 32 ? PAGE_COLUMNS.buckets : PAGE_COLUMNS.tables;
  const pageColumns = Math.ceil(columns / Math.ceil(columns / most));
  // Each row decodes the vector anew. A window's affine additions are cheap, but share inversions.
  const window = 0.7 + (2 ** width + 150) / pageColumns;
  const cost = 0.5 + (Math.floor(bits / width) + 1) * window;
  return { method: 'buckets', runLength: width, pageColumns, cost };
}

export function choosePlan(sizes: Sizes, shape: Shape): Plan {
  const plans: Priced[] = [];
  for (let length = 1; length <= Math.min(MAX_RUN_LENGTH, shape.columns); length++)
    plans.push(byTables(sizes, shape, length));
  for (let width = WINDOW_MIN_BITS; sizes.hasBuckets && width <= WINDOW_MAX_BITS; width++)
    plans.push(byBuckets(shape, width));
  return plans.reduce((best, plan) => (plan.cost < best.cost ? plan : best));
}
