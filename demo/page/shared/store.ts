// What this browser keeps, in IndexedDB, under names such as `organiser/<election>`.
import { type IDBPDatabase, type IDBPObjectStore, openDB } from 'idb';

const VERSION = 1;
const STORE = 'entries';

type Entries = IDBPObjectStore<unknown, [typeof STORE], typeof STORE, 'readwrite'>;

let opening: Promise<IDBPDatabase> | undefined;
let hasAskedToPersist = false;

function database(): Promise<IDBPDatabase> {
  const reopenNextTime = (): void => {
    opening = undefined;
  };
  opening ??= openDB('blindsum-demo', VERSION, {
    upgrade: (fresh) => fresh.createObjectStore(STORE),
    terminated: reopenNextTime,
  });
  opening.catch(reopenNextTime);
  return opening;
}

/** One transaction, which is on the disk when this resolves. */
async function change<T>(work: (entries: Entries) => Promise<T>): Promise<T> {
  // Firefox answers only once its user has, so nothing waits for this.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => false);
  hasAskedToPersist = true;
  const { store, done } = (await database()).transaction(STORE, 'readwrite', {
    durability: 'strict',
  });
  return (await Promise.all([work(store), done]))[0];
}

/** Whether the browser has promised not to evict what is kept. Its user can still clear it. */
export async function isPersistent(): Promise<boolean> {
  return (await navigator.storage?.persisted?.()) ?? false;
}

export async function recall<T>(name: string): Promise<T | undefined> {
  return (await database()).get(STORE, name);
}

/** The entries whose names begin with `prefix`, by the rest of their names. */
export async function recallAll<T>(prefix: string): Promise<Map<string, T>> {
  const { store } = (await database()).transaction(STORE);
  const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
  const [names, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
  return new Map(names.map((name, at) => [String(name).slice(prefix.length), values[at]]));
}

/** Keeps anything that `structuredClone` takes, bytes included. */
export async function keep(name: string, value: unknown): Promise<void> {
  await change((entries) => entries.put(value, name));
}

/** Keeps a value unless the name is taken, by another tab perhaps, and gives what is then kept. */
export function keepFirst<T>(name: string, value: T): Promise<T> {
  return change(async (entries) => {
    if ((await entries.getKey(name)) === undefined) await entries.add(value, name);
    return entries.get(name);
  });
}

export function forget(name: string): Promise<void> {
  return change((entries) => entries.delete(name));
}
