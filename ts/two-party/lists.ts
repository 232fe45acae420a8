// Lists of ciphertexts, and long work on them that leaves the event loop free.
import type { Activity } from '../runtime/activity.js';
import { yieldIfDue } from '../runtime/scheduler.js';

const SLICE_MS = 2;

export type Ciphertext = Uint8Array;
export type List = readonly Ciphertext[];

/** The item at an index that is known to be in the list. */
export const at = <T>(list: ArrayLike<T>, index: number): T => list[index] as T;

export function groupsOf<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: items.length / size }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** `items.map`, with a pause for events, and for the caller's signal, every few milliseconds. */
export async function mapInSlices<T, U>(
  items: readonly T[],
  activity: Activity,
  convert: (item: T, index: number) => U,
): Promise<U[]> {
  const results: U[] = [];
  while (results.length < items.length) {
    await yieldIfDue();
    activity.check();
    const end = performance.now() + SLICE_MS;
    do results.push(convert(at(items, results.length), results.length));
    while (results.length < items.length && performance.now() < end);
  }
  return results;
}

/** One of two equally long ciphertexts, by a secret flag of 0 or 1. It reads all of both. */
export function chosen(flag: number, ifSet: Ciphertext, ifClear: Ciphertext): Ciphertext {
  const result = new Uint8Array(ifClear);
  for (let place = 0; place < result.length; place++)
    result[place] =
      (result[place] as number) ^ (-flag & ((result[place] as number) ^ (ifSet[place] as number)));
  return result;
}
