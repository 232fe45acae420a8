// Elections through the server, from 10 voters to a million.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { POSTGRES_PROGRAMS, PostgresServer } from '../../postgres.js';
import { boardSizes, SENDERS } from '../board.js';
import {
  atLeast,
  atMost,
  count,
  duration,
  kilobytes,
  megabytes,
  ratio,
  showing,
} from '../cells.js';
import { withFolder } from '../folder.js';
import { hasChromium } from '../in-chromium.js';
import { measure } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';
import { median, repeat, sized } from '../timing.js';
import type { Visit } from '../voter.js';

const share = showing('ratio', (value) => `${Math.round(100 * value)}%`);
const perSecond = showing('per second', (value) => Math.round(value).toLocaleString('en'));
const among = (size: number, what: string): string => `${count(size).text} ${what}`;

export async function boardIntake(): Promise<void> {
  const headings = ['storage', 'ballots a second', 'by `castMany`', 'share', 'target'];
  printTable('Ballots over HTTP', [...headings, 'share by processor time']);
  const row = async (label: string, place: string): Promise<void> => {
    const figure = await measure('intake', { subject: place });
    const reached = figure('batch') / figure('http');
    printRow(
      `${label}, ${SENDERS} senders`,
      ...['http', 'batch'].map((name) => perSecond(1000 / figure(name))),
      share(reached),
      atLeast(reached, 0.6, share),
      share(figure('batchCpu') / figure('httpCpu')),
    );
  };
  await withFolder((folder) => row('SQLite', join(folder, 'boards.sqlite')));
  if (!POSTGRES_PROGRAMS) return printSkipped('PostgreSQL', 'it is not installed');
  const postgres = await new PostgresServer().start();
  await row('PostgreSQL', await postgres.newDatabase()).finally(() => postgres.close());
}

export async function boardVoter(): Promise<void> {
  if (!hasChromium("A voter's visit")) return;
  const { withVoters } = await import('../voter.js');
  const sizes = [10, sized(1_000_000, 1000)] as const;
  const [few, many] = [[], []] as [Visit[], Visit[]];
  await withVoters(async (elect) => {
    const [small, large] = [await elect(sizes[0]), await elect(sizes[1])];
    for (const _ of repeat(sized(9, 1))) {
      few.push(await small());
      many.push(await large());
    }
  });
  const medians = (name: keyof Visit) =>
    [few, many].map((visits) => median(visits.map((one) => one[name]))) as [number, number];
  const [bytes, ms] = [medians('bytes'), medians('ms')];
  const [more, slower] = [bytes[1] - bytes[0], ms[1] / ms[0]];
  const columns = sizes.map((size) => among(size, 'voters'));
  printTable("A voter's visit", ['to a signed ballot', ...columns, 'growth', 'target']);
  for (const verdict of [atMost(more, 10e3, kilobytes), atMost(bytes[1], 100e3, kilobytes)])
    printRow('download, gzipped', ...bytes.map(kilobytes), kilobytes(more), verdict);
  printRow('time', ...ms.map(duration), ratio(slower), atMost(slower, 1.2));
}

async function oneMore(folder: string): Promise<void> {
  const [few, , many] = boardSizes();
  const command = await measure('boxCommands', { subject: folder });
  const figure = await measure('oneMore', { subject: folder });
  const columns = [few, many].map((size) => among(size, 'ballots'));
  printTable('One more ballot', ['job', ...columns, 'ratio', 'target']);
  const row = (label: string, times: [few: number, many: number]): void =>
    printRow(
      label,
      ...times.map(duration),
      ratio(times[1] / times[0]),
      atMost(times[1] / times[0], 2),
    );
  row('`send`, over HTTP', [figure('cast/few'), figure('cast/many')]);
  row('`checkReceipt`, over HTTP', [figure('lookup/few'), figure('lookup/many')]);
  for (const name of ['cast', 'find'])
    row(`\`election ${name}\`, start to exit`, [command(`${name}/few`), command(`${name}/many`)]);
}

async function verifying(folder: string): Promise<void> {
  const [, few, many] = boardSizes();
  const short = await measure('verifyRecord', { subject: join(folder, String(few)) });
  const long = await measure('verifyRecord', { subject: join(folder, String(many)) });
  const columns = [few, many].map((size) => among(size, 'ballots'));
  printTable('Verifying a long record', ['`verifyElection`', ...columns, 'ratio', 'target']);
  const [slower, larger] = ['time', 'peakBytes'].map((name) => long(name) / short(name)) as [
    number,
    number,
  ];
  printRow(
    'time',
    duration(short('time')),
    duration(long('time')),
    ratio(slower),
    atMost(slower, 11),
  );
  const peaks = [short('peakBytes'), long('peakBytes')].map(megabytes);
  printRow('peak memory', ...peaks, ratio(larger), atMost(long('peakBytes'), 300e6, megabytes));
}

export function boardGrowth(): Promise<void> {
  return withFolder(async (folder) => {
    await measure('fillBoards', { subject: folder, threads: Math.min(2, availableParallelism()) });
    await oneMore(folder);
    await verifying(folder);
  });
}
