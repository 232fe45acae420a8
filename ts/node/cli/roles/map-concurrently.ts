import { aborted } from '../../../runtime/abort.js';
import { signal, withProgress } from '../terminal.js';

/** Maps items, `width` at a time. After a failure it starts no more, and waits for those begun. */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  width: number,
  work: (item: Item, index: number) => Promise<Result>,
  onProgress?: (fraction: number) => void,
): Promise<Result[]> {
  const results: Result[] = new Array(items.length);
  const failures: unknown[] = [];
  const waiting = items.entries();
  let done = 0;
  const lane = async (): Promise<void> => {
    for (const [index, item] of waiting) {
      if (failures.length > 0) return;
      if (signal.aborted) throw aborted(signal);
      results[index] = await work(item, index);
      onProgress?.(++done / items.length);
    }
  };
  await Promise.all(
    Array.from({ length: width }, () => lane().catch((error) => failures.push(error))),
  );
  if (failures.length > 0) throw failures[0];
  return results;
}

export function mapWithProgress<Item, Result>(
  label: string,
  items: readonly Item[],
  width: number,
  work: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  return withProgress(label, ({ onProgress }) => mapConcurrently(items, width, work, onProgress));
}
