import { availableParallelism, freemem } from 'node:os';
import { duration, megabytes, ratio } from '../../cells.js';
import { measure } from '../../measure.js';
import { addPlot, printRow, printTable } from '../../report.js';
import { beside, bitCount, plainCount } from '../cells.js';
import type { Line, Outcome, Pair } from '../plots.js';
import { OPERATIONS, PLAIN_BSGS, RANGES, SCHEMES, TABLE_SIZES, THREADS } from './data.js';
import { DGK_BITS, type Range, type Search, tableBytes } from './sizes.js';

/** A table of 671 MB. The paper's larger ones are in the large section. */
const USUAL_L1 = 28;
const BASELINE = { ranges: [24, 28, 32, 36], entryBits: 20 };
/** The bits of the count of giant steps, which the paper calls l2. */
const THREADED_STEPS = [11, 14, 17, 20];
const CORES = Math.max(...THREADS.filter((count) => count <= availableParallelism()));

type Lookup = (search: Search) => Outcome;

const alone = ({ l, l1 }: Range, most = l1): Search => ({
  l,
  l1: Math.min(l1, most),
  threads: 1,
});
const nameOf = ({ l, l1, threads }: Search): string => `${l} ${l1} ${threads}`;

/** Builds each table once, for all the searches that use it. */
async function measureSearches(wanted: Search[]): Promise<Lookup> {
  const distinct = [...new Map(wanted.map((search) => [nameOf(search), search])).values()];
  const outcomes = new Map<string, Outcome>();
  for (const l1 of new Set(distinct.map((search) => search.l1))) {
    const list = distinct.filter((search) => search.l1 === l1 && search.threads <= CORES);
    const figure =
      tableBytes(l1) < 0.9 * freemem() &&
      (await measure('ecdlpSearches', { subject: JSON.stringify(list), threads: CORES }));
    for (const [place, search] of list.entries())
      outcomes.set(nameOf(search), figure ? figure(String(place)) : 'too little memory');
  }
  return (search) => outcomes.get(nameOf(search)) ?? 'too few cores';
}

async function schemes(): Promise<void> {
  printTable("FastECDLP's Table II: schemes", [
    'scheme',
    '`encrypt`',
    'after `precompute`',
    '`decrypt`',
    '`add`',
    '`scale`',
    'ciphertext bits',
  ]);
  const pairs: Pair[] = [];
  for (const [name, { ms, bits }] of Object.entries(SCHEMES)) {
    const figure = await measure('ecdlpScheme', { subject: JSON.stringify(name), threads: CORES });
    const label = name === 'DGK' ? `DGK, only ${DGK_BITS} bits here` : name;
    printRow(
      label,
      ...OPERATIONS.map((operation, i) => beside(figure(operation), ms[i])),
      beside(figure('bits'), bits, bitCount),
    );
    for (const operation of ['encrypt', 'decrypt'] as const)
      pairs.push({
        label: `${label}: ${operation}`,
        ours: figure(operation),
        paper: ms[OPERATIONS.indexOf(operation)],
      });
  }
  addPlot('fast-ecdlp-schemes', { title: 'Schemes on 48-bit plaintexts, one thread', pairs });
}

/** Gives the lines for the plot of ranges. */
async function baseline(): Promise<Line[]> {
  const { ranges, entryBits } = BASELINE;
  const figure = await measure('ecdlpBaseline', { subject: JSON.stringify(BASELINE) });
  printTable("FastECDLP's Table I: plain BSGS", [
    'ℓ',
    "paper's entries",
    "paper's plain BSGS",
    `plain BSGS, 2^${entryBits} entries`,
    `blindsum, 2^${entryBits} entries`,
    'gain',
  ]);
  for (const { l, l1, ms } of PLAIN_BSGS) {
    const here = ranges.includes(l)
      ? [
          duration(figure(`plain ${l}`)),
          duration(figure(`ours ${l}`)),
          ratio(figure(`plain ${l}`) / figure(`ours ${l}`)),
        ]
      : [l <= entryBits ? 'not run: no giant step' : 'not run: too slow', '', ''];
    printRow(String(l), `2^${l1}`, duration(ms), ...here);
  }
  return [
    { subject: 'plain BSGS', source: 'ours', points: ranges.map((l) => [l, figure(`plain ${l}`)]) },
    { subject: 'plain BSGS', source: 'paper', points: PLAIN_BSGS.map(({ l, ms }) => [l, ms]) },
  ];
}

