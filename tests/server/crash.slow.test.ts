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
const SENDERS = 16;
const BALLOTS = (KILLS + 1) * BALLOTS_A_KILL;

async function startServer(database) {
  const server = start(process.execPath, ['tests/server/process.js', database]);
  const kill = () => server.child.kill('SIGKILL') && server.ended;
  onTestFinished(async () => void (await kill()));
  return { port: (await server.printed(/Port (\d+)/))[1], kill };
}

describeWith(['PostgreSQL'], 'two servers on one database', () => {
  it(`lose and double no ballot, though killed ${KILLS} times`, async () => {
    const postgres = await new PostgresServer().start();
    onTestFinished(() => postgres.close());
    const database = await postgres.newDatabase();
    const servers = [startServer(database), startServer(database)];
    let [requests, cut] = [0, 0];
    // A request waits for its server's restart, so none goes to a port that has been given up.
    const balance = async (request) => {
      const body = request.method === 'POST' ? await request.arrayBuffer() : undefined;
      const url = new URL(request.url);
      url.port = (await servers[requests++ % 2]).port;
      return fetch(url, { method: request.method, headers: request.headers, body }).catch(
        (error) => {
          cut++;
          throw error;
        },
      );
    };
    const host = connectHost('http://127.0.0.1', { fetch: balance, retrySeconds: 120 });
    const { link, ballot, finish } = await electionOn(host, { voters: BALLOTS });
    const ballots = await Promise.all(range(BALLOTS).map(ballot));

    const receipts = [];
    let kills = 0;
    const queue = ballots.values();
    const sender = async () => {
      for (const next of queue) {
        const taken = receipts.push(await send(link, next));
        if (taken % BALLOTS_A_KILL !== 0 || kills === KILLS) continue;
        const victim = kills++ % 2;
        servers[victim] = servers[victim]
          .then(({ kill }) => kill())
          .then(() => startServer(database));
      }
    };
    await Promise.all(range(SENDERS).map(sender));

    expect(kills).toBe(KILLS);
    expect(cut, 'requests that a kill cut off').toBeGreaterThanOrEqual(KILLS);
    expect(receipts.map(({ position }) => position).sort((a, b) => a - b)).toEqual(range(BALLOTS));
    const sql = 'SELECT count(*) - count(DISTINCT bytes) AS doubled FROM blindsum_entries';
    expect(await PostgresServer.query(database, sql)).toEqual([{ doubled: '0' }]);
    // The verifier also checks that the closed list extends every receipt.
    expect(await finish(link, receipts)).toEqual(range(3).map(() => BALLOTS / 3));
  });
});
