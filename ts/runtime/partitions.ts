import { withLinkedAbort } from './abort.js';
import { Activity, type CallOptions } from './activity.js';
import { reindex } from './errors.js';

/** Picks the items of one partition out of a list as long as the batch. */
export type Picker = <T>(list: readonly T[]) => T[];

/**
 * Partitions a batch by `keyOf`, and works on all partitions at once. `work` gets a partition's key,
 * its picker, and its share of the call. Its nth result goes to the place of the partition's nth
 * item, and a failure has its index in the batch.
 */
export function inPartitions<Item, Key, Result>(
  items: readonly Item[],
  keyOf: (item: Item) => Key,
  options: CallOptions,
  work: (key: Key, pick: Picker, call: CallOptions) => Promise<Result[]>,
): Promise<Result[]> {
  const partitions = new Map<Key, number[]>();
  for (const [index, item] of items.entries()) {
    const key = keyOf(item);
    if (!partitions.get(key)?.push(index)) partitions.set(key, [index]);
  }
  const run = async (activity: Activity, own: AbortController): Promise<Result[]> => {
    const results = new Array<Result>(items.length);
    const workOn = async ([key, indices]: [Key, number[]]): Promise<void> => {
      const pick = <T>(list: readonly T[]): T[] => indices.map((index) => list[index] as T);
      const call = { ...activity.delegate(indices.length / items.length), signal: own.signal };
      try {
        for (const [place, result] of (await work(key, pick, call)).entries())
          results[indices[place] as number] = result;
      } catch (error) {
        throw reindex(error, (place) => (place === undefined ? place : indices[place]));
      }
    };
    // The first failure ends the calls of the other partitions, which have activities of their own.
    await Promise.all(Array.from(partitions, workOn)).finally(() => own.abort());
    return results;
  };
  return Activity.run(options, (activity) =>
    withLinkedAbort(options.signal, (own) => run(activity, own)),
  );
}
