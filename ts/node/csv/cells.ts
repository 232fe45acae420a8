// The texts and numbers in each row of data. It refuses a cell that it might misread.
import type { Range } from '../../core/plaintexts.js';
import { decimalsNeeded } from '../../encoding/digits.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { DecimalsAdvice, findList, type Remedies, remediesUnder } from './advice.js';
import { amountOf, floatOf, looksLikeAmount, numeralIn, readingsUnder } from './amounts.js';
import { commonCurrency } from './currencies.js';
import { checkDecoded } from './encoding.js';
import type { Faults } from './faults.js';
import { folded, type Header, nameOf } from './header.js';
import { type FileName, placeOf } from './messages.js';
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

/** A selection with what only the command line needs. */
export interface Selection extends CsvSelection {
  /** The columns that were left out on purpose, which `exhaustive` lets pass. */
  ignored?: readonly number[] | undefined;
  remedies?: Remedies | undefined;
  /** The amounts that are allowed, and the refusal of any other. */
  limits?: { range: Range; refusal: BlindsumError } | undefined;
}

/** A row of data, with its cells in the order of the {@link CsvSelection}. */
export interface CsvRow {
  /** The row's number from 1, with empty rows counted, as a spreadsheet shows it. */
  number: number;
  /** The cells that were selected as text. */
  texts: string[];
  /** The cells that were selected as amounts, each multiplied by 10^`decimals`. */
  amounts: bigint[];
  /** The indexes of the `amounts` that are missing under the option `na`. Each of them is 0. */
  missing: number[];
  /** The cells that were selected as measurements. One that is missing is NaN. */
  floats: number[];
  /** The currency's sign or code seen so far in each column of amounts, or ''. */
  units: readonly string[];
  /** Roughly how many bytes of the file lie before the row's end. */
  end: number;
}

/** A list of choices, such as 11,12,15 or Pond;Shed. */
const LIST = /^\d+(, ?\d+)+$|[^;];[^;]/;

