// The texts and numbers in each row of data. It refuses a cell that it might misread.
import { decimalsNeeded } from '../../encoding/digits.js';
import { invalid, located } from '../../runtime/errors.js';
import { DecimalsAdvice, findList, LIST_ADVICE } from './advice.js';
import { amountOf, floatOf, looksLikeAmount, numeralIn, readingsUnder } from './amounts.js';
import { checkDecoded } from './encoding.js';
import { folded, type Header, nameOf } from './header.js';
import { type FileName, invalidRow, placeOf } from './messages.js';
import type { Mark, Numeral } from './numerals.js';
import type { CsvOptions } from './options.js';
import type { Row } from './records.js';

/** The places of the columns to read, by what they hold. */
export interface CsvSelection {
  /** The columns of text, whose cells may not be empty unless `emptyTexts` is set. */
  texts?: readonly number[] | undefined;
  /** Lets the cells of `texts` be empty. */
  emptyTexts?: boolean | undefined;
  /** The columns of exact numbers, which are meant to be added up. */
  amounts?: readonly number[] | undefined;
  /** The columns of measurements, which may have any number of decimals. */
  floats?: readonly number[] | undefined;
  /** Refuses a cell in a column that has no name and is not read. */
  exhaustive?: boolean | undefined;
  /** Says that the amounts are not added up, as with bids. Only a row that is clearly a total is refused. */
  individual?: boolean | undefined;
}

/** A row of data, with its cells in the order of the {@link CsvSelection}. */
export interface CsvRow {
  /** The row's number from 1, with empty rows counted, as a spreadsheet shows it. */
  number: number;
  /** The cells that were selected as text. */
  texts: string[];
  /** The cells that were selected as amounts, each multiplied by 10^`decimals`. */
  amounts: bigint[];
  /** The cells that were selected as measurements. */
  floats: number[];
  /** The currency sign seen so far in each column of amounts, or ''. */
  units: readonly string[];
  /** Roughly how many bytes of the file lie before the row's end. */
  end: number;
}

/** A list of choices, such as 11,12,15 or Pond;Shed. */
const LIST = /^\d+(, ?\d+)+$|[^;];[^;]/;

export class CellReader {
  /** The advice after an amount with too many decimals. Later rows are read only to complete it. */
  advice: DecimalsAdvice | undefined;
  readonly #source: FileName;
  readonly #header: Header;
  readonly #selection: CsvSelection;
  readonly #selected: Set<number>;
  readonly #options: CsvOptions;
  #previous: Row | undefined;
  /** The decimal mark of the numbers so far. */
  #decimalMark: Mark | undefined;
  /** The decimal mark, once a number such as 1,200.50 has shown it beside a thousands separator. */
  #certainMark: Mark | undefined;
  /** The decimal mark to assume in an ambiguous measurement, such as 1.234. */
  readonly #floatMark: Mark | undefined;
  #units: readonly string[];

  /** Among the `top` rows of data, a number such as 1,200.50 may show how 1,234 is meant. */
  constructor(
    source: string,
    header: Header,
    selection: CsvSelection,
    options: CsvOptions,
    top: Row[],
  ) {
    const { texts = [], amounts = [], floats = [] } = selection;
    this.#source = { name: source, byLine: options.byLine };
    this.#header = header;
    this.#selection = selection;
    this.#selected = new Set([...texts, ...amounts, ...floats]);
    this.#options = options;
    this.#units = amounts.map(() => '');
    const unambiguous = top
      .flatMap(({ cells }) => [...amounts, ...floats].map((place) => cells[place] ?? ''))
      .filter((text) => /[.,]/.test(text))
      .map((text) => readingsUnder(text, options))
      .flatMap(([only, rival]) => (only?.mark && !rival ? [only] : []));
    this.#certainMark = unambiguous.find(({ hasThousands }) => hasThousands)?.mark;
    // Semicolons suggest a language in which 1.200 is twelve hundred.
    this.#floatMark = unambiguous[0]?.mark ?? (top[0]?.separator === ';' ? undefined : '.');
  }

  /** Refuses a column of choices before `decimals` can make fractions of them. */
  checkForLists(above: Row[], data: Row[]): void {
    const { decimals, round, decimalMark } = this.#options;
    if (decimalMark || !(decimals || round)) return;
    for (const place of this.#selection.amounts ?? []) {
      const row = findList(above, data, place);
      if (!row) continue;
      const hint = `If it is, ${LIST_ADVICE}. If it is a fraction, pass --decimal-mark ",".`;
      throw invalid(`${this.#placeOf(row, place)}: This may be a list of choices.`, hint);
    }
  }

