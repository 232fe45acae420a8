// Turns a database of release 0.1.0's demo into a database of boards (docs/formats/demo.md).
import { existsSync, linkSync, renameSync, rmSync, statSync } from 'node:fs';
import { fromText } from 'blindsum';
import type { Storage } from 'blindsum/board';
import { sqliteStorage } from 'blindsum/node';
import { Election, moveElection } from 'blindsum/voting';
import Sqlite from 'libsql';

const APPLICATION_ID = 0x62_73_75_6d; // "bsum"
const SCHEMA_VERSION = 1;

/** The log whose index gives a board's id for the id in an old link, which was that of the key. */
export const MOVED = 'moved';

type Query = <Row>(sql: string, ...values: string[]) => Row[];

function sharesIn(outcome: string | null): Uint8Array[] {
  const ending: string = JSON.parse(outcome ?? '{}').ending ?? '';
  const lines = ending.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  return lines.filter(({ type }) => type === 'share').map(({ bytes }) => fromText(bytes));
}

async function moveElections(query: Query, storage: Storage): Promise<void> {
  const moved = new Map<string, string>();
  type Stored = { id: string; election: string; outcome: string | null };
  for (const { id, ...stored } of query<Stored>('SELECT * FROM elections ORDER BY rowid')) {
    const election = await Election.fromJSON(JSON.parse(stored.election));
    const sql = 'SELECT bytes FROM entries WHERE election = ? ORDER BY position';
    const entries = query<{ bytes: ArrayBuffer }>(sql, id).map(
      ({ bytes }) => new Uint8Array(bytes),
    );
    await moveElection(election, [...entries, ...sharesIn(stored.outcome)], storage);
    moved.set(id, election.boardId);
  }
  await storage.log(MOVED).append(0, [], moved);
}

function isOld(query: Query): boolean {
  const sql = 'SELECT * FROM pragma_application_id, pragma_user_version';
  try {
    const [header] = query<{ application_id: number; user_version: number }>(sql);
    return header?.application_id === APPLICATION_ID && header.user_version === SCHEMA_VERSION;
  } catch (error) {
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') return false;
    throw new Error('Another process holds the database. Stop it, or pass another --db.');
  }
}

/** Gives a file a second name. An earlier, interrupted run may have given it already. */
function keepAs(path: string, kept: string): void {
  if (!existsSync(kept)) linkSync(path, kept);
  else if (statSync(kept).ino !== statSync(path).ino)
    throw new Error(`${kept} is in the way of upgrading the database. Move it.`);
}

/**
 * If the file is such a database, replaces it in one step, and gives the name under which the old one
 * is kept. After a failure, the old one is still in its place.
 */
export async function migrate(path: string): Promise<string | undefined> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const old = new Sqlite(path, { timeout: 5000 });
  const query: Query = <Row>(sql: string, ...values: string[]) =>
    old.prepare(sql).all(values) as Row[];
  const [fresh, kept] = [`${path}.new`, `${path}.v1`];
  try {
    if (!isOld(query)) return undefined;
    // This takes in what a crash left in the journal, and keeps other processes out until the end.
    old.exec('PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE');
    try {
      for (const ending of ['', '-wal', '-shm']) rmSync(fresh + ending, { force: true });
      const storage = await sqliteStorage(fresh);
      await moveElections(query, storage).finally(() => storage.close());
      keepAs(path, kept);
      renameSync(fresh, path);
      return kept;
    } finally {
      old.exec('ROLLBACK');
    }
  } finally {
    old.close();
  }
}
