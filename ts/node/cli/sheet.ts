// Rows of encrypted or plain cells, a batch at a time, which remember where they came from.
import { BlindsumError, located } from '../../runtime/errors.js';
import { placeOf, quotedList } from '../csv/messages.js';

/** The most bytes of ciphertext in one row, whose line must fit in a string. */
export const MAX_ROW_BYTES = 2 ** 28;
/** A batch ends at either limit: enough to keep threads busy, in a few megabytes. */
export const BATCH_CELLS = 32768;
export const BATCH_BYTES = 5e6;

export interface Layout {
  columns: string[];
  decimals: number;
  /** The currency sign of each column, or ''. */
  units?: string[] | undefined;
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
}

/** Counts the rows of batches, to say what a command has read. */
export class RowCount {
  #rows = 0;
  #columns: string[] = [];

  add({ rows, columns }: Batch<unknown>): void {
    this.#rows += rows.length;
    this.#columns = columns;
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
