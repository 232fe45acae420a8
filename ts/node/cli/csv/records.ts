// The rows of a CSV file, whatever its separator and line endings.
import { Readable } from 'node:stream';
import { CsvError, type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { BlindsumError } from '../../../runtime/errors.js';
import { CODE_FENCE, readText, type Source } from '../streams.js';

export interface Row {
  /** From 1, with empty rows counted, as a spreadsheet shows it. */
  number: number;
  cells: string[];
  /** Roughly how many bytes of text lie before its end. */
  end: number;
}

export interface DialectOptions {
  separator?: string | undefined;
  decimalMark?: '.' | ',' | undefined;
  /** Numbers each row by the line on which it starts, as an editor shows it. */
  byLine?: boolean;
}

const SEPARATORS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 200;
const MAX_ROW_CHARACTERS = 2 ** 22;

const dialect = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: MAX_ROW_CHARACTERS,
});

/** One row of text, such as the value of --columns. */
export function splitRow(text: string): string[] {
  const [cells = []] = parseAll(text, { ...dialect(','), skip_records_with_error: true });
  return cells.map((cell) => cell.trim());
}

/** How many rows the separator cuts into the width that is commonest among those that it cuts. */
function agreement(sample: string, separator: string): number {
  const rows = parseAll(sample, {
    ...dialect(separator),
    to: SAMPLE_ROWS,
    skip_records_with_error: true,
  });
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

/** On a tie the comma loses, since it is also a decimal mark and part of prose. */
function guessSeparator(sample: string, name: string, decimalMark: string | undefined): string {
  const scores = SEPARATORS.map((separator) => agreement(sample, separator));
  const best = Math.max(...scores);
  const guess = best === 0 ? ',' : (SEPARATORS[scores.lastIndexOf(best)] as string);
  // A comma can be both only where amounts are quoted.
  if (guess !== decimalMark || /"[^"]?\d*,\d+"/.test(sample)) return guess;
  if (!/^\s*.*,/.test(sample)) return ';'; // the first row has one cell, and so have the rest
  throw new BlindsumError(
    'INVALID_ARGUMENT',
    `${name}: The commas may mark decimals or separate cells. Pass --separator ";" for the first, or --separator "," for the second.`,
  );
}

/** The rows that are not empty or a code fence, with their cells trimmed. */
export async function* readRows(
  source: Source,
  { separator, decimalMark, byLine }: DialectOptions,
): AsyncGenerator<Row> {
  const text = readText(source);
  const first: string = (await text.next()).value ?? '';
  const [hint = '', declared] = /^"?sep=(.)"?(?:\r\n|\n|\r)/i.exec(first) ?? []; // Excel's own
  const sample = first.slice(hint.length);

  const delimiter = separator ?? declared ?? guessSeparator(sample, source.name, decimalMark);
  const misquoted = (row: number): BlindsumError =>
    new BlindsumError(
      'INVALID_ARGUMENT',
      `${source.name}, row ${row}: A quote is out of place or never closed. Correct it.`,
    );

  const input = Readable.from(
    (async function* () {
      yield sample;
      yield* text;
    })(),
  );
  const parser = input.pipe(parse(dialect(delimiter)));
  input.on('error', (error) => parser.destroy(error));
  let records = 0;
  let extraLines = byLine && hint ? 1 : 0;
  try {
    for await (const record of parser as AsyncIterable<string[]>) {
      const cells = record.map((cell) => cell.trim());
      const number = ++records + extraLines;
      if (byLine) extraLines += record.join().match(/\r\n?|\n/g)?.length ?? 0;
      // A quote within a cell is text, as in 5" nails. One that opens a cell and is not properly
      // closed stays in it too, along with the rows that it has swallowed.
      if (record.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell)))
        throw misquoted(number);
      // The parser is ahead, so this takes the rows that it has seen to be of one length.
      const end = (parser.info.bytes * records) / parser.info.records;
      if (cells.some(Boolean) && !CODE_FENCE.test(cells.join())) yield { number, cells, end };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Its own message would quote the cell.
    const row = Number(error.records) + 1 + extraLines;
    if (error.code !== 'CSV_MAX_RECORD_SIZE') throw misquoted(row);
    throw new BlindsumError(
      'LIMIT_EXCEEDED',
      `${source.name}, row ${row}: A row may hold ${MAX_ROW_CHARACTERS} characters at most. Look for an unclosed quote.`,
    );
  } finally {
    input.destroy();
  }
}
