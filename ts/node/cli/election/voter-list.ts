// A CSV file with a voter in each row: a name or a public credential, and perhaps a weight.

import { invalid } from '../../../core/failures.js';
import { BlindsumError } from '../../../runtime/errors.js';
import { MAX_VOTERS } from '../../../voting/roll.js';
import { type CsvOptions, readTop } from '../csv/amounts.js';
import { folded, type Header, readHeader } from '../csv/header.js';
import { type Row, readRows } from '../csv/records.js';
import { RowReader } from '../csv/row.js';
import { at } from '../roles/files.js';
import { placeOf, quoted } from '../sheet.js';
import type { Source } from '../streams.js';

export interface ListOptions
  extends Pick<CsvOptions, 'separator' | 'decimalMark' | 'headerRow' | 'keepTotals'> {
  weightColumn?: string;
}

export interface ListedVoter {
  row: number;
  text: string;
  weight: number;
}

/** It picks the voters' column, and then the weights' if there is one. */
function findHeader(top: Row[], column: string, { headerRow, weightColumn }: ListOptions): Header {
  if (!headerRow && !top.some(({ cells }) => cells.map(folded).includes(folded(column))))
    throw invalid(`There is no column ${quoted(column)}. The list needs a header that names it.`);
  const header = readHeader(top, { columns: [column], headerRow });
  const weights = weightColumn ?? header.names.find((name) => folded(name) === 'weight');
  if (weights !== undefined)
    return readHeader(top, { columns: [column, weights], headerRow: header.row });
  const similar = header.names.find((name) => /weight|shares|votes/i.test(name));
  if (similar === undefined) return header;
  throw invalid(
    `The column ${quoted(similar)} may hold weights. Pass it as --weight-column, or else rename it.`,
  );
}

export async function readVoterList(
  source: Source,
  column: string,
  options: ListOptions,
): Promise<ListedVoter[]> {
  const rows = readRows(source, options);
  const voters: ListedVoter[] = [];
  try {
    const top = await readTop(rows, options.headerRow);
    const header = await at(source.name, () => findHeader(top, column, options));
    const [textAt = 0, ...picked] = header.picked;
    const style = { ...options, columns: [column], decimals: 0, wholeOnly: true };
    // An empty weight is read as 0, and refused with it.
    const reader = new RowReader(
      source.name,
      { ...header, picked },
      { ...style, blankAsZero: true },
      top,
    );
    for (const part of [top.filter(({ number }) => number > header.row), rows]) {
      for await (const row of part) {
        const refuse = (place: number, reason: string): BlindsumError =>
          invalid(`${placeOf(source.name, row.number, header.names[place] ?? '')}: ${reason}`);
        const [weight = 1n] = reader.amountsIn(row);
        const text = row.cells[textAt];
        if (!text) throw refuse(textAt, 'The cell is empty. Fill it in, or remove the row.');
        if (folded(text) === folded(column))
          throw refuse(textAt, 'This repeats the header. Remove the row.');
        if (weight < 1n || weight > Number.MAX_SAFE_INTEGER)
          throw refuse(picked[0] ?? 0, 'A weight is a whole number from 1 to 2^40. Correct it.');
        if (voters.push({ row: row.number, text, weight: Number(weight) }) > MAX_VOTERS)
          throw new BlindsumError('LIMIT_EXCEEDED', `A list holds ${MAX_VOTERS} voters at most.`);
      }
    }
  } catch (error) {
    if (!(error instanceof BlindsumError)) throw error;
    // The commands for voters lack the flag that the reader of amounts suggests.
    throw new BlindsumError(error.code, error.reason.replace(/,? or pick [a-z ]*--columns/, ''));
  } finally {
    await rows.return(undefined);
  }
  if (voters.length > 0) return voters;
  throw invalid(`${source.name} has no voters below its header. Add a row for each.`);
}

/** So that a column of weights that went unread shows. */
export function describeVoters(voters: readonly { weight: number }[]): string {
  const total = voters.reduce((sum, { weight }) => sum + weight, 0);
  return `${voters.length}, ${total === voters.length ? 'each of weight 1' : `of total weight ${total}`}`;
}
