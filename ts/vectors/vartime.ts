// A public matrix times a vector of ciphertexts, at the weights' true length: by tables of subset
// sums (wasm/schemes/matrix.h) or, for a few rows on a curve, by Pippenger's buckets.
import { backendOf, type PublicKeyBackend } from '../core/base-public-key.js';
import { integerWriter, words } from '../core/integers.js';
import type { PublicKey } from '../core/public-key.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Engine, Part } from '../runtime/engine.js';
import type { Input } from '../runtime/job.js';
import { Mutex } from '../runtime/mutex.js';
import { inPages, pageItems } from '../runtime/pages.js';
import type { ResidueBackend } from '../schemes/residue/public-key.js';
import { keepingIndex } from './calls.js';
import { curveOf, loadLinearEngine } from './module.js';
import { choosePlan, type Plan, type Sizes, WINDOW_MAX_BITS } from './plan.js';
import { eachTotal, joined, termsOf } from './totals.js';

/** What differs between a curve and a ring. */
interface Kernel extends Sizes {
  load(): Engine | Promise<Engine>;
  /** Puts the inputs in the order that the operations take. */
  inputs(shape: Input, elements: Input, weights?: Input): Input[];
  isHeavy: boolean;
}

const POINT_BYTES = 64;

function kernelOf(backend: PublicKeyBackend): Kernel | undefined {
  const curve = curveOf(backend);
  if (curve) {
    const sizes = { entryBytes: 2 * POINT_BYTES, hasBuckets: true };
    return {
      ...sizes,
      load: () => loadLinearEngine(curve),
      inputs: (...all) => all,
      isHeavy: false,
    };
  }
  if (!('layout' in backend)) return undefined;
  const { ring, width, needsJacobi } = (backend as ResidueBackend<unknown>).layout.encryption;
  const ofRing = [ring.cell.bytes, words(width, Number(needsJacobi), 0)];
  return {
    entryBytes: (width * ring.residueBits) / 8,
    hasBuckets: false,
    load: () => backend.engine,
    inputs: (shape, elements, weights) => [...ofRing, elements, weights, shape],
    isHeavy: true,
  };
}

/** The fewest bits with -2^bits <= k < 2^bits for every weight. */
function lengthOf(rows: bigint[][]): number {
  let [min, max] = [0n, 0n];
  for (const row of rows)
    for (const k of row) {
      if (k > max) max = k;
      else if (k < min) min = k;
    }
  return (max | (min < 0n ? ~min : 0n)).toString(2).length;
}

/** Writes some columns of some rows. Weights of one 64-bit word need no shifting. */
function writeWeights(rows: bigint[][], start: number, columns: number, bytes: number): Input {
  if (bytes > 8)
    return integerWriter(
      rows.flatMap((row) => row.slice(start, start + columns)),
      bytes,
    );
  const weights = new BigInt64Array(rows.length * columns);
  for (const [place, row] of rows.entries())
    weights.set(row.slice(start, start + columns), place * columns);
  return new Uint8Array(weights.buffer);
}

/** Tables take turns at these, so that their memory is bounded however many calls run at once. */
const TABLE_SPACES = Array.from({ length: 8 }, () => new Mutex());
let tablesMade = 0;

/** The product with one page of the vector: a subtotal for each row. */
async function multiplyPage(
  { codec }: PublicKeyBackend,
  kernel: Kernel & Plan & { engine: Engine; bits: number },
  rows: bigint[][],
  page: { slots: Input; start: number; columns: number },
  { activity, share = 0, long = false }: Part,
): Promise<Bytes[]> {
  const { engine, bits, runLength, isHeavy } = kernel;
  const { slots, start, columns } = page;
  const weightBytes = 8 * Math.ceil((bits + 1 + WINDOW_MAX_BITS) / 64);
  const shape = words(columns, bits, weightBytes / 4, runLength);
  const size = pageItems(codec.slotBytes + columns * weightBytes);

  const eachRow = (operation: string, elements: Input): Promise<Bytes[]> =>
    inPages(rows, { activity, share, size }, (some, part, first) => {
      const call = {
        operation,
        count: some.length,
        inputs: kernel.inputs(shape, elements, writeWeights(some, start, columns, weightBytes)),
        output: some.length * codec.slotBytes,
        isHeavy,
        read: codec.fromSlots,
      };
      const running = engine.run(call, { ...part, long: long || part.long === true });
      return running.catch((error) => Promise.reject(keepingIndex(error, first)));
    });
  if (kernel.method === 'buckets') return eachRow('rows_by_buckets_vartime', slots);

  const count = Math.ceil(columns / runLength);
  const building = {
    operation: 'subset_sums',
    count,
    inputs: kernel.inputs(shape, slots),
    isHeavy,
  };
  const space = TABLE_SPACES[tablesMade++ % TABLE_SPACES.length] as Mutex;
  return space.run(async () => {
    activity.check();
    const bytes = count * 2 ** runLength * kernel.entryBytes;
    const tables = await engine.make(building, bytes, { activity, long });
    return eachRow('rows_by_tables_vartime', tables).finally(() => tables.release());
  });
}

/**
 * Takes a copy of the vector now, and gives what computes the product. It gives nothing for a key
 * that has no kernel, or for an empty product.
 */
export function publicProduct(key: PublicKey, rows: bigint[][], vector: Uint8Array[]) {
  const backend = backendOf(key);
  const kernel = kernelOf(backend);
  if (!kernel || rows.length === 0 || vector.length === 0) return undefined;
  const bits = lengthOf(rows);
  const plan = choosePlan(kernel, { rows: rows.length, columns: vector.length, bits });
  const { count, size, pages } = termsOf(key, vector, plan.pageColumns);

  return async (progress: { activity: Activity; share?: number }): Promise<Bytes[]> => {
    const { activity } = progress;
    const chosen = { ...kernel, ...plan, bits, engine: await kernel.load() };
    const subtotals = await inPages(
      new Array(count),
      { ...progress, size },
      async (some, part, start) => {
        const page = { slots: pages[start / size], start, columns: some.length };
        return [await multiplyPage(backend, chosen, rows, page, part)];
      },
    );
    if (subtotals.length === 1) return subtotals[0] as Bytes[];
    return eachTotal(rows.length, { activity, share: 0 }, (row) =>
      joined(
        key,
        subtotals.map((ofPage) => ofPage[row] as Bytes),
        activity,
      ),
    );
  };
}
