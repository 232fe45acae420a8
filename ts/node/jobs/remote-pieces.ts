// The pieces of a kangaroo table, each built by a worker.
import type { TablePlan } from '../../dlog/layout.js';
import { HASHES_BYTES, type Piece } from '../../dlog/pieces.js';
import type { Part } from '../../runtime/engine.js';
import type { Dispatcher } from './dispatcher.js';
import { inOrder } from './in-order.js';
import { decode, malformedReply, tableNameOf } from './protocol.js';

/** Builds the numbered pieces, in order. `share` is the progress that each one stands for. */
export function traceRemotely(
  dispatcher: Dispatcher,
  plan: TablePlan,
  numbers: readonly number[],
  { activity, share = 0 }: Part,
): AsyncGenerator<Piece> {
  const table = tableNameOf(plan);
  const flow = {
    concurrency: () => dispatcher.concurrency('piece'),
    signal: activity.delegate(0).signal,
  };
  return inOrder(numbers.entries(), flow, async ([rank, number], signal) => {
    const text = await dispatcher.run('piece', { table, number }, { signal, rank });
    const hashes = decode(String(text));
    if (hashes.length !== HASHES_BYTES) throw malformedReply();
    activity.advance(share);
    return { number, hashes };
  });
}
