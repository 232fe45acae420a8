// Many sums under one key, with constant-time weights or with none. They share the threads.
import { type BasePublicKey, backendOf } from '../core/base-public-key.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Part } from '../runtime/engine.js';
import { inPages, pageItems } from '../runtime/pages.js';
import { keepingIndex } from './calls.js';

/** Sums that begin together. */
const SUMS_IN_A_PAGE = 8;
/** A plain sum of fewer bytes ends sooner than a thread wakes. Weights cost twenty times as much. */
const LONG_BYTES = { sum: 64_000, dot: 3200 };

/** A list of ciphertexts whose envelopes are checked, copied into pages of slots. */
export interface Terms {
  count: number;
  size: number;
  pages: Uint8Array[];
}

export function termsOf(key: BasePublicKey, list: readonly Uint8Array[], size?: number): Terms {
  const { codec } = backendOf(key);
  size ??= pageItems(codec.slotBytes);
  return { count: list.length, size, pages: codec.toPages(list, size) };
}

/** The sum of some terms, each times its weight if there are weights. */
export async function totalOf(
  key: BasePublicKey,
  { count, size, pages }: Terms,
  weights: readonly bigint[] | undefined,
  { activity, share = 0, long: hasCompany = false }: Part,
): Promise<Bytes> {
  const backend = backendOf(key);
  const { engine, codec } = backend;
  const operation = weights ? 'dot' : 'sum';
  const long = hasCompany && count * codec.slotBytes >= LONG_BYTES[operation];
  const place = { activity, share, size };
  const subtotals = await inPages(new Array(count), place, ({ length }, part, start) => {
    const factors = weights ? [backend.weights(weights.slice(start, start + length))] : [];
    const call = {
      ...backend.job(operation, [pages[start / size], ...factors]),
      count: length,
      output: Math.ceil(length / engine.grain(operation)) * codec.slotBytes,
      read: codec.fromSlots,
    };
    return engine.run(call, { ...part, long: long || part.long === true });
  });
  return joined(key, subtotals, activity);
}

/** The sum of subtotals, which the library has just made. */
export async function joined(
  key: BasePublicKey,
  subtotals: Bytes[],
  activity: Activity,
): Promise<Bytes> {
  if (subtotals.length === 1) return subtotals[0] as Bytes;
  return key.combine(subtotals, activity.delegate(0));
}

/** Computes `count` sums, a few at a time. A failure keeps the index that `compute` gave it. */
export async function eachTotal(
  count: number,
  progress: { activity: Activity; share?: number },
  compute: (index: number, part: Part) => Promise<Bytes>,
): Promise<Bytes[]> {
  const pages = { ...progress, size: SUMS_IN_A_PAGE };
  return inPages(new Array(count), pages, ({ length }, { activity, share = 0 }, start) => {
    const part = { activity, share: share / length, long: count > 1 };
    const sums = Array.from({ length }, (_, offset) => compute(start + offset, part));
    return Promise.all(sums).catch((error) => Promise.reject(keepingIndex(error, start)));
  });
}
