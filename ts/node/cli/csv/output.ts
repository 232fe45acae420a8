import { stringify } from 'csv-stringify/sync';

/** Rows as CSV. Their text may be a stranger's, which neither a spreadsheet nor a terminal may run. */
export function safeCsv(rows: readonly (readonly (string | number)[])[]): string {
  const plain = rows.map((row) => row.map((cell) => String(cell).replace(/\p{Cc}+/gu, ' ')));
  return stringify(plain, { escape_formulas: true });
}