  /** Reads the next row. */
  read(row: Row): CsvRow {
    const { texts = [], amounts = [], floats = [] } = this.#selection;
    this.#checkWidth(row);
    this.#checkNotHeader(row);
    this.#previous = row;
    const each = <T>(places: readonly number[], read: (text: string, column: number) => T): T[] =>
      places.map((place, column) => {
        try {
          return read(checkDecoded(row.cells[place] ?? '', this.#options.encoding), column);
        } catch (error) {
          throw located(error, this.#placeOf(row, place));
        }
      });
    return {
      number: row.number,
      amounts: each(amounts, (text, column) => this.#amount(text, column, row)),
      floats: each(floats, (text) => this.#float(text)),
      texts: each(texts, (text) => {
        if (text || this.#selection.emptyTexts) return text;
        throw invalid('The cell is empty.', 'Fill it in, or remove the row.');
      }),
      units: this.#units,
      end: row.end,
    };
  }

  #placeOf({ number }: Row, place: number): string {
    return placeOf(this.#source, number, nameOf(this.#header.names, place));
  }

  /** A separator within a number, as in 1,234.50, moves every later cell to the right. */
  #checkWidth(row: Row): void {
    const { names } = this.#header;
    const { exhaustive } = this.#selection;
    const stray = row.cells.findIndex(
      (cell, place) =>
        cell && (exhaustive ? !names[place] && !this.#selected.has(place) : place >= names.length),
    );
    if (stray >= 0) {
      const ways = stray < names.length ? 'Name it or pick --columns' : 'Name it or remove it';
      const hint = `${ways}; if the separator was misjudged, pass --separator.`;
      const problem = `Cell ${stray + 1} has no name in the header.`;
      throw invalidRow(this.#source, row.number, problem, hint);
    }
    // If the last cell may be empty, only the row's length shows that cells have moved.
    if (exhaustive && !this.#options.blankAsZero) return;
    const other = this.#previous ?? row;
    const [short, long] = other.cells.length < row.cells.length ? [other, row] : [row, other];
    if (long.cells.length <= Math.max(short.cells.length, names.length)) return;
    const problem = `This has more cells than the header and row ${short.number}.`;
    const hint = 'Remove the extra separator, or quote the cell that holds it.';
    throw invalidRow(this.#source, long.number, problem, hint);
  }

  /** Joined files repeat their header. Under names such as 1, 2 and 3, the same row may be data. */
  #checkNotHeader(row: Row): void {
    const { names } = this.#header;
    for (const place of this.#selected) {
      const [cell = '', name = ''] = [row.cells[place]?.replace('\ufeff', ''), names[place]];
      if (cell.length !== name.length || folded(cell) !== folded(name)) return;
    }
    const isWord = (name: string): boolean => /\p{L}|^\d{4}$/u.test(name);
    if ([...this.#selected].some((place) => isWord(names[place] ?? '')))
      throw invalidRow(this.#source, row.number, 'This repeats the header.', 'Remove the row.');
  }

  #numeral(cell: string, preferred?: Mark): Numeral {
    const { blankAsZero } = this.#options;
    const text = cell || (blankAsZero && '0');
    if (!text) {
      const ways = blankAsZero === false ? 'remove the row' : 'pass --blank-as-zero';
      throw invalid('The cell is empty.', `Fill it in, or ${ways}.`);
    }
    const readings = readingsUnder(text, this.#options);
    if (readings.length === 0 && LIST.test(text) && !looksLikeAmount(text))
      throw invalid('This is not a plain number.', `If it is a list of choices, ${LIST_ADVICE}.`);
    const numeral =
      readings.find(({ mark }) => mark && mark === this.#certainMark) ??
      (readings[0]?.mark === preferred || readings.length === 1 ? readings[0] : undefined) ??
      numeralIn(text, this.#options);
    const { mark, hasThousands } = numeral;
    if (hasThousands) this.#certainMark ??= mark;
    this.#decimalMark ??= mark;
    if (mark && mark !== this.#decimalMark) {
      const problem = `This takes "${mark}" as the decimal mark and another amount "${this.#decimalMark}", so one may mark thousands.`;
      throw invalid(problem, 'Use one mark, or pass --decimal-mark.');
    }
    return numeral;
  }

  #amount(text: string, column: number, row: Row): bigint {
    const numeral = this.#numeral(text);
    const { currency } = numeral;
    if (currency && currency !== this.#units[column]) {
      if (this.#units[column])
        throw invalid('This is in another currency than an amount above it.', 'Convert it.');
      this.#units = this.#units.with(column, currency);
    }
    const { decimals, round } = this.#options;
    if (decimals === undefined || round || decimalsNeeded(numeral) <= decimals)
      return amountOf(numeral, this.#options);
    const place = this.#selection.amounts?.[column] ?? 0;
    this.advice ??= new DecimalsAdvice(this.#placeOf(row, place), text, decimals);
    this.advice.add(numeral);
    return 0n;
  }

  #float(text: string): number {
    if (text && !looksLikeAmount(text))
      throw invalid('This is not a plain number.', 'Correct it, or leave the column out.');
    return floatOf(this.#numeral(text, this.#floatMark));
  }
}
