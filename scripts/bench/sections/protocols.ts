import { atLeast, duration, ratio } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printTable } from '../report.js';

const KEYS = [
  { name: 'dgk', label: 'DGK, 3072 bits', target: 1 },
  { name: 'curve', label: 'secp256k1', target: 4 },
];

export async function protocols(): Promise<void> {
  const figure = await measure('comparison');
  printTable('Comparing private inputs', [
    'key',
    'blindsum',
    'one paillier-bigint decryption',
    'ratio',
    'target',
  ]);
  for (const { name, label, target } of KEYS) {
    const gain = figure('peer') / figure(name);
    printRow(
      label,
      duration(figure(name)),
      duration(figure('peer')),
      ratio(gain),
      atLeast(gain, target),
    );
  }
}
