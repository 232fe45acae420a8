// The one reader of tables. It joins the steps: rows, the header, the start of the data, the cells,
// and the search for totals.
import { checkOptions, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, invalid, located } from '../../runtime/errors.js';
import { readChunks } from '../files.js';
import { asPath, type FilePath, isPath } from '../path.js';
import type { Source } from '../text.js';
import { CellReader, type CsvRow, type CsvSelection, type Selection } from './cells.js';
import { checkDecoded } from './encoding.js';
import { FaultList, Faults } from './faults.js';
import { findFirstRow } from './first-row.js';
import { type CsvHeader, countFilled, type Header, readHeader } from './header.js';
import { type CsvOptions, checkCsvOptions } from './options.js';
import { type Row, readRows } from './records.js';
import { TotalsFinder } from './totals.js';

const TOP_ROWS = 50;

function asSource(file: FilePath | Source): Source {
  if (isPath(file)) return { name: asPath(file), chunks: readChunks(asPath(file)) };
  const chunks = Object(file?.chunks);
  const isIterable = Symbol.asyncIterator in chunks || Symbol.iterator in chunks;
  if (typeof file?.name !== 'string' || !isIterable)
    throw wrongType('file', 'a path, or an object with a name and chunks', file);
  return file;
}

/** Reads ahead. `top` is the rows in which to seek the header, and `taken` all that may be data. */
async function readTop(
  batches: AsyncGenerator<Row[]>,
  { headerRow, firstRow, keepEmptyRows }: CsvOptions,
): Promise<{ top: Row[]; taken: Row[] }> {
  const start = firstRow ?? headerRow ?? 0;
  const [top, taken]: [Row[], Row[]] = [[], []];
  for (let count = 0; count < TOP_ROWS; ) {
    const { done, value } = await batches.next();
    if (done) break;
    for (const row of value) {
      const isFilled = countFilled(row) > 0;
      if (row.number >= start && (isFilled || keepEmptyRows)) taken.push(row);
      if (!isFilled || count >= TOP_ROWS) continue;
      if (row.number >= start || row.number === headerRow || top.length < TOP_ROWS) top.push(row);
      if (row.number >= start) count++;
    }
  }
  return { top, taken };
}

function checkSelection(selection: CsvSelection, { names }: Header, options: CsvOptions): void {
  const { texts = [], amounts = [], floats = [] } = selection;
  const places = [texts, amounts, floats].flat();
  if (places.length === 0 || new Set(places).size < places.length)
    throw invalid('--columns must name one or more columns, each once.');
  for (const place of places) {
    if (!Number.isInteger(place) || names[place] === undefined)
      throw invalid(`A column's place must be from 0 to ${names.length - 1}.`);
    checkDecoded(names[place], options.encoding);
  }
}

/** The rows of a file in any format, and the name by which messages call it. */
export interface Table {
  name: string;
  batches: AsyncGenerator<Row[]>;
}

/** Says which columns to read. `sample` is the first rows below the header. */
export type Select = (header: Header, sample: readonly Row[]) => Selection;

/** A row, and whether the file has had no fault so far. */
export type CheckedRow = [row: CsvRow, isSound: boolean];

/**
 * Reads a table to its end, and then throws all its faults. It yields the rows after a fault too,
 * so that the caller can add to `faults` what it finds in them.
 */
export async function* checkRows(
  { name, batches }: Table,
  select: Select,
  options: CsvOptions,
  faults = new Faults({ name, byLine: options.byLine }),
): AsyncGenerator<CheckedRow> {
  try {
    const { top, taken } = await readTop(batches, options);
    let [header, below, selection]: [Header?, Row[]?, Selection?] = [];
    try {
      [header, below] = readHeader(top, options);
      selection = select(header, below);
      checkSelection(selection, header, options);
    } catch (error) {
      throw located(error, name);
    }
    const firstRow = findFirstRow(name, { top, below }, header, selection, options);
    const data = below.filter(({ number }) => number >= firstRow);
    const cells = new CellReader(name, header, selection, options, data, faults);
    cells.checkForLists(top.slice(0, top.length - data.length), data);
    const { amounts = [] } = selection;
    const isSummed = amounts.length > 0 && !options.keepTotals;
    const totals = isSummed ? new TotalsFinder(name, amounts, options) : undefined;
    // An empty line is a row only in a table of one column.
    const leastCells = options.keepEmptyRows ? Math.min(header.names.length, 2) : Infinity;
    const isData = (row: Row): boolean =>
      row.number >= firstRow && (row.cells.length >= leastCells || row.cells.some(Boolean));

    try {
      for (let rows: Row[] | undefined = taken; rows; rows = (await batches.next()).value) {
        for (const row of rows.filter(isData)) {
          const read = cells.read(row);
          if (!read) continue;
          totals?.add(row, read.amounts);
          yield [read, faults.isEmpty && !cells.needsDecimals && !totals?.fault];
        }
      }
      if (!selection.individual) totals?.finish();
    } catch (error) {
      if (
        !(error instanceof BlindsumError) ||
        error instanceof FaultList ||
        error.code === 'ABORTED'
      )
        throw error;
      faults.add(error); // it ends the reading, as an open quote does
    }
    cells.finish();
    if (totals?.fault) faults.add(totals.fault);
    faults.throwIfAny();
  } finally {
    await batches.return(undefined);
  }
}

/**
 * Reads a table as people and spreadsheets save it, and gives its rows of data. `select` gets the
 * header and says which columns to read. Where the file could be read in two ways, or a row holds
 * the totals of others, it throws `INVALID_ARGUMENT` and names the row and the option that settles
 * it, spelt as a flag. It reads on to the end first, and the message has a line for each kind of
 * fault. A fault may show only after the last row, so use no result before the end.
 *
 * @example
 * ```ts
 * const file = { name: 'costs.csv', chunks: [Buffer.from('name;rent\nnorth;1.200,50\n')] };
 * const rows = readCsv(file, (header) => ({ amounts: [header.find('rent')] }), { decimals: 2 });
 * for await (const { amounts } of rows) console.log(amounts); // [120050n]
 * ```
 */
export async function* readCsv(
  file: FilePath | Source,
  select: (header: CsvHeader) => CsvSelection,
  options: CsvOptions = {},
): AsyncGenerator<CsvRow> {
  checkCsvOptions(options);
  if (typeof select !== 'function') throw wrongType('select', 'a function', select);
  const source = asSource(file);
  const checked = (header: CsvHeader): CsvSelection => {
    const selection = select(header);
    checkOptions(selection, [
      'texts',
      'emptyTexts',
      'amounts',
      'floats',
      'exhaustive',
      'individual',
    ]);
    return selection;
  };
  const table = { name: source.name, batches: readRows(source, options) };
  for await (const [row, isSound] of checkRows(table, checked, options)) if (isSound) yield row;
}
