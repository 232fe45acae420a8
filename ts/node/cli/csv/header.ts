// Finds a CSV file's header and the columns to read. Where it would have to guess, it asks instead:
// a row taken for the header is a row left out of the totals.
import { BlindsumError, type ErrorCode } from '../../../runtime/errors.js';
import { holdsSecretText } from '../../secrets.js';
import { looksLikeAmount } from '../amounts.js';
import { MAX_COLUMNS, quoted, quotedList } from '../sheet.js';
import type { Row } from './records.js';

export interface HeaderOptions {
  columns?: string[] | undefined;
  /** `false` if the file has none. */
  header?: boolean | undefined;
  headerRow?: number | undefined;
}

export interface Header {
  /** Data starts below this row. */
  row: number;
  names: string[];
  /** Positions of the columns to read. */
  picked: number[];
}

const refuse = (reason: string, code: ErrorCode = 'INVALID_ARGUMENT'): BlindsumError =>
  new BlindsumError(code, reason);
export const folded = (name: string): string =>
  name.normalize('NFC').toLowerCase().replace(/\s+/g, ' ');
const filled = ({ cells }: Row): number => cells.filter(Boolean).length;
const hasAmount = ({ cells }: Row): boolean => cells.some(looksLikeAmount);

/** Above the header may stand titles and notes: rows that fill fewer cells than it does. */
function findHeaderRow(top: Row[], wanted: string[] | undefined): Row {
  // Numbers say nothing of where the header is, since data holds them too.
  const named =
    wanted?.some((name) => !looksLikeAmount(name)) &&
    top.find(({ cells }) => wanted.every((name) => cells.map(folded).includes(folded(name))));
  if (named) return named;

  const widest = Math.max(...top.map(filled));
  const isData = (row: Row): boolean =>
    hasAmount(row) &&
    (2 * filled(row) > widest || row.cells.every((cell) => !cell || looksLikeAmount(cell)));
  const firstData = top.findIndex(isData);
  const above = firstData < 0 ? top : top.slice(0, firstData);
  // A title such as "Votes, 2022" has a number in it, but a row of names follows it.
  const next = top[above.length + 1];
  const titles = top.slice(0, firstData + 1);
  if (
    firstData >= 0 &&
    next &&
    !hasAmount(next) &&
    titles.every((row) => filled(row) < filled(next))
  )
    return next;

  const fullest = Math.max(...above.map(filled));
  const [header, rival] = above.filter((row) => filled(row) === fullest).reverse();
  if (!header) {
    const { number } = top[0] as Row;
    throw refuse(
      `Row ${number} holds numbers, so it may be data. If it is the header, pass --header-row ${number}; if there is none, pass --no-header.`,
    );
  }
  if (rival)
    throw refuse(
      `Rows ${rival.number} and ${header.number} hold no numbers, and either may be the header. Correct the data, or pass --header-row.`,
    );
  return header;
}

function pick(names: string[], wanted: string[] | undefined): number[] {
  const places = new Map<string, number[]>();
  for (const [place, name] of names.entries())
    if (name) places.set(folded(name), [...(places.get(folded(name)) ?? []).slice(0, 1), place]);
  const numbered = (name: string): number[] =>
    /^\d+$/.test(name) && names[Number(name) - 1] && !names.some(looksLikeAmount)
      ? [Number(name) - 1]
      : [];
  const picked = (wanted ?? names.filter(Boolean)).map((name) => {
    const [place, twin] = places.get(folded(name)) ?? numbered(name);
    if (place === undefined)
      throw refuse(`There is no column ${quoted(name)}. The columns are ${quotedList(names)}.`);
    if (twin !== undefined)
      throw refuse(
        `Columns ${place + 1} and ${twin + 1} are both named ${quoted(name)}. Rename one.`,
      );
    return place;
  });
  if (picked.length === 0 || new Set(picked).size < picked.length)
    throw refuse('--columns must name one or more columns, each once.');
  return picked;
}

/** `top` is the first rows of the file that are not empty. */
export function readHeader(
  top: Row[],
  { columns, header = true, headerRow }: HeaderOptions,
): Header {
  const [first] = top;
  if (!first) throw refuse('The file is empty. It needs a header, then rows of numbers.');
  if (top.some(({ cells }) => cells.length > MAX_COLUMNS))
    throw refuse(`A file may have ${MAX_COLUMNS} columns at most. Split it.`, 'LIMIT_EXCEEDED');

  // Names go into the box in the clear, so a key or a password must not pass for a header.
  if (top.some(({ cells }) => cells.some(holdsSecretText)))
    throw refuse('This holds a secret key, not numbers. Name a CSV file.');
  if (
    top.length === 1 &&
    filled(first) === 1 &&
    header &&
    !columns &&
    !headerRow &&
    !hasAmount(first)
  )
    throw refuse(
      `This is one cell of text, which the box would show in the clear. If it is a header with no rows, pass --header-row ${first.number}.`,
    );

  let found: Row | undefined = {
    number: 0,
    end: 0,
    cells: first.cells.map((_, place) => `column ${place + 1}`),
  };
  if (header)
    found =
      headerRow === undefined
        ? findHeaderRow(top, columns)
        : top.find(({ number }) => number === headerRow);
  if (!found) throw refuse(`Row ${headerRow} is empty or missing. Check --header-row.`);
  return { row: found.number, names: found.cells, picked: pick(found.cells, columns) };
}
