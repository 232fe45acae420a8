import { atLeast, atMost, count, duration, megabytes, showing } from '../cells.js';
import { type Figure, measure } from '../measure.js';
import { printRow, printTable } from '../report.js';
import { KANGAROO_TABLES } from '../tables.js';
import { sized } from '../timing.js';

/** A search's time in Z, and a build's in milliseconds. */
const TARGETS: { subject: string; search: number; build?: number }[] = [
  { subject: '40', search: 1 / 8 },
  { subject: '48', search: 1 / 5, build: 30 * 60e3 },
  { subject: '54', search: 12 },
];

const inZ = showing('ratio', (ratio) =>
  ratio < 1 ? `Z/${Number((1 / ratio).toPrecision(3))}` : `${Number(ratio.toPrecision(3))} Z`,
);

const build = (subject: string): Promise<Figure> =>
  measure('kangarooBuild', { subject, threads: 2 });

export async function kangaroo(): Promise<void> {
  const tables = sized(TARGETS, TARGETS.slice(0, 1));
  printTable('Building kangaroo tables', [
    'range',
    'size',
    'target',
    'on two threads',
    'target',
    'processor time',
  ]);
  for (const { subject, build: limit } of tables) {
    const built = await build(subject);
    const [size, wall] = [built('bytes'), built('wall')];
    printRow(
      `${subject} bits`,
      megabytes(size),
      atMost(size, KANGAROO_TABLES[subject]?.maxBytes ?? 0, megabytes),
      duration(wall),
      limit ? atMost(wall, limit, duration) : '',
      duration(built('processor')),
    );
  }
  printTable('Searching kangaroo tables', [
    'range',
    'median search',
    'planned mean',
    'Z',
    'ratio',
    'target',
  ]);
  for (const { subject, search } of tables) {
    const figure = await measure('kangarooSearch', { subject });
    const share = figure('decrypt') / figure('Z');
    const spans = ['decrypt', 'planned', 'Z'].map(figure).map(duration);
    printRow(`${subject} bits`, ...spans, inZ(share), atMost(share, search, inZ));
  }
}

/** About 20 minutes on two cores, but a single search may take several times its mean. */
export async function kangaroo64(): Promise<void> {
  const subject = sized('64', '40');
  const built = await build(subject);
  const search = await measure('kangarooOnce', { subject, threads: 2 });
  printTable('One value of 64 bits', ['job', 'time', 'processor time', 'values solved', 'target']);
  const spans = (figure: Figure): ReturnType<typeof duration>[] =>
    ['wall', 'processor'].map(figure).map(duration);
  printRow(`building ${megabytes(built('bytes')).text}`, ...spans(built), '', '');
  printRow(
    'search',
    ...spans(search),
    count(search('solved')),
    atLeast(search('solved'), 1, count),
  );
}
