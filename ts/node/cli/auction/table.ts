// A CSV file with named columns of text, and perhaps of amounts after them.
import { invalid } from '../../../runtime/errors.js';
import type { CsvRow, CsvSelection } from '../../csv/cells.js';
import type { CsvHeader } from '../../csv/header.js';
import { quotedList } from '../../csv/messages.js';
import type { CsvOptions } from '../../csv/options.js';
import type { Source } from '../../text.js';
import { readTable } from '../csv/table.js';

/** Reads the named columns. `--columns` may give other names for them, in the same order. */
export function readColumns(
  source: Source,
  { texts, amounts }: { texts: string[]; amounts: string[] },
  options: CsvOptions,
): AsyncGenerator<CsvRow> {
  const usual = [...texts, ...amounts];
  const { columns = usual } = options;
  if (columns.length !== usual.length)
    throw invalid(`--columns takes ${usual.length} names, in place of ${quotedList(usual)}.`);
  const select = (header: CsvHeader): CsvSelection => {
    const places = columns.map((name) => header.find(name));
    return {
      texts: places.slice(0, texts.length),
      amounts: places.slice(texts.length),
      individual: true,
    };
  };
  return readTable(source, select, { ...options, columns, blankAsZero: false });
}
