import { atMost, bytes, count, duration } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printTable } from '../report.js';

export async function payments(): Promise<void> {
  printTable('A confidential transfer', [
    'group',
    'threads',
    'size',
    'target',
    'prove',
    'verify one',
    'verify, each of 96',
    'zk-sdk proves ranges',
    'and verifies them',
  ]);
  for (const group of ['secp256k1', 'ristretto255']) {
    for (const threads of [1, 2]) {
      const figure = await measure('transfers', { subject: group, threads });
      const spans = ['prove', 'alone', 'batch', 'peerProve', 'peerVerify'].map((name) =>
        duration(figure(name)),
      );
      printRow(
        group,
        count(threads),
        bytes(figure('bytes')),
        atMost(figure('bytes'), 999, bytes),
        ...spans,
      );
    }
  }
}
