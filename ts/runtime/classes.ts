import { withLinkedAbort } from './abort.js';
import { Activity, type CallOptions } from './activity.js';
import { reindex } from './errors.js';

/** Picks the items of one class out of a list as long as the batch. */
export type Picker = <T>(list: readonly T[]) => T[];

/**
 * Works on a batch whose items are of several classes, on all classes at once. `work` gets a class,
 * its picker, and its share of the call. Its nth result goes to the place of the class's nth item,
 * and a failure has its index in the batch.
 */
export function inClasses<Item, Class, Result>(
  items: readonly Item[],
  classOf: (item: Item) => Class,
  options: CallOptions,
  work: (of: Class, pick: Picker, call: CallOptions) => Promise<Result[]>,
): Promise<Result[]> {
  const classes = new Map<Class, number[]>();
  for (const [index, item] of items.entries()) {
    const of = classOf(item);
    if (!classes.get(of)?.push(index)) classes.set(of, [index]);
  }
  const run = async (activity: Activity, own: AbortController): Promise<Result[]> => {
    const results = new Array<Result>(items.length);
    const workOn = async ([of, indices]: [Class, number[]]): Promise<void> => {
      const pick = <T>(list: readonly T[]): T[] => indices.map((index) => list[index] as T);
      const call = { ...activity.delegate(indices.length / items.length), signal: own.signal };
      try {
        for (const [place, result] of (await work(of, pick, call)).entries())
          results[indices[place] as number] = result;
      } catch (error) {
        throw reindex(error, (place) => (place === undefined ? place : indices[place]));
      }
    };
    // The first failure ends the calls of the other classes, which have activities of their own.
    await Promise.all(Array.from(classes, workOn)).finally(() => own.abort());
    return results;
  };
  return Activity.run(options, (activity) =>
    withLinkedAbort(options.signal, (own) => run(activity, own)),
  );
}
