// Rows of encrypted or plain cells, a batch at a time, which remember where they came from.
import { BlindsumError, located } from '../../runtime/errors.js';
import { placeOf, quotedList } from '../csv/messages.js';
import type { Group } from './groups.js';

/** The most bytes of ciphertext in one row, whose line must fit in a string. */
export const MAX_ROW_BYTES = 2 ** 28;
/** A batch ends at either limit: enough to keep threads busy, in a few megabytes. */
export const BATCH_CELLS = 32768;
export const BATCH_BYTES = 5e6;

/**
 * What a column holds. A choice is a whole number, whatever the decimals of amounts. A count says
 * how many values are present in each column between the last count and itself.
 */
export const COLUMN_KINDS = ['amount', 'choice', 'count'] as const;
export type ColumnKind = (typeof COLUMN_KINDS)[number];

export interface Layout {
  columns: string[];
  decimals: number;
  /** The currency of each column, or ''. */
  units?: string[] | undefined;
  /** The columns that name each row's group, if there are groups. */
  by?: string[] | undefined;
  /** The kind of each column, unless all hold amounts. */
  kinds?: ColumnKind[] | undefined;
}

export interface Batch<Cell> extends Layout {
  /** The name of its file. */
  source: string;
  /** The file of each row, where they are from several. */
  sources?: string[];
  /** The cells, row by row. */
  cells: Cell[];
  /** The number of each row, as a message should give it. */
  rows: number[];
  /** The group of each row, if there are groups. */
  groups?: Group[] | undefined;
}

/** The names of the columns that the user sees, which leaves out the counts. */
export const valueColumns = ({ columns, kinds }: Layout): string[] =>
  columns.filter((_, column) => kinds?.[column] !== 'count');

/** Counts the rows of batches, to say what a command has read. */
export class RowCount {
  #rows = 0;
  #columns: string[] = [];

  add(batch: Batch<unknown>): void {
    this.#rows += batch.rows.length;
    this.#columns = valueColumns(batch);
  }

  toString(): string {
    return `${this.#rows} ${this.#rows === 1 ? 'row' : 'rows'} of ${quotedList(this.#columns)}`;
  }
}

/** Gives the failure of an item its row and column. Item i is cell `cellOf(i)` of the batch. */
export function atCell(
  error: unknown,
  batch: Batch<unknown>,
  cellOf = (index: number): number => index,
): unknown {
  if (!(error instanceof BlindsumError) || error.index === undefined) return error;
  const [cell, width] = [cellOf(error.index), batch.columns.length];
  const row = Math.floor(cell / width);
  const source = batch.sources?.[row] ?? batch.source;
  return located(error, placeOf(source, batch.rows[row] ?? 0, batch.columns[cell % width] ?? ''));
}

export function inRows<Cell>(cells: Cell[], width: number): Cell[][] {
  return Array.from({ length: cells.length / width }, (_, row) =>
    cells.slice(row * width, (row + 1) * width),
  );
}
