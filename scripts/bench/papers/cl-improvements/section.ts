import { type Cell, duration, time } from '../../cells.js';
import { type Figure, measure } from '../../measure.js';
import { addPlot, printRow, printTable } from '../../report.js';
import { pace, sized } from '../../timing.js';
import { beside } from '../cells.js';
import type { Line } from '../plots.js';
import {
  type Conductor,
  type Level,
  RIVALS,
  type Times,
  type Variant,
  WINNERS,
  type Winner,
} from './data.js';
import type { Setting } from './jobs.js';

const MAX_MODULUS_BITS = 4096;
const MIN_PRIME_BITS = 8;
const VARIANTS: Variant[] = ['basic', 'variant', 'basic-plus', 'variant-plus'];

/** At 128-bit security and with full exponents, under the variant that won in the paper. */
interface Sweep {
  messageBits: number;
  primes: number[];
  powers: number[];
}

const SWEEPS: Sweep[] = [
  { messageBits: 256, primes: [1, 2, 4, 8], powers: [1, 2, 4] },
  { messageBits: 3072, primes: [1, 6], powers: [2, 4] },
];
/** The paper's own, but for N = 9, which is more than a key may have. */
const LARGE_SWEEPS: Sweep[] = [
  { messageBits: 256, primes: [1, 2, 3, 4, 5, 6, 7, 8], powers: [1, 2, 3, 4, 5] },
  { messageBits: 3072, primes: [1, 2, 3, 4, 5, 6, 7, 8], powers: [2, 3, 4, 5, 6] },
];

const measured = new Map<string, Figure>();

/** A conductor that stands in several tables is timed once. */
async function measureConductor({
  level,
  messageBits,
  exponents,
  variant,
  primes,
  t,
  crt,
}: Setting & Conductor): Promise<Figure> {
  const subject = JSON.stringify({ level, messageBits, exponents, variant, primes, t, crt });
  const figure = measured.get(subject) ?? (await measure('clConductor', { subject }));
  measured.set(subject, figure);
  return figure;
}

const both = (figure: Figure | string, [encrypt, decrypt]: Times): Cell[] =>
  typeof figure === 'string'
    ? [beside(figure, encrypt), beside(figure, decrypt)]
    : [beside(figure('encrypt'), encrypt), beside(figure('decrypt'), decrypt)];

async function levelTable(level: Level, number: number): Promise<void> {
  printTable(`Das, Jacobson and Scheidler's Tables 2 and ${number}: ${level}-bit security`, [
    'scheme',
    'message bits',
    'exponents',
    '`encrypt`',
    '`decrypt`',
  ]);
  for (const [name, messageBits, exponents, times] of RIVALS[level]) {
    const subject = JSON.stringify({ name, level, messageBits, exponents });
    printRow(
      name,
      String(messageBits),
      exponents,
      ...both(await measure('clRival', { subject }), times),
    );
  }
  const isWanted = (row: Winner): boolean =>
    row.level === level && !(pace.quick && row.messageBits > 256);
  for (const winner of WINNERS.filter(isWanted)) {
    const { variant, primes, t, crt, messageBits, exponents, times } = winner;
    const figure =
      messageBits > MAX_MODULUS_BITS ? 'message too long' : await measureConductor(winner);
    const label = `CL \`${variant}\`, N = ${primes}, t = ${t}${crt ? `, \`${crt}\`` : ''}`;
    printRow(label, String(messageBits), exponents, ...both(figure, times));
  }
}

const winnerFor = (bits: number): Winner =>
  WINNERS.find(
    ({ level, messageBits, exponents }) =>
      level === 128 && messageBits === bits && exponents === 'full',
  ) as Winner;

/** Gives a line of decryption times for each t. */
async function sweep(
  title: string,
  { messageBits, primes: counts, powers }: Sweep,
): Promise<Line[]> {
  printTable(`${title}, ${messageBits}-bit messages`, [
    't',
    ...counts.map((count) => `N = ${count}`),
  ]);
  const lines: Line[] = [];
  for (const t of powers) {
    const row: (Figure | undefined)[] = [];
    for (const primes of counts) {
      const isAllowed = Math.ceil(messageBits / (primes * t)) >= MIN_PRIME_BITS;
      row.push(
        isAllowed ? await measureConductor({ ...winnerFor(messageBits), primes, t }) : undefined,
      );
    }
    printRow(
      String(t),
      ...row.map((figure) =>
        figure ? `${time(figure('encrypt'))}, ${time(figure('decrypt'))}` : 'primes too short',
      ),
    );
    lines.push({
      subject: `t = ${t}`,
      source: 'ours',
      points: counts.map((count, i) => [count, row[i]?.('decrypt')]),
    });
  }
  return lines;
}

async function variants(messageBits: number): Promise<void> {
  const winner = winnerFor(messageBits);
  printTable(
    `The four variants of CL, ${messageBits}-bit messages, N = ${winner.primes}, t = ${winner.t}`,
    ['variant', '`encrypt`', '`decrypt`'],
  );
  for (const variant of VARIANTS) {
    const figure = await measureConductor({ ...winner, variant });
    printRow(`\`${variant}\``, duration(figure('encrypt')), duration(figure('decrypt')));
  }
}

export async function clImprovements(): Promise<void> {
  await levelTable(128, 3);
  if (!pace.quick) await levelTable(192, 4);
  await variants(256);
  for (const one of sized(SWEEPS, SWEEPS.slice(0, 1))) {
    const lines = await sweep('Sweep over N and t', one);
    const { primes, t, times } = winnerFor(one.messageBits);
    addPlot(`cl-improvements-${one.messageBits}`, {
      title: `Decrypting ${one.messageBits}-bit messages, by N and t`,
      x: { name: 'N, the primes of the conductor' },
      y: { name: 'milliseconds' },
      lines: [...lines, { subject: `t = ${t}`, source: 'paper', points: [[primes, times[1]]] }],
    });
  }
}

export async function clImprovementsLarge(): Promise<void> {
  await levelTable(256, 5);
  await variants(3072);
  for (const one of LARGE_SWEEPS) await sweep('Whole sweep over N and t', one);
}
