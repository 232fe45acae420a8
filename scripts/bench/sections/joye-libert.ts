import { atLeast, duration, ratio } from '../cells.js';
import { measure } from '../measure.js';
import { printRow, printTable } from '../report.js';

// Teşeleanu's Table 6, in milliseconds: GMP on a 4 GHz Core i7-4790, with a thread for each prime.
const SHAPES = [
  { shape: 'balanced', primes: '1 of 1536 bits', basic: 325.478, optimised: 7.954 },
  { shape: 'unbalanced', primes: '1 of 800 bits', basic: 46.704, optimised: 2.073, target: 40 },
  { shape: 'multiprime', primes: '2 of 800 bits', basic: 25.147, optimised: 1.427 },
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
    'paper, basic',
    'paper, optimised',
  ]);
  for (const { shape, primes, basic, optimised, target } of SHAPES) {
    const gain = figure('peer') / figure(shape);
    printRow(
      shape,
      primes,
      duration(figure(shape)),
      duration(figure('peer')),
      ratio(gain),
      target ? atLeast(gain, target) : '',
      duration(basic),
      duration(optimised),
    );
  }
}
