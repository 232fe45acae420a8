// Boards in a SQLite file (docs/formats/databases.md).
import type { Storage } from '../../board/storage.js';
import { invalid } from '../../runtime/errors.js';
import { asPath, type FilePath } from '../path.js';
import { SQLITE_APPLICATION_ID } from '../sqlite-header.js';
import {
  checkVersion,
  type Database,
  databaseError,
  SCHEMA_VERSION,
  storageOn,
} from './database.js';
import { SqliteFile, sqliteCodeOf } from './sqlite-file.js';

const SCHEMA = `
  CREATE TABLE receipt_key (one INTEGER PRIMARY KEY CHECK (one = 1), bytes BLOB NOT NULL) STRICT;
  CREATE TABLE boards (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, length INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE entries (
    board INTEGER, position INTEGER, bytes BLOB NOT NULL, PRIMARY KEY (board, position)
  ) STRICT;
  CREATE TABLE facts (
    board INTEGER, key TEXT, value TEXT NOT NULL, PRIMARY KEY (board, key)
  ) STRICT, WITHOUT ROWID;
  PRAGMA application_id = ${SQLITE_APPLICATION_ID};
  PRAGMA user_version = ${SCHEMA_VERSION}`;

/**
 * A commit is on the disk when it returns. The index's keys are scattered, so the cache (32 MB)
 * holds its inner pages, and checkpoints are rare enough (64 MB) to write a leaf once for many keys.
 */
const SETTINGS = `
  PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
  PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 16384`;

const BOARD = '(SELECT number FROM boards WHERE id = ?1)';
const ADD_BOARD = 'INSERT OR IGNORE INTO boards (id, length) VALUES (?, 0)';
const GROW = 'UPDATE boards SET length = ?2 + ?3 WHERE id = ?1 AND length = ?2 RETURNING number';
const ADD_ENTRY = 'INSERT INTO entries VALUES (?, ?, ?)';
const ENTRIES = `SELECT bytes FROM entries
  WHERE board = ${BOARD} AND position >= ?2 AND position < ?3 ORDER BY position`;
// Keys and values cross as one JSON text, which is several times faster than a call for each.
const SET_FACTS = `INSERT INTO facts SELECT ?, value ->> 0, value ->> 1 FROM json_each(?) WHERE true
  ON CONFLICT DO UPDATE SET value = excluded.value`;
const FACTS = `SELECT json_group_array(
    (SELECT value FROM facts WHERE board = ${BOARD} AND key = asked.value) ORDER BY asked.key
  ) FROM json_each(?2) AS asked`;

const notOurs = (path: string): Error =>
  invalid(`${path} is not a database of boards.`, 'Name another file, or one that does not exist.');

/** Gives an empty file its tables. Any other file is left untouched unless it is ours. */
function prepare(file: SqliteFile, path: string): void {
  const first = (sql: string): unknown => file.column(sql)[0];
  const isEmpty = (): boolean => first('SELECT count(*) FROM sqlite_schema') === 0;
  if (isEmpty()) file.atomically(() => isEmpty() && file.exec(SCHEMA));
  if (first('PRAGMA application_id') !== SQLITE_APPLICATION_ID) throw notOurs(path);
  checkVersion(path, first('PRAGMA user_version'));
  file.exec(SETTINGS);
}

function databaseIn(file: SqliteFile, name: string): Database {
  const write = <T>(work: () => T): Promise<T> => file.whenFree(() => file.atomically(work));
  const blobs = (...query: Parameters<SqliteFile['column']>): Uint8Array[] =>
    file.column<ArrayBuffer>(...query).map((bytes) => new Uint8Array(bytes));
  return {
    name,
    append: (id, length, entries, index) =>
      write(() => {
        if (length === 0) file.run(ADD_BOARD, id);
        const [board] = file.column<number>(GROW, id, length, entries.length);
        if (board === undefined) return false;
        for (const [at, entry] of entries.entries()) file.run(ADD_ENTRY, board, length + at, entry);
        file.run(SET_FACTS, board, JSON.stringify([...index]));
        return true;
      }),
    entries: (id, from, to) => file.whenFree(() => blobs(ENTRIES, id, from, to)),
    lookup: (id, keys) =>
      file.whenFree(() => JSON.parse(file.column(FACTS, id, JSON.stringify(keys))[0] as string)),
    keepKey: (key) =>
      write(() => {
        file.run('INSERT OR IGNORE INTO receipt_key VALUES (1, ?)', key);
        return blobs('SELECT bytes FROM receipt_key')[0] as Uint8Array;
      }),
    async close() {
      try {
        // The last user leaves one whole file, which can be moved or copied.
        file.exec('PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = DELETE');
      } catch {
        // Another process is using the journal, and nothing in it is lost.
      }
      file.close();
    },
  };
}

/**
 * Keeps boards in a SQLite file, which is made if it does not exist. The processes of one machine
 * may share it. It holds the key that signs receipts, so a new file is readable by its owner alone.
 *
 * @example
 * const boards = createBoard({ storage: await sqliteStorage('boards.sqlite') });
 */
export async function sqliteStorage(path: FilePath): Promise<Storage> {
  const name = asPath(path);
  let opened: SqliteFile | undefined;
  try {
    const file = await SqliteFile.open(name);
    opened = file;
    await file.whenFree(() => prepare(file, name));
    return storageOn(databaseIn(file, name));
  } catch (cause) {
    opened?.close();
    throw sqliteCodeOf(cause) === 'SQLITE_NOTADB' ? notOurs(name) : databaseError(name, cause);
  }
}
