// The flags of every command that reads a CSV file.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { isSeparator } from '../../csv/options.js';
import { splitRow } from '../../csv/records.js';
import { wholeNumber } from '../options.js';

function separator(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t';
  if (isSeparator(text)) return text;
  throw new InvalidArgumentError('It must be one character, or "tab".');
}

/** Parses a list with commas between its items, for a flag that may be repeated. */
export const commaList = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...splitRow(text),
];

/** Adds the flags for reading any CSV file. `columns` is the help for `--columns`. */
export function addTableFlags(command: Command, columns: string): Command {
  return command
    .option(
      '-c, --columns <names>',
      `by name or number, with commas between: ${columns}`,
      commaList,
    )
    .option('--sheet <name>', 'of an .xlsx file, by name or number (default: the only one)')
    .option('--encoding <name>', 'such as windows-1252 (default: UTF-8, or by byte order mark)')
    .addOption(
      new Option('--decimal-mark <mark>', 'the only one in the file (default: either)').choices([
        '.',
        ',',
      ]),
    )
    .option(
      '--separator <character>',
      'between cells (default: comma, semicolon, tab or bar, as the file has)',
      separator,
    )
    .option('--header-row <number>', 'the row with the column names (default: found)', wholeNumber)
    .addOption(new Option('--no-header', 'the first row is data').conflicts('headerRow'))
    .option('--first-row <number>', 'the first row of data (default: found)', wholeNumber)
    .option('--round', 'round an amount that has too many decimals, halves away from zero')
    .option('--keep-totals', 'take a row as data even if it is the sum of other rows');
}

/** Adds the flags for reading a CSV file of numbers. */
export function addAmountFlags(
  command: Command,
  columns = 'the columns to take (default: all)',
): Command {
  return addTableFlags(command, columns).option('--blank-as-zero', 'count an empty cell as 0');
}
