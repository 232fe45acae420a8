import { availableParallelism } from 'node:os';
import { duration } from '../../cells.js';
import { measure } from '../../measure.js';
import { addPlot, printRow, printTable } from '../../report.js';
import { sized } from '../../timing.js';
import { beside, ifTimed } from '../cells.js';
import type { Security } from '../keys.js';
import type { Outcome, Pair } from '../plots.js';
import { TIMES } from './data.js';
import type { Shape } from './jobs.js';

/** The paper's moduli, and the shortest primes that we allow in them. */
const SIZES: Partial<Record<Security, { bits: number; shortest: number }>> = {
  128: { bits: 3072, shortest: 800 },
  192: { bits: 7680, shortest: 1617 },
  256: { bits: 15360, shortest: 2761 },
};

async function table6(title: string, levels: Security[]): Promise<Pair[]> {
  printTable(title, [
    'modulus bits',
    'primes that decrypt',
    'key',
    '`encryptSlots`',
    '`decryptSlots`',
    "paper's basic decryption",
  ]);
  const pairs: Pair[] = [];
  for (const { security, slots, primeBits, setup, encrypt, basic, optimised } of TIMES) {
    const size = SIZES[security];
    if (!size || !levels.includes(security)) continue;
    const shape =
      slots > 1 ? 'multiprime' : 2 * primeBits === size.bits ? 'balanced' : 'unbalanced';
    const subject = JSON.stringify({ security, shape, slots, primeBits } satisfies Shape);
    const threads = Math.min(slots, availableParallelism());
    const figure =
      primeBits >= size.shortest && (await measure('joyeLibertShape', { subject, threads }));
    const ours = (name: string): Outcome => (figure ? ifTimed(figure, name) : 'refused');
    const primes = `${slots} of ${primeBits} bits`;
    printRow(
      String(size.bits),
      primes,
      beside(ours('setup'), setup),
      beside(ours('encrypt'), encrypt),
      beside(ours('decrypt'), optimised),
      duration(basic),
    );
    pairs.push({
      label: `${size.bits}-bit modulus, ${primes}`,
      ours: ours('decrypt'),
      paper: optimised,
    });
  }
  return pairs;
}

export async function joyeLibertPaper(): Promise<void> {
  const pairs = await table6("Teşeleanu's Table 6", sized([128, 192], [128]));
  addPlot('joye-libert', { title: 'Joye-Libert decryption, by the primes that decrypt', pairs });
}

export async function joyeLibertLarge(): Promise<void> {
  await table6("Teşeleanu's Table 6, at 256-bit security", [256]);
}
