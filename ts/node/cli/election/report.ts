// What an election asks and what it gave, for a person to read.
import type { Manifest, Question, QuestionResult } from '../../../voting/index.js';
import { isRanked } from '../../../voting/question.js';
import { safeCsv } from '../csv/output.js';
import { describeRoll } from '../roles/roll.js';
import { asVisibleJson } from '../roles/text.js';
import { rankedRuleOf } from './ranked-report.js';

function ruleOf(question: Question): string {
  if (isRanked(question)) return rankedRuleOf(question);
  const { type, min, max, maxPoints, blank } = question;
  if (type === 'budget') return `spread your own budget, at most ${maxPoints} each`;
  const count = min === max ? `${max}` : `${min} to ${max}`;
  const rule = type === 'points' ? `${count} points, at most ${maxPoints} each` : `choose ${count}`;
  return blank ? `${rule}, or blank` : rule;
}

/** The lines of a manifest that the terms of other boards do not have. */
export function describeQuestions(manifest: Manifest): string[] {
  return [
    ...manifest.questions.flatMap((question, index) => [
      `question ${index + 1}: ${asVisibleJson(question.title)} (${ruleOf(question)})`,
      ...question.options.map((option) => `  ${asVisibleJson(option)}`),
    ]),
    `voters: ${describeRoll(manifest.roll)}`,
    `fewest ballots: ${manifest.minBallots}`,
    `a later ballot replaces: ${manifest.replace ? 'yes' : 'no'}`,
  ];
}

/** The results as CSV. Blank votes get an empty option name, which no real option can have. */
export function resultsCsv({ questions }: Manifest, results: QuestionResult[]): string {
  const rows = questions.flatMap(({ title, options, blank }, index) => {
    const result = results[index] as QuestionResult;
    const totals = options.map((option, place) => [title, option, result.totals[place] as number]);
    return blank ? [...totals, [title, '', result.blank]] : totals;
  });
  return safeCsv([['question', 'option', 'total'], ...rows]);
}
