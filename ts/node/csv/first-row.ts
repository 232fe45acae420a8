// Where a table's data starts. No row of data above the header may be dropped, and no further row of
// the header may be counted.
import { invalid } from '../../runtime/errors.js';
import { looksLikeAmount } from './amounts.js';
import type { CsvSelection } from './cells.js';
import { countFilled, folded, type Header, hasAmount, isMetadata } from './header.js';
import { type FileName, invalidRow } from './messages.js';
import type { CsvOptions } from './options.js';
import type { Row } from './records.js';

const isYear = (cell: string): boolean => /^(19[5-9]|20\d)\d$/.test(cell);
const cellsAt = ({ cells }: Row, places: readonly number[]): string[] =>
  places.map((place) => cells[place] ?? '');

/** Refuses numbers above the header in a column that is read, except a year in a short title. */
function checkAbove(
  source: FileName,
  top: Row[],
  header: Header,
  numeric: readonly number[],
): void {
  const hasNumber = (row: Row): boolean =>
    cellsAt(row, numeric).some(
      (cell) =>
        looksLikeAmount(cell) &&
        !(isYear(cell) && (countFilled(row) === 1 || countFilled(row) < header.names.length)),
    );
  const stray = top.find((row) => row.number < header.row && hasNumber(row));
  if (!stray) return;
  const problem = `This holds numbers, but stands above the header in row ${header.row}.`;
  const hint = `Move it below the header, or to leave it out pass --header-row ${header.row}.`;
  throw invalidRow(source, stray.number, problem, hint);
}

/**
 * The rows of words that certainly belong to the header. Either they end in a survey's metadata, or
 * they have words in unread columns of ids, where even a faulty row of data would have numbers.
 */
function furtherHeaderRows(below: Row[], numeric: readonly number[], hasTexts: boolean): Row[] {
  const data = below.find(hasAmount);
  const words = data ? below.slice(0, below.indexOf(data)) : below;
  const metadata = words.slice(0, 2).findLastIndex(isMetadata);
  if (metadata >= 0 || hasTexts || !data) return words.slice(0, metadata + 1);
  const read = new Set(numeric);
  const ids = [...data.cells.keys()].filter(
    (place) => !read.has(place) && looksLikeAmount(data.cells[place] ?? ''),
  );
  const namesIds = (row: Row): boolean =>
    new Set(cellsAt(row, ids).filter(Boolean)).size > 1 &&
    !cellsAt(row, numeric).some((cell) => /^\P{L}*\p{N}/u.test(cell));
  return words.every(namesIds) ? words : [];
}

/** Why the first row below the header may not be data, or '' if there is no doubt. */
function doubtAbout(
  [first, second]: [Row, ...Row[]],
  numeric: readonly number[],
  na: readonly string[],
): string {
  const cells = cellsAt(first, numeric);
  const missing = new Set(na.map(folded));
  const isWord = (cell: string): boolean => /^\P{N}+$/u.test(cell) && !missing.has(folded(cell));
  if (cells.length > 1 && cells.every(isWord))
    return 'has no numbers, and may be a row of units or faulty data';
  if (first.cells.join().includes('(1),(2)'))
    return 'may number the columns, or hold negative amounts';
  if (!second) return '';
  // A ballot may be 1, 2, 3 too, but would not lack the name that the next one has.
  const countsUp = first.cells.filter(Boolean).every((cell, at) => cell === String(at + 1));
  const isNamed = second.cells.some((cell, at) => /\p{L}/u.test(cell) && !numeric.includes(at));
  if (countsUp && countFilled(first) > 1 && isNamed) return 'may number the columns';
  // An amount such as 2000 is too common to be doubted.
  const years = cells.filter(Boolean);
  const areYears = years.every(isYear) && years.some((year) => Number(year) % 50 !== 0);
  const next = cellsAt(second, numeric);
  // A lone amount beside a name is in keeping with any next one of three to five digits.
  const isLone =
    years.length === 1 && countFilled(first) === countFilled(second) && countFilled(first) > 1;
  const follows = (cell = ''): boolean => isYear(cell) || (isLone && /^\D*\d{3,5}\b/.test(cell));
  const yearsContinue = cells.every((cell, at) => !cell || follows(next[at]));
  return areYears && !yearsContinue ? 'may be a second row of the header, with years in it' : '';
}

/** The number of the first row of data. */
export function findFirstRow(
  name: string,
  rows: { top: Row[]; below: Row[] },
  header: Header,
  { texts = [], amounts = [], floats = [] }: CsvSelection,
  { headerRow, firstRow, onSkip, byLine, na = [] }: CsvOptions,
): number {
  const source = { name, byLine };
  const numeric = [...amounts, ...floats];
  if (headerRow === undefined) checkAbove(source, rows.top, header, numeric);
  if (firstRow !== undefined && firstRow <= header.row)
    throw invalid(`${name}: --first-row must be below the header, in row ${header.row}.`);
  if (firstRow !== undefined) return firstRow;
  if (header.row === 0) return (rows.top[rows.top.length - rows.below.length - 1]?.number ?? 0) + 1;

  const skipped = furtherHeaderRows(rows.below, numeric, texts.length > 0);
  const [first, ...rest] = rows.below.slice(skipped.length);
  const doubt = first && doubtAbout([first, ...rest], numeric, na);
  if (first && doubt) {
    const hint = `To leave it out, pass --first-row ${first.number + 1}; if it is data, pass --first-row ${first.number}.`;
    throw invalidRow(source, first.number, `This ${doubt}.`, hint);
  }
  for (const { number } of skipped) onSkip?.(number);
  return (skipped.at(-1)?.number ?? header.row) + 1;
}
