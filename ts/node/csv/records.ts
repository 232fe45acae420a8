// The rows of a CSV file, whatever its separator and line endings.
import { CsvError, type Options, type Parser, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { CODE_FENCE, decodeSource, type Source } from '../text.js';
import { type FileName, invalidRow, placeOf } from './messages.js';
import type { CsvOptions } from './options.js';

export interface Row {
  /** The row's number from 1, with empty rows counted, as a spreadsheet shows it. */
  number: number;
  cells: string[];
  /** Roughly how many bytes of text lie before its end. */
  end: number;
  /** The character between the cells. */
  separator: string;
}

export const MAX_COLUMNS = 16384;
const SEPARATORS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 200;
const MAX_ROW_CHARACTERS = 2 ** 22;
const EXCEL_SEP_LINE = /^"?sep=(.)"?(?:\r\n|\n|\r)/i;

const dialect = (delimiter: string): Options => ({
  delimiter,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: MAX_ROW_CHARACTERS,
});

/** Splits one row of text, such as the value of --columns. */
export function splitRow(text: string): string[] {
  const [cells = []] = parseAll(text, { ...dialect(','), skip_records_with_error: true });
  return cells.map((cell) => cell.trim());
}

/** Scores a separator: the most rows that it splits into one and the same number of cells. */
function scoreSeparator(sample: string, separator: string): number {
  const rows = parseAll(sample, {
    ...dialect(separator),
    to: SAMPLE_ROWS,
    skip_records_with_error: true,
  });
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

/** The separator that scores best. On a tie the comma loses, as numbers and prose have it too. */
function guessSeparator(sample: string, name: string, decimalMark: string | undefined): string {
  const scores = SEPARATORS.map((separator) => scoreSeparator(sample, separator));
  const best = Math.max(...scores);
  const guess = best === 0 ? ',' : (SEPARATORS[scores.lastIndexOf(best)] as string);
  // A comma can be both only where amounts are quoted.
  if (guess !== decimalMark || /"[^"]?\d*,\d+"/.test(sample)) return guess;
  if (!/^\s*.*,/.test(sample)) return ';'; // the first row has one cell, and so have the rest
  const hint = 'Pass --separator ";" for the first, or --separator "," for the second.';
  throw invalid(`${name}: The commas may mark decimals or separate cells.`, hint);
}

/** A parser that takes text a piece at a time, and gives the rows that each piece completes. */
class RowParser {
  readonly #name: FileName;
  readonly #separator: string;
  readonly #byLine: boolean;
  readonly #parser: Parser;
  #rows: Row[] = [];
  /** The number of the row that is being read. */
  #number: number;
  /** Characters since a piece last completed a row. The parser's own limit leaves out separators. */
  #pending = 0;

  constructor(name: string, delimiter: string, byLine: boolean, firstNumber: number) {
    this.#name = { name, byLine };
    this.#separator = delimiter;
    this.#byLine = byLine;
    this.#number = firstNumber;
    this.#parser = parse({
      ...dialect(delimiter),
      on_record: (record, { bytes }) => this.#take(record, bytes),
    });
    this.#parser.on('error', () => {}); // the callback of each write gets it too
  }

  /** Parses a piece, or without one ends the text. It yields the rows before a fault, then throws. */
  async *rowsIn(piece?: string): AsyncGenerator<Row[]> {
    const fault = await new Promise<unknown>((resolve) =>
      piece === undefined ? this.#parser.end(resolve) : this.#parser.write(piece, resolve),
    );
    const rows = this.#rows;
    this.#rows = [];
    yield rows;
    if (fault && !(fault instanceof CsvError)) throw fault;
    this.#pending = rows.length > 0 ? 0 : this.#pending + (piece?.length ?? 0);
    // The parser's own message would quote the cell.
    if (this.#pending > MAX_ROW_CHARACTERS || (fault as CsvError)?.code === 'CSV_MAX_RECORD_SIZE')
      throw this.#tooLarge(`${MAX_ROW_CHARACTERS} characters`, 'Look for an unclosed quote.');
    if (fault) throw this.#misquoted();
  }

  #take(record: string[], end: number): null {
    if (record.length > MAX_COLUMNS)
      throw this.#tooLarge(`${MAX_COLUMNS} columns`, 'Split the file.');
    // A quote within a cell is text, as in 5" nails. One that opens a cell and is not properly
    // closed stays in it too, along with the rows that it has swallowed.
    if (record.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell))) throw this.#misquoted();
    const cells = record.map((cell) => cell.trim());
    this.#rows.push({ number: this.#number++, cells, end, separator: this.#separator });
    if (this.#byLine) this.#number += record.join().match(/\r\n?|\n/g)?.length ?? 0;
    return null;
  }

  #misquoted(): BlindsumError {
    const problem = 'A quote is out of place or never closed.';
    return invalidRow(this.#name, this.#number, problem, 'Correct it.');
  }

  #tooLarge(limit: string, hint: string): BlindsumError {
    const problem = `${placeOf(this.#name, this.#number)}: A row may hold ${limit} at most.`;
    return new BlindsumError('LIMIT_EXCEEDED', problem, hint);
  }
}

/** Every row but a code fence, with its cells trimmed, many at a time. */
export async function* readRows(
  source: Source,
  { encoding, separator, decimalMark, byLine = false }: CsvOptions,
): AsyncGenerator<Row[]> {
  async function* parsed(): AsyncGenerator<Row[]> {
    let parser: RowParser | undefined;
    for await (let piece of decodeSource(source, encoding)) {
      if (!parser) {
        const [sepLine = '', declared] = EXCEL_SEP_LINE.exec(piece) ?? [];
        piece = piece.slice(sepLine.length);
        const delimiter = separator ?? declared ?? guessSeparator(piece, source.name, decimalMark);
        parser = new RowParser(source.name, delimiter, byLine, byLine && sepLine ? 2 : 1);
      }
      yield* parser.rowsIn(piece);
    }
    if (parser) yield* parser.rowsIn();
  }
  for await (const rows of parsed())
    yield rows.filter(({ cells }) => cells.length > 1 || !CODE_FENCE.test(cells[0] ?? ''));
}
