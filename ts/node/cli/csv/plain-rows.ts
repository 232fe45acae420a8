// Turns the rows of a table into the rows of a box before they are encrypted. A column of amounts
// gives one cell, and a column of choices gives one for each choice. With --na, each is followed by
// a count, which is 1 if the row has a value there: that way a box does not show which are missing.
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import type { CsvRow, Selection } from '../../csv/cells.js';
import type { Faults } from '../../csv/faults.js';
import { folded, type Header, nameOf } from '../../csv/header.js';
import { MAX_COLUMNS } from '../../csv/records.js';
import { GroupNames } from '../groups.js';
import type { ColumnKind, Layout } from '../sheet.js';
import { ChoiceColumn } from './choices.js';
import type { ColumnFlags, PickedColumns } from './columns.js';
import type { TableFlags } from './table.js';

export type PlainFlags = TableFlags & ColumnFlags & Pick<Selection, 'limits' | 'remedies'>;

/** A row whose choices have been read. An answer is `undefined` if it is missing. */
export interface AnsweredRow extends CsvRow {
  group: string[];
  answers: (string[] | undefined)[];
}

/** A column of the table, and its index among the amounts or among the answers of a row. */
interface Field {
  name: string;
  index: number;
  choices?: ChoiceColumn;
}

export class PlainRows {
  readonly selection: Selection;
  readonly questions: ChoiceColumn[] = [];
  readonly #fields: Field[] = [];
  readonly #by: string[];
  readonly #groups = new GroupNames();
  readonly #flags: PlainFlags;
  readonly #na: Set<string> | undefined;
  readonly #faults: Faults;

  constructor({ names }: Header, picked: PickedColumns, flags: PlainFlags, faults: Faults) {
    const [texts, amounts]: [number[], number[]] = [[...picked.by], []];
    for (const place of picked.taken) {
      const [name, question] = [nameOf(names, place), picked.questions.get(place)];
      if (question) {
        const choices = new ChoiceColumn(name, question);
        this.#fields.push({ name, index: this.questions.push(choices) - 1, choices });
        texts.push(place);
      } else this.#fields.push({ name, index: amounts.push(place) - 1 });
    }
    const { limits, remedies } = flags;
    const [ignored, exhaustive] = [picked.excluded, !flags.columns];
    this.selection = { texts, emptyTexts: true, amounts, ignored, exhaustive, limits, remedies };
    this.#by = picked.by.map((place) => nameOf(names, place));
    this.#flags = flags;
    this.#na = flags.na && new Set(flags.na.map(folded));
    this.#faults = faults;
  }

  /** Runs a step for one cell, and notes its fault. */
  #at<T>({ number }: CsvRow, column: string | undefined, faulty: T, step: () => T): T {
    try {
      return step();
    } catch (error) {
      if (!(error instanceof BlindsumError)) throw error;
      this.#faults.addAt(number, column, error);
      return faulty;
    }
  }

  #answer(question: ChoiceColumn, cell: string): string[] | undefined {
    if (cell) return this.#na?.has(folded(cell)) ? undefined : question.read(cell);
    if (this.#na && (question.isRanking || !this.#flags.blankAsZero)) return undefined;
    if (!question.isRanking) return [];
    throw invalid('The cell is empty.', 'Fill it in, or pass --na "" to leave it out of the mean.');
  }

  /** Reads a row's group and choices. */
  read(row: CsvRow): AnsweredRow {
    const names = row.texts.slice(0, this.#by.length);
    if (!this.#na && names.includes('')) {
      const hint = 'Fill it in, or pass --na "" to make a group of the rows that have none.';
      this.#faults.addAt(
        row.number,
        this.#by[names.indexOf('')],
        invalid('The cell is empty.', hint),
      );
    }
    const group = this.#at(row, this.#by[0], names, () => this.#groups.spell(names));
    const answers = this.questions.map((question, at) =>
      this.#at(row, question.name, undefined, () =>
        this.#answer(question, row.texts[names.length + at] as string),
      ),
    );
    return { ...row, group, answers };
  }

  /** Appends a row's cells. The choices of every question must be known by now. */
  append(cells: bigint[], row: AnsweredRow): void {
    const missing = this.#na && new Set(row.missing);
    for (const { name, index, choices } of this.#fields) {
      const answer = row.answers[index];
      if (choices) cells.push(...this.#at(row, name, [], () => choices.cellsOf(answer ?? [])));
      else cells.push(row.amounts[index] as bigint);
      if (missing) cells.push((choices ? answer : !missing.has(index)) ? 1n : 0n);
    }
  }

  /** The layout of the box. `currencies` has one for each column of amounts. */
  layout(currencies: readonly string[]): Layout {
    const [columns, kinds, units]: [string[], ColumnKind[], string[]] = [[], [], []];
    const add = (name: string, kind: ColumnKind, unit = ''): void => {
      columns.push(name);
      kinds.push(kind);
      units.push(unit);
    };
    for (const { name, index, choices } of this.#fields) {
      if (choices) for (const choice of choices.choices) add(`${name} [${choice}]`, 'choice');
      else add(name, 'amount', currencies[index]);
      if (this.#na) add(name, 'count');
    }
    if (columns.length > MAX_COLUMNS) {
      const problem = `A box holds ${MAX_COLUMNS} columns at most, with those for choices and for --na.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Pick fewer with --columns.');
    }
    return {
      columns,
      decimals: this.#flags.decimals ?? 0,
      units,
      by: this.#by.length > 0 ? this.#by : undefined,
      kinds: kinds.some((kind) => kind !== 'amount') ? kinds : undefined,
    };
  }
}
