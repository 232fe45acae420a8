// Sample voters: their random answers, and their ballots.
import { toText } from 'blindsum';
import { Credential, encryptBallot, type Question, type QuestionResult } from 'blindsum/voting';
import type { Remote } from './server.js';

/** A voter as the organiser keeps them. A real voter has a name, and a sample voter has answers. */
export interface KeptVoter {
  credential: string;
  name?: string;
  answers?: number[][];
}

const BLANK_ONE_IN = 8;

function below(count: number): number {
  return (crypto.getRandomValues(new Uint32Array(1))[0] as number) % count;
}

export function randomAnswer({ options, min, max, maxPoints, blank }: Question): number[] {
  const points = options.map(() => 0);
  if (blank && below(BLANK_ONE_IN) === 0) return points;
  const least = Math.max(min, 1);
  for (let left = least + below(max - least + 1); left > 0; left--) {
    const open = points.flatMap((given, at) => (given < maxPoints ? [at] : []));
    (points[open[below(open.length)] as number] as number)++;
  }
  return points;
}

/** Casts the ballot of each sample voter who has none in the box. */
export async function castSamples(
  remote: Remote,
  { voters, token }: { voters: KeptVoter[]; token: string },
  onCast: (count: number) => void,
): Promise<void> {
  const { voted } = await remote.status();
  let count = 0;
  for (const [voter, { credential, answers }] of voters.entries()) {
    if (!answers || voted.includes(voter)) continue;
    using own = await Credential.import(credential);
    const ballot = await (await encryptBallot(remote.election, own, answers)).cast();
    await remote.post('ballots', token, { ballot: toText(ballot) });
    onCast(++count);
  }
}

/** What those who voted add to the result. */
export function addUpSamples(
  questions: readonly Question[],
  ballots: number[][][],
): QuestionResult[] {
  return questions.map(({ options, blank }, index) => {
    const answers = ballots.map((ballot) => ballot[index] as number[]);
    return {
      totals: options.map((_, at) => answers.reduce((sum, answer) => sum + (answer[at] ?? 0), 0)),
      blank: blank ? answers.filter((answer) => !answer.some(Boolean)).length : 0,
    };
  });
}
