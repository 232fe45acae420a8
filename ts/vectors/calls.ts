// What every function on vectors does with its arguments.
import { BasePublicKey, backendOf, type PublicKeyBackend } from '../core/base-public-key.js';
import { unlessAborted } from '../runtime/abort.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asArray, asList, checkOptions, isBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, invalid, mapItems, reindex } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';

export function anyBackend(key: BasePublicKey): PublicKeyBackend {
  if (key instanceof BasePublicKey) return backendOf(key);
  throw wrongType('The key', 'a public key', key);
}

export function addingBackend(key: BasePublicKey): PublicKeyBackend {
  const backend = anyBackend(key);
  if (key.operation === 'add') return backend;
  throw invalid(`A key of ${key.scheme} does not add.`, 'Use a scheme that does, such as elgamal.');
}

/** Any iterable as an array of our own, whose items are still the caller's. */
export const itemsOf = <T>(list: Iterable<T>, name: string): T[] => asArray(list, name).slice();

/** Lists of our own. Those of a generator are copied as they come, so it may reuse its bytes. */
export function listsOf<T>(lists: Iterable<Iterable<T>>, name: string, itemName: string): T[][] {
  const isStream = typeof lists === 'object' && !Array.isArray(lists) && lists?.[Symbol.iterator];
  if (!isStream) return mapItems(asArray(lists, name), (list) => itemsOf(list, itemName));
  function* copies(): Generator<T[]> {
    for (const list of lists) yield itemsOf(list, itemName);
  }
  return asList(copies(), name);
}

export function run<T>(options: CallOptions, body: (activity: Activity) => Promise<T>): Promise<T> {
  checkOptions(options, CALL_OPTIONS);
  // A call may wait for a module to load or for room, and neither hears the signal.
  return Activity.run(options, (activity) => unlessAborted(body(activity), options.signal));
}

/**
 * Whether a list has one of BGN's products, bare or not. The backend does not compute on those, so
 * such a list goes through the key's own methods.
 */
export function hasProducts(key: BasePublicKey, list: readonly Uint8Array[]): boolean {
  const longest = key.ciphertextBytes;
  return key.scheme === 'bgn' && list.some((item) => isBytes(item) && item.length > longest);
}

/** Computes `count` results in turn, and lets the event loop run in between. */
export async function oneByOne<T>(
  count: number,
  { activity, share = 1 }: { activity: Activity; share?: number },
  compute: (index: number) => T | Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  while (results.length < count) {
    await yieldIfDue();
    activity.check();
    results.push(await compute(results.length));
    activity.advance(share / count);
  }
  return results;
}

/** Gives a failure the position of its item in a batch. */
export function atItem<T>(index: number, compute: () => T): T {
  try {
    return compute();
  } catch (error) {
    throw reindex(error, () => index);
  }
}

/** Names the row, column or list in which an item is at fault. The item keeps its index. */
export function within(error: unknown, place: string): unknown {
  return error instanceof BlindsumError && error.code !== 'ABORTED' ? error.with({ place }) : error;
}

/** Undoes beforehand what `inPages` adds to an index, for one that does not count its items. */
export const keepingIndex = (error: unknown, start: number): unknown =>
  reindex(error, (index) => (index === undefined ? index : index - start));

export function checkLength(list: readonly unknown[], name: string, ciphertexts: number): void {
  if (list.length === ciphertexts) return;
  const problem = `There are ${ciphertexts} ciphertexts but ${list.length} ${name}.`;
  throw invalid(problem, 'Give lists of one length.');
}
