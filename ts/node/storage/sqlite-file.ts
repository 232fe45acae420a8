// A connection to a SQLite file that other processes may share. The only use of libsql.
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Libsql from 'libsql';
import { fileError, syncFolder } from '../files.js';
import { importOnDemand } from '../on-demand.js';

/** libsql aborts the process on some other types. */
type Value = string | number | Uint8Array;

/** SQLite's own wait for a lock would block the event loop, so the waiting is done here. */
const RETRY_MS = 2;
const LONGEST_WAIT_MS = 30_000;

export const sqliteCodeOf = (error: unknown): string => String((error as { code?: unknown })?.code);

/** Makes an empty file that only its owner can read, unless there is one. Its journal follows it. */
async function createPrivately(path: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    // An existing file is never opened here, since closing it would drop SQLite's locks on it.
    await writeFile(path, '', { flag: 'wx', mode: 0o600 });
    await syncFolder(dirname(path));
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (code !== 'EEXIST') throw fileError('write', path, cause);
    if (syscall === 'mkdir') throw fileError('write', path, { code: 'ENOTDIR' });
    if ((await stat(path)).isDirectory()) throw fileError('write', path, { code: 'EISDIR' });
  }
}

export class SqliteFile {
  readonly #database: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();

  private constructor(database: Libsql.Database) {
    this.#database = database;
  }

  static async open(given: string): Promise<SqliteFile> {
    const { default: Database } = await importOnDemand<{ default: typeof Libsql }>(
      'blindsum/internal/libsql',
      "SQLite needs libsql's binary for this platform, and that did not load.",
      'Install blindsum again without --omit=optional, or use postgresStorage.',
    );
    const path = resolve(given); // libsql would take a URL for a remote database
    await createPrivately(path);
    return new SqliteFile(new Database(path));
  }

  #statement(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** Runs statements that take no values. */
  exec(sql: string): void {
    this.#database.exec(sql);
  }

  run(sql: string, ...values: Value[]): void {
    this.#statement(sql).run(values);
  }

  /** The first column of each row. */
  column<Cell>(sql: string, ...values: Value[]): Cell[] {
    return this.#statement(sql).pluck().all(values) as Cell[];
  }

  /** Runs `work` in a transaction that holds the write lock from its start. */
  atomically<T>(work: () => T): T {
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      // After some failures, such as a full disk, SQLite has rolled back by itself.
      if (this.#database.inTransaction) this.exec('ROLLBACK');
    }
  }

  /** Runs `work`, and runs it again for as long as another process holds a lock that it needs. */
  async whenFree<T>(work: () => T): Promise<T> {
    for (let waited = 0; ; waited += RETRY_MS) {
      if (!this.#database.open) throw new Error('it was closed');
      try {
        return work();
      } catch (error) {
        if (!sqliteCodeOf(error).startsWith('SQLITE_BUSY') || waited >= LONGEST_WAIT_MS)
          throw error;
      }
      await sleep(RETRY_MS);
    }
  }

  /** libsql lets go of the file only once its statements have been collected. */
  close(): void {
    this.#statements.clear();
    if (this.#database.open) this.#database.close();
  }
}
