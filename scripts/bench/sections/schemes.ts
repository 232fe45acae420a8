import { bytes, duration } from '../cells.js';
import { hasChromium, inChromium } from '../in-chromium.js';
import type { Subject } from '../jobs/variant.js';
import { type Answer, type Measure, measure } from '../measure.js';
import { printRow, printTable } from '../report.js';
import { OPERATIONS, type Selection } from '../selection.js';
import { SLOW_KEYS, storedKey, VARIANTS } from '../variants.js';

type Row = [label: string, figure: Answer];

const SIZES = {
  ciphertextBytes: 'ciphertext',
  compressedBytes: 'compressed',
  publicKeyBytes: 'public key',
  secretKeyBytes: 'secret key',
};

async function everyVariant(
  runtime: string,
  measureIn: Measure<'variant'>,
  { variants, operations }: Selection,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const variant of VARIANTS.filter(({ label }) => variants.includes(label))) {
    const subject: Subject = { ...variant, operations };
    if (SLOW_KEYS.includes(variant.scheme)) subject.storedKey = storedKey(`${variant.label}.128`);
    console.error(`Timing ${variant.label} in ${runtime}.`);
    rows.push([variant.label, await measureIn('variant', { subject: JSON.stringify(subject) })]);
  }
  for (const [topic, all] of Object.entries(OPERATIONS)) {
    const names = all.filter((name) => operations.includes(name));
    if (names.length === 0) continue;
    printTable(`Every scheme in ${runtime}: ${topic}`, [
      'scheme',
      ...names.map((name) => `\`${name}\``),
    ]);
    for (const [label, figure] of rows)
      printRow(label, ...names.map((name) => (figure.has(name) ? duration(figure(name)) : '')));
  }
  return rows;
}

export async function everyScheme(selection: Selection): Promise<void> {
  const { runtimes, operations } = selection;
  let rows: Row[] = [];
  if (runtimes.includes('node')) rows = await everyVariant('Node', measure, selection);
  // Sizes are the same everywhere.
  const isNeeded = rows.length === 0 || operations.some((name) => name !== 'sizes');
  if (runtimes.includes('chromium') && isNeeded && hasChromium('Every scheme in Chromium')) {
    await inChromium(async (measureInPage) => {
      rows = await everyVariant('Chromium', measureInPage, selection);
    });
  }
  if (rows.length === 0 || !operations.includes('sizes')) return;
  printTable('Every scheme: sizes', ['scheme', ...Object.values(SIZES)]);
  for (const [label, figure] of rows) printRow(label, ...Object.keys(SIZES).map(figure).map(bytes));
}
