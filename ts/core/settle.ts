// A plaintext or an error for each item of a batch, from a decryption that stops at its first fault.
import { Activity, type CallOptions } from '../runtime/activity.js';
import { BlindsumError } from '../runtime/errors.js';
import { inPages } from '../runtime/pages.js';

/** A fault spoils only the work on its own page, so no item is decrypted more than twice. */
const PAGE_ITEMS = 64;

/** A solver that gives a wrong answer names an item too, but the fault is its own. */
const isItemFault = (error: unknown): error is BlindsumError & { index: number } =>
  error instanceof BlindsumError && error.index !== undefined && error.code !== 'UNAVAILABLE';

export function settleEach(
  ciphertexts: Uint8Array[],
  options: CallOptions,
  decrypt: (list: Uint8Array[], call: CallOptions) => Promise<bigint[]>,
): Promise<(bigint | BlindsumError)[]> {
  const settle = (
    list: Uint8Array[],
    first: number,
    pages: { activity: Activity; size: number; share?: number },
  ): Promise<(bigint | BlindsumError)[]> =>
    inPages(list, pages, async (page, { activity, share = 0 }, start) => {
      activity.check();
      try {
        return await decrypt(page, { ...options, ...activity.delegate(0) });
      } catch (error) {
        if (!isItemFault(error)) throw error;
        if (page.length === 1) return [error.with({ index: first + start })];
        return await settle(page, first + start, { activity, size: 1, share: 0 });
      } finally {
        activity.advance(share);
      }
    });
  return Activity.run(options, (activity) =>
    settle(ciphertexts, 0, { activity, size: PAGE_ITEMS }),
  );
}
