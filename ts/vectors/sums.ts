// Batch forms of `sum`.
import type { PublicKey } from '../core/public-key.js';
import type { CallOptions } from '../runtime/activity.js';
import { asList, type Bytes } from '../runtime/arguments.js';
import { invalid } from '../runtime/errors.js';
import { countDoublings } from '../schemes/joye-libert/doublings.js';
import { addingBackend, hasProducts, listsOf, oneByOne, run, within } from './calls.js';
import { eachTotal, termsOf, totalOf } from './totals.js';

/** `noun` is what a message calls one of the lists. */
function sumLists(
  key: PublicKey,
  lists: Uint8Array[][],
  noun: string,
  options: CallOptions,
): Promise<Bytes[]> {
  const failIn = (place: number, error: unknown): never => {
    throw within(error, `${noun} ${place}`);
  };
  return run(options, async (activity) => {
    if (lists.some((list) => hasProducts(key, list))) {
      const copies = lists.map((list) => asList(list, 'ciphertexts'));
      return oneByOne(lists.length, { activity }, (place) =>
        key.sum(copies[place] ?? [], activity.delegate(0)).catch((error) => failIn(place, error)),
      );
    }
    const terms = lists.map((list, place) => {
      try {
        return termsOf(key, list);
      } catch (error) {
        return failIn(place, error);
      }
    });
    let zero: Promise<Bytes> | undefined; // it costs an encryption, and a histogram may need many
    const sums = await eachTotal(lists.length, { activity }, async (place, part) => {
      const own = terms[place];
      if (own?.count) return totalOf(key, own, undefined, part).catch((e) => failIn(place, e));
      zero ??= key.sum([]);
      return (await zero).slice();
    });
    return countDoublings(key, sums, (place) => [lists[place] ?? []]);
  });
}

/**
 * `key.sum` of each list, such as the bins of a histogram. A failure has the `index` of a ciphertext
 * in its list, and its message names the list.
 */
export async function sumMany(
  key: PublicKey,
  lists: Iterable<Iterable<Uint8Array>>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  addingBackend(key);
  return sumLists(key, listsOf(lists, 'lists', 'A list'), 'List', options);
}

/**
 * Adds up encrypted vectors of one length: item j of the result is the sum of item j of every row.
 * No rows give no columns. A failure has the `index` of its row, and its message names the column.
 *
 * @example
 * const totals = await sumColumns(publicKey, [await publicKey.encryptMany([1, 2]), other]);
 */
export async function sumColumns(
  key: PublicKey,
  rows: Iterable<Iterable<Uint8Array>>,
  options: CallOptions = {},
): Promise<Bytes[]> {
  addingBackend(key);
  const table = listsOf(rows, 'rows', 'A row');
  const width = table[0]?.length ?? 0;
  const index = table.findIndex(({ length }) => length !== width);
  if (index >= 0) {
    const problem = `The row has ${table[index]?.length} ciphertexts, but the first has ${width}.`;
    throw invalid(problem, { hint: 'Give rows of one length.', index });
  }
  const columns = Array.from({ length: width }, (_, j) => table.map((row) => row[j] as Uint8Array));
  return sumLists(key, columns, 'Column', options);
}
