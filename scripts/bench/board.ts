// Elections on a board, with one trustee, and a server for them on loopback.
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import {
  type BoardHost,
  type BoardLink,
  Credential,
  closeBoard,
  follow,
  memoryStore,
  publish,
} from 'blindsum/board';
import { createManifest, Election, encryptBallot, type QuestionInput } from 'blindsum/voting';
import { answerOf, QUESTION } from './election.js';
import { sized } from './timing.js';

export const SENDERS = 64;

/** The numbers of ballots on the boards that show how time and memory grow. */
export const boardSizes = (): [number, number, number] =>
  sized([1000, 10_000, 100_000], [10, 30, 300]);

/** A question, and how each voter answers it. */
export interface Poll {
  question: QuestionInput;
  answerOf(voter: number): number[];
}

export const APPROVAL: Poll = { question: QUESTION, answerOf };

/** The cheapest ballot, behind which any cost that grows with the list would show most. */
export const YES_OR_NO: Poll = {
  question: { type: 'single', title: 'Shall we?', options: ['yes', 'no'] },
  answerOf: (voter) => [voter % 2, 1 - (voter % 2)],
};

export interface HeldElection {
  link: BoardLink;
  /** The secret credential of a voter who was asked for. */
  secretOf(voter: number): Uint8Array;
  /** The ballots of the voters from `from` up to `to`. */
  ballots(from: number, to: number): Promise<Uint8Array[]>;
  /** Closes a copy of it, and has its trustee decrypt. */
  finish(copy: BoardLink): Promise<void>;
}

/** Opens an election. Only the first `active` of its voters keep their secret, and so can vote. */
export async function holdElection(
  host: BoardHost,
  poll: Poll,
  size: number,
  active = size,
): Promise<HeldElection> {
  const [organiser, invitation] = [await Credential.generate(), await Credential.generate()];
  const [voters, secrets] = [[] as Uint8Array[], [] as Uint8Array[]];
  while (voters.length < size) {
    const voter = await Credential.generate();
    if (voters.push(voter.publicCredential) <= active) secrets.push(voter.toBytes());
    voter.dispose();
  }
  const manifest = await createManifest({
    title: 'A benchmark',
    questions: [poll.question],
    voters,
    organiser: organiser.publicCredential,
    board: await host.credential(),
    trustees: [invitation.publicCredential],
    threshold: 1,
    complaintSeconds: 0,
  });
  const link = await publish(host, manifest);
  const trustee = { store: memoryStore(), invitation: invitation.toBytes(), approve: () => true };
  await follow(link, { ...trustee, untilOpen: true });
  const election = await Election.fetch(link);
  const secretOf = (voter: number): Uint8Array => secrets[voter] as Uint8Array;
  return {
    link,
    secretOf,
    async ballots(from, to) {
      const ballots: Uint8Array[] = [];
      for (let voter = from; voter < to; voter++) {
        const credential = await Credential.import(secretOf(voter));
        ballots.push(
          await (await encryptBallot(election, credential, [poll.answerOf(voter)])).cast(),
        );
        credential.dispose();
      }
      return ballots;
    },
    async finish(copy) {
      await closeBoard(copy, organiser);
      await follow(copy, trustee);
    },
  };
}

/** Serves `fetch` as the guide does, for as long as `use` runs. */
export async function serving<T>(
  fetch: (request: Request) => Response | Promise<Response>,
  use: (origin: string) => Promise<T>,
): Promise<T> {
  const http = serve({ fetch, hostname: '127.0.0.1', port: 0 }) as Server;
  await once(http, 'listening');
  const { port } = http.address() as AddressInfo;
  return use(`http://127.0.0.1:${port}`).finally(() => http.close().closeAllConnections());
}
