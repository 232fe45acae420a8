import { stringify } from 'csv-stringify/sync';

/** Where a spreadsheet that splits at semicolons, and so ignores our quotes, would start a formula. */
const FORMULA_AFTER_SEMICOLON = /;(?=[\s"]*[-=+@－＝＋＠])/g;

/** Rows as CSV. Their text may be a stranger's, which neither a spreadsheet nor a terminal may run. */
export function safeCsv(rows: readonly (readonly (string | number)[])[]): string {
  const plain = rows.map((row) =>
    row.map((cell) =>
      String(cell)
        .replace(/\p{Cc}+/gu, ' ')
        .replace(FORMULA_AFTER_SEMICOLON, ";'"),
    ),
  );
  return stringify(plain, { escape_formulas: true });
}

/** A cell without the apostrophes with which `safeCsv` disarms formulas. */
export const fromSafeCell = (cell: string): string =>
  cell.replace(/(?<=^|;)'(?=[\s"]*[-=+@－＝＋＠])/g, '');
