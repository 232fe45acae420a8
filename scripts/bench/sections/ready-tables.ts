import { atLeast, atMost, duration, ofPeer, ratio } from '../cells.js';
import { measure } from '../measure.js';
import { aptosFiles } from '../peers/aptos.js';
import { printRow, printTable } from '../report.js';

const GAINS = [
  { bits: 48, gain: 100 },
  { bits: 32, gain: 40 },
];

/** About five minutes, nearly all of them the peer's. */
export async function readyTables(): Promise<void> {
  await aptosFiles();
  const figure = await measure('readyTables');
  printTable('Ready tables', ['curve', 'job', 'blindsum', 'beside', 'ratio', 'target']);
  for (const group of ['secp256k1', 'ristretto255']) {
    for (const { bits, gain } of GAINS) {
      const [ours, peer] = [figure(`${group} ${bits}`), figure(`aptos ${bits}`)];
      const times = [duration(ours), ofPeer('Aptos', duration(peer))];
      const job = `decrypt ${bits} bits`;
      printRow(group, job, ...times, ratio(peer / ours), atLeast(peer / ours, gain));
    }
    const [small, unmask] = [figure(`${group} 16`), figure(`${group} unmask`)];
    const times = [duration(small), ofPeer('`unmask`', duration(unmask))];
    printRow(group, 'decrypt 16 bits', ...times, ratio(small / unmask), atMost(small / unmask, 2));
    const [least, most] = [figure(`${group} fixed least`), figure(`${group} fixed most`)];
    const ends = [duration(least), ofPeer('2^32 − 1:', duration(most))];
    printRow(group, '0, with `fixedLength` over 32 bits', ...ends, ratio(least / most), '');
    printRow(group, 'load, and a first value', duration(figure(`${group} load`)), '', '', '');
  }
}
