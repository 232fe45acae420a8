// The rows of a sheet in an .xlsx workbook, as the texts that a CSV file would hold.
import type { Cell, CellValue, Sheet } from 'hucre';
import { aborted } from '../../../runtime/abort.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import { looksLikeAmount } from '../../csv/amounts.js';
import { isCurrency } from '../../csv/currencies.js';
import { folded } from '../../csv/header.js';
import { quoted, quotedList } from '../../csv/messages.js';
import type { Row } from '../../csv/records.js';
import type { Source } from '../../text.js';
import { signal } from '../terminal.js';

export const SIGNATURE_BYTES = 4;
/** A workbook is read whole, and a dense one takes over 200 times its size in memory. */
const MAX_MEGABYTES = 10;
const BATCH_ROWS = 1024;
/** The digits of a float that a spreadsheet shows. The rest are the noise of its arithmetic. */
const SHOWN_DIGITS = 15;

/** Whether a file starts as a ZIP archive does. */
export const isWorkbook = (start: Uint8Array): boolean =>
  Buffer.from(start).toString('latin1') === 'PK\x03\x04';

/** The currency in a number format such as `"$"#,##0` or `#,##0 [$€-407]`. */
function currencyIn(format: string): string | undefined {
  const names = format
    .replace(/\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*]./g, ' $1 ')
    .replaceAll('\\', '');
  return names.match(/[\p{L}\p{Sc}]+/gu)?.find(isCurrency);
}

function numberText(value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  // The reader refuses an exponent that hides digits.
  if (Number.isInteger(value)) return value.toExponential(SHOWN_DIGITS - 1);
  // A fourth decimal keeps 1.234 from being taken for thousands.
  return String(Number(value.toPrecision(SHOWN_DIGITS))).replace(/\.\d{3}$/, '$&0');
}

function textOf(value: CellValue, cell: Cell | undefined): string {
  // A program that writes formulas may leave them for a spreadsheet to calculate.
  if (value === null) return cell?.formula === undefined ? '' : '=';
  if (value instanceof Date) return value.toJSON()?.replace(/(T00:00:00)?\.\d+Z$/, '') ?? '#NUM!';
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (typeof value === 'string') return value.trim();
  const currency = currencyIn(cell?.style?.numFmt ?? '');
  return currency ? `${numberText(value)} ${currency}` : numberText(value);
}

/** A label that is merged over several rows stands for each of them. A number counts once. */
function spreadLabels({ rows, merges = [] }: Sheet): void {
  for (const { startRow, endRow, startCol } of merges) {
    const label = rows[startRow]?.[startCol];
    // Labels that are merged within a header must not make its second row look like the first.
    const isLabel = typeof label === 'string' && !/\d/.test(label);
    if (!isLabel) continue;
    for (const row of rows.slice(startRow + 1, endRow + 1))
      if (row.some((value) => typeof value === 'number')) row[startCol] = label;
  }
}

/** Whether a sheet is one column of prose, as a "Read me" is. */
const isNotes = ({ rows }: Sheet): boolean =>
  rows.every((row) => {
    const [text = '', other] = row.filter((value) => value !== null);
    return other === undefined && typeof text === 'string' && !looksLikeAmount(text);
  });

function pickSheet(name: string, sheets: Sheet[], wanted: string | undefined): Sheet | undefined {
  const shown = sheets.filter(({ hidden, veryHidden }) => !hidden && !veryHidden);
  const namesOf = (list: Sheet[]): string => quotedList(list.map((sheet) => sheet.name));
  if (wanted !== undefined) {
    const sheet =
      sheets.find((one) => folded(one.name) === folded(wanted)) ?? shown[Number(wanted) - 1];
    if (sheet) return sheet;
    throw invalid(`${name} has no sheet ${quoted(wanted)}.`, `Its sheets are ${namesOf(shown)}.`);
  }
  const filled = shown.filter(({ rows }) => rows.some((row) => row.some((cell) => cell !== null)));
  const tables = filled.filter((sheet) => !isNotes(sheet));
  if (filled.length <= 1 || tables.length === 1) return tables[0] ?? filled[0];
  throw invalid(`${name} has the sheets ${namesOf(filled)}.`, 'Pick one with --sheet.');
}

async function bytesOf({ name, chunks }: Source): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    pieces.push(Buffer.from(chunk));
    length += chunk.length;
    if (length <= MAX_MEGABYTES * 1e6) continue;
    const problem = `${name} is a workbook of more than ${MAX_MEGABYTES} MB.`;
    throw new BlindsumError(
      'LIMIT_EXCEEDED',
      problem,
      'Save its sheet as CSV, which has no limit.',
    );
  }
  return Buffer.concat(pieces);
}

/** The rows of the sheet that is `wanted`, or else of the only visible one that holds a table. */
export async function* readWorkbook(
  source: Source,
  wanted: string | undefined,
): AsyncGenerator<Row[]> {
  const { name } = source;
  const bytes = await bytesOf(source);
  const { readXlsx } = await import('hucre/xlsx');
  const { sheets } = await readXlsx(bytes, { readStyles: true }).catch((cause: unknown) => {
    // The library's own message may quote a cell.
    const problem = `${name} is not an .xlsx workbook, or is damaged or too large.`;
    throw invalid(problem, { hint: 'Save it again, as .xlsx or as CSV.', cause });
  });
  const sheet = pickSheet(name, sheets, wanted);
  if (!sheet) return;
  spreadLabels(sheet);
  const { rows, cells } = sheet;
  for (let from = 0; from < rows.length; from += BATCH_ROWS) {
    if (signal.aborted) throw aborted(signal);
    yield rows.slice(from, from + BATCH_ROWS).map((values, at) => ({
      number: from + at + 1,
      cells: values.map((value, column) => textOf(value, cells?.get(`${from + at},${column}`))),
      end: (bytes.length * (from + at + 1)) / rows.length,
      separator: ',',
    }));
  }
}
