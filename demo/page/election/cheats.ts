// Dishonest ballots, for a rehearsal. Each is really sent, and the page shows the server's answer.
import { type BoardLink, Credential, fetchMembership, send } from 'blindsum/board';
import {
  type Election,
  encryptBallot,
  type PointsQuestion,
  type PreparedBallot,
} from 'blindsum/voting';
import { isConnectionFailure, plainly } from '../shared/failure.js';
import { cheatList } from './attempts.js';
import { randomAnswer } from './samples.js';

export function ballotCheats(board: BoardLink, election: Election, own: Credential): HTMLElement {
  async function refusalOf(ballot: Uint8Array): Promise<string | undefined> {
    try {
      await send(board, ballot);
      return undefined;
    } catch (error) {
      if (isConnectionFailure(error)) throw error;
      return plainly(error);
    }
  }

  /** Random answers, and never the voter's own, with `points` for the very first option. */
  async function encrypt(credential: Credential, points?: number): Promise<PreparedBallot> {
    const answers = (election.manifest.questions as PointsQuestion[]).map(randomAnswer);
    if (points !== undefined) answers[0]?.fill(0).fill(points, 0, 1);
    const membership = await fetchMembership(board, own.publicCredential);
    return encryptBallot(election, credential, answers, { membership, unchecked: true });
  }

  return cheatList([
    {
      name: 'Vote 1,000 times over',
      how: 'Encrypts 1,000 for the first option, and signs it properly.',
      run: async () => refusalOf(await (await encrypt(own, 1000)).cast()),
    },
    {
      name: 'Cast a negative vote',
      how: 'Encrypts −1 for the first option, to take a vote away from it.',
      run: async () => refusalOf(await (await encrypt(own, -1)).cast()),
    },
    {
      name: 'Vote without an invitation',
      how: 'Makes up a credential, and casts a proper ballot with it.',
      async run() {
        using stranger = await Credential.generate();
        return await refusalOf(await (await encrypt(stranger)).cast());
      },
    },
    {
      name: 'Alter a ballot on its way',
      how: 'Flips one bit in the middle of a signed ballot.',
      async run() {
        const ballot = await (await encrypt(own)).cast();
        (ballot[ballot.length >> 1] as number) ^= 1;
        return refusalOf(ballot);
      },
    },
  ]);
}
