// Reads a table, from a CSV file or a workbook, under a command's flags.
import { ChunkReader } from '../../../core/chunk-reader.js';
import { invalid } from '../../../runtime/errors.js';
import type { CsvRow } from '../../csv/cells.js';
import type { Faults } from '../../csv/faults.js';
import { CSV_OPTIONS, type CsvOptions, checkCsvOptions } from '../../csv/options.js';
import { type CheckedRow, checkRows, type Select } from '../../csv/read.js';
import { type Row, readRows } from '../../csv/records.js';
import type { Source } from '../../text.js';
import { notify, signal } from '../terminal.js';
import { isWorkbook, readWorkbook, SIGNATURE_BYTES } from './workbook.js';

export interface TableFlags extends CsvOptions {
  /** The name or number of a workbook's sheet. */
  sheet?: string | undefined;
}

const PIECE_BYTES = 256 * 1024;

/** A file is told by its first bytes, since a pipe has no name. */
async function* rowsOf({ name, chunks }: Source, flags: TableFlags): AsyncGenerator<Row[]> {
  const reader = new ChunkReader(chunks, signal);
  try {
    const start = await reader.read(SIGNATURE_BYTES);
    async function* fromStart(): AsyncGenerator<Uint8Array> {
      for (let bytes = start; bytes.length > 0; bytes = await reader.next(PIECE_BYTES)) yield bytes;
    }
    const whole = { name, chunks: fromStart() };
    if (isWorkbook(start)) yield* readWorkbook(whole, flags.sheet);
    else if (flags.sheet === undefined) yield* readRows(whole, flags);
    else throw invalid(`${name} is not an .xlsx workbook.`, 'Leave out --sheet.');
  } finally {
    await reader.close();
  }
}

/** Reads every row, as `checkRows` does. `flags` may hold the command's other flags too. */
export function checkTable(
  source: Source,
  select: Select,
  flags: TableFlags,
  faults?: Faults,
): AsyncGenerator<CheckedRow> {
  const { name } = source;
  const options = Object.fromEntries(CSV_OPTIONS.map((option) => [option, flags[option]]));
  checkCsvOptions(options);
  const onSkip = (row: number): void =>
    notify(`${name}, row ${row}: Read as a part of the header.`);
  const table = { name, batches: rowsOf(source, flags) };
  return checkRows(table, select, { ...options, onSkip }, faults);
}

/** Gives the rows before the first fault. It throws all the faults at the end of the file. */
export async function* readTable(
  source: Source,
  select: Select,
  flags: TableFlags,
): AsyncGenerator<CsvRow> {
  for await (const [row, isSound] of checkTable(source, select, flags)) if (isSound) yield row;
}