/** What a spreadsheet shows where it could not calculate, and a formula that it has not calculated. */
const FAILED_FORMULA = /^(#[A-Z/0]+[!?]|=.*)$/;

export class CellReader {
  /** The advice after an amount with too many decimals. Later rows complete it. */
  #advice: DecimalsAdvice | undefined;
  readonly #faults: Faults;
  readonly #remedies: Remedies;
  /** The folded texts that mark a missing number. */
  readonly #na: Set<string>;
  /** The selected columns, and those that were left out on purpose. */
  readonly #expected: Set<number>;
  /** Whether cells that have moved to the right always fill a column that has no name. */
  readonly #shiftsShow: boolean;
  /** For each column of amounts, whether those other than 0 are percentages. */
  readonly #arePercentages: boolean[] = [];
  /** The refusals of cells that are no number. A whole column may need one, so each is made once. */
  readonly #refusals: Record<'word' | 'list' | 'empty', BlindsumError>;
  readonly #source: FileName;
  readonly #header: Header;
  readonly #selection: Selection;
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
    selection: Selection,
    options: CsvOptions,
    top: Row[],
    faults: Faults,
  ) {
    const { texts = [], amounts = [], floats = [] } = selection;
    this.#source = { name: source, byLine: options.byLine };
    this.#header = header;
    this.#selection = selection;
    this.#selected = new Set([...texts, ...amounts, ...floats]);
    this.#expected = new Set([...this.#selected, ...(selection.ignored ?? [])]);
    this.#options = options;
    this.#faults = faults;
    this.#remedies = selection.remedies ?? remediesUnder(options);
    const { word, list, empty } = this.#remedies;
    this.#refusals = {
      word: invalid('This is not a plain number.', word),
      list: invalid('This is not a plain number.', `If it is a list of choices, ${list}.`),
      empty: invalid('The cell is empty.', `Fill it in, or ${empty}.`),
    };
    const { na, blankAsZero } = options;
    this.#na = new Set(na?.map(folded));
    if (blankAsZero) this.#na.delete('');
    else if (na) this.#na.add('');
    const last = header.names.findLastIndex(Boolean);
    const isRequired = texts.includes(last) ? !selection.emptyTexts : !na && !blankAsZero;
    this.#shiftsShow = !!selection.exhaustive && this.#selected.has(last) && isRequired;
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
      const hint = `If it is, ${this.#remedies.list}. If it is a fraction, pass --decimal-mark ",".`;
      this.#refuse(row, place, invalid('This may be a list of choices.', hint));
    }
  }

  /** Reads the next row, unless it is no row of this table. A cell with a fault is given as 0 or ''. */
  read(row: Row): CsvRow | undefined {
    const { texts = [], amounts = [], floats = [] } = this.#selection;
    if (!this.#fitsHeader(row) || this.#repeatsHeader(row)) return undefined;
    this.#previous = row;
    const each = <T>(
      places: readonly number[],
      faulty: T,
      read: (text: string, column: number) => T,
    ): T[] =>
      places.map((place, column) => {
        try {
          return read(checkDecoded(row.cells[place] ?? '', this.#options.encoding), column);
        } catch (error) {
          if (!(error instanceof BlindsumError)) throw error;
          this.#refuse(row, place, error);
          return faulty;
        }
      });
    const missing: number[] = [];
    return {
      number: row.number,
      amounts: each(amounts, 0n, (text, column) => {
        if (!this.#isMissing(text)) return this.#amount(text, column, row);
        missing.push(column);
        return 0n;
      }),
      missing,
      floats: each(floats, 0, (text) => (this.#isMissing(text) ? Number.NaN : this.#float(text))),
      texts: each(texts, '', (text) => {
        if (text || this.#selection.emptyTexts) return text;
        throw invalid('The cell is empty.', 'Fill it in, or remove the row.');
      }),
      units: this.#units,
      end: row.end,
    };
  }

  /** Whether some amount has had too many decimals. `finish` makes a fault of that. */
  get needsDecimals(): boolean {
    return this.#advice !== undefined;
  }

  finish(): void {
    if (this.#advice) this.#faults.add(this.#advice.refusal(this.#remedies));
  }

  #isMissing(text: string): boolean {
    return this.#na.size > 0 && this.#na.has(folded(text));
  }

  #refuse({ number }: Row, place: number, fault: BlindsumError): void {
    this.#faults.addAt(number, nameOf(this.#header.names, place), fault);
  }

  #placeOf({ number }: Row, place: number): string {
    return placeOf(this.#source, number, nameOf(this.#header.names, place));
  }

  /** A separator within a number, as in 1,234.50, moves every later cell to the right. */
  #fitsHeader(row: Row): boolean {
    const { names } = this.#header;
    const { exhaustive } = this.#selection;
    const stray = row.cells.findIndex(
      (cell, place) =>
        cell && (exhaustive ? !names[place] && !this.#expected.has(place) : place >= names.length),
    );
    if (stray >= 0) {
      const ways = stray < names.length ? 'Name it or pick --columns' : 'Name it or remove it';
      const hint = `${ways}; if the separator was misjudged, pass --separator.`;
      const problem = `Cell ${stray + 1} has no name in the header.`;
      this.#faults.addAt(row.number, undefined, invalid(problem, hint));
      return false;
    }
    // If the last cell may be empty, only the row's length shows that cells have moved.
    if (this.#shiftsShow) return true;
    const other = this.#previous ?? row;
    const [short, long] = other.cells.length < row.cells.length ? [other, row] : [row, other];
    if (long.cells.length <= Math.max(short.cells.length, names.length)) return true;
    const problem = `This has more cells than the header and row ${short.number}.`;
    const hint = 'Remove the extra separator, or quote the cell that holds it.';
    this.#faults.addAt(long.number, undefined, invalid(problem, hint));
    return long !== row;
  }

  /** Joined files repeat their header. Under names such as 1, 2 and 3, the same row may be data. */
  #repeatsHeader(row: Row): boolean {
    const { names } = this.#header;
    for (const place of this.#selected) {
      const [cell = '', name = ''] = [row.cells[place]?.replace('\ufeff', ''), names[place]];
      if (cell.length !== name.length || folded(cell) !== folded(name)) return false;
    }
    const isWord = (name: string): boolean => /\p{L}|^\d{4}$/u.test(name);
    if (![...this.#selected].some((place) => isWord(names[place] ?? ''))) return false;
    this.#faults.addAt(
      row.number,
      undefined,
      invalid('This repeats the header.', 'Remove the row.'),
    );
    return true;
  }

  #numeral(cell: string, preferred?: Mark): Numeral {
    const text = cell || (this.#options.blankAsZero && '0');
    if (!text) throw this.#refusals.empty;
    const readings = readingsUnder(text, this.#options);
    if (readings.length === 0 && !looksLikeAmount(text)) {
      if (FAILED_FORMULA.test(text))
        throw invalid(
          'This is a formula without a result.',
          'Correct it in a spreadsheet, and save the file there.',
        );
      throw this.#refusals[LIST.test(text) ? 'list' : 'word'];
    }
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
    const currency = commonCurrency(this.#units[column] ?? '', numeral.currency);
    if (currency === undefined)
      throw invalid('This is in another currency than an amount above it.', 'Convert it.');
    if (currency !== this.#units[column]) this.#units = this.#units.with(column, currency);
    // Among percentages, a bare 15 may have lost its sign, or be 1,500%.
    if (/[1-9]/.test(numeral.digits)) {
      this.#arePercentages[column] ??= numeral.isPercentage;
      if (this.#arePercentages[column] !== numeral.isPercentage)
        throw invalid(
          'The column mixes percentages and other numbers.',
          'Write all with %, or none.',
        );
    }
    const { decimals, round } = this.#options;
    if (decimals === undefined || round || decimalsNeeded(numeral) <= decimals)
      return this.#withinLimits(amountOf(numeral, this.#options));
    const place = this.#selection.amounts?.[column] ?? 0;
    this.#advice ??= new DecimalsAdvice(this.#placeOf(row, place), text, decimals);
    this.#advice.add(numeral);
    return 0n;
  }

  #withinLimits(amount: bigint): bigint {
    const { limits } = this.#selection;
    if (limits && (amount < limits.range.min || amount > limits.range.max)) throw limits.refusal;
    return amount;
  }

  #float(text: string): number {
    if (text && !looksLikeAmount(text))
      throw invalid('This is not a plain number.', 'Correct it, or leave the column out.');
    return floatOf(this.#numeral(text, this.#floatMark));
  }
}
