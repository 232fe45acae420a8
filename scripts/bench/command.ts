// The benchmark's command line.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { ROOT } from '../run.js';
import { updatePages } from './docs.js';
import {
  checkNames,
  chooseSections,
  EVERY_SCHEME,
  type Filters,
  LABELS,
  OPERATION_NAMES,
  select,
} from './filters.js';
import { drawPlots } from './papers/draw.js';
import { type Results, readResults, startResults } from './results.js';
import { runSections } from './run.js';
import { RUNTIMES, type Section } from './selection.js';
import { listTargets, summarise } from './targets.js';
import { pace } from './timing.js';

const PAGES = ['docs/benchmarks.md', 'docs/papers.md'];
const DOCS = PAGES.join(' and ');

interface Flags extends Filters {
  json?: string;
  list?: true;
  quick?: true;
  docs?: true;
  from?: string[];
}

type Sections = Record<string, Section>;

/** npm runs a script at the top of the checkout, wherever it was called. */
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);

function writeDocs(runs: Results[]): void {
  const paths = PAGES.map((page) => join(ROOT, page));
  const before = paths.map((path) => readFileSync(path, 'utf8'));
  const { pages, written, unplaced } = updatePages(before, runs);
  for (const [at, path] of paths.entries()) writeFileSync(path, pages[at] as string);
  drawPlots(runs);
  console.log(`Wrote ${written.length} of the tables in ${DOCS}.`);
  for (const title of unplaced) console.log(`Neither has a marker for "${title}".`);
}

function reportSaved(paths: string[], docs: boolean): void {
  const runs = paths.map(fromCaller).map(readResults);
  const done = runs.flatMap(({ sections }) => sections).filter(({ status }) => status === 'done');
  if (docs) writeDocs(runs);
  console.log(summarise(listTargets([...new Map(done.map((last) => [last.name, last])).values()])));
}

async function act(usual: Sections, long: Sections, named: string[], flags: Flags): Promise<void> {
  const all = { ...usual, ...long };
  checkNames('section', named, Object.keys(all));
  const selection = select(flags);
  if (flags.list) {
    console.log(`Sections: ${Object.keys(usual).join(', ')}`);
    console.log(`Sections that run only when named: ${Object.keys(long).join(', ')}`);
    console.log(`Schemes: ${LABELS.join(', ')}`);
    return console.log(`Operations: ${OPERATION_NAMES.join(', ')}`);
  }
  if (flags.from) {
    if (named.length > 0) throw new Error('--from measures nothing, so it takes no sections.');
    return reportSaved(flags.from, flags.docs === true);
  }
  const names = chooseSections(named, Object.keys(usual), flags);
  pace.quick = flags.quick === true;
  const results = startResults({
    quick: pace.quick,
    narrowed: Boolean(flags.scheme ?? flags.operation),
  });
  const path = flags.json
    ? fromCaller(flags.json)
    : join(ROOT, `.cache/bench/${results.started.replaceAll(':', '')}.json`);
  const work = names.map((name) => [name, () => (all[name] as Section)(selection)] as const);
  if (!(await runSections(work, results, path))) process.exitCode = 1;
  if (flags.docs) writeDocs([results]);
}

/** The `long` sections run only when they are named. */
export async function benchmark(usual: Sections, long: Sections): Promise<void> {
  const narrowing = ['scheme', 'operation', 'quick'];
  const program = new Command('npm run bench --')
    .description(
      `Times blindsum beside its peers, and prints Markdown. ${PAGES[0]} has the method.`,
    )
    .argument('[sections...]', 'the sections to run (default: all but the long ones)')
    .option('--scheme <names...>', `only these rows of the section ${EVERY_SCHEME}`)
    .option('--operation <names...>', 'only these of its columns')
    .addOption(new Option('--runtime <name>', 'only what runs there').choices(RUNTIMES))
    .option('--json <file>', 'where the results go (default: a new file in .cache/bench)')
    .option('--list', 'name the sections, schemes and operations')
    .option('--quick', 'cut sizes and samples, to see only that everything works')
    .addOption(new Option('--docs', `write the tables and plots into ${DOCS}`).conflicts(narrowing))
    .addOption(
      new Option(
        '--from <files...>',
        'take saved results, of which later ones win, and measure nothing',
      ).conflicts([...narrowing, 'runtime', 'json']),
    )
    .action((named: string[], flags: Flags) => act(usual, long, named, flags));
  await program.parseAsync().catch((error: Error) => program.error(`error: ${error.message}`));
}
