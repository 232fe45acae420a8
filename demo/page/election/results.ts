// The result of each question, as a chart.
import {
  isRanked,
  type PointsQuestion,
  type PointsResult,
  type Question,
  type QuestionResult,
  type RankedResult,
} from 'blindsum/voting';
import { element, tallyRow } from '../shared/dom.js';
import { roundsChart } from './rounds-chart.js';

const UNITS = { single: 'Votes', approval: 'Votes', points: 'Points', budget: 'Votes' };

function totalsChart(question: PointsQuestion, { totals, blank }: PointsResult): HTMLElement {
  const most = Math.max(...totals, blank);
  const row = (label: string, total: number): HTMLElement =>
    tallyRow(label, total, most, total.toLocaleString('en'));
  const blankRow = row('Blank votes', blank);
  blankRow.classList.add('quiet');
  return element(
    'div',
    {},
    element('h3', { dir: 'auto' }, question.title),
    element('p', { className: 'hint' }, `${UNITS[question.type]} for each option`),
    ...question.options.map((option, at) => row(option, totals[at] as number)),
    question.blank ? blankRow : '',
  );
}

export function chartsOf(questions: readonly Question[], results: QuestionResult[]): HTMLElement[] {
  return questions.map((question, at) =>
    isRanked(question)
      ? roundsChart(question.title, results[at] as RankedResult)
      : totalsChart(question, results[at] as PointsResult),
  );
}

/** The totals for a spreadsheet. Of a ranked question it has every round. */
export function resultRows(
  questions: readonly Question[],
  results: QuestionResult[],
): (string | number)[][] {
  const rows = questions.flatMap(({ title, options, blank }, index) => {
    const result = results[index] as QuestionResult;
    if ('rounds' in result)
      return result.rounds.flatMap(({ votes }, round) =>
        votes.flatMap((count, at) =>
          count === null ? [] : [[title, round + 1, result.candidates[at] as string, count]],
        ),
      );
    const totals = options.map((option, at) => [title, '', option, result.totals[at] as number]);
    return blank ? [...totals, [title, '', '(blank votes)', result.blank]] : totals;
  });
  return [['question', 'round', 'option', 'total'], ...rows];
}
