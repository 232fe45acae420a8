import { availableParallelism } from 'node:os';
import { duration, ratio } from '../../cells.js';
import { measure } from '../../measure.js';
import { addPlot, printRow, printTable } from '../../report.js';
import { sized } from '../../timing.js';
import { beside, bitCount, ifTimed } from '../cells.js';
import type { Security } from '../keys.js';
import type { Line } from '../plots.js';
import { DISCRIMINANT_BITS, SCHEMES, type SchemeName, TABLE_3 } from './data.js';

const THREADS = Math.min(2, availableParallelism());
const LEVELS: Security[] = [112, 128, 192];

interface Result {
  name: SchemeName;
  security: Security;
  encrypt: number;
  decrypt: number;
}

async function forms(): Promise<void> {
  printTable("BICYCL's Figure 3: forms", [
    'discriminant bits',
    'squaring',
    'native PARI/GP',
    'ratio',
    'a call of `compose`',
    'native PARI/GP',
    'ratio',
  ]);
  for (const bits of Object.values(DISCRIMINANT_BITS)) {
    const figure = await measure('bicyclForms', { subject: String(bits) });
    const cells = ['square', 'compose'].flatMap((name) => {
      const ours = figure(name);
      const pari = figure.has(`pari ${name}`) && figure(`pari ${name}`);
      return [
        duration(ours),
        ...(pari ? [duration(pari), ratio(pari / ours)] : ['not on PATH', '']),
      ];
    });
    printRow(String(bits), ...cells);
  }
}

async function table3(title: string, levels: Security[]): Promise<Result[]> {
  printTable(title, [
    'security',
    'scheme',
    'ciphertext bits',
    'set-up',
    'key',
    '`encrypt`',
    '`decrypt`',
  ]);
  const results: Result[] = [];
  for (const security of levels) {
    for (const name of SCHEMES) {
      const subject = JSON.stringify({ name, security, threads: THREADS });
      const figure = await measure('bicyclScheme', { subject, threads: THREADS });
      const [bits, setup, keygen, encrypt, decrypt] = TABLE_3[security][name];
      printRow(
        String(security),
        name,
        beside(figure('bits'), bits, bitCount),
        setup ? beside(ifTimed(figure, 'setup'), setup) : '',
        beside(ifTimed(figure, 'keygen'), keygen),
        beside(figure('encrypt'), encrypt),
        beside(figure('decrypt'), decrypt),
      );
      results.push({ name, security, encrypt: figure('encrypt'), decrypt: figure('decrypt') });
    }
  }
  return results;
}

export async function bicycl(): Promise<void> {
  await forms();
  const results = await table3("BICYCL's Table 3", sized(LEVELS, [128]));
  for (const [operation, column, title] of [
    ['encrypt', 3, 'Encryption'],
    ['decrypt', 4, 'Decryption'],
  ] as const) {
    const lines = SCHEMES.flatMap((subject): Line[] => [
      {
        subject,
        source: 'ours',
        points: results
          .filter(({ name }) => name === subject)
          .map((result) => [result.security, result[operation]]),
      },
      {
        subject,
        source: 'paper',
        points: LEVELS.map((security) => [security, TABLE_3[security][subject][column]]),
      },
    ]);
    addPlot(`bicycl-${operation}`, {
      title: `${title}, by security level`,
      x: { name: 'bits of security' },
      lines,
    });
  }
}

export async function bicyclLarge(): Promise<void> {
  await table3("BICYCL's Table 3, at 256-bit security", [256]);
}
