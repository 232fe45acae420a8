// How messages show a table's names and places. None repeats a cell of data, which may be a secret.
import { invalid } from '../../runtime/errors.js';

/** A user's text within a message: short, and with no control characters for a terminal to obey. */
export function quoted(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 60)}…` : text;
  return `"${short.replace(/[\p{Cc}\p{Cf}]/gu, ' ')}"`;
}

export function quotedList(names: readonly string[]): string {
  return names.slice(0, 20).map(quoted).join(', ') + (names.length > 20 ? ' and more' : '');
}

/** A file's name, perhaps with whether its rows are numbered by line. Messages then say "line". */
export type FileName = string | { name: string; byLine: boolean | undefined };

/** Where a row is, or with a column's name, where a cell is. */
export function placeOf(source: FileName, row: number, column?: string): string {
  const { name, byLine } = typeof source === 'string' ? { name: source, byLine: false } : source;
  const place = `${name}, ${byLine ? 'line' : 'row'} ${row}`;
  return column === undefined ? place : `${place}, column ${quoted(column)}`;
}

export const invalidRow = (source: FileName, row: number, problem: string, hint: string) =>
  invalid(`${placeOf(source, row)}: ${problem}`, hint);
