import type { Command } from 'commander';
import type { AnyPublicKey } from '../../../core/public-key.js';
import { asCount } from '../../../runtime/arguments.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import type { Remedies } from '../../csv/advice.js';
import { MAX_DECIMALS } from '../../csv/amounts.js';
import { BoundMeter } from '../box/bound.js';
import type { Summary } from '../box/format.js';
import { publicUnits } from '../box/units.js';
import { writeBox } from '../box/write.js';
import { type AmountFlags, readAmounts } from '../csv/amounts.js';
import type { ColumnFlags } from '../csv/columns.js';
import { addAmountFlags, commaList } from '../csv/flags.js';
import { RESULT_NAMES, readPublicKey } from '../keys.js';
import {
  addOutputFlags,
  insecureOption,
  type KeyOptions,
  keyOption,
  type OutputOptions,
  wholeNumber,
} from '../options.js';
import { writeText } from '../output.js';
import { between } from '../ranges.js';
import { atCell, BATCH_BYTES, BATCH_CELLS, type Batch, MAX_ROW_BYTES, RowCount } from '../sheet.js';
import { sizeOf, sourceOf } from '../streams.js';
import { remark, signal, withProgress } from '../terminal.js';

interface Options extends AmountFlags, ColumnFlags, KeyOptions, OutputOptions {
  compress?: boolean;
}

const REMEDIES: Remedies = {
  word: 'Correct it, or pass --na for a mark such as N/A. For a column of words, pass --exclude, --by or --choices.',
  list: 'pass its column to --choices or --ranks',
  empty: 'pass --blank-as-zero, or --na "" to leave it out of the mean',
};

function checkWidth({ columns }: Batch<bigint>, { ciphertextBytes }: AnyPublicKey): void {
  const most = Math.floor(MAX_ROW_BYTES / ciphertextBytes);
  if (columns.length <= most) return;
  const problem = `A box holds ${most} columns at most under this key, whose ciphertexts are long.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Pick fewer with --columns.');
}

async function* encryptAll(
  publicKey: AnyPublicKey,
  path: string | undefined,
  options: Options,
  report: (fraction: number) => void,
): AsyncGenerator<Batch<Uint8Array> & Summary> {
  const meter = new BoundMeter(publicKey);
  const batchCells = Math.min(BATCH_CELLS, Math.ceil(BATCH_BYTES / publicKey.ciphertextBytes));
  const refusal = new BlindsumError(
    'OUT_OF_RANGE',
    `The amount is not ${between(publicKey.plaintextRange, options.decimals)}, the range of this ${publicKey.scheme} key.`,
    'Correct it, or use a key with more room.',
  );
  const limits = { range: publicKey.plaintextRange, refusal };
  const flags = { ...options, avoidIds: true, limits, remedies: REMEDIES };
  const rowCount = new RowCount();
  // Reading runs far ahead of encrypting, so the bar follows the rows. A pipe has no known size,
  // and gets a bar for each batch.
  const size = sizeOf(path);
  let done = 0;
  for await (const batch of readAmounts(sourceOf(path), flags, batchCells)) {
    checkWidth(batch, publicKey);
    rowCount.add(batch);
    const [from, to] = size ? [done, Math.max(done, Math.min(1, batch.end / size))] : [0, 1];
    const onProgress = (fraction: number): void => report(from + fraction * (to - from));
    const cells = await publicKey
      .encryptMany(batch.cells, { signal, onProgress })
      .catch((error) => Promise.reject(atCell(error, batch)));
    done = to;
    meter.add(batch);
    yield {
      ...batch,
      units: publicUnits(batch),
      bound: meter.encrypt(),
      cells: options.compress ? cells.map((cell) => publicKey.compress(cell)) : cells,
    };
  }
  remark(`Encrypted ${rowCount}.`);
}

async function encrypt(path: string | undefined, options: Options): Promise<void> {
  asCount(options.decimals, '--decimals', 0, MAX_DECIMALS);
  const publicKey = await readPublicKey(options);
  if (options.decimals > 0 && publicKey.operation !== 'add') {
    const problem = `The scheme ${publicKey.scheme} gives ${RESULT_NAMES[publicKey.operation]}, which does not keep the decimal point in place.`;
    throw invalid(problem, 'Leave out --decimals, and use whole numbers.');
  }
  const counting = (['na', 'choices', 'ranks'] as const).find((flag) => options[flag]);
  if (counting && publicKey.operation !== 'add') {
    const problem = `The scheme ${publicKey.scheme} gives ${RESULT_NAMES[publicKey.operation]}, and --${counting} needs a sum.`;
    throw invalid(problem, 'Leave it out, or use a key that adds.');
  }
  await withProgress('Encrypting', ({ onProgress }) =>
    writeText(writeBox(encryptAll(publicKey, path, options, onProgress)), options),
  );
}

const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function addEncrypt(program: Command): void {
  const command = addAmountFlags(
    program.command('encrypt'),
    'the columns to take, or ranges such as 3-7 or Jan:Dec (default: all but ids)',
  )
    .description('encrypt the numbers in a CSV or .xlsx file, cell by cell, into a box')
    .argument('[csv]', 'a header, then rows of numbers (default: standard input)')
    .addOption(keyOption('public'))
    .option(
      '-d, --decimals <count>',
      'digits after the point: 2 takes 12.50 exactly',
      wholeNumber,
      0,
    )
    .option(
      '--by <columns>',
      'total each group of rows apart; its name stays in the clear',
      commaList,
    )
    .option('--exclude <columns>', 'leave these out: names, numbers or ranges', commaList)
    .option(
      '--na <marks>',
      'marks of a missing value, such as N/A; an empty cell is then missing too',
      commaList,
    )
    .option(
      '--choices <column>',
      'count each choice that its cells name; "COLUMN=A;B;C" lists them',
      repeated,
    )
    .option(
      '--ranks <column>',
      'like --choices, but take the rank of each choice, from 1',
      repeated,
    )
    .option(
      '--compress',
      'write ciphertexts that are slower to add, and smaller: by 45% on a curve, 25% for cl',
    )
    .addOption(insecureOption());
  addOutputFlags(command).action(encrypt);
}
