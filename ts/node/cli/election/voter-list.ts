// A CSV file with a voter in each row: a name or a public credential, and perhaps a weight.

import { MAX_MEMBERS } from '../../../board/roll.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import type { CsvSelection } from '../../csv/cells.js';
import { type CsvHeader, folded, nameOf } from '../../csv/header.js';
import { placeOf, quoted } from '../../csv/messages.js';
import type { CsvOptions } from '../../csv/options.js';
import type { Source } from '../../text.js';
import { readTable } from '../csv/table.js';

export interface ListOptions extends CsvOptions {
  weightColumn?: string;
}

export interface ListedVoter {
  row: number;
  text: string;
  weight: number;
}

function defaultWeights({ names }: CsvHeader): string | undefined {
  const weights = names.find((name) => folded(name) === 'weight');
  const similar = names.find((name) => /weight|shares|votes/i.test(name));
  if (weights !== undefined || similar === undefined) return weights;
  const problem = `The column ${quoted(similar)} may hold weights.`;
  throw invalid(problem, 'Pass it as --weight-column, or else rename it.');
}

/** Reads the voters from `column`, unless `--columns` names another. */
export async function readVoterList(
  source: Source,
  column: string,
  options: ListOptions,
): Promise<ListedVoter[]> {
  const { columns = [], weightColumn } = options;
  if (columns.length > (weightColumn === undefined ? 2 : 1))
    throw invalid('--columns takes the column of voters, and then at most one of weights.');
  const [voterName = column, weightName = weightColumn] = columns;
  let weights = '';
  const select = (header: CsvHeader): CsvSelection => {
    const texts = [header.find(voterName)];
    const name = weightName ?? defaultWeights(header);
    if (name === undefined) return { texts };
    weights = nameOf(header.names, header.find(name));
    return { texts, amounts: [header.find(name)], individual: true };
  };
  const style = { ...options, columns: [voterName], blankAsZero: false };
  const voters: ListedVoter[] = [];
  for await (const { number, texts, amounts } of readTable(source, select, style)) {
    const [[text = ''], [weight = 1n]] = [texts, amounts];
    if (weight < 1n || weight > Number.MAX_SAFE_INTEGER) {
      const problem = `${placeOf(source.name, number, weights)}: A weight is a whole number from 1 to 2^40.`;
      throw invalid(problem, 'Correct it.');
    }
    if (voters.push({ row: number, text, weight: Number(weight) }) > MAX_MEMBERS)
      throw new BlindsumError('LIMIT_EXCEEDED', `A list holds ${MAX_MEMBERS} voters at most.`);
  }
  if (voters.length > 0) return voters;
  throw invalid(`${source.name} has no voters below its header.`, 'Add a row for each.');
}

/** The number of voters and their total weight, which shows if a column of weights went unread. */
export function describeVoters(
  voters: readonly { weight: number }[],
  { decimals = 0 }: ListOptions = {},
): string {
  const total = voters.reduce((sum, { weight }) => sum + weight, 0);
  if (total === voters.length) return `${voters.length}, each of weight 1`;
  const scale = decimals > 0 ? `, in which ${10 ** decimals} stands for 1 in the file` : '';
  return `${voters.length}, of total weight ${total}${scale}`;
}
