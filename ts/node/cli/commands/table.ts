import { rm, stat } from 'node:fs/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { GROUP_CHOICES } from '../../../core/groups.js';
import type { TableJournal } from '../../../dlog/assembly.js';
import type { TableOptions } from '../../../dlog/plan.js';
import { type BuildOptions, DlogTable } from '../../../dlog/table.js';
import { asChoice } from '../../../runtime/arguments.js';
import { type BlindsumError, invalid, located } from '../../../runtime/errors.js';
import { fileJournal } from '../../file-journal.js';
import { checkWritable, readChunks } from '../../files.js';
import type { MaybeRedis } from '../../jobs/address.js';
import { saveTable } from '../../table-file.js';
import { byteSize, fileName, forceOption, wholeNumber } from '../options.js';
import { printLines } from '../output.js';
import { addRedisFlags, withWorkers } from '../redis.js';
import { remark, signal, withProgress } from '../terminal.js';

interface Part {
  part: number;
  parts: number;
}

interface Options extends TableOptions, MaybeRedis {
  out?: string;
  force?: boolean;
  plan?: boolean;
  part?: Part;
  merge?: string[];
}

const SHAPE_FLAGS = ['bits', 'maxBytes', 'group', 'security', 'method', 'shards', 'buildSteps'];

function partOfBuild(text: string): Part {
  const [, part, parts] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.map(Number) ?? [];
  if (!part || !parts || part > parts)
    throw new InvalidArgumentError('It must be one of several, such as 2/8.');
  return { part, parts };
}

function printPlan(wanted: TableOptions): Promise<void> {
  const rounded = (name: string, value: unknown): unknown =>
    /Seconds|Probability/.test(name) ? Number((value as number).toPrecision(2)) : value;
  return printLines(JSON.stringify(DlogTable.plan(wanted), rounded, 2));
}

async function withJournal<T>(
  path: string,
  work: (journal: TableJournal) => Promise<T>,
): Promise<T> {
  const journal = await fileJournal(path, { signal, waitMs: 0 });
  try {
    if ((await stat(path)).size > 0) remark(`Going on from ${path}.`);
    return await work(journal);
  } catch (error) {
    throw (error as BlindsumError).code === 'INVALID_TABLE' ? located(error, path) : error;
  } finally {
    await journal.close();
  }
}

async function buildPart(wanted: BuildOptions, own: Part, out: string): Promise<void> {
  await withJournal(out, (journal) =>
    withProgress('Building', (watch) =>
      DlogTable.buildPart({ ...wanted, ...own, journal, ...watch }),
    ),
  );
  console.error(`Wrote ${out}: part ${own.part} of ${own.parts}, for "blindsum table --merge".`);
}

function merge(paths: string[]): Promise<DlogTable> {
  return withProgress('Merging', (watch) => DlogTable.merge(paths.map(readChunks), watch)).catch(
    (error: BlindsumError) => {
      throw error.index === undefined ? error : located(error, paths[error.index] as string);
    },
  );
}

async function save(table: DlogTable, out: string, overwrite: boolean): Promise<void> {
  await withProgress('Saving', (watch) => saveTable(table, out, { overwrite, ...watch }));
  const { byteLength, method, bits } = table;
  console.error(`Wrote ${out}: ${byteLength} bytes (${method}), for values of up to ${bits} bits.`);
}

async function buildWhole(wanted: BuildOptions, out: string, overwrite: boolean): Promise<void> {
  const build = (journal?: TableJournal): Promise<DlogTable> =>
    withProgress('Building', (watch) => DlogTable.create({ ...wanted, journal, ...watch }));
  if (wanted.method === 'bsgs') return save(await build(), out, overwrite);
  const work = `${out}.work`;
  await withJournal(work, async (journal) => save(await build(journal), out, overwrite));
  await rm(work, { force: true });
}

async function table({ redis, redisWaitSeconds, ...options }: Options): Promise<void> {
  const { out, force: overwrite = false, plan, part, merge: parts, ...wanted } = options;
  if (part || redis !== undefined) {
    const name = `--method with ${part ? '--part' : '--redis'}`;
    wanted.method = asChoice(wanted.method ?? 'kangaroo', name, ['kangaroo']);
  }
  if (plan) return printPlan(wanted);
  if (out === undefined) throw invalid('Say where to save the table, with --out.');
  const { method } = DlogTable.plan(wanted);
  if (!part) await checkWritable(out, { overwrite }); // before the long wait
  if (parts) return save(await merge(parts), out, overwrite);
  await withWorkers({ redis, redisWaitSeconds }, (workers) => {
    const building = { ...wanted, method, workers };
    return part ? buildPart(building, part, out) : buildWhole(building, out, overwrite);
  });
}

export function addTable(program: Command): void {
  addRedisFlags(program.command('table'), 'build a kangaroo table')
    .description(
      'build a table for decrypting large values; it holds no secret, and suits any key of its group',
    )
    .option('-o, --out <file>', 'where to save it', fileName)
    .option(
      '-b, --bits <count>',
      'decrypt every value whose size is below 2^count (default: 32)',
      wholeNumber,
    )
    .option('--max-bytes <size>', 'such as 173MB (default: by bits, at most 720MB)', byteSize)
    .addOption(
      new Option('--group <name>', "the key's group (default: secp256k1)").choices(GROUP_CHOICES),
    )
    .option('--security <bits>', 'with --group modp: 112, 128 or 192 (default: 128)', wholeNumber)
    .addOption(
      new Option(
        '--method <name>',
        'a kangaroo build that is cut short goes on when run again (default: auto)',
      ).choices(['auto', 'bsgs', 'kangaroo']),
    )
    .option('--build-steps <count>', 'for kangaroo: twice the steps halve a search', wholeNumber)
    .option('--shards <count>', 'for bsgs (default: one for every 4GB)', wholeNumber)
    .option('--plan', 'build nothing, and print the method, size and times as JSON')
    .option('--part <i/n>', 'build only this share of a kangaroo table, such as 2/8', partOfBuild)
    .addOption(
      new Option('--merge <parts...>', 'make the table from the files of all its parts').conflicts([
        ...SHAPE_FLAGS,
        'plan',
        'part',
        'redis',
      ]),
    )
    .addOption(forceOption())
    .action(table);
}
