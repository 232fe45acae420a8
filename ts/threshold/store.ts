// Where a trustee keeps its state. Every entry is written once and never changed, so a crash or a
// second process can never make a trustee say two different things.
import { asBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';

/**
 * A trustee's write-once storage. Names are at most 100 lower-case letters, digits and hyphens. The
 * entries are secrets.
 */
export interface TrusteeStore {
  /** A copy of the entry: the caller wipes it. */
  get(name: string): Promise<Uint8Array | undefined> | Uint8Array | undefined;
  /** Stores a copy unless the name is taken, atomically. It ends only once the entry is durable. */
  add(name: string, bytes: Uint8Array): Promise<void> | void;
  /** Destroys an entry, if it is there. Only `retire` needs it. */
  remove?(name: string): Promise<void> | void;
}

/** A store that ends with the process, for tests and rehearsals. */
export function memoryStore(): TrusteeStore {
  const entries = new Map<string, Uint8Array>();
  return {
    get: (name) => entries.get(name)?.slice(),
    add(name, bytes) {
      if (!entries.has(name)) entries.set(name, new Uint8Array(bytes));
    },
    remove(name) {
      entries.get(name)?.fill(0);
      entries.delete(name);
    },
  };
}

export function asStore(store: TrusteeStore): TrusteeStore {
  if (typeof store?.get === 'function' && typeof store.add === 'function') return store;
  throw wrongType('The store', 'an object with get and add, such as folderStore(path)', store);
}

/** A namespace in a store: every name gains this prefix. */
export function within(store: TrusteeStore, prefix: string): TrusteeStore {
  return {
    get: (name) => store.get(`${prefix}-${name}`),
    add: (name, bytes) => store.add(`${prefix}-${name}`, bytes),
  };
}

export async function recall(store: TrusteeStore, name: string): Promise<Uint8Array | undefined> {
  const entry = (await store.get(name)) ?? undefined;
  return entry && asBytes(entry, "The store's entry");
}

/** Offers an entry, and gives the one that the store then holds: this, or an earlier one. */
export async function settle(
  store: TrusteeStore,
  name: string,
  bytes: Uint8Array,
): Promise<Uint8Array> {
  await store.add(name, bytes);
  const held = await recall(store, name);
  if (held) return held;
  const problem = `The store did not keep "${name}".`;
  throw new BlindsumError('UNAVAILABLE', problem, 'Check its add and get.');
}
