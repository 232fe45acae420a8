import { atLeast, duration, ratio } from '../cells.js';
import { type Answer, measure } from '../measure.js';
import { printRow, printSkipped, printTable } from '../report.js';

/** The targets are for the default group. */
const KEYS = [
  ['secp256k1', 'secp256k1'],
  ['ristretto255', 'ristretto255'],
  ['Paillier', 'paillier'],
] as const;

const PRODUCTS: [label: string, name: string, released: string, target?: number][] = [
  ['`multiplyMatrixVartime`', 'matrixVartime', 'releasedMatrix', 8],
  ['`multiplyMatrix`', 'matrix', 'releasedMatrix'],
  ['`dotVartime`', 'dotVartime', 'releasedDot', 5],
  ['`dot`', 'dot', 'releasedDot'],
];

const BATCHES = [
  ['`addMany`', 'add'],
  ['`scaleMany`', 'scale'],
  ['`rerandomizeMany`', 'rerandomize'],
  ['`fromRawMany`', 'fromRaw'],
  ['`unmaskMany`', 'unmask'],
  ['`packCiphertexts`, then `decryptMany`', 'packed'],
] as const;

async function underEachKey(job: 'matrices' | 'batches'): Promise<[string, Answer][]> {
  const answers: [string, Answer][] = [];
  for (const [key, subject] of KEYS) answers.push([key, await measure(job, { subject })]);
  return answers;
}

async function matrices(): Promise<void> {
  const title = 'A matrix times a vector';
  if (!process.env.BLINDSUM_RELEASE)
    return printSkipped(title, 'BLINDSUM_RELEASE does not name a built checkout of eb1c21e');
  const answers = await underEachKey('matrices');
  printTable(title, ['key', 'job', 'time', "the first release's `dot`", 'ratio', 'target']);
  for (const [key, figure] of answers)
    for (const [label, name, released, target] of PRODUCTS) {
      const gain = figure(released) / figure(name);
      const verdict = target && key === 'secp256k1' ? atLeast(gain, target) : '';
      printRow(
        key,
        label,
        duration(figure(name)),
        duration(figure(released)),
        ratio(gain),
        verdict,
      );
    }
}

export async function vectors(): Promise<void> {
  await matrices();
  const answers = await underEachKey('batches');
  printTable('Batches of ciphertexts', ['key', 'job', 'per item', 'one by one', 'ratio']);
  for (const [key, figure] of answers)
    for (const [label, name] of BATCHES.filter(([, name]) => figure.has(name))) {
      const [batch, singly] = [figure(name), figure(`${name} singly`)];
      printRow(key, label, duration(batch), duration(singly), ratio(singly / batch));
    }
}
