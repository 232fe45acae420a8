// Turns a database of release 0.1.0's demo into a database of boards (docs/formats/demo.md).
import {
  existsSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fromText, toText } from 'blindsum';
import type { Storage } from 'blindsum/board';
import { fileLog, folderStore, sqliteStorage } from 'blindsum/node';
import { Election, moveElection } from 'blindsum/voting';
import Sqlite from 'libsql';

const APPLICATION_ID = 0x62_73_75_6d; // "bsum"
const SCHEMA_VERSION = 1;

/** The log whose index gives a board's id for the id in an old link, which was that of the key. */
export const MOVED = 'moved';

/** Where the old database is kept, and the folder of its auction if that had bids. */
interface Migrated {
  kept: string;
  auction: string | undefined;
}

type Query = <Row>(sql: string, ...values: string[]) => Row[];

const blobsOf = (query: Query, sql: string, ...values: string[]): Uint8Array[] =>
  query<{ bytes: ArrayBuffer }>(sql, ...values).map(({ bytes }) => new Uint8Array(bytes));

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
    const entries = blobsOf(query, sql, id);
    await moveElection(election, [...entries, ...sharesIn(stored.outcome)], storage);
    moved.set(id, election.boardId);
  }
  await storage.log(MOVED).append(0, [], moved);
}

/**
 * Writes an auction that has bids as that release's command line kept one, and says whether there is
 * one. It cannot become a board by itself: somebody must choose its trustees.
 */
async function writeAuction(query: Query, folder: string): Promise<boolean> {
  if (query("SELECT 1 FROM sqlite_schema WHERE name = 'bids'").length === 0) return false;
  const bids = blobsOf(query, 'SELECT bytes FROM bids ORDER BY position');
  const [auction] = blobsOf(query, 'SELECT auction AS bytes FROM auction');
  if (!auction || bids.length === 0) return false;
  mkdirSync(join(folder, 'box'), { recursive: true, mode: 0o700 });
  const write = (name: string, bytes: Uint8Array): void =>
    writeFileSync(join(folder, name), `${toText(bytes)}\n`, { mode: 0o600 });
  write('box/auction', auction);
  const log = fileLog(join(folder, 'box/bids.log'));
  await log.append(bids);
  await log.close();
  const store = folderStore(join(folder, 'holder'));
  for (const { name, bytes } of query<{ name: string; bytes: ArrayBuffer }>(
    'SELECT * FROM key_holder',
  ))
    if (name === 'secret-key') write('holder.key', new Uint8Array(bytes));
    else await store.add(name, new Uint8Array(bytes));
  return true;
}

const inTheWay = (path: string): Error =>
  new Error(`${path} is in the way of upgrading the database. Move it.`);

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
  else if (statSync(kept).ino !== statSync(path).ino) throw inTheWay(kept);
}

/** Builds what takes the place of the database at `path`, and then puts it there in one step. */
async function replace(query: Query, path: string): Promise<Migrated> {
  const [fresh, kept, auction] = [`${path}.new`, `${path}.v1`, `${path}.auction`];
  if (existsSync(auction)) throw inTheWay(auction);
  for (const ending of ['', '-wal', '-shm', '.auction'])
    rmSync(fresh + ending, { force: true, recursive: true });
  const storage = await sqliteStorage(fresh);
  await moveElections(query, storage).finally(() => storage.close());
  keepAs(path, kept);
  const hasAuction = await writeAuction(query, `${fresh}.auction`);
  if (hasAuction) renameSync(`${fresh}.auction`, auction);
  renameSync(fresh, path);
  return { kept, auction: hasAuction ? auction : undefined };
}

/** Upgrades the file if it is such a database. After a failure, the old one is still in its place. */
export async function migrate(path: string): Promise<Migrated | undefined> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const old = new Sqlite(path, { timeout: 5000 });
  const query: Query = <Row>(sql: string, ...values: string[]) =>
    old.prepare(sql).all(values) as Row[];
  try {
    if (!isOld(query)) return undefined;
    // This takes in what a crash left in the journal, and keeps other processes out until the end.
    old.exec('PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE');
    return await replace(query, path).finally(() => old.exec('ROLLBACK'));
  } finally {
    old.close();
  }
}
