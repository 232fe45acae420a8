// Sample voters: their random answers, their ballots, and the sum of their answers.
import { type BoardLink, fetchMembership, send } from 'blindsum/board';
import { Election, encryptBallot, type PointsQuestion, type PointsResult } from 'blindsum/voting';
import { credentialFrom } from '../shared/secrets.js';
import type { KeptVoter } from './office.js';

const BLANK_ONE_IN = 8;

function below(count: number): number {
  return (crypto.getRandomValues(new Uint32Array(1))[0] as number) % count;
}

export function randomAnswer({ options, min, max, maxPoints, blank }: PointsQuestion): number[] {
  const points = options.map(() => 0);
  if (blank && below(BLANK_ONE_IN) === 0) return points;
  const least = Math.max(min, 1);
  for (let left = least + below(max - least + 1); left > 0; left--) {
    const open = points.flatMap((given, at) => (given < maxPoints ? [at] : []));
    (points[open[below(open.length)] as number] as number)++;
  }
  return points;
}

/** Casts the ballot of each sample voter who has none on the board. */
export async function castSamples(board: BoardLink, voters: KeptVoter[]): Promise<void> {
  const election = await Election.fetch(board);
  for (const { credential, answers } of voters) {
    if (!answers) continue;
    using own = await credentialFrom(credential);
    if ((await fetchMembership(board, own.publicCredential))?.code) continue;
    await send(board, await (await encryptBallot(election, own, answers)).cast());
  }
}

export function addUp(questions: PointsQuestion[], ballots: number[][][]): PointsResult[] {
  return questions.map(({ options, blank }, index) => {
    const answers = ballots.map((ballot) => ballot[index] as number[]);
    return {
      totals: options.map((_, at) => answers.reduce((sum, answer) => sum + (answer[at] ?? 0), 0)),
      blank: blank ? answers.filter((answer) => !answer.some(Boolean)).length : 0,
    };
  });
}
