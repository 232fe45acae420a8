// What an election asks and what it gave, for a person to read.
import type { Manifest, Question, QuestionResult } from '../../../voting/index.js';
import { isRanked } from '../../../voting/question.js';
import { safeCsv } from '../csv/output.js';
import { describeRoll } from '../roles/roll.js';
import { asVisibleJson } from '../roles/text.js';
import { describeWinners, rankedRuleOf, roundsCsv } from './ranked-report.js';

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

/**
 * The totals as CSV, and then the rounds of each ranked question. Blank votes get an empty option
 * name, which no real option can have.
 */
export function resultsCsv({ questions }: Manifest, results: QuestionResult[]): string {
  const rows = questions.flatMap(({ title, options, blank }, index) => {
    const result = results[index] as QuestionResult;
    if ('rounds' in result) return [];
    const totals = options.map((option, place) => [title, option, result.totals[place] as number]);
    return blank ? [...totals, [title, '', result.blank]] : totals;
  });
  const totals = rows.length > 0 ? [safeCsv([['question', 'option', 'total'], ...rows])] : [];
  const rounds = results.flatMap((result, index) => {
    if (!('rounds' in result)) return [];
    const heading = `question ${index + 1}: ${asVisibleJson(questions[index]?.title)}`;
    return [`${heading}\n${describeWinners(result)}\n\n${roundsCsv(result)}`];
  });
  return [...totals, ...rounds].join('\n');
}
