// `combine`, and `sum`, which is the same for keys that add and refuses all others.
import type { Command } from 'commander';
import type { AnyPublicKey } from '../../../core/public-key.js';
import { invalid } from '../../../runtime/errors.js';
import type { Source } from '../../text.js';
import { TotalContents } from '../box/contents.js';
import type { Summary } from '../box/format.js';
import { readBoxes } from '../box/read.js';
import { Totals } from '../box/totals.js';
import { writeBox } from '../box/write.js';
import { RESULT_NAMES, readPublicKey } from '../keys.js';
import {
  addOutputFlags,
  insecureOption,
  type KeyOptions,
  keyOption,
  type OutputOptions,
} from '../options.js';
import { writeText } from '../output.js';
import { type Batch, RowCount } from '../sheet.js';
import { openSources } from '../streams.js';
import { remark, withProgress } from '../terminal.js';

type Options = KeyOptions & OutputOptions;

/** Combines all rows, and yields the total as one batch, with a row for each group. */
async function* combineRows(
  publicKey: AnyPublicKey,
  sources: Source[],
  { out }: Options,
): AsyncGenerator<Batch<Uint8Array> & Summary> {
  const contents = new TotalContents(publicKey, out);
  const totals = new Totals(publicKey);
  const rowCount = new RowCount();
  let last: Batch<Uint8Array> | undefined;
  for await (const batch of readBoxes(sources, publicKey)) {
    rowCount.add(batch);
    await totals.add(batch);
    await contents.add(batch.blocks);
    last = batch;
  }
  if (!last) return;
  const summary = contents.summary();
  remark(`${publicKey.operation === 'add' ? 'Added' : 'Combined'} ${rowCount}.`);
  const { cells, groups } = totals.rows();
  yield { ...last, ...summary, cells, groups: last.by && groups };
}

async function combine(publicKey: AnyPublicKey, paths: string[], options: Options): Promise<void> {
  await withProgress(publicKey.operation === 'add' ? 'Adding' : 'Combining', ({ onProgress }) =>
    writeText(writeBox(combineRows(publicKey, openSources(paths, onProgress), options)), options),
  );
}

async function sum(paths: string[], options: Options): Promise<void> {
  const publicKey = await readPublicKey(options);
  if (publicKey.operation === 'add') return combine(publicKey, paths, options);
  throw invalid(
    `The scheme ${publicKey.scheme} gives ${RESULT_NAMES[publicKey.operation]}, not a sum.`,
    'If that is what you want, use "blindsum combine".',
  );
}

function addCommand(program: Command, name: string, description: string): Command {
  const command = program
    .command(name)
    .description(description)
    .argument(
      '[boxes...]',
      'from "blindsum encrypt" or from this command (default: standard input)',
    )
    .addOption(keyOption('public'))
    .addOption(insecureOption());
  return addOutputFlags(command);
}

export function addCombine(program: Command): void {
  const sums =
    'add up each column of one or more boxes, into a box of one row, or one for each group';
  addCommand(program, 'sum', sums).action(sum);
  const combines = "like sum, but by the key's own operation: a sum, an XOR or a product";
  addCommand(program, 'combine', combines).action(async (paths: string[], options: Options) =>
    combine(await readPublicKey(options), paths, options),
  );
}
