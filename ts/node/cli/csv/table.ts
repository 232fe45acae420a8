// Reads a table under a command's flags.
import type { CsvRow, CsvSelection } from '../../csv/cells.js';
import type { CsvHeader } from '../../csv/header.js';
import { CSV_OPTIONS, type CsvOptions } from '../../csv/options.js';
import { readCsv } from '../../csv/read.js';
import type { Source } from '../../text.js';
import { clearBar } from '../terminal.js';

/** Reads the rows of a CSV file. `flags` may hold the command's other flags too. */
export function readTable(
  source: Source,
  select: (header: CsvHeader) => CsvSelection,
  flags: CsvOptions,
): AsyncGenerator<CsvRow> {
  const onSkip = (row: number): void => {
    clearBar();
    console.error(`${source.name}, row ${row}: Read as a part of the header.`);
  };
  const options = Object.fromEntries(CSV_OPTIONS.map((name) => [name, flags[name]]));
  return readCsv(source, select, { ...options, onSkip });
}
