// Sorts records by secret keys, obliviously. The C core (wasm/joint/sort.c) sorts each block. The
// same bitonic network then runs over the blocks, with a merge of two in place of each comparison.
import { words } from '../../core/integers.js';
import type { Engine, Part } from '../../runtime/engine.js';
import { overlapped } from './pages.js';

/** A block is sorted, and two are merged, within the time of a chunk and in the processor's cache. */
const MAX_BLOCK_RECORDS = 2048;
const MAX_BLOCK_BYTES = 384 * 1024;

/** The layers of the network on `count` places. Each pair leaves its smaller keys in the first. */
function* bitonicLayers(count: number): Generator<[number, number][]> {
  const layer = (pattern: number): [number, number][] =>
    Array.from({ length: count }, (_, low): [number, number] => [low, low ^ pattern]).filter(
      ([low, high]) => low < high && high < count,
    );
  for (let run = 1; run < count; run *= 2) {
    yield layer(2 * run - 1);
    for (let half = run / 2; half >= 1; half /= 2) yield layer(half);
  }
}

/** Sorts in place. A record starts with a little-endian key of 16 bytes, and is a multiple of that. */
export async function sortRecords(
  engine: Engine,
  records: Uint8Array,
  recordBytes: number,
  { activity }: Part,
): Promise<void> {
  const fitting = 2 ** Math.floor(Math.log2(MAX_BLOCK_BYTES / recordBytes));
  const blockRecords = Math.min(MAX_BLOCK_RECORDS, fitting);
  const blockBytes = blockRecords * recordBytes;
  const blockCount = Math.ceil(records.length / blockBytes);
  const block = (number: number): Uint8Array =>
    records.subarray(number * blockBytes, (number + 1) * blockBytes);

  const sortTogether = (low: Uint8Array, high: Uint8Array, run: number, part: Part) => {
    const length = low.length + high.length;
    const write = (into: Uint8Array): void => {
      into.set(low);
      into.set(high, low.length);
    };
    const read = (sorted: Uint8Array): void => {
      low.set(sorted.subarray(0, low.length));
      high.set(sorted.subarray(low.length));
    };
    const inputs = [{ length, write }, words(recordBytes, run)];
    return engine.run({ operation: 'sort_records', inputs, output: length, read }, part);
  };

  const blocks = Array.from({ length: blockCount }, (_, number) => block(number));
  await overlapped(blocks, { activity }, (one, part) =>
    sortTogether(one, new Uint8Array(), 1, part),
  );
  for (const pairs of bitonicLayers(blockCount)) {
    await overlapped(pairs, { activity }, ([low, high], part) =>
      sortTogether(block(low), block(high), blockRecords, part),
    );
  }
}
