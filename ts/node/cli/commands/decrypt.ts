import type { Command } from 'commander';
import { stringify } from 'csv-stringify/sync';
import type { Bounds } from '../../../core/search.js';
import type { AnySecretKey } from '../../../core/secret-key.js';
import { DefaultTable } from '../../../dlog/default-table.js';
import { MAX_BITS } from '../../../dlog/plan.js';
import { caveat, intervalOf } from '../../../dlog/solve.js';
import type { DlogTable } from '../../../dlog/table.js';
import { formatScaled } from '../../../encoding/digits.js';
import { invalid } from '../../../runtime/errors.js';
import { hasReadyTable } from '../../../tables/by-group.js';
import { parseAmount } from '../../csv/amounts.js';
import type { MaybeRedis } from '../../jobs/address.js';
import type { RemoteTable, Workers } from '../../jobs/workers.js';
import {
  builtInOf,
  builtInTable,
  checkTableSuits,
  productGroup,
  searchedGroup,
} from '../../key-table.js';
import { openTable, planOfFile } from '../../table-file.js';
import { checkUnwrapped } from '../box/bound.js';
import { mayBeTotal } from '../box/parser.js';
import { type BoxBatch, readBoxes } from '../box/read.js';
import { safeCsv } from '../csv/output.js';
import { readSecretKey } from '../keys.js';
import {
  addOutputFlags,
  insecureOption,
  type KeyOptions,
  keyOption,
  type OutputOptions,
  tableOption,
} from '../options.js';
import { writeText } from '../output.js';
import { between, type Explanation, explainOutOfRange } from '../ranges.js';
import { addRedisFlags, withWorkers } from '../redis.js';
import { atCell, inRows } from '../sheet.js';
import { openSources } from '../streams.js';
import { signal, withProgress } from '../terminal.js';

interface Options extends KeyOptions, OutputOptions, MaybeRedis {
  table?: string;
  min?: string;
  max?: string;
  unsigned?: boolean;
  modular?: boolean;
}

type Table = DlogTable | RemoteTable | DefaultTable;

/** The bounds that the flags set, in units of the last decimal. */
function boundsOf(options: Options, decimals: number): Bounds {
  const [min, max] = (['min', 'max'] as const).map((name) => {
    const text = options[name];
    try {
      return text === undefined ? undefined : parseAmount(text, { decimals, decimalMark: '.' });
    } catch {
      const problem = `--${name} must be a plain number with at most ${decimals} decimals, as in the box.`;
      throw invalid(problem);
    }
  });
  if (min !== undefined && max !== undefined && min > max)
    throw invalid('--min is above --max.', 'Swap them.');
  if (options.unsigned && max !== undefined && max < 0n)
    throw invalid('--max is negative.', 'Raise it, or leave out --unsigned.');
  return { min, max, signed: !options.unsigned, modular: options.modular };
}

/** Says why an amount would not decrypt, in the units of the box. */
function outOfRangeExplanation(
  secretKey: AnySecretKey,
  given: Table | undefined,
  bounds: Bounds,
  decimals: number,
): Explanation {
  if (secretKey.usesTable) {
    const table = given ?? builtInTable(secretKey);
    const searched = intervalOf(table.bits, bounds);
    const products = productGroup(secretKey)
      ? `, or for products --group ${productGroup(secretKey)}`
      : '';
    const moreBits = table.bits < 40 ? 40 : Math.min(table.bits + 4, MAX_BITS);
    const isRemote = 'plan' in table && !(table instanceof DefaultTable);
    const chance = ('plan' in table ? table.plan : table).failureProbability;
    return {
      problem: `The amount is not ${between(searched, decimals)}${caveat(chance)}.`,
      hint: `Build a table with more bits ("blindsum table --group ${searchedGroup(secretKey)} --bits ${moreBits}"${products}) and pass it${isRemote ? ' to the workers' : ''} as --table, or widen --min and --max.`,
    };
  }
  const { scheme, plaintextRange, modular } = secretKey.publicKey;
  const range = `${between(plaintextRange, decimals)}, the range of this ${scheme} key`;
  const isGuarded = !modular && !bounds.modular && bounds.signed;
  if (bounds.min !== undefined || bounds.max !== undefined)
    return {
      problem: `The amount is not within --min and --max${isGuarded ? `, or not ${range}` : ''}.`,
      hint: 'Widen them, or leave them out.',
    };
  const residue = isGuarded ? ' If it is meant as a residue, pass --modular.' : '';
  return {
    problem: `The amount is not ${range}: a total has outgrown it, or the ciphertext is damaged.`,
    hint: `Combine fewer rows, or encrypt them under a key with more room.${residue}`,
  };
}

async function checkTotals(key: AnySecretKey, batch: BoxBatch, values: bigint[]): Promise<void> {
  let first = 0;
  for (const block of batch.blocks) {
    const end = first + block.cells.length;
    if (mayBeTotal(block))
      await checkUnwrapped(key, values.slice(first, end), block.summary ?? {}).catch((error) =>
        Promise.reject(atCell(error, batch, (column) => first + column)),
      );
    first = end;
  }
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
  if (path === undefined) {
    const group = searchedGroup(secretKey);
    if (workers) return workers.table({ group, signal });
    return group && hasReadyTable(group) ? builtInOf(group) : undefined;
  }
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
  for await (const batch of readBoxes(sources, secretKey.publicKey)) {
    const { columns, decimals } = batch;
    const bounds = boundsOf(options, decimals);
    const outOfRange = outOfRangeExplanation(secretKey, table, bounds, decimals);
    const onProgress = (fraction: number): void =>
      report(searched + fraction * ((read || 1) - searched));
    const values = await secretKey
      .decryptMany(batch.cells, { ...bounds, table, signal, onProgress })
      .catch((error) => Promise.reject(atCell(explainOutOfRange(error, outOfRange), batch)));
    if (!options.modular) await checkTotals(secretKey, batch, values);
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
  const command = addRedisFlags(program.command('decrypt'), 'search')
    .description('decrypt every row of a box, as CSV')
    .argument('[boxes...]', 'usually a total from "blindsum sum" (default: standard input)')
    .addOption(keyOption('secret'))
    .addOption(tableOption())
    .option('--min <amount>', 'refuse a lower amount; with a table, 0 halves the search')
    .option('--max <amount>', 'refuse a higher amount')
    .option(
      '--unsigned',
      'no amount is negative: without a table, print the residue that is not negative',
    )
    .option('--modular', 'print the residue, even of a total that may have wrapped around')
    .addOption(insecureOption());
  addOutputFlags(command).action(decrypt);
}
