import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { atMost, bytes, duration, megabytes, ratio } from '../cells.js';
import { beside, PEER_HEADINGS, type Peer, printScaling, THREAD_HEADINGS } from '../comparison.js';
import { recordSizes } from '../election.js';
import { withFolder } from '../folder.js';
import { PROOFS } from '../jobs/proofs.js';
import { measure } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';

async function ballots(): Promise<void> {
  const figure = await measure('ballots');
  const row = (label: string, name: string, ...peers: Peer[]): void => {
    for (const [place, peer] of peers.entries())
      printRow(label, place === 0 ? duration(figure(name)) : '', ...beside(figure, name, peer));
  };
  printTable('A ballot', PEER_HEADINGS);
  row(
    'encrypt, prove and sign',
    'make',
    ['nobleMake', 'noble', 10],
    ['nobleMakeUnsafe', 'noble in variable time'],
  );
  row(
    '`castMany`, per ballot',
    'batch',
    ['nobleEach', 'noble one by one', 15],
    ['nobleBatch', 'noble in a batch', 15],
  );
  row('`castMany` of one', 'alone', ['nobleEach', 'noble']);
  printRow('its size', bytes(figure('bytes')), '', '', '');
}

async function threads(): Promise<void> {
  const title = 'Ballots on two threads';
  if (availableParallelism() < 2) return printSkipped(title, 'there is one core');
  const figure = await measure('threadedBallots', { threads: 2 });
  printTable(title, THREAD_HEADINGS);
  printScaling('`castMany`, per ballot', figure('batch/1'), figure('batch/2'));
}

async function scaling(folder: string): Promise<void> {
  await measure('writeRecords', { subject: folder, threads: Math.min(2, availableParallelism()) });
  const [few, many] = recordSizes();
  const peaks = [`peak memory, ${few}`, `peak memory, ${many}`];
  printTable('A record', ['job', `${few} ballots`, `${many} ballots`, 'ratio', 'target', ...peaks]);
  for (const [label, job] of [
    ['`verifyElection`', 'verifyRecord'],
    ['`tallyElection`', 'tallyRecord'],
  ] as const) {
    const short = await measure(job, { subject: join(folder, String(few)) });
    const long = await measure(job, { subject: join(folder, String(many)) });
    const growth = long('time') / short('time');
    printRow(
      label,
      ...[short('time'), long('time')].map(duration),
      ratio(growth),
      atMost(growth, 11),
      ...[short('peakBytes'), long('peakBytes')].map(megabytes),
    );
  }
}

async function proofs(): Promise<void> {
  const figure = await measure('proofs');
  printTable('Single proofs', ['type', 'prove', 'verify', 'in a batch', 'size']);
  for (const [type, label] of Object.entries(PROOFS)) {
    const cells = ['prove', 'alone', 'batch'].map((job) => duration(figure(`${type}/${job}`)));
    printRow(label, ...cells, bytes(figure(`${type}/bytes`)));
  }
}

export async function voting(): Promise<void> {
  await ballots();
  await threads();
  await withFolder(scaling);
  await proofs();
}
