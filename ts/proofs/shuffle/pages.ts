// A shuffle's lists stay in JavaScript's memory, and pass through the module a page of rows at a
// time. So the module's memory, which never shrinks, does not grow with the shuffle.
import { words } from '../../core/integers.js';
import type { Part } from '../../runtime/engine.js';
import { reindex } from '../../runtime/errors.js';
import { inPages } from '../../runtime/pages.js';
import type { Shape } from './layout.js';

/** At a width of 1, a verifier's page then has as many terms as one MSM takes. */
const PAGE_CIPHERTEXTS = 1024;

/** The bytes of the seed from which a prover draws its randomness, or a verifier its weights. */
export const SEED_BYTES = 32;

/** Consecutive rows of a shuffle. */
export class Page {
  readonly first: number;
  readonly count: number;
  /** The page as the C core reads it: `shuffle_page` in wasm/joint/shuffle.h. */
  readonly header: Uint8Array;

  constructor(width: number, first: number, count: number) {
    this.first = first;
    this.count = count;
    this.header = words(width, first, count);
  }

  /** A view of this page in a list that has `rowBytes` for each row, and of any `more` rows. */
  of(list: Uint8Array, rowBytes: number, more = 0): Uint8Array {
    return list.subarray(this.first * rowBytes, (this.first + this.count + more) * rowBytes);
  }
}

export function pagesOf({ count, width }: Shape): Page[] {
  const size = Math.floor(PAGE_CIPHERTEXTS / width);
  return Array.from(
    { length: Math.ceil(count / size) },
    (_, number) => new Page(width, number * size, Math.min(size, count - number * size)),
  );
}

/**
 * Starts the work on each item in order, a few at a time. Even after a failure it waits for all that
 * it started, so that nothing writes to a list once that has been wiped.
 */
export async function overlapped<Item>(
  items: readonly Item[],
  { activity, share = 0 }: Part,
  work: (item: Item, part: Part) => Promise<void>,
): Promise<void> {
  const started: Promise<void>[] = [];
  try {
    await inPages(items, { activity, share, size: 1 }, async ([item], part) => {
      started.push(work(item as Item, part));
      await started.at(-1);
      return [];
    });
  } catch (error) {
    await Promise.allSettled(started);
    throw reindex(error, () => undefined);
  }
}

/** A fraction of a part's share of the progress. */
export const portion = (part: Part, fraction: number): Part => ({
  ...part,
  share: (part.share ?? 0) * fraction,
});
