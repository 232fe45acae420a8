// `npm start`, and the databases that the first release's demo left behind.
import { copyFileSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText } from 'blindsum';
import { Credential, send } from 'blindsum/board';
import { connectHost } from 'blindsum/client';
import { Election, encryptBallot, verifyElection } from 'blindsum/voting';
import Sqlite from 'libsql';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { migrate } from '../../demo/server/migrate.js';
import { electionOn } from '../support/board-server.js';
import { FIXTURES, fixture, jsonFixture } from '../support/fixtures.js';
import { execute, scratchFolder } from '../support/helpers.js';
import { boardIn, outcomeIn } from './migrated.js';
import { startServer, useServer } from './process.js';

const PUBLISHED = '0634c2f21d5ab6e451272e73cfcb5657cde302e4e9fdaffd0d099705878094a4';
const folder = scratchFolder();
let copies = 0;

function copyOf(name) {
  const path = join(folder, `${++copies}.sqlite`);
  copyFileSync(join(FIXTURES, name), path);
  return path;
}

describe("npm start, on the first release's database", () => {
  const demo = useServer();
  async function moved(id) {
    const { id: board } = await (await fetch(`${demo.url}former/${id}`)).json();
    return board && connectHost(demo.url).board(board);
  }

  it('has the published election, with its result and its audit', async () => {
    const board = await moved(PUBLISHED);
    await vi.waitFor(async () => expect((await board.state()).stage).toBe('finished'), 60_000);
    const verified = await verifyElection(board.record(), { electionId: PUBLISHED });
    expect(verified).toMatchObject({ ballots: 2, results: [{ totals: [1, 2], blank: 0 }] });
    expect(await moved('0'.repeat(64))).toBeNull();
  });

  it("has the open election, where an old link replaces its voter's ballot", async () => {
    const { link, entries } = jsonFixture('demo-browser.json');
    const [id, secret] = link.split('#')[1].split('.');
    const board = await moved(id);
    const election = await Election.fetch(board);
    expect(election.id).toBe(id);
    const old = Object.entries(entries).find(([key]) => key.startsWith('ballot/'))[1];
    expect(await send(board, fromText(old.ballot))).toMatchObject({
      trackingCode: old.code,
      position: 0,
    });
    const voter = await Credential.import(secret.padEnd(4 * Math.ceil(secret.length / 4), '='));
    await send(board, await (await encryptBallot(election, voter, [[1, 0]])).cast());
    expect((await board.lookup(old.code)).receipt.status).toBe('replaced');
  });

  it('holds a new election, which a second server on the same file serves too', async () => {
    const second = startServer(['--db', demo.database]);
    onTestFinished(async () => void (second.child.kill() && (await second.ended)));
    const { link, ballot, finish } = await electionOn(connectHost(demo.url));
    await send(connectHost(await second.url()).board(link.id), await ballot(1));
    expect(await finish()).toEqual([0, 1, 0]);
  });
});

describe('the migration', () => {
  it.each(['demo.sqlite', 'demo-auction.sqlite'])(
    'keeps %s as it was, and runs once',
    async (name) => {
      const path = copyOf(name);
      const rowsOf = (file) => {
        const database = new Sqlite(file);
        const tables = database
          .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")
          .all();
        return tables.map((table) => database.prepare(`SELECT * FROM ${table.name}`).all());
      };
      expect(await migrate(path)).toMatchObject({ kept: `${path}.v1` });
      expect(rowsOf(`${path}.v1`)).toEqual(rowsOf(copyOf(name)));
      expect(statSync(path).mode & 0o777).toBe(0o600);
      expect(await migrate(path)).toBeUndefined();
    },
  );

  it.each([
    ['demo-auction.sqlite', true],
    ['demo-settled.sqlite', false],
  ])('gives the auction of %s its outcome', async (name, hasKey) => {
    const { auction } = await migrate(copyOf(name));
    expect(statSync(auction).mode & 0o777).toBe(0o700);
    expect(existsSync(join(auction, 'holder.key'))).toBe(hasKey);
    expect(await outcomeIn(auction)).toEqual({ winners: ['b0'], price: 2001n });
  });

  it('takes in what a killed server left in its journal', async () => {
    const path = copyOf('demo.sqlite');
    const lastWrite = `const database = new (require('libsql'))(process.argv[1]);
      database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL");
      database.exec("UPDATE elections SET outcome = NULL; DELETE FROM entries WHERE position IN (4, 5)");
      process.kill(process.pid, 'SIGKILL');`;
    await execute(process.execPath, ['--input-type=commonjs', '--eval', lastWrite, path]);
    expect(existsSync(`${path}-wal`)).toBe(true);
    await migrate(path);
    expect(await (await boardIn(path, PUBLISHED)).state()).toMatchObject({
      stage: 'open',
      count: 2,
    });
  });

  it('leaves the old file in its place if it fails, and can run again', async () => {
    const path = copyOf('demo.sqlite');
    writeFileSync(`${path}.v1`, 'Something else.');
    await expect(migrate(path)).rejects.toThrow(/in the way/);
    expect(readFileSync(path).equals(fixture('demo.sqlite'))).toBe(true);
    rmSync(`${path}.v1`);
    await migrate(path);
    expect((await (await boardIn(path, PUBLISHED)).state()).count).toBe(2);
  });
});
