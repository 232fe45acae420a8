// SIGKILL, 20 times, while ballots stream into the demo's server. The first process and the
// last are that of `npm start`; the others run the same routes without pages, to start sooner.
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { mkdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { encryptBallot } from 'blindsum/voting';
import { expect, it, onTestFinished } from 'vitest';
import { openElection } from '../support/election.js';
import { range, scratchFolder } from '../support/helpers.js';
import { clientOf } from './client.js';
import { startServer } from './process.js';

const KILLS = 20;
const VOTERS = 1000;
const LANES = 12;
const OPTIONS = ['a', 'b', 'c'];
const folder = scratchFolder();

async function nextWrite(path) {
  const watcher = watch(path);
  await once(watcher, 'change');
  watcher.close();
}

it('loses no acknowledged ballot and counts none twice', { timeout: 600_000 }, async () => {
  const weights = range(VOTERS).map((voter) => 1 + (voter % 7));
  const choiceOf = (voter) => (voter * voter + (voter >> 2)) % OPTIONS.length;
  const parties = await openElection({
    voters: VOTERS,
    weights,
    questions: [{ type: 'single', title: 'Which?', options: OPTIONS }],
  });
  const { election, voters } = parties;
  const waiting = await Promise.all(
    voters.map(async (credential, voter) => {
      const prepared = await encryptBallot(election, credential, [
        OPTIONS.map((_, at) => Number(at === choiceOf(voter))),
      ]);
      return { voter, code: prepared.trackingCode, bytes: await prepared.cast(), isCut: false };
    }),
  );
  const sent = new Map(); // tracking codes, by voter

  const path = join(folder, 'crash.sqlite');
  const args = ['--db', path];
  const TMPDIR = join(folder, 'pages'); // a killed server cannot remove its built pages
  mkdirSync(TMPDIR);
  let [server, url] = [null, ''];
  onTestFinished(() => void server?.child.kill('SIGKILL'));
  const client = clientOf((route, init) => fetch(`${url}api/elections${route}`, init), parties);
  const acknowledged = new Set();
  const cutShort = { stored: 0, lost: 0 };

  let unwritten = 0; // requests that `fetch` has yet to put on a socket
  subscribe('undici:request:bodySent', () => unwritten--);

  async function boot(isWhole) {
    server = startServer(args, { TMPDIR }, isWhole ? undefined : 'tests/demo/bare-server.ts');
    url = await server.url();
    if (acknowledged.size === 0) await client.create();
    const stored = new Set((await client.at('status')).voted);
    expect([...acknowledged].filter((voter) => !stored.has(voter))).toEqual([]);
    return stored;
  }

  /** Votes in all lanes until the ballots or the server run out. Gives how many got no answer. */
  async function stream(stored, onReceipt = () => {}) {
    const unanswered = [];
    unwritten = 0;
    const lane = async () => {
      while (waiting.length > 0 && !server.child.killed) {
        const ballot = waiting.shift();
        const wasStored = stored.has(ballot.voter);
        if (ballot.isCut) cutShort[wasStored ? 'stored' : 'lost']++;
        sent.set(ballot.voter, ballot.code);
        unwritten++;
        const answer = await client.cast(ballot.bytes, ballot.voter).catch((error) => {
          if (!server.child.killed) throw error;
          unanswered.push({ ...ballot, isCut: !wasStored });
        });
        if (!answer) return;
        expect(answer).toMatchObject(
          wasStored ? { code: 'DUPLICATE_BALLOT' } : { http: 200, trackingCode: ballot.code },
        );
        acknowledged.add(ballot.voter);
        if (!wasStored) onReceipt();
      }
    };
    await Promise.all(range(LANES).map(lane));
    waiting.unshift(...unanswered); // voters send the same bytes again
    return unanswered.length;
  }

  // A kill counts only if it left a request that had gone out whole without an answer.
  let [kills, rounds] = [0, 0];
  for (; kills < KILLS; rounds++) {
    expect(waiting.length, 'ballots left to stream').toBeGreaterThan(2 * LANES);
    const stored = await boot(rounds === 0);
    // After some receipts, aim in turn at the checking of proofs and at the writing of a commit.
    let left = 1 + ((5 * rounds) % 12);
    let tooLate = LANES;
    const aim = async () => {
      if (rounds % 2 === 0) await sleep(rounds / 2);
      else await nextWrite(`${path}-wal`);
      tooLate = unwritten;
      server.child.kill('SIGKILL');
    };
    const cut = await stream(stored, () => --left === 0 && aim());
    await server.ended;
    expect(server.child.signalCode).toBe('SIGKILL');
    if (cut > tooLate) kills++;
  }

  waiting.splice(LANES); // which leaves all who still wait for an answer
  expect(await stream(await boot(true))).toBe(0);
  const second = await startServer(args, { TMPDIR }).ended;
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining('Another process') });

  const verified = await client.finish();
  const totals = OPTIONS.map((_, at) =>
    [...sent.keys()].reduce((sum, voter) => sum + (choiceOf(voter) === at ? weights[voter] : 0), 0),
  );
  expect(verified).toMatchObject({ ballots: sent.size, results: [{ totals, blank: 0 }] });
  const listed = (await client.text('record')).match(/(?<="code":")\w+/g);
  expect([acknowledged.size, listed.sort()]).toEqual([sent.size, [...sent.values()].sort()]);
  expect(cutShort.stored + cutShort.lost).toBeGreaterThanOrEqual(KILLS);
  console.log(
    `${sent.size} ballots, ${rounds} kills, ${kills} in flight. Of the ballots without an answer, ${cutShort.stored} were stored and ${cutShort.lost} were not.`,
  );

  server.child.kill();
  expect(await server.ended).toMatchObject({ status: 0, stderr: '' });
});
