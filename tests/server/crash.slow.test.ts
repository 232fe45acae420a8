// Two servers on one PostgreSQL, behind a balancer, killed again and again under a stream of ballots.
import { send } from 'blindsum/board';
import { connectHost } from 'blindsum/client';
import { expect, it, onTestFinished } from 'vitest';
import { PostgresServer } from '../../scripts/postgres.js';
import { electionOn } from '../support/board-server.js';
import { range, start } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';

const KILLS = 20;
const BALLOTS_A_KILL = 30;
const BALLOTS = KILLS * BALLOTS_A_KILL;

async function startServer(database) {
  const server = start(process.execPath, ['tests/server/process.js', database]);
  const kill = () => server.child.kill('SIGKILL') && server.ended;
  onTestFinished(async () => void (await kill()));
  return { port: (await server.printed(/Port (\d+)/))[1], kill, isDead: false };
}

describeWith(['PostgreSQL'], 'two servers on one database', () => {
  it(`lose and double no ballot, though killed ${KILLS} times`, async () => {
    const postgres = await new PostgresServer().start();
    onTestFinished(() => postgres.close());
    const database = await postgres.newDatabase();
    const servers = await Promise.all([startServer(database), startServer(database)]);
    let [requests, kills] = [0, 0];
    /** Which server dies next, and after how many more of its receipts. */
    let doom = { server: undefined, after: 0 };
    async function balance(request) {
      const body = request.method === 'POST' ? await request.arrayBuffer() : undefined;
      const alive = servers.filter(({ isDead }) => !isDead);
      const server = alive[requests++ % alive.length];
      const url = Object.assign(new URL(request.url), { port: server.port });
      const response = await fetch(url, { method: request.method, headers: request.headers, body });
      if (server !== doom.server || doom.after-- !== 0) return response;
      // It dies with other ballots at every step, and this one's receipt is lost with it.
      server.isDead = true;
      kills++;
      await server.kill();
      throw new Error('The connection was reset.');
    }
    const host = connectHost('http://127.0.0.1', { fetch: balance, retrySeconds: 120 });
    const { link, ballot, finish } = await electionOn(host, { voters: BALLOTS });

    const receipts = [];
    for (const round of range(KILLS)) {
      const ballots = await Promise.all(range(BALLOTS_A_KILL, round * BALLOTS_A_KILL).map(ballot));
      doom = { server: servers[round % 2], after: round % 7 };
      receipts.push(...(await Promise.all(ballots.map((one) => send(link, one)))));
      servers[round % 2] = await startServer(database);
    }

    expect(kills).toBe(KILLS);
    expect(receipts.map(({ position }) => position).sort((a, b) => a - b)).toEqual(range(BALLOTS));
    const sql = 'SELECT count(*) - count(DISTINCT bytes) AS doubled FROM blindsum_entries';
    expect(await PostgresServer.query(database, sql)).toEqual([{ doubled: '0' }]);
    // The verifier also checks that the closed list extends every receipt.
    expect(await finish(link, receipts)).toEqual(range(3).map(() => BALLOTS / 3));
  });
});
