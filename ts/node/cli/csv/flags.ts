// The flags of every command that reads a CSV file.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { wholeNumber } from '../options.js';
import { splitRow } from './records.js';

function separator(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t';
  if (/^[^"\r\n\d]$/.test(text)) return text;
  throw new InvalidArgumentError('It must be one character, or "tab".');
}

/** For any table. */
export function addTableFlags(command: Command): Command {
  return command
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
    .option('--keep-totals', 'take a row as data even if it looks like a row of totals');
}

/** For a table of numbers. */
export function addAmountFlags(command: Command): Command {
  return addTableFlags(command)
    .option(
      '-c, --columns <names>',
      'the columns to take, by name or number, with commas between (default: all)',
      (text, earlier: string[] = []) => [...earlier, ...splitRow(text)],
    )
    .addOption(new Option('--no-header', 'the first row is data').conflicts('headerRow'))
    .option('--blank-as-zero', 'count an empty cell as 0');
}
