// Where boards are kept. A board's log is the truth. Its index is derived from the log, and is
// written in the same transaction, so that one more entry or one lookup costs the same at any size.
import { wrongType } from '../runtime/arguments.js';

/** One board's append-only log, with its index. Any number of processes may share it. */
export interface BoardLog {
  /**
   * If the log has exactly `length` entries, adds `entries` and sets the keys of `index`, all or
   * nothing, and gives true once that is durable. Otherwise it changes nothing and gives false.
   */
  append(
    length: number,
    entries: readonly Uint8Array[],
    index: ReadonlyMap<string, string>,
  ): Promise<boolean>;
  /** The entries from position `from` up to, but not including, `to`. Appends may go on meanwhile. */
  read(from: number, to: number): AsyncIterable<Uint8Array>;
  /** The index's value for each key, all as of one moment. */
  lookup(keys: readonly string[]): Promise<(string | undefined)[]>;
}

/** The logs of all the boards of a server. */
export interface Storage {
  /** The log of the board with this id, which is empty until it is first appended to. */
  log(id: string): BoardLog;
  /** Keeps the key that signs receipts, unless there is one, and gives a copy of the one it has. */
  keepKey(key: Uint8Array): Promise<Uint8Array>;
  /** Lets go of its files or connections. */
  close(): Promise<void>;
}

export function memoryBoardLog(): BoardLog {
  const kept: Uint8Array[] = [];
  const values = new Map<string, string>();
  return {
    async append(length, entries, index) {
      if (length !== kept.length) return false;
      for (const entry of entries) kept.push(new Uint8Array(entry));
      for (const [key, value] of index) values.set(key, value);
      return true;
    },
    async *read(from, to) {
      for (const entry of kept.slice(from, to)) yield entry.slice();
    },
    lookup: async (keys) => keys.map((key) => values.get(key)),
  };
}

/** Storage that ends with the process, for tests and rehearsals. */
export function memoryStorage(): Storage {
  const logs = new Map<string, BoardLog>();
  let kept: Uint8Array | undefined;
  const logOf = (id: string): BoardLog => logs.get(id) ?? memoryBoardLog();
  return {
    // A log is kept from its first append, so asking for ids that do not exist takes no memory.
    log: (id) => ({
      append(length, entries, index) {
        logs.set(id, logOf(id));
        return logOf(id).append(length, entries, index);
      },
      read: (from, to) => logOf(id).read(from, to),
      lookup: (keys) => logOf(id).lookup(keys),
    }),
    async keepKey(key) {
      kept ??= new Uint8Array(key);
      return kept.slice();
    },
    async close() {},
  };
}

export function asStorage(storage: Storage): Storage {
  if (typeof storage?.log === 'function' && typeof storage.keepKey === 'function') return storage;
  throw wrongType('storage', 'a Storage, such as sqliteStorage(path)', storage);
}
