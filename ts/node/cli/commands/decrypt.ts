import type { Command } from 'commander';
import { stringify } from 'csv-stringify/sync';
import type { Bounds } from '../../../core/search.js';
import type { AnySecretKey } from '../../../core/secret-key.js';
import { caveat, intervalOf } from '../../../dlog/solve.js';
import type { DlogTable } from '../../../dlog/table.js';
import { formatScaled } from '../../../encoding/digits.js';
import { BlindsumError } from '../../../runtime/errors.js';
import type { MaybeRedis } from '../../jobs/address.js';
import type { RemoteTable, Workers } from '../../jobs/workers.js';
import { builtInTable, checkTableSuits, productGroup, searchedGroup } from '../../key-table.js';
import { openTable, planOfFile } from '../../table-file.js';
import { parseAmount } from '../amounts.js';
import { readBoxes } from '../box.js';
import { safeCsv } from '../csv/output.js';
import { readSecretKey } from '../keys.js';
import {
  forceOption,
  insecureOption,
  type KeyOptions,
  keyOption,
  type OutputOptions,
  outOption,
  tableOption,
} from '../options.js';
import { writeText } from '../output.js';
import { between, explainMiss } from '../ranges.js';
import { addRedisFlags, withWorkers } from '../redis.js';
import { atCell, inRows } from '../sheet.js';
import { openSources } from '../streams.js';
import { signal, withProgress } from '../terminal.js';

interface Options extends KeyOptions, OutputOptions, MaybeRedis {
  table?: string;
  min?: string;
  max?: string;
  unsigned?: boolean;
}

type Table = DlogTable | RemoteTable;

/** In units of the last decimal. */
function boundsOf(options: Options, decimals: number): Bounds {
  const [min, max] = (['min', 'max'] as const).map((name) => {
    const text = options[name];
    try {
      return text === undefined ? undefined : parseAmount(text, { decimals, decimalMark: '.' });
    } catch {
      const reason = `--${name} must be a plain number with at most ${decimals} decimals, as in the box.`;
      throw new BlindsumError('INVALID_ARGUMENT', reason);
    }
  });
  if (min !== undefined && max !== undefined && min > max)
    throw new BlindsumError('INVALID_ARGUMENT', '--min is above --max. Swap them.');
  if (options.unsigned && max !== undefined && max < 0n)
    throw new BlindsumError(
      'INVALID_ARGUMENT',
      '--max is negative. Raise it, or leave out --unsigned.',
    );
  return { min, max, signed: !options.unsigned };
}

/** Why an amount would not decrypt, in the units of the box. */
function missReason(
  secretKey: AnySecretKey,
  table: Table | undefined,
  bounds: Bounds,
  decimals: number,
): string {
  if (secretKey.usesTable) {
    const searched = intervalOf((table ?? builtInTable(secretKey)).bits, bounds);
    const products = productGroup(secretKey)
      ? `, or for products --group ${productGroup(secretKey)}`
      : '';
    const isRemote = table !== undefined && 'plan' in table;
    const chance = (isRemote ? table.plan : table)?.failureProbability ?? 0;
    return `The amount is not ${between(searched, decimals)}${caveat(chance)}. Build a table with more bits ("blindsum table --group ${searchedGroup(secretKey)} --bits 40"${products}) and pass it${isRemote ? ' to the workers' : ''} as --table, or widen --min and --max.`;
  }
  if (bounds.min !== undefined || bounds.max !== undefined)
    return 'The amount is not within --min and --max. Widen them, or leave them out.';
  const { scheme, plaintextRange } = secretKey.publicKey;
  return `The amount is not ${between(plaintextRange, decimals)}, the range of this ${scheme} key. Combine fewer rows, or use a key with more room.`;
}

/** The options that a key has a use for. It warns of the others. */
function searchOptions(
  { usesTable, publicKey }: AnySecretKey,
  options: Options,
): Pick<Options, 'table' | keyof MaybeRedis> {
  if (usesTable) return options;
  for (const flag of ['table', 'redis'] as const)
    if (options[flag] !== undefined)
      console.error(
        `blindsum: warning: The scheme ${publicKey.scheme} needs no table, so --${flag} is ignored.`,
      );
  return {};
}

async function tableFor(
  secretKey: AnySecretKey,
  path: string | undefined,
  workers: Workers | undefined,
): Promise<Table | undefined> {
  if (path === undefined) return workers?.table({ group: searchedGroup(secretKey), signal });
  if (workers) {
    const { group, bits } = await planOfFile(path);
    checkTableSuits(secretKey, { group });
    return workers.table({ group, bits, signal });
  }
  const table = await withProgress('Opening the table', (watch) => openTable(path, watch));
  checkTableSuits(secretKey, table);
  return table;
}

async function* decryptAll(
  secretKey: AnySecretKey,
  table: Table | undefined,
  paths: string[],
  options: Options,
  report: (fraction: number) => void,
): AsyncGenerator<string> {
  // Searching is the slow part, so the bar catches up with the reading as each batch is searched.
  let [searched, read] = [0, 0];
  const sources = openSources(paths, (fraction) => {
    read = fraction;
  });
  let isFirst = true;
  for await (const batch of readBoxes(sources, secretKey.publicKey.ciphertextBytes)) {
    const { columns, decimals } = batch;
    const bounds = boundsOf(options, decimals);
    const miss = missReason(secretKey, table, bounds, decimals);
    const onProgress = (fraction: number): void =>
      report(searched + fraction * ((read || 1) - searched));
    const values = await secretKey
      .decryptMany(batch.cells, { ...bounds, table, signal, onProgress })
      .catch((error) => Promise.reject(atCell(explainMiss(error, miss), batch)));
    searched = read;
    if (isFirst) yield safeCsv([columns]);
    isFirst = false;
    yield stringify(
      inRows(
        values.map((value) => formatScaled(value, decimals)),
        columns.length,
      ),
    );
  }
}

async function decrypt(paths: string[], options: Options): Promise<void> {
  const secretKey = await readSecretKey(options);
  try {
    const search = searchOptions(secretKey, options);
    await withWorkers(search, async (workers) => {
      const table = await tableFor(secretKey, search.table, workers);
      await withProgress('Decrypting', ({ onProgress }) =>
        writeText(decryptAll(secretKey, table, paths, options, onProgress), {
          ...options,
          secret: true,
        }),
      );
    });
  } finally {
    secretKey.dispose();
  }
}

export function addDecrypt(program: Command): void {
  addRedisFlags(program.command('decrypt'), 'search')
    .description('decrypt every row of a box, as CSV')
    .argument('[boxes...]', 'usually a total from "blindsum sum" (default: standard input)')
    .addOption(keyOption('secret'))
    .addOption(tableOption())
    .option('--min <amount>', 'refuse a lower amount; with a table, 0 halves the search')
    .option('--max <amount>', 'refuse a higher amount')
    .option('--unsigned', 'no amount is negative: a modular scheme gives the plain residue')
    .addOption(insecureOption())
    .addOption(outOption())
    .addOption(forceOption())
    .action(decrypt);
}
