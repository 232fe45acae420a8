// A CSV file with a voter in each row: a name or a public credential, and perhaps a weight or a budget.

import { MAX_MEMBERS } from '../../../board/roll.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import type { CsvSelection } from '../../csv/cells.js';
import { type CsvHeader, folded, nameOf } from '../../csv/header.js';
import { placeOf, quoted } from '../../csv/messages.js';
import type { CsvOptions } from '../../csv/options.js';
import type { Source } from '../../text.js';
import { fromSafeCell } from '../csv/output.js';
import { readTable } from '../csv/table.js';

export interface ListOptions extends CsvOptions {
  weightColumn?: string;
  budgetColumn?: string;
}

/** Which further columns a command reads. */
interface Wanted {
  /** Whether to look for the column "budget", where no flag names one. */
  budgets?: 'optional' | 'required' | undefined;
  /** The column of names. */
  names?: string | undefined;
}

export interface ListedVoter {
  row: number;
  text: string;
  weight: number;
  budget?: number;
  name?: string;
}

/** The most of each, as a message shows it and as a number. */
const LIMITS = { weight: ['2^40', 2 ** 40], budget: ['10^9', 10 ** 9] } as const;

const named = ({ names }: CsvHeader, wanted: string): string | undefined =>
  names.find((name) => folded(name) === wanted);

function defaultWeights(header: CsvHeader, budgets: number | undefined): string | undefined {
  const similar = header.names.find(
    (name, at) => at !== budgets && /weight|shares|votes/i.test(name),
  );
  const weights = named(header, 'weight');
  if (weights !== undefined || similar === undefined) return weights;
  const problem = `The column ${quoted(similar)} may hold weights.`;
  throw invalid(problem, 'Pass it as --weight-column or --budget-column, or else rename it.');
}

function budgetsIn(header: CsvHeader, options: ListOptions & Wanted): number | undefined {
  const name = options.budgetColumn ?? (options.budgets && named(header, 'budget'));
  if (name !== undefined) return header.find(name);
  if (options.budgets !== 'required') return undefined;
  const problem = 'A question is of the type "budget", but there is no column "budget".';
  throw invalid(problem, 'Add one, or name it as --budget-column.');
}

/** Reads the voters from `column`, unless `--columns` names another. */
export async function readVoterList(
  source: Source,
  column: string,
  options: ListOptions & Wanted,
): Promise<ListedVoter[]> {
  const { columns = [], weightColumn, names } = options;
  if (columns.length > (weightColumn === undefined ? 2 : 1))
    throw invalid('--columns takes the column of voters, and then at most one of weights.');
  const [voterName = column, weightName = weightColumn] = columns;
  const numeric: { field: keyof typeof LIMITS; place: number; title: string }[] = [];
  const select = (header: CsvHeader): CsvSelection => {
    const texts = [voterName, ...(names === undefined ? [] : [names])].map((one) =>
      header.find(one),
    );
    const budget = budgetsIn(header, options);
    const weights = weightName ?? defaultWeights(header, budget);
    const places = { weight: weights === undefined ? undefined : header.find(weights), budget };
    for (const field of ['weight', 'budget'] as const) {
      const place = places[field];
      if (place !== undefined) numeric.push({ field, place, title: nameOf(header.names, place) });
    }
    if (numeric.length === 0) return { texts };
    return { texts, amounts: numeric.map(({ place }) => place), individual: true };
  };
  const style = { ...options, columns: [voterName], blankAsZero: false };
  const voters: ListedVoter[] = [];
  for await (const { number, texts, amounts } of readTable(source, select, style)) {
    const [text = '', name] = texts;
    const voter: ListedVoter = { row: number, text, weight: 1 };
    if (name !== undefined) voter.name = fromSafeCell(name);
    for (const [at, { field, title }] of numeric.entries()) {
      const [amount, [limit, most]] = [amounts[at] as bigint, LIMITS[field]];
      if (amount < 1n || amount > most) {
        const problem = `${placeOf(source.name, number, title)}: A ${field} is a whole number from 1 to ${limit}.`;
        throw invalid(problem, 'Correct it.');
      }
      voter[field] = Number(amount);
    }
    if (voters.push(voter) > MAX_MEMBERS)
      throw new BlindsumError('LIMIT_EXCEEDED', `A list holds ${MAX_MEMBERS} voters at most.`);
  }
  if (voters.length > 0) return voters;
  throw invalid(`${source.name} has no voters below its header.`, 'Add a row for each.');
}

/** The number of voters and their totals, which show if a column went unread. */
export function describeVoters(
  voters: readonly ListedVoter[],
  { decimals = 0 }: ListOptions,
): string {
  const weights = voters.reduce((sum, { weight }) => sum + weight, 0);
  const budgets = voters.reduce((sum, { budget = 0 }) => sum + budget, 0);
  const isScaled = decimals > 0 && (weights > voters.length || budgets > 0);
  return [
    voters.length,
    weights === voters.length ? 'each of weight 1' : `of total weight ${weights}`,
    ...(budgets > 0 ? [`with budgets of ${budgets} in all`] : []),
    ...(isScaled ? [`in which ${10 ** decimals} stands for 1 in the file`] : []),
  ].join(', ');
}
