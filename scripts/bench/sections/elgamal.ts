import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { atMost, duration, megabytes, showing } from '../cells.js';
import {
  HEADINGS,
  type Peer,
  printComparison,
  printControl,
  printScaling,
  THREAD_HEADINGS,
} from '../comparison.js';
import { withFolder } from '../folder.js';
import { measure, onBothBuilds } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';
import { BSGS_TABLES } from '../tables.js';

const NATIVE = 'libsecp256k1';
/** On a batch, the SIMD build must be the faster. */
const FASTER = 1;

export async function arithmetic(): Promise<void> {
  const builds = await onBothBuilds('arithmetic', 'arithmeticAlone');
  const row = (label: string, name: string, ...peers: Peer[]): void =>
    printComparison(label, name, builds, peers);
  const batch = (label: string, name: string, ...peers: Peer[]): void =>
    printComparison(label, name, builds, peers, FASTER);
  const floor: Peer = ['nativeFloor', `${NATIVE}'s floor`];

  printTable("ElGamal's arithmetic", HEADINGS);
  row(
    '`encrypt`',
    'encrypt',
    ['zkEncrypt', 'zk-sdk', 4],
    ['nobleEncrypt', 'noble', 12],
    ['nativeEncrypt', NATIVE, 1, 'stretch'],
    floor,
  );
  row('`encrypt` after `precompute`', 'encryptPooled');
  batch('`encryptMany`, per item', 'encryptMany', ['zkEncrypt', 'zk-sdk', 7], floor);
  row('`add`', 'add', ['nativeAdd', NATIVE]);
  batch('`sum` of 100,000', 'sum', ['nobleSum', 'noble', 10], ['nativeSum', NATIVE]);
  batch('`dot` with 32-bit weights, per item', 'dot');
  batch('`dot` with 12-bit weights, per item', 'shortDot');
  batch('`decryptMany`, 32 bits, per item', 'decryptMany');
  batch('building 32 bits, 11 MB', 'build32', ['Z', 'Z', 1 / 8]);
  if (!builds[0].has('nativeEncrypt')) printSkipped(NATIVE, '`cc` cannot compile against it');
}

export async function decryption(): Promise<void> {
  const sizes: [label: string, bytes: number, maxBytes: number][] = [];
  printTable("ElGamal's decryption", HEADINGS);
  for (const [bits, { maxBytes, timesZ }] of Object.entries(BSGS_TABLES)) {
    await withFolder(async (folder) => {
      const subject = join(folder, bits);
      const written = await measure('writeTable', {
        subject,
        threads: Math.min(2, availableParallelism()),
      });
      sizes.push([`${bits} bits`, written('bytes'), maxBytes]);
      const builds = await onBothBuilds('search', 'searchAlone', subject);
      printComparison(`\`decrypt\`, ${bits} bits`, 'decrypt', builds, [['Z', 'Z', timesZ]]);
    });
  }
  printTable("ElGamal's tables", ['range', 'size', 'target']);
  for (const [label, size, limit] of sizes)
    printRow(label, megabytes(size), atMost(size, limit, megabytes));
}

export async function threads(): Promise<void> {
  if (availableParallelism() < 2) return printSkipped('Two threads', 'there is one core');
  const batches = await measure('threadedBatches', { threads: 2 });
  const search = await measure('threadedSearch', { threads: 2 });
  printTable('ElGamal on two threads', THREAD_HEADINGS);
  for (const [label, name, figure] of [
    ['`encryptMany`, per item', 'encryptMany', batches],
    ['`sum` of 100,000', 'sum', batches],
    ['`dot`, per item', 'dot', batches],
    ['`decryptMany`, 32 bits, per item', 'decryptMany', batches],
    ['building 32 bits, 11 MB', 'build32', batches],
    ['building 40 bits, 173 MB', 'build40', batches],
    ['`decrypt`, 48 bits', 'decrypt', search],
  ] as const)
    printScaling(label, figure(`${name}/1`), figure(`${name}/2`));
  printRow('building 48 bits, 720 MB', '', duration(search('build')), '', '');
  printControl(batches);

  printTable('Memory with the 720 MB table', ['measure', 'figure', 'target']);
  const fractional = showing('bytes', (size) => `${size.toFixed(2)} B`);
  const [perEntry, beyond] = [search('bytesPerEntry'), search('bytesBeyondTable')];
  printRow('an entry', fractional(perEntry), atMost(perEntry, 5.5, fractional));
  printRow(
    'peak of the process, less the table',
    megabytes(beyond),
    atMost(beyond, 150e6, megabytes),
  );
}
