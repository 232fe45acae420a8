import { setMaxListeners } from 'node:events';
import { linkAbort } from '../../runtime/abort.js';

/**
 * Works on several items at once, and gives their results in order. When it fails, or its reader
 * leaves, the signal that `work` was given fires.
 */
export async function* inOrder<Item, Result>(
  items: Iterable<Item>,
  { concurrency, signal }: { concurrency(): number; signal: AbortSignal | undefined },
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
): AsyncGenerator<Result> {
  const { own, unlink } = linkAbort(signal);
  setMaxListeners(0, own.signal);
  const inFlight: Promise<Result>[] = [];
  try {
    for (const item of items) {
      const result = work(item, own.signal);
      result.catch(() => {}); // awaited below, unless an earlier one fails first
      inFlight.push(result);
      while (inFlight.length >= Math.max(1, concurrency()))
        yield await (inFlight.shift() as Promise<Result>);
    }
    for (const result of inFlight) yield await result;
  } finally {
    unlink();
    own.abort();
  }
}
