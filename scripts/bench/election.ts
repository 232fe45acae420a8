// The election that is timed: approve 1 to 3 of 10 options, with one trustee.
import {
  BallotBox,
  Credential,
  createManifest,
  Election,
  ElectionTrustee,
  encryptBallot,
  memoryLog,
  memoryStore,
  type QuestionInput,
} from 'blindsum/voting';
import { expectSame, repeat, sized } from './timing.js';

const OPTIONS = 10;

export const QUESTION: QuestionInput = {
  type: 'approval',
  title: 'Which?',
  options: repeat(OPTIONS).map((option) => `Option ${option + 1}`),
  min: 1,
  max: 3,
};

/** The numbers of ballots in the records that show how time and memory grow. */
export const recordSizes = (): [few: number, many: number] => sized([300, 3000], [10, 100]);

export interface Parties {
  election: Election;
  voters: Credential[];
  organiser: Credential;
  trustee: ElectionTrustee;
}

export async function openElection(voterCount: number): Promise<Parties> {
  const trustee = await ElectionTrustee.open(memoryStore());
  const organiser = await Credential.generate();
  const voters: Credential[] = [];
  while (voters.length < voterCount) voters.push(await Credential.generate());
  const manifest = await createManifest({
    title: 'A benchmark',
    questions: [QUESTION],
    voters: voters.map((voter) => voter.publicCredential),
    organiser: organiser.publicCredential,
    trustees: [trustee.identity],
    threshold: 1,
  });
  const deals = [await trustee.deal(manifest)];
  const election = await Election.create(manifest, deals, [await trustee.confirm(manifest, deals)]);
  return { election, voters, organiser, trustee };
}

export function answerOf(voter: number): number[] {
  return repeat(OPTIONS).map((option) => Number((option + voter) % OPTIONS <= voter % 3));
}

export async function ballotOf({ election, voters }: Parties, voter: number): Promise<Uint8Array> {
  return (await encryptBallot(election, voters[voter] as Credential, [answerOf(voter)])).cast();
}

export async function allBallots(parties: Parties): Promise<Uint8Array[]> {
  const ballots: Uint8Array[] = [];
  for (const voter of parties.voters.keys()) ballots.push(await ballotOf(parties, voter));
  return ballots;
}

/** A new box, which must take every one of the ballots. */
export async function boxWith({ election }: Parties, ballots: Uint8Array[]): Promise<BallotBox> {
  const box = await BallotBox.open(election, memoryLog());
  await box.castMany(ballots);
  expectSame(box.size, ballots.length);
  return box;
}
