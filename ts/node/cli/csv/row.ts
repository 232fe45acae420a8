// The amounts in each row of data. It refuses a row that would quietly make a total wrong.

import { located } from '../../../core/failures.js';
import { BlindsumError } from '../../../runtime/errors.js';
import { type AmountStyle, amountOf, numeralIn, readingsUnder } from '../amounts.js';
import type { Mark } from '../numerals.js';
import { placeOf } from '../sheet.js';
import type { Header } from './header.js';
import type { Row } from './records.js';

export interface RowOptions extends AmountStyle {
  columns?: string[] | undefined;
  blankAsZero?: boolean | undefined;
  keepTotals?: boolean | undefined;
}

const TOTAL_LABEL = /^((grand |sub-?)?totals?|sum)\s*:?$/i;
const TOTAL_HINT = /total|sum|gesamt|somme|overall/i;

export class RowReader {
  readonly #source: string;
  readonly #header: Header;
  readonly #options: RowOptions;
  /** Positions of the columns that are not read. */
  readonly #labels: number[];
  #previous: Row | undefined;
  #sums: bigint[] = [];
  #count = 0;
  /** As the amounts so far have shown it. */
  #decimalMark: Mark | undefined;
  /** The same, once an amount such as 1,200.50 has shown it beside a thousands separator. */
  #certainMark: Mark | undefined;
  readonly #currencies = new Map<number, string>();

  /** Among the `top` rows, an amount such as 1,200.50 may show how an earlier 1,234 is meant. */
  constructor(source: string, header: Header, options: RowOptions, top: Row[] = []) {
    const picked = new Set(header.picked);
    this.#source = source;
    this.#header = header;
    this.#options = options;
    this.#labels = [...header.names.keys()].filter((place) => !picked.has(place));
    this.#certainMark = top
      .filter(({ number }) => number > header.row)
      .flatMap(({ cells }) =>
        header.picked.map((place) => readingsUnder(cells[place] ?? '', options)),
      )
      .find(([only, rival]) => only?.hasThousands && only.mark && !rival)?.[0]?.mark;
  }

  /** The currency sign seen so far in each column, or ''. */
  get units(): string[] {
    return this.#header.picked.map((place) => this.#currencies.get(place) ?? '');
  }

  /** Takes the rows in order. */
  amountsIn(row: Row): bigint[] {
    this.#checkWidth(row);
    const mayBeTotal = !this.#options.keepTotals;
    if (mayBeTotal && row.cells.some((cell) => TOTAL_LABEL.test(cell))) throw this.#total(row);
    if (this.#count === 0) this.#checkFirst(row);
    const amounts = this.#header.picked.map((place) => this.#amount(row, place));
    if (mayBeTotal && this.#repeatsSums(row, amounts)) throw this.#total(row);
    this.#sums = amounts.map((amount, column) => amount + (this.#sums[column] ?? 0n));
    this.#previous = row;
    this.#count++;
    return amounts;
  }

  #refuse({ number }: Row, reason: string): BlindsumError {
    return new BlindsumError('INVALID_ARGUMENT', `${this.#source}, row ${number}: ${reason}`);
  }

  #total(row: Row): BlindsumError {
    return this.#refuse(
      row,
      'This looks like a row of totals, which would be counted twice. Remove it, or if it is data, pass --keep-totals.',
    );
  }

  /** A separator within a number, as in 1,234.50, moves every later cell to the right. */
  #checkWidth(row: Row): void {
    const { names } = this.#header;
    const { columns, blankAsZero } = this.#options;
    const stray = row.cells.findIndex(
      (cell, place) => cell && (columns ? place >= names.length : !names[place]),
    );
    if (stray >= 0) {
      throw this.#refuse(
        row,
        `Cell ${stray + 1} has no name in the header. Name it or pick --columns; if the separator was misjudged, pass --separator.`,
      );
    }
    // Where the last cell may be empty, only the row's length shows that it has moved.
    const other = this.#previous ?? row;
    const [short, long] = other.cells.length < row.cells.length ? [other, row] : [row, other];
    if (
      (columns || blankAsZero) &&
      long.cells.length > Math.max(short.cells.length, names.length)
    ) {
      throw this.#refuse(
        long,
        `This has more cells than the header and row ${short.number}. Remove the extra separator, or quote the cell that holds it.`,
      );
    }
  }

  /** Under a header may stand units, or numbers for the columns: (1), (2) and so on. */
  #checkFirst(row: Row): void {
    const cells = this.#header.picked.map((place) => row.cells[place] ?? '');
    if (cells.length > 1 && cells.every((cell) => /^\P{N}+$/u.test(cell)))
      throw this.#refuse(
        row,
        'This has no numbers, and may be a row of units or faulty data. Remove or correct it.',
      );
    if (row.cells.join().includes('(1),(2)'))
      throw this.#refuse(
        row,
        'This may number the columns, or hold negative amounts. Remove it, or use minus signs.',
      );
  }

  #amount({ number, cells }: Row, place: number): bigint {
    const refuse = (reason: string): BlindsumError => new BlindsumError('INVALID_ARGUMENT', reason);
    try {
      const text = cells[place] || (this.#options.blankAsZero && '0');
      if (!text) throw refuse('The cell is empty. Fill it in, or pass --blank-as-zero.');
      const readings = readingsUnder(text, this.#options);
      const numeral =
        readings.find(({ mark }) => mark && mark === this.#certainMark) ??
        numeralIn(text, this.#options);
      const { mark, hasThousands, currency } = numeral;
      if (hasThousands) this.#certainMark ??= mark;
      this.#decimalMark ??= mark;
      if (mark && mark !== this.#decimalMark) {
        throw refuse(
          `This takes "${mark}" as the decimal mark and another amount "${this.#decimalMark}", so one may mark thousands. Use one mark, or pass --decimal-mark.`,
        );
      }
      if (currency && currency !== (this.#currencies.get(place) ?? currency))
        throw refuse('This is in another currency than an amount above it. Convert it.');
      if (currency) this.#currencies.set(place, currency);
      return amountOf(numeral, this.#options);
    } catch (error) {
      throw located(error, placeOf(this.#source, number, this.#header.names[place] ?? ''));
    }
  }

  /** A ballot may equal the sum of those above by chance, so its labels must point that way too. */
  #repeatsSums(row: Row, amounts: bigint[]): boolean {
    if (this.#count < 2 || amounts.some((amount, column) => amount !== this.#sums[column]))
      return false;
    const labelOf = ({ cells }: Row): string => this.#labels.map((at) => cells[at] ?? '').join('');
    const label = labelOf(row);
    const standsOut = label ? TOTAL_HINT.test(label) : labelOf(this.#previous ?? row) !== '';
    return standsOut && amounts.some(Boolean);
  }
}
