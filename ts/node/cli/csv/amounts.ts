// The numbers in a CSV file, in batches.
import type { CsvSelection } from '../../csv/cells.js';
import { type CsvHeader, nameOf } from '../../csv/header.js';
import type { CsvOptions } from '../../csv/options.js';
import type { Source } from '../../text.js';
import { BATCH_CELLS, type Batch } from '../sheet.js';
import { readTable } from './table.js';

/** The flags of a command that has `--decimals`. */
export interface AmountFlags extends CsvOptions {
  decimals: number;
}

export interface Amounts extends Batch<bigint> {
  /** Roughly how many bytes of text lie before its end. */
  end: number;
}

/**
 * Reads the columns that `--columns` picks, or else all that have a name. It yields at least one
 * batch, which may be empty.
 */
export async function* readAmounts(
  source: Source,
  options: CsvOptions,
  batchCells = BATCH_CELLS,
): AsyncGenerator<Amounts> {
  const { columns: wanted, decimals = 0 } = options;
  const columns: string[] = [];
  const select = (header: CsvHeader): CsvSelection => {
    const amounts = (wanted ?? header.names.filter(Boolean)).map((name) => header.find(name));
    columns.push(...amounts.map((place) => nameOf(header.names, place)));
    return { amounts, exhaustive: !wanted };
  };
  let units: readonly string[] = [];
  let [cells, rows, end]: [bigint[], number[], number] = [[], [], 0];
  const batch = (): Amounts => ({
    source: source.name,
    columns,
    decimals,
    units: columns.map((_, column) => units[column] ?? ''),
    cells,
    rows,
    end,
  });
  let isFirst = true;
  for await (const row of readTable(source, select, options)) {
    cells.push(...row.amounts);
    rows.push(row.number);
    ({ units, end } = row);
    if (cells.length < batchCells) continue;
    yield batch();
    [cells, rows, isFirst] = [[], [], false];
  }
  if (isFirst || rows.length > 0) yield batch();
}
