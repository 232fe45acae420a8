import { atLeast, duration, ratio } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printTable } from '../report.js';

const SHAPES = [
  { shape: 'balanced', primes: '1 of 1536 bits' },
  { shape: 'unbalanced', primes: '1 of 800 bits', target: 40 },
  { shape: 'multiprime', primes: '2 of 800 bits' },
];

export async function joyeLibert(): Promise<void> {
  const figure = await measure('joyeLibert');
  printTable('Joye-Libert', [
    'shape',
    'primes that decrypt',
    'blindsum',
    'paillier-bigint',
    'ratio',
    'target',
  ]);
  for (const { shape, primes, target } of SHAPES) {
    const gain = figure('peer') / figure(shape);
    printRow(
      shape,
      primes,
      duration(figure(shape)),
      duration(figure('peer')),
      ratio(gain),
      target ? atLeast(gain, target) : '',
    );
  }
}
