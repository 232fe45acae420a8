// The pairings that turn fresh ciphertexts into products.
import { GROUP_AT } from '../../core/header.js';
import type { Activity } from '../../runtime/activity.js';
import { asList, type Bytes, isBytes } from '../../runtime/arguments.js';
import { copied } from '../../runtime/engine.js';
import { eachItem, invalid } from '../../runtime/errors.js';
import type { Call, Input } from '../../runtime/job.js';
import { inPages } from '../../runtime/pages.js';
import type { Levels } from './backends.js';
import { GT } from './module.js';

// Each page of an inner product ends with one final exponentiation. The three pages in flight hold
// the 1,000 items that a call promises to read at once.
const PAGE_ITEMS = 336;

/** Whether the header is that of a product. Anything else is checked as a fresh ciphertext. */
export function isProduct(ciphertext: unknown): boolean {
  return isBytes(ciphertext) && ciphertext[GROUP_AT] === GT.id;
}

/** The arguments of a batch of multiplications, as lists of one length. */
export function asFactors(
  left: Iterable<Uint8Array>,
  right: Iterable<Uint8Array>,
): [Uint8Array[], Uint8Array[]] {
  const [a, b] = [asList(left, 'left'), asList(right, 'right')];
  if (a.length === b.length) return [a, b];
  const problem = `There are ${a.length} ciphertexts on the left but ${b.length} on the right.`;
  throw invalid(problem, 'Give lists of one length.');
}

function inputsFor({ fresh, products }: Levels, ...lists: Uint8Array[][]): Input[] {
  const refuseProduct = (factor: Uint8Array): void => {
    if (!isProduct(factor)) return;
    products.codec.check(factor);
    throw invalid(
      'This ciphertext is a product already, and BGN multiplies only once.',
      'Multiply fresh ciphertexts, and then add or scale the products.',
    );
  };
  const slots = lists.map((list): Input => {
    const { length, write } = fresh.codec.toSlots(list);
    return {
      length,
      write(into) {
        eachItem(list, refuseProduct);
        write(into);
      },
    };
  });
  return [undefined, undefined, undefined, undefined, ...slots];
}

/** The products of the items of two lists, or of one list with ones. */
export function multiplication(
  levels: Levels,
  ...lists: [Uint8Array[]] | [Uint8Array[], Uint8Array[]]
): Call<Bytes[]> {
  const { codec } = levels.products;
  const count = lists[0].length;
  return {
    operation: 'multiply',
    count,
    inputs: inputsFor(levels, ...lists),
    output: count * codec.slotBytes,
    read: codec.fromSlots,
  };
}

/** The product of each pair, or with `adding` the sum of the products on each page. */
export function multiplyInPages(
  levels: Levels,
  [left, right]: [Uint8Array[], Uint8Array[]],
  activity: Activity,
  adding: boolean,
): Promise<Bytes[]> {
  const { engine, targetBytes } = levels.module;
  return inPages(left, { activity, size: PAGE_ITEMS }, async (page, part, start) => {
    const call = multiplication(levels, page, right.slice(start, start + page.length));
    if (!adding) return engine.run(call, part);
    const operation = 'start_products';
    const output = Math.ceil(page.length / engine.grain(operation)) * 4 * targetBytes;
    const loops = await engine.run({ ...call, operation, output, read: copied }, part);
    const { slotBytes, fromSlots } = levels.products.codec;
    return engine.run(
      { operation: 'finish_products', inputs: [loops], output: slotBytes, read: fromSlots },
      { activity },
    );
  });
}
