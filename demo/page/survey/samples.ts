// Random answers for the sample colleagues.
import type { Answers } from 'blindsum/survey';
import { type PaySurvey, QUESTIONNAIRE } from './questions.js';

/** By team. The last stays below the survey's minimum, even if the visitor joins it. */
const TEAMS = [
  { size: 16, salary: 72_000 },
  { size: 12, salary: 55_000 },
  { size: 9, salary: 38_000 },
  { size: 3, salary: 85_000 },
];

const below = (limit: number): number =>
  (crypto.getRandomValues(new Uint32Array(1))[0] as number) % limit;

export function sampleAnswers(): Answers<PaySurvey>[] {
  const { fair, wishes } = QUESTIONNAIRE.fields;
  return TEAMS.flatMap(({ size, salary }, team) =>
    Array.from({ length: size }, () => ({
      team,
      salary: salary / 2 + below(salary / 2) + below(salary / 2),
      fair: below(8) === 0 ? null : below(fair.options.length),
      wishes: new Set([below(2), below(wishes.options.length)]),
    })),
  );
}
