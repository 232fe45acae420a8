// A rehearsal: an election on the real server, whose voters and trustees this browser plays.
import { type BoardLink, follow } from 'blindsum/board';
import type { PointsQuestion } from 'blindsum/voting';
import { host } from '../shared/board.js';
import { credentialFrom, trusteeStore } from '../shared/secrets.js';
import { keepOffice, type Office, type Plan, prepare, publishOffice } from './office.js';
import { SAMPLE_TRUSTEES } from './rules.js';
import { castSamples, randomAnswer } from './samples.js';

const SAMPLE_VOTERS = 12;

const PLAN: Plan = {
  title: "Rehearsal: the neighbourhood's budget",
  questions: [
    {
      type: 'single',
      title: 'What should we build first?',
      options: ['A library', 'A park', 'Cycle lanes'],
      blank: true,
    },
    {
      type: 'approval',
      title: 'Which days suit the market?',
      options: ['Friday', 'Saturday', 'Sunday'],
      max: 2,
    },
    {
      type: 'points',
      title: 'Where should the rest go?',
      options: ['Trees', 'Benches', 'Street lights'],
      max: 5,
      maxPoints: 3,
    },
  ],
  voters: [{ name: 'You' }, ...Array.from({ length: SAMPLE_VOTERS }, () => ({}))],
  trustees: SAMPLE_TRUSTEES.map((name) => ({ name })),
  threshold: 2,
  complaintSeconds: 0,
  showsNames: true,
  minBallots: 3,
  replace: true,
};

/** Has the trustees whose keys are in this browser do what is due, approving everything. */
export async function playTrustees(
  board: BoardLink,
  { trustees = [], invitations }: Office,
  { untilOpen = false } = {},
): Promise<void> {
  const stop = new AbortController();
  const play = async (folder: string, at: number): Promise<void> => {
    const secret = invitations?.[at]?.credential;
    using invitation = secret ? await credentialFrom(secret) : undefined;
    await follow(board, {
      store: trusteeStore(folder),
      invitation: invitation?.toBytes(),
      approve: () => true,
      untilOpen,
      signal: stop.signal,
    });
  };
  await Promise.all(trustees.map(play)).finally(() => stop.abort());
}

/** Opens a rehearsal in which the sample voters have voted, and gives its id. */
export async function startRehearsal(report: (step: string) => void): Promise<string> {
  report('Setting up the rehearsal…');
  const office = await prepare(PLAN);
  const questions = office.unpublished.questions as PointsQuestion[];
  office.trustees = SAMPLE_TRUSTEES.map(() => crypto.randomUUID());
  for (const voter of office.voters) if (!voter.name) voter.answers = questions.map(randomAnswer);
  await keepOffice(office);
  await publishOffice(office);
  const board = host().board(office.id);
  report('The sample trustees are making the key…');
  await playTrustees(board, office, { untilOpen: true });
  report('The sample voters are voting…');
  await castSamples(board, office.voters);
  return office.id;
}
