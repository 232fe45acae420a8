// Checks a batch of transfers (wasm/payments/batch.h), with all their range proofs in one MSM.
import { concatenateAll } from '../core/bytes.js';
import { words } from '../core/integers.js';
import { windowWidth } from '../group/msm.js';
import type { ProofRecord } from '../proofs/sigma/verifier.js';
import type { Activity } from '../runtime/activity.js';
import { copied, type Part } from '../runtime/engine.js';
import type { Block } from '../runtime/heap.js';
import { GENERATOR_COUNT, type PaymentsModule, RANGE } from './module.js';

/** Whether the range proofs of the first `count` entries all hold. */
async function rangeProofsHold(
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

/** The place of the first invalid transfer, or -1. It takes up to 512, each of the right length. */
export async function findInvalidTransfer(
  module: PaymentsModule,
  records: readonly ProofRecord[],
  part: Part,
): Promise<number> {
  if (records.length === 0) return -1;
  const { engine, generators, entryBytes } = module;
  const entries = engine.heap.allocate(records.length * entryBytes);
  try {
    const badSigmaProof = await engine.run(
      {
        operation: 'weigh_vartime',
        count: records.length,
        inputs: [generators, concatenateAll(records.flat())],
        output: entries,
        read: (output) => records.findIndex((_, index) => output[index * entryBytes] !== 1),
      },
      part,
    );
    // The first `good` hold, and the first `bad` do not.
    let [good, bad] = [0, badSigmaProof < 0 ? records.length : badSigmaProof];
    if (bad === 0 || (await rangeProofsHold(module, entries, bad, part.activity)))
      return badSigmaProof;
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (await rangeProofsHold(module, entries, middle, part.activity)) good = middle;
      else bad = middle;
    }
    return good;
  } finally {
    entries.release();
  }
}
