// Finds a table's header. Where it would have to guess, it asks instead: a row taken for the header
// is a row left out of the totals.
import { invalid } from '../../runtime/errors.js';
import { holdsSecretText } from '../secrets.js';
import { looksLikeAmount } from './amounts.js';
import { checkDecoded } from './encoding.js';
import { quoted, quotedList } from './messages.js';
import type { CsvOptions } from './options.js';
import type { Row } from './records.js';

/** The columns of a table. A column's place counts from 0. */
export interface CsvHeader {
  /** The row that holds the names, or 0 if there is none. */
  readonly row: number;
  /** The name of each column: '' where the header gives none, or `column 1` and so on without one. */
  readonly names: readonly string[];
  /** The place of a column, by its name in any letter case, or else by its number from 1. */
  find(name: string): number;
}

/** A name without its differences of case, spacing and Unicode form. */
export const folded = (name: string): string =>
  name.normalize('NFC').toLowerCase().replace(/\s+/g, ' ');
export const countFilled = ({ cells }: Row): number => cells.filter(Boolean).length;
export const hasAmount = ({ cells }: Row): boolean => cells.some(looksLikeAmount);
/** Survey tools end a header of several rows with each column's identifiers, as JSON. */
export const isMetadata = ({ cells }: Row): boolean =>
  cells.every((cell) => !cell || /^\{".*\}$/.test(cell));

/** What a column is called in a box or a message, even if the header leaves it unnamed. */
export const nameOf = (names: readonly string[], place: number): string =>
  names[place] || `column ${place + 1}`;

export class Header implements CsvHeader {
  readonly row: number;
  readonly names: readonly string[];
  readonly #encoding: string | undefined;
  /** The first two places of each folded name. */
  readonly #places = new Map<string, number[]>();

  constructor(row: number, names: readonly string[], encoding: string | undefined) {
    this.row = row;
    this.names = names;
    this.#encoding = encoding;
    for (const place of names.keys()) {
      const name = folded(nameOf(names, place));
      this.#places.set(name, [...(this.#places.get(name) ?? []).slice(0, 1), place]);
    }
  }

  find(name: string): number {
    const place = this.lookUp(name);
    if (place !== undefined) return place;
    const { names } = this;
    checkDecoded(names.join(), this.#encoding);
    throw invalid(`There is no column ${quoted(name)}.`, `The columns are ${quotedList(names)}.`);
  }

  /** Like `find`, but gives `undefined` if there is no such column. */
  lookUp(name: string): number | undefined {
    const { names } = this;
    const [place, twin] = this.#places.get(folded(name)) ?? [];
    if (place !== undefined && twin !== undefined) {
      const problem = `Columns ${place + 1} and ${twin + 1} are both named ${quoted(name)}.`;
      throw invalid(problem, 'Rename one.');
    }
    if (place !== undefined) return place;
    // Among names such as 0 and 1, a number is more likely a mistaken name than a position.
    if (/^[1-9]\d*$/.test(name) && Number(name) <= names.length && !names.some(looksLikeAmount))
      return Number(name) - 1;
    return undefined;
  }
}

/** The first of the rows that hold the most of these names. */
function rowNaming(top: Row[], wanted: string[]): Row | undefined {
  const scores = top.map(({ cells }) => {
    const names = new Set(cells.map(folded));
    return wanted.filter((name) => names.has(folded(name))).length;
  });
  const best = Math.max(...scores);
  return best > 0 ? top[scores.indexOf(best)] : undefined;
}

/** The rows above the data, and the first row of data if there is one. */
function splitAtData(top: Row[]): [Row[], Row | undefined] {
  const widest = Math.max(...top.map(countFilled));
  const isData = (row: Row): boolean =>
    hasAmount(row) &&
    (2 * countFilled(row) > widest || row.cells.every((cell) => !cell || looksLikeAmount(cell)));
  const first = top.findIndex(isData);
  if (first < 0) return [top, undefined];
  // A title such as "Votes, 2022" has a number in it, but a fuller row of names follows it.
  const next = top[first + 1];
  const isTitle =
    next &&
    !hasAmount(next) &&
    top.slice(0, first + 1).every((row) => countFilled(row) < countFilled(next));
  return isTitle ? [top.slice(0, first + 2), top[first + 2]] : [top.slice(0, first), top[first]];
}

/** The rows that may be the header. Above it may stand titles and notes, which fill fewer cells. */
function headerCandidates(above: Row[]): Row[] {
  const fullest = Math.max(...above.map(countFilled));
  const rows = above.filter((row) => countFilled(row) === fullest);
  return rows.slice(1).some(isMetadata) ? rows.slice(0, 1) : rows;
}

/** The header's row, or `undefined` if the header is optional and there is none. */
function findHeaderRow(top: Row[], options: CsvOptions): Row | undefined {
  const { columns = [], header: mode, findHeader } = options;
  // Numbers say nothing of where the header is, since data holds them too.
  const wanted = columns.filter((name) => !looksLikeAmount(name) && !/^column \d+$/i.test(name));
  const named = rowNaming(top, wanted);
  if (named) return named;
  if (findHeader) return top[findHeader(top.map(({ cells }) => cells))];

  const [above, data] = splitAtData(top);
  const [header, rival] = headerCandidates(above);
  if (mode === 'optional' && data && (!header || 2 * countFilled(header) <= countFilled(data)))
    return undefined;
  if (header && !rival) return header;
  if (wanted[0] !== undefined) {
    const hint =
      'Add a header that names it, or pick columns by number, with --no-header if there is none.';
    throw invalid(`There is no column ${quoted(wanted[0])}.`, hint);
  }
  if (header && rival) {
    const problem = `Rows ${header.number} and ${rival.number} hold no numbers, and either may be the header.`;
    const hint = 'Correct the data, or pass --header-row and --first-row, or --no-header.';
    throw invalid(problem, hint);
  }
  const { number } = top[0] as Row;
  const hint = `If it is the header, pass --header-row ${number}; if there is none, pass --no-header.`;
  throw invalid(`Row ${number} holds numbers, so it may be data.`, hint);
}

/** Names go into a box in the clear, so a key or a password must not pass for a header. */
function checkForSecrets(top: Row[], { columns, header, headerRow }: CsvOptions): void {
  // A key in JSON is spread over cells and rows, and a wallet's is one cell of hex digits.
  const text = top.map(({ cells }) => cells.join()).join('\n');
  if (holdsSecretText(text) || /^(0x)?(?=\d*[a-f])[\da-f]{64}$/i.test(text))
    throw invalid('This holds a secret key, not numbers.', 'Name a CSV file.');
  const [first] = top as [Row];
  const isOneText = top.length === 1 && countFilled(first) === 1 && !hasAmount(first);
  if (!isOneText || header === false || columns || headerRow) return;
  const hint = `If it is a header with no rows, pass --header-row ${first.number}.`;
  throw invalid('This is one cell of text, which the box would show in the clear.', hint);
}

/** Without a header, the first row of data says how many columns there are. */
function numberedColumns(data: Row[], { blankAsZero }: CsvOptions): string[] {
  const used = Math.max(0, ...data.map(({ cells }) => cells.findLastIndex(Boolean) + 1));
  const cells = data[0]?.cells.slice(0, blankAsZero ? undefined : used) ?? [];
  return cells.map((_, place) => nameOf([], place));
}

/** Finds the header in `top`, a file's first rows that are not empty, and gives the rows below too. */
export function readHeader(top: Row[], options: CsvOptions): [Header, Row[]] {
  const { header, headerRow, firstRow = 0, encoding } = options;
  if (top.length === 0)
    throw invalid('The file is empty.', 'It needs a header, then rows of numbers.');
  checkForSecrets(top, options);

  const found =
    headerRow === undefined
      ? header !== false && findHeaderRow(top, options)
      : top.find(({ number }) => number === headerRow);
  if (found) {
    const below = top.filter(({ number }) => number > found.number);
    return [new Header(found.number, found.cells, encoding), below];
  }
  if (headerRow !== undefined)
    throw invalid(`Row ${headerRow} is empty or missing.`, 'Check --header-row.');
  const titles = header === 'optional' ? splitAtData(top)[0].length : 0;
  const data = top.slice(titles).filter(({ number }) => number >= firstRow);
  return [new Header(0, numberedColumns(data, options), encoding), data];
}
