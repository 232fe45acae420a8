// Boards in PostgreSQL (docs/formats/databases.md). The only use of pg.
import type Pg from 'pg';
import type { Storage } from '../../board/storage.js';
import { invalid, phrase } from '../../runtime/errors.js';
import { importOnDemand } from '../on-demand.js';
import {
  checkVersion,
  type Database,
  databaseError,
  SCHEMA_VERSION,
  storageOn,
} from './database.js';

const CONNECT_MS = 10_000;
const QUERY_MS = 60_000;

/** One transaction. Its lock, whose number spells "bsum", makes servers that start together queue. */
const SCHEMA = `
  SELECT pg_advisory_xact_lock(1651733869);
  CREATE TABLE IF NOT EXISTS blindsum_storage (
    one integer PRIMARY KEY CHECK (one = 1), version integer NOT NULL, receipt_key bytea
  );
  CREATE TABLE IF NOT EXISTS blindsum_boards (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text COLLATE "C" NOT NULL UNIQUE,
    length bigint NOT NULL
  );
  CREATE TABLE IF NOT EXISTS blindsum_entries (
    board bigint, position bigint, bytes bytea NOT NULL, PRIMARY KEY (board, position)
  );
  ALTER TABLE blindsum_entries ALTER bytes SET STORAGE EXTERNAL; -- ciphertexts do not compress
  CREATE TABLE IF NOT EXISTS blindsum_facts (
    board bigint, key text COLLATE "C", value text NOT NULL, PRIMARY KEY (board, key)
  );
  INSERT INTO blindsum_storage VALUES (1, ${SCHEMA_VERSION}) ON CONFLICT DO NOTHING`;

/** A receipt promises that its entry is on disk, and an append waits for a rival and then rereads. */
const SESSION = `
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
  SET default_transaction_isolation = 'read committed'`;

const BOARD = '(SELECT number FROM blindsum_boards WHERE id = $1)';

/** Each is prepared once on each connection. */
const STATEMENTS = {
  version: 'SELECT version FROM blindsum_storage',
  hasSchema: "SELECT to_regclass('blindsum_storage') IS NOT NULL",
  keepKey: `UPDATE blindsum_storage SET receipt_key = coalesce(receipt_key, $1)
    RETURNING receipt_key`,
  addBoard: 'INSERT INTO blindsum_boards (id, length) VALUES ($1, 0) ON CONFLICT DO NOTHING',
  // One statement is one round trip, and a server that dies meanwhile leaves no lock behind. The
  // entries come joined in $3, since an array of byte strings would travel as hex.
  append: `WITH grown AS (
      UPDATE blindsum_boards SET length = length + cardinality($4::integer[])
      WHERE id = $1 AND length = $2 RETURNING number
    ), entries AS (
      INSERT INTO blindsum_entries
      SELECT number, $2 + place - 1, substring($3::bytea FROM start::integer FOR size)
      FROM grown, (
        SELECT place, size, 1 + sum(size) OVER (ORDER BY place) - size AS start
        FROM unnest($4::integer[]) WITH ORDINALITY AS sizes (size, place)
      ) AS parts
    ), facts AS (
      INSERT INTO blindsum_facts
      SELECT number, fact ->> 0, fact ->> 1 FROM grown, jsonb_array_elements($5) AS fact
      ON CONFLICT (board, key) DO UPDATE SET value = excluded.value
    )
    SELECT number FROM grown`,
  entries: `SELECT bytes FROM blindsum_entries
    WHERE board = ${BOARD} AND position >= $2 AND position < $3 ORDER BY position`,
  // A subquery for each key is an index lookup whatever the planner believes about a young table.
  facts: `SELECT (SELECT value FROM blindsum_facts WHERE board = ${BOARD} AND key = asked.key)
    FROM unnest($2::text[]) WITH ORDINALITY AS asked (key, place) ORDER BY place`,
};

/** Runs a statement, and gives the first column of each row. */
async function column<Cell>(
  pool: Pg.Pool,
  statement: keyof typeof STATEMENTS,
  ...values: unknown[]
): Promise<Cell[]> {
  const [name, text] = [`blindsum-${statement}`, STATEMENTS[statement]];
  const { rows } = await pool.query<[Cell]>({ name, text, values, rowMode: 'array' });
  return rows.map(([cell]) => cell);
}

function databaseIn(pool: Pg.Pool, name: string): Database {
  // A small Buffer shares its memory with others, so each is copied.
  const blobs = async (...query: Parameters<typeof column>): Promise<Uint8Array[]> =>
    (await column<Buffer>(...query)).map((bytes) => new Uint8Array(bytes));
  return {
    name,
    async append(id, length, entries, index) {
      const sizes = entries.map((entry) => entry.length);
      const values = [Buffer.concat(entries), sizes, JSON.stringify([...index])];
      if (length === 0) await column(pool, 'addBoard', id);
      return (await column(pool, 'append', id, length, ...values)).length > 0;
    },
    entries: (id, from, to) => blobs(pool, 'entries', id, from, to),
    lookup: (id, keys) => column(pool, 'facts', id, keys),
    keepKey: async (key) => (await blobs(pool, 'keepKey', key))[0] as Uint8Array,
    close: () => pool.end(),
  };
}

async function connect(connectionString: string): Promise<Pg.Pool> {
  const { default: pg } = await importOnDemand<{ default: typeof Pg }>(
    'pg',
    'PostgreSQL needs the optional package pg, and that did not load.',
    'Run "npm install pg".',
  );
  const pool = new pg.Pool({
    connectionString,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: QUERY_MS,
    keepAlive: true,
    allowExitOnIdle: true,
    onConnect: (client) => client.query(SESSION),
  });
  // The pool drops an idle connection that breaks, and the next statement makes a new one.
  return pool.on('error', () => {});
}

/**
 * Keeps boards in a PostgreSQL database, which any number of servers may share. It needs the package
 * `pg`, and makes four tables named `blindsum_…` if they do not exist.
 *
 * @example
 * const storage = await postgresStorage('postgres://board@db.example.org/votes?sslmode=verify-full');
 */
export async function postgresStorage(url: string | URL): Promise<Storage> {
  if (!/^postgres(ql)?:\/\//.test(String(url)))
    throw invalid(phrase`${['url']} must be an address that starts with postgres://.`);
  const name = 'the PostgreSQL database';
  const pool = await connect(String(url));
  try {
    // Asking first lets a role that may not create tables use those that exist.
    if (!(await column<boolean>(pool, 'hasSchema'))[0]) await pool.query(SCHEMA);
    checkVersion('The PostgreSQL database', (await column(pool, 'version'))[0]);
    return storageOn(databaseIn(pool, name));
  } catch (cause) {
    await pool.end();
    throw databaseError(name, cause);
  }
}
