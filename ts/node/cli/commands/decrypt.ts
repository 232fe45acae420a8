import type { Command } from 'commander';
import type { Bounds } from '../../../core/search.js';
import type { AnySecretKey } from '../../../core/secret-key.js';
import { DefaultTable } from '../../../dlog/default-table.js';
import { MAX_BITS } from '../../../dlog/plan.js';
import { caveat, intervalOf } from '../../../dlog/solve.js';
import type { DlogTable } from '../../../dlog/table.js';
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
import { resultHeader, resultRows, STATS, type Stat, statList, termsOf } from '../box/results.js';
import { RESULT_NAMES, readSecretKey } from '../keys.js';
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
import { atCell } from '../sheet.js';
import { openSources } from '../streams.js';
import { signal, withProgress } from '../terminal.js';

interface Options extends KeyOptions, OutputOptions, MaybeRedis {
  table?: string;
  min?: string;
  max?: string;
  unsigned?: boolean;
  modular?: boolean;
  stats?: Stat[];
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

/** Decrypts the amounts, and then the choices and counts, which have no decimals, --min or --max. */
async function decryptBatch(
  secretKey: AnySecretKey,
  table: Table | undefined,
  batch: BoxBatch,
  options: Options,
  report: (fraction: number) => void,
): Promise<bigint[]> {
  const { cells, columns, kinds } = batch;
  const values = cells.map(() => 0n);
  const amountBounds = boundsOf(options, batch.decimals);
  let done = 0;
  for (const areAmounts of [true, false]) {
    const places = [...cells.keys()].filter(
      (cell) => ((kinds?.[cell % columns.length] ?? 'amount') === 'amount') === areAmounts,
    );
    if (places.length === 0) continue;
    const bounds = areAmounts ? amountBounds : { ...amountBounds, min: undefined, max: undefined };
    const outOfRange = outOfRangeExplanation(
      secretKey,
      table,
      bounds,
      areAmounts ? batch.decimals : 0,
    );
    const onProgress = (fraction: number): void =>
      report((done + fraction * places.length) / cells.length);
    const cellOf = (at: number): number => places[at] as number;
    const found = await secretKey
      .decryptMany(
        places.map((cell) => cells[cell] as Uint8Array),
        { ...bounds, table, signal, onProgress },
      )
      .catch((error) =>
        Promise.reject(atCell(explainOutOfRange(error, outOfRange), batch, cellOf)),
      );
    for (const [at, value] of found.entries()) values[cellOf(at)] = value;
    done += places.length;
  }
  return values;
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
    if (options.stats) termsOf(batch, options.stats); // refuses before the slow part
    const values = await decryptBatch(secretKey, table, batch, options, (fraction) =>
      report(searched + fraction * ((read || 1) - searched)),
    );
    if (!options.modular) await checkTotals(secretKey, batch, values);
    searched = read;
    if (isFirst) yield resultHeader(batch, options.stats);
    isFirst = false;
    yield resultRows(batch, values, options.stats);
  }
}

async function decrypt(paths: string[], options: Options): Promise<void> {
  const secretKey = await readSecretKey(options);
  try {
    const { scheme, operation } = secretKey.publicKey;
    if (options.stats && operation !== 'add')
      throw invalid(
        `The scheme ${scheme} gives ${RESULT_NAMES[operation]}, not a sum.`,
        'Leave out --stats.',
      );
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
    .option(
      '--stats <names>',
      `what to print of a total, with commas between: ${STATS.join(', ')}`,
      statList,
    )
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
