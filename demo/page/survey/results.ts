// The verified results, for all teams and for each.
import type { Grouped, Results } from 'blindsum/survey';
import { byId, element, factList, tallyRow } from '../shared/dom.js';
import { verdict } from '../shared/verdict.js';
import { counted } from '../shared/words.js';
import { histogram, type Spread, spreadChart } from './charts.js';
import { type PaySurvey, QUESTIONNAIRE } from './questions.js';

type TeamResults = Grouped<PaySurvey>['groups'][string];

const { fields, minCount } = QUESTIONNAIRE;
const ALL = 'All teams';

const euros = (amount: number): string => `€${Math.round(amount).toLocaleString('en')}`;
const heading = (text: string): HTMLElement => element('h3', {}, text);
const hint = (text: string): HTMLElement => element('p', { className: 'hint' }, text);
const people = (count: number): string => counted(count, 'person', 'people');

const BINS = [0, ...fields.salary.bins].map((start, at) => {
  const end = fields.salary.bins[at];
  return end === undefined ? `${start / 1000}+` : `${start / 1000}–${end / 1000}`;
});

function spreadOf([team, { count, salary }]: [string, TeamResults]): Spread {
  const label = `${team}, ${people(count)}`;
  if (!salary) return { label, text: 'Withheld' };
  const [mean, deviation] = [salary.mean ?? 0, Math.sqrt(salary.variance ?? 0)];
  return { label, text: `${euros(mean)} ± ${euros(deviation)}`, figures: { mean, deviation } };
}

function tallies(options: readonly string[], counts: number[] | null): HTMLElement[] {
  if (!counts) return [hint(`Withheld, since fewer than ${minCount} answered.`)];
  return counts.map((count, at) =>
    tallyRow(options[at] as string, count, Math.max(...counts), String(count)),
  );
}

function chartsOf({ count, salary, fair, wishes, missing }: TeamResults): HTMLElement[] {
  if (!salary) {
    const reason = `This team has ${people(count)}, and the minimum is ${minCount}. Its answers were never decrypted, and are in no other figure.`;
    return [verdict('warn', 'Too few to show', reason)];
  }
  const hidden = count - salary.count;
  return [
    factList([
      [
        'Answers',
        `${salary.count}${hidden > 0 ? `, without ${hidden} from too small a team` : ''}`,
      ],
      ['Mean salary', euros(salary.mean ?? 0)],
      ['All salaries', euros(Number(salary.sum))],
    ]),
    heading('People by salary, in thousands of euros'),
    histogram(BINS, salary.histogram ?? []),
    heading('Is your pay fair?'),
    ...tallies(fields.fair.options, fair),
    ...(missing?.fair ? [hint(`${people(missing.fair)} would rather not say.`)] : []),
    heading('What would you most like?'),
    ...tallies(fields.wishes.options, wishes),
  ];
}

export function showResults(results: Results<PaySurvey>): void {
  byId('teams').replaceChildren(
    heading('Salary by team'),
    hint('The dot is the mean. The band reaches one standard deviation to either side.'),
    spreadChart(Object.entries(results.groups).map(spreadOf), euros),
  );
  const chooser = byId<HTMLSelectElement>('group');
  chooser.replaceChildren(...[ALL, ...fields.team.options].map((name) => new Option(name)));
  const draw = (): void =>
    byId('charts').replaceChildren(...chartsOf(results.groups[chooser.value] ?? results));
  chooser.onchange = draw;
  draw();
  byId('results').hidden = false;
}
