// A server of boards on a free port of loopback, on which anyone may start one.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import {
  Credential,
  closeBoard,
  follow,
  memoryStorage,
  memoryStore,
  publish,
} from 'blindsum/board';
import { connectHost } from 'blindsum/client';
import { createBoard } from 'blindsum/server';
import { createManifest, Election, encryptBallot, verifyElection } from 'blindsum/voting';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { range } from './helpers.js';

/** Serves `fetch`, and gives its address and the way to stop it. */
export async function listen(fetch) {
  const http = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(http, 'listening');
  return {
    url: `http://127.0.0.1:${http.address().port}`,
    stop: () => void http.close().closeAllConnections(),
  };
}

async function open({ storage = memoryStorage(), ...options }) {
  const server = createBoard({ storage, mayCreate: true, ...options });
  const { url, stop } = await listen(server.fetch);
  const close = async () => {
    stop();
    await server.close();
  };
  return { url, host: connectHost(url), server, storage, close };
}

/** One for the running test. */
export async function startBoards(options = {}) {
  const boards = await open(options);
  onTestFinished(boards.close);
  return boards;
}

/** One for a suite. Its members are set once the suite has begun. */
export function useBoards(options = {}) {
  const boards = {} as Awaited<ReturnType<typeof open>>;
  beforeAll(async () => void Object.assign(boards, await open(options)));
  afterAll(() => boards.close());
  return boards;
}

const approve = () => true;

/** The manifest of one question with three options, and its parties' secrets. */
export async function draftElection(host, { voters: count = 4, ...settings } = {}) {
  const [organiser, invitation, ...voters] = await Promise.all(
    range(count + 2).map(() => Credential.generate()),
  );
  const manifest = await createManifest({
    title: 'The old yard',
    questions: [{ type: 'single', title: 'What shall it be?', options: ['a', 'b', 'c'] }],
    voters: voters.map((voter) => voter.publicCredential),
    organiser: organiser.publicCredential,
    board: await host.credential(),
    trustees: [invitation.publicCredential],
    threshold: 1,
    minBallots: 1,
    complaintSeconds: 0,
    ...settings,
  });
  return { manifest, organiser, invitation, voters };
}

/** An open election on a host, with one trustee. Voter v chooses option v mod 3. */
export async function electionOn(host, settings = {}) {
  const { manifest, organiser, invitation, voters } = await draftElection(host, settings);
  const link = await publish(host, manifest);
  const store = memoryStore();
  await follow(link, { store, invitation: invitation.toBytes(), approve, untilOpen: true });
  const election = await Election.fetch(link);
  const answerOf = (voter) => range(3).map((option) => Number(option === voter % 3));
  return {
    manifest,
    organiser,
    voters,
    link,
    election,
    ballot: async (voter) =>
      (await encryptBallot(election, voters[voter], [answerOf(voter)])).cast(),
    /** Closes and counts it, and gives the totals of its verified record. */
    async finish(through = link, receipts = []) {
      if ((await through.state()).stage === 'open') await closeBoard(through, organiser);
      await follow(through, { store, approve });
      return (await verifyElection(through.record(), { receipts })).results[0].totals;
    },
  };
}
