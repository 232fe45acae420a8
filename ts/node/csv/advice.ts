// What to tell a user whose amounts have more decimals than were asked for, or may be lists.
import { decimalsNeeded } from '../../encoding/digits.js';
import type { BlindsumError } from '../../runtime/errors.js';
import { invalid } from '../../runtime/errors.js';
import { decimalsMeant } from './amounts.js';
import type { Numeral } from './numerals.js';
import type { CsvOptions } from './options.js';
import type { Row } from './records.js';

/** What to do about each kind of cell that is no number. A command with more flags knows more ways. */
export interface Remedies {
  /** A sentence. */
  word: string;
  /** A clause, to follow "If it is a list,". */
  list: string;
  /** A clause, to follow "Fill it in, or". */
  empty: string;
}

export const remediesUnder = ({ blankAsZero }: CsvOptions): Remedies => ({
  word: 'Remove any words and units, or pick other columns with --columns.',
  list: 'give each choice a column of its own, with 0 or 1 in it',
  empty: blankAsZero === false ? 'remove the row' : 'pass --blank-as-zero',
});

const PAIR = /^[1-9]\d*,[1-9]\d*$/;

/**
 * The first row in which a column may list choices, as 11,12 does, rather than hold a fraction. That
 * is so if every such cell is made of numbers that stand alone in the column or above the data.
 */
export function findList(above: Row[], data: Row[], place: number): Row | undefined {
  const cellOf = ({ cells }: Row): string => cells[place] ?? '';
  const lists = data.filter((row) => cellOf(row).includes(','));
  if (lists.length === 0) return undefined;
  const known = new Set([...above.flatMap(({ cells }) => cells), ...data.map(cellOf)]);
  const isList = (cell: string): boolean =>
    PAIR.test(cell) && cell.split(',').every((part) => known.has(part));
  return lists.map(cellOf).every(isList) ? lists[0] : undefined;
}

/** After an amount with too many decimals, finds the flags that would suit the whole file. */
export class DecimalsAdvice {
  readonly #place: string;
  readonly #allowed: number;
  readonly #mayBeList: boolean;
  /** The most decimals in any amount, without and with the noise of floats. */
  #meant: number;
  #needed = 0;

  constructor(place: string, text: string, allowed: number) {
    this.#place = place;
    this.#allowed = allowed;
    this.#meant = allowed;
    this.#mayBeList = allowed === 0 && PAIR.test(text);
  }

  add(numeral: Numeral): void {
    if (decimalsNeeded(numeral) <= this.#meant) return;
    this.#needed = Math.max(this.#needed, decimalsNeeded(numeral));
    this.#meant = Math.max(this.#meant, decimalsMeant(numeral));
  }

  refusal({ list }: Remedies): BlindsumError {
    const flags = `--decimals ${this.#meant}${this.#needed > this.#meant ? ' --round' : ''}`;
    if (this.#mayBeList) {
      const hint = `If it is a list, ${list}. Only if it is a fraction, pass ${flags}.`;
      return invalid(`${this.#place}: This may be a list of choices, or a fraction.`, hint);
    }
    const problem = `${this.#place}: This is a fraction with more than ${this.#allowed} decimals.`;
    return invalid(problem, `For all the amounts in this file, pass ${flags}.`);
  }
}
