// Checks a batch of transfers (wasm/payments/batch.h), with all their range proofs in one sum.
import { joined } from '../core/bytes.js';
import { words } from '../core/integers.js';
import { type ProofRecord, windowWidth } from '../proofs/sigma/verifier.js';
import type { Activity } from '../runtime/activity.js';
import { copied, type Part } from '../runtime/engine.js';
import type { Block } from '../runtime/heap.js';
import { GENERATOR_COUNT, type PaymentsModule, RANGE } from './module.js';

/** Whether the range proofs of the first `count` entries all hold. */
async function holdUpTo(
  module: PaymentsModule,
  entries: Block,
  count: number,
  activity: Activity,
): Promise<boolean> {
  const { algebra, engine, generators, termBytes } = module;
  const termCount = GENERATOR_COUNT + count * RANGE.ownPoints;
  const width = windowWidth(termCount);
  const windows = Math.floor(algebra.order.toString(2).length / width) + 1;
  const shape = words(termCount, width);
  const part = { activity };
  const terms = await engine.run(
    {
      operation: 'gather',
      inputs: [generators, entries, words(count)],
      output: termCount * termBytes,
      read: copied,
    },
    part,
  );
  const sums = await engine.run(
    {
      operation: 'window_parts_vartime',
      count: windows,
      inputs: [terms, shape],
      output: windows * algebra.module.elementBytes,
      read: copied,
    },
    part,
  );
  const read = ([holds]: Uint8Array): boolean => holds === 1;
  return engine.run(
    { operation: 'conclude_vartime', inputs: [sums, shape], output: 1, read },
    part,
  );
}

/** The place of the first that does not hold, or -1. There are 512 at most, of the right length. */
export async function findFalseTransfer(
  module: PaymentsModule,
  records: readonly ProofRecord[],
  part: Part,
): Promise<number> {
  if (records.length === 0) return -1;
  const { engine, generators, entryBytes } = module;
  const entries = engine.heap.allocate(records.length * entryBytes);
  try {
    const unsigned = await engine.run(
      {
        operation: 'weigh_vartime',
        count: records.length,
        inputs: [generators, joined(records.flat())],
        output: entries,
        read: (output) => records.findIndex((_, index) => output[index * entryBytes] !== 1),
      },
      part,
    );
    // The first `good` hold, and the first `bad` do not.
    let [good, bad] = [0, unsigned < 0 ? records.length : unsigned];
    if (bad === 0 || (await holdUpTo(module, entries, bad, part.activity))) return unsigned;
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (await holdUpTo(module, entries, middle, part.activity)) good = middle;
      else bad = middle;
    }
    return good;
  } finally {
    entries.release();
  }
}
