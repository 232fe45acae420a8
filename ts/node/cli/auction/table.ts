// A CSV file with named columns of text, and perhaps of amounts after them.

import { invalid } from '../../../core/failures.js';
import { type CsvOptions, readTop } from '../csv/amounts.js';
import { folded, readHeader } from '../csv/header.js';
import { readRows } from '../csv/records.js';
import { RowReader } from '../csv/row.js';
import { at } from '../roles/files.js';
import { placeOf, quotedList } from '../sheet.js';
import type { Source } from '../streams.js';
import { withoutAdvice } from './inputs.js';

export interface Line {
  row: number;
  texts: string[];
  amounts: bigint[];
}

export async function* readTable(
  source: Source,
  columns: { texts: string[]; amounts: string[] },
  options: CsvOptions,
): AsyncGenerator<Line> {
  const wanted = [...columns.texts, ...columns.amounts];
  const rows = readRows(source, options);
  try {
    const top = await readTop(rows, options.headerRow);
    const named = (cells: string[]): number =>
      wanted.filter((name) => cells.map(folded).includes(folded(name))).length;
    if (!options.columns && !top.some(({ cells }) => named(cells) > 0))
      throw invalid(`${source.name} needs a header with the columns ${quotedList(wanted)}.`);
    const style = { ...options, columns: wanted };
    const header = await at(source.name, () => readHeader(top, style));
    const picked = header.picked.slice(columns.texts.length);
    const reader = new RowReader(source.name, { ...header, picked }, style, top);
    for (const part of [top.filter(({ number }) => number > header.row), rows]) {
      for await (const row of part) {
        if (named(row.cells) === wanted.length)
          throw invalid(`${source.name}, row ${row.number}: This repeats the header. Remove it.`);
        const amounts = await withoutAdvice(/, or pass --blank-as-zero/, () =>
          reader.amountsIn(row),
        );
        const texts = header.picked.slice(0, columns.texts.length).map((place) => {
          if (row.cells[place]) return row.cells[place];
          const cell = placeOf(source.name, row.number, header.names[place] ?? '');
          throw invalid(`${cell}: The cell is empty. Fill it in, or remove the row.`);
        });
        yield { row: row.number, texts, amounts };
      }
    }
  } finally {
    await rows.return(undefined);
  }
}