function printSearches(
  title: string,
  rows: typeof TABLE_SIZES,
  timeOf: Lookup,
  most?: number,
): void {
  printTable(title, ['ℓ', 'ℓ₁', 'table', 'search']);
  for (const row of rows) {
    const search = alone(row, most);
    printRow(
      String(row.l),
      beside(search.l1, row.l1, plainCount),
      beside(tableBytes(search.l1), row.gigabytes * 1e9, megabytes),
      beside(timeOf(search), row.ms),
    );
  }
}

const ONE_THREAD = RANGES.map((row) => ({ ...row, ms: row.ms[0] as number }));
const threaded = (steps: number, threads: number): Search => ({
  l: USUAL_L1 + steps,
  l1: USUAL_L1,
  threads,
});

function threads(timeOf: Lookup): void {
  printTable("FastECDLP's Table IV: threads", ['ℓ₂', ...THREADS.map((count) => `T = ${count}`)]);
  const lines: Line[] = [];
  for (const steps of THREADED_STEPS) {
    const paper = RANGES.findLast(({ l, l1 }) => l - l1 === steps)?.ms ?? [];
    const ours = THREADS.map((count) => timeOf(threaded(steps, count)));
    printRow(String(steps), ...ours.map((outcome, i) => beside(outcome, paper[i])));
    for (const [source, row] of [
      ['ours', ours],
      ['paper', paper],
    ] as const)
      lines.push({
        subject: `ℓ₂ = ${steps}`,
        source,
        points: THREADS.map((count, i) => [count, row[i]]),
      });
  }
  addPlot('fast-ecdlp-threads', {
    title: 'One search, by threads',
    x: { name: 'threads', isLog: true },
    lines,
  });
}

export async function fastEcdlp(): Promise<void> {
  await schemes();
  const plain = await baseline();

  const ranges = ONE_THREAD.filter(({ l, l1 }) => l1 <= USUAL_L1 || l % 2 === 0);
  const sizes = TABLE_SIZES.filter(({ l1 }) => l1 <= USUAL_L1);
  const timeOf = await measureSearches([
    ...[...ranges, ...sizes].map((row) => alone(row, USUAL_L1)),
    ...THREADED_STEPS.flatMap((steps) => THREADS.map((count) => threaded(steps, count))),
  ]);

  printSearches("FastECDLP's Table IV: ranges", ranges, timeOf, USUAL_L1);
  addPlot('fast-ecdlp-range', {
    title: 'One search on one thread, by range',
    x: {
      name: 'ℓ, the bits of the range; table sizes differ, as listed',
      ticks: [20, 24, 28, 32, 36, 40, 44, 48, 54],
    },
    lines: [
      {
        subject: 'FastECDLP',
        source: 'ours',
        points: ranges.map((row) => [row.l, timeOf(alone(row, USUAL_L1))]),
      },
      { subject: 'FastECDLP', source: 'paper', points: ONE_THREAD.map(({ l, ms }) => [l, ms]) },
      ...plain,
    ],
  });

  printSearches("FastECDLP's Table VII: table sizes", sizes, timeOf);
  addPlot('fast-ecdlp-table-size', {
    title: 'One 48-bit search on one thread, by table size',
    x: { name: 'megabytes', isLog: true, ticks: [128, 256, 512, 1024, 2048, 4096, 8192] },
    lines: [
      {
        subject: 'FastECDLP',
        source: 'ours',
        points: sizes.map((row) => [tableBytes(row.l1) / 1e6, timeOf(alone(row))]),
      },
      {
        subject: 'FastECDLP',
        source: 'paper',
        points: TABLE_SIZES.map(({ gigabytes, ms }) => [gigabytes * 1000, ms]),
      },
    ],
  });

  threads(timeOf);
}

/** The rows of Tables IV and VII with tables of 1.3 to 5.4 GB. */
export async function fastEcdlpLarge(): Promise<void> {
  const [ranges = [], sizes = []] = [ONE_THREAD, TABLE_SIZES].map((rows) =>
    rows.filter(({ l1 }) => l1 > USUAL_L1),
  );
  const timeOf = await measureSearches([...ranges, ...sizes].map((row) => alone(row)));
  printSearches("FastECDLP's Table IV: ranges, with its largest tables", ranges, timeOf);
  printSearches("FastECDLP's Table VII: its largest tables", sizes, timeOf);
}
