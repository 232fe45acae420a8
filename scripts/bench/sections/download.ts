import { atMost, kilobytes } from '../cells.js';
import { hasChromium } from '../in-chromium.js';
import { printRow, printTable } from '../report.js';

const PAGES = [
  ['ElGamal, from a public key to its first ciphertext', 'elgamalDownload', 60e3],
  ['Paillier, from a public key to its first ciphertext', 'paillierDownload', 80e3],
  ['class groups, from a public key to its first ciphertext', 'clDownload', 100e3],
  ['an election of 10 voters, to a signed ballot', 'ballotDownload'],
  ["the demo's quick vote, to a checked receipt", 'voteDownload', 100e3],
  ['a survey of a salary and a choice, to a report', 'reportDownload', 100e3],
] as const;

export async function download(): Promise<void> {
  if (!hasChromium('Download')) return;
  const pages = await import('../download.js');
  printTable('Download', ['page', 'gzipped', 'target']);
  for (const [label, page, target] of PAGES) {
    const size = await pages[page]();
    printRow(label, kilobytes(size), target ? atMost(size, target, kilobytes) : '');
  }
}
