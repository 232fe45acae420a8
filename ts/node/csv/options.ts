// The options of the CSV reader. The command line has a flag for each, and messages name the flags.
import {
  asChoice,
  asCount,
  asFlag,
  checkCallback,
  checkOptions,
  wrongType,
} from '../../runtime/arguments.js';
import { invalid } from '../../runtime/errors.js';
import { MAX_DECIMALS } from './amounts.js';

/** How {@link readCsv} reads a file. It finds the separator and the header unless it is told. */
export interface CsvOptions {
  /** A WHATWG label, such as `windows-1250`. A byte order mark overrides it. Default: UTF-8. */
  encoding?: string | undefined;
  /** The character between cells. Default: comma, semicolon, tab or bar, as the file has. */
  separator?: string | undefined;
  /** The file's only decimal mark. Default: either, where it cannot be a thousands separator. */
  decimalMark?: '.' | ',' | undefined;
  /** Names that the header has, by which it is found. */
  columns?: readonly string[] | undefined;
  /** `false` if the file has no header, or `'optional'` if a first row of numbers shows that. */
  header?: boolean | 'optional' | undefined;
  /**
   * Finds the header of a table whose data are words too. It gets the first rows that are not empty,
   * and gives the place of the header among them, or -1 if there is none.
   */
  findHeader?: ((rows: readonly (readonly string[])[]) => number) | undefined;
  /** The row that holds the names, from 1. */
  headerRow?: number | undefined;
  /** The first row of data, from 1. The rows between the header and it are skipped. */
  firstRow?: number | undefined;
  /** Amounts are multiplied by 10 to this power, up to 18. Without it they must be whole. */
  decimals?: number | undefined;
  /** Rounds an amount that has more decimals, halves away from zero, instead of refusing it. */
  round?: boolean | undefined;
  /** Reads an empty cell as 0. With `false`, messages do not suggest that. */
  blankAsZero?: boolean | undefined;
  /**
   * The texts that mark a missing number, in any letter case, such as `['N/A']`. With this option
   * an empty cell is missing too, unless `blankAsZero` is set.
   */
  na?: readonly string[] | undefined;
  /** Takes a row of nothing but separators as data, instead of skipping it. */
  keepEmptyRows?: boolean | undefined;
  /** Takes a row as data even if its amounts are the sums of other rows. */
  keepTotals?: boolean | undefined;
  /** Numbers each row by the line on which it starts, as an editor does and a spreadsheet does not. */
  byLine?: boolean | undefined;
  /** Is called with each row below the names that is skipped as a part of the header. */
  onSkip?: ((row: number) => void) | undefined;
}

const SWITCHES = ['round', 'blankAsZero', 'keepEmptyRows', 'keepTotals', 'byLine'] as const;
export const CSV_OPTIONS = [
  'encoding',
  'separator',
  'decimalMark',
  'columns',
  'header',
  'findHeader',
  'headerRow',
  'firstRow',
  'decimals',
  'na',
  ...SWITCHES,
  'onSkip',
] as const;

export const isSeparator = (text: string): boolean => /^[^"\r\n\d]$/.test(text);

export function checkCsvOptions(options: CsvOptions): void {
  checkOptions(options, CSV_OPTIONS);
  const {
    encoding = 'utf-8',
    separator = ',',
    columns = [],
    na = [],
    headerRow,
    firstRow,
  } = options;
  if (typeof encoding !== 'string') throw wrongType('encoding', 'a name', encoding);
  if (typeof separator !== 'string' || !isSeparator(separator))
    throw invalid('--separator must be one character, and no digit, quote or line break.');
  for (const [name, list] of Object.entries({ columns, na }))
    if (!Array.isArray(list) || list.some((text) => typeof text !== 'string'))
      throw invalid(`${name} must be a list of texts.`);
  asChoice(options.decimalMark ?? '.', '--decimal-mark', ['.', ',']);
  asChoice(options.header ?? true, 'header', [true, false, 'optional']);
  for (const name of SWITCHES) asFlag(options[name] ?? false, name);
  asCount(options.decimals ?? 0, '--decimals', 0, MAX_DECIMALS);
  asCount(headerRow ?? 1, '--header-row', 1, Number.MAX_SAFE_INTEGER);
  if (firstRow !== undefined)
    asCount(firstRow, '--first-row', (headerRow ?? 0) + 1, Number.MAX_SAFE_INTEGER);
  checkCallback(options.findHeader, 'findHeader');
  checkCallback(options.onSkip, 'onSkip');
}
