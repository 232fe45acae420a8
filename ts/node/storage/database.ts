// What the SQLite and PostgreSQL storages share: paging, their format's version, and failures.
import type { BoardLog, Storage } from '../../board/storage.js';
import { BlindsumError, describeCause, unavailable } from '../../runtime/errors.js';

/** The version of both schemas (docs/formats/databases.md). */
export const SCHEMA_VERSION = 1;

/** Entries are read in pages, so that no reader holds a cursor or much memory. */
const PAGE_ENTRIES = 64;

/** The statements of one kind of database. `board` is a board's id. */
export interface Database extends Omit<Storage, 'log'> {
  /** What messages call it. It holds no password. */
  name: string;
  append(board: string, ...change: Parameters<BoardLog['append']>): Promise<boolean>;
  entries(board: string, from: number, to: number): Promise<Uint8Array[]>;
  lookup(board: string, keys: readonly string[]): Promise<(string | null)[]>;
}

export function checkVersion(name: string, version: unknown): void {
  if (version === SCHEMA_VERSION) return;
  const problem = `${name} has a schema of version ${version}, and this release reads ${SCHEMA_VERSION}.`;
  throw new BlindsumError('UNSUPPORTED_VERSION', problem, 'Upgrade blindsum.');
}

export function databaseError(name: string, cause: unknown): BlindsumError {
  if (cause instanceof BlindsumError) return cause;
  // A refused connection to a host with several addresses has its message in each of its errors.
  const reason = describeCause(cause instanceof AggregateError ? cause.errors[0] : cause);
  return unavailable(`Could not use ${name}: ${reason}.`, 'Check it, and try again.', cause);
}

export function storageOn(database: Database): Storage {
  let closed: Promise<void> | undefined;
  async function use<T>(work: () => Promise<T>): Promise<T> {
    if (closed) throw new BlindsumError('DISPOSED', 'The storage was closed.', 'Open it again.');
    try {
      return await work();
    } catch (cause) {
      throw databaseError(database.name, cause);
    }
  }
  return {
    log: (board) => ({
      append: (...change) => use(() => database.append(board, ...change)),
      async *read(from, to) {
        for (let start = from; start < to; start += PAGE_ENTRIES) {
          const end = Math.min(to, start + PAGE_ENTRIES);
          const page = await use(() => database.entries(board, start, end));
          yield* page;
          if (page.length < end - start) return;
        }
      },
      async lookup(keys) {
        const values = await use(() => database.lookup(board, keys));
        return values.map((value) => value ?? undefined);
      },
    }),
    keepKey: (key) => use(() => database.keepKey(key)),
    close: () => (closed ??= database.close()),
  };
}
