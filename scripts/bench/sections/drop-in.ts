import { availableParallelism } from 'node:os';
import { duration } from '../cells.js';
import { beside } from '../comparison.js';
import { type Answer, measure } from '../measure.js';
import { printRow, printTable } from '../report.js';

const ROWS = [
  ['`encrypt`, 32 bits', 'encrypt', 3],
  ['`encrypt`, 3071 bits, given r', 'encryptLong', 3],
  ['`decrypt`', 'decrypt', 8],
  ['`decrypt`, without p and q', 'decryptBare', 8],
  ['both constructors, and a first `decrypt`', 'openAndDecrypt', 1],
  ['`addition` of 2', 'addition', 1],
  ['`addition` of 100', 'additionMany', 1],
  ['`plaintextAddition` of 1', 'plusOne', 1],
  ['`plaintextAddition` of 32 bits', 'plusShort', 1],
  ['`multiply` by 2', 'timesTwo', 1],
  ['`multiply` by 100', 'timesHundred', 1],
  ['`multiply` by 32 bits', 'timesShort', 1],
  ['`multiply` by 3071 bits', 'timesLong', 1],
  ['`multiply` by -1', 'negate', 1],
  ['`getRandomFactor`', 'randomFactor', 1],
] as const;

const HEADINGS = ['call', 'blindsum', 'peer', 'ratio', 'target'];

function printCall(figure: Answer, label: string, name: string, target: number): void {
  const peer = [`peer ${name}`, 'paillier-bigint', target] as const;
  printRow(label, duration(figure(name)), ...beside(figure, name, peer));
}

export async function dropIn(): Promise<void> {
  for (const variant of ['standard', 'simple']) {
    const figure = await measure('dropInCalls', { subject: variant });
    printTable(`In place of paillier-bigint, under a ${variant} key`, HEADINGS);
    for (const [label, name, target] of ROWS)
      if (figure.has(name)) printCall(figure, label, name, target);
  }
  printTable('In place of paillier-bigint, making keys', HEADINGS);
  for (const subject of ['generateRandomKeysSync', 'generateRandomKeys']) {
    const figure = await measure('dropInKeys', { subject, threads: availableParallelism() });
    printCall(figure, `\`${subject}\``, 'keys', 5);
  }
}
