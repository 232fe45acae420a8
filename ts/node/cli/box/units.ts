// Currency signs, which keep dollars from being added to euros.
import { invalid } from '../../../runtime/errors.js';
import { commonCurrency } from '../../csv/currencies.js';
import { quoted } from '../../csv/messages.js';
import type { Layout } from '../sheet.js';
import type { Block } from './parser.js';

/**
 * The currency signs that a box may record in the clear. A sole sign stands for every column, or the
 * box would show which cells of a questionnaire were left blank.
 */
export function publicUnits({ units = [] }: Layout): string[] {
  const [sign = '', other] = new Set(units.filter((unit) => unit !== ''));
  return other === undefined ? units.map(() => sign) : units;
}

/** The signs of all boxes in a command. A column with no sign goes with any. */
export class Units {
  signs: string[] = [];
  readonly #sources: string[] = [];

  add({ source, summary }: Block, { columns }: Layout): void {
    if (!summary?.units) return;
    this.signs = summary.units.map((sign, column) => {
      const known = this.signs[column] ?? '';
      const common = commonCurrency(known, sign);
      if (common !== undefined && common !== known) this.#sources[column] = source;
      if (common !== undefined) return common;
      const problem = `${source} has amounts in ${quoted(sign)}, but ${this.#sources[column]} has ${quoted(known)} in column ${quoted(columns[column] as string)}.`;
      throw invalid(problem, 'Keep the currencies apart, or convert one before you encrypt it.');
    });
  }
}
