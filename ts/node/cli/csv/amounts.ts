// The numbers in a CSV file, in batches.

import { located } from '../../../core/failures.js';
import { BATCH_CELLS, type Batch } from '../sheet.js';
import type { Source } from '../streams.js';
import { type Header, type HeaderOptions, readHeader } from './header.js';
import { type DialectOptions, type Row, readRows } from './records.js';
import { type RowOptions, RowReader } from './row.js';

export type CsvOptions = RowOptions & HeaderOptions & DialectOptions;

export interface Amounts extends Batch<bigint> {
  /** The currency sign seen so far in each column, or ''. */
  units?: string[];
  /** Roughly how many bytes of text lie before its end. */
  end: number;
}

const TOP_ROWS = 50;

/** Takes the first rows, among which the header is. */
export async function readTop(rows: AsyncGenerator<Row>, headerRow = 0): Promise<Row[]> {
  const top: Row[] = [];
  while (top.length < TOP_ROWS || (top.at(-1)?.number ?? 0) < headerRow) {
    const { done, value } = await rows.next();
    if (done) break;
    top.push(value);
  }
  return top;
}

/** At least one batch, which may be empty. */
export async function* readAmounts(
  source: Source,
  options: CsvOptions,
  batchCells = BATCH_CELLS,
): AsyncGenerator<Amounts> {
  const rows = readRows(source, options);
  try {
    const top = await readTop(rows, options.headerRow);
    let header: Header;
    try {
      header = readHeader(top, options);
    } catch (error) {
      throw located(error, source.name);
    }

    const columns = header.picked.map((place) => header.names[place] as string);
    const emptyBatch = (): Amounts => ({
      source: source.name,
      columns,
      decimals: options.decimals,
      cells: [],
      rows: [],
      end: 0,
    });
    const reader = new RowReader(source.name, header, options, top);
    let batch = emptyBatch();
    for (const part of [top.filter(({ number }) => number > header.row), rows]) {
      for await (const row of part) {
        if (batch.cells.length >= batchCells) {
          yield { ...batch, units: reader.units };
          batch = emptyBatch();
        }
        batch.cells.push(...reader.amountsIn(row));
        batch.rows.push(row.number);
        batch.end = row.end;
      }
    }
    yield { ...batch, units: reader.units };
  } finally {
    await rows.return(undefined);
  }
}
