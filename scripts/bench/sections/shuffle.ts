import { availableParallelism } from 'node:os';
import { atMost, duration, megabytes, ratio } from '../cells.js';
import {
  beside,
  PEER_HEADINGS,
  printControl,
  printScaling,
  THREAD_HEADINGS,
} from '../comparison.js';
import { shuffleRows } from '../jobs/shuffle.js';
import { measure } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';

const JOBS = [
  ['`shuffle`', 'prove', 'nobleProve'],
  ['`verifyShuffle`', 'verify', 'nobleVerify'],
] as const;

async function besideNoble(): Promise<void> {
  const figure = await measure('shuffle');
  printTable('A shuffle', PEER_HEADINGS);
  for (const [label, name, peer] of JOBS)
    printRow(label, duration(figure(name)), ...beside(figure, name, [peer, 'noble', 15]));
}

async function growth(): Promise<void> {
  const figure = await measure('shuffleGrowth');
  const sizes = [1, 10].map((factor) => `${factor * shuffleRows()} rows`);
  printTable('A longer shuffle', ['job', ...sizes, 'ratio', 'target']);
  for (const [label, name] of JOBS) {
    const [few, many] = [figure(`${name}/few`), figure(`${name}/many`)];
    printRow(label, duration(few), duration(many), ratio(many / few), atMost(many / few, 11));
  }
  printRow('peak memory of the process', '', megabytes(figure('peakBytes')), '', '');
}

async function threads(): Promise<void> {
  const title = 'A shuffle on two threads';
  if (availableParallelism() < 2) return printSkipped(title, 'there is one core');
  const figure = await measure('threadedShuffle', { threads: 2 });
  printTable(title, THREAD_HEADINGS);
  for (const [label, name] of JOBS) printScaling(label, figure(`${name}/1`), figure(`${name}/2`));
  printControl(figure);
}

export async function shuffle(): Promise<void> {
  await besideNoble();
  await growth();
  await threads();
}
