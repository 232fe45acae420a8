import type { Choices } from '../../../examples/learning/settings.js';
import { type Cell, duration, megabytes, ratio } from '../cells.js';
import type { Training } from '../jobs/learning.js';
import { measure } from '../measure.js';
import { printRow, printTable } from '../report.js';
import { sized } from '../timing.js';

/** FastECDLP's Table VI: its speed-up, and megabytes an iteration for Paillier and for ElGamal. */
type Paper = [speedUp: number, paillier: number, elgamal: number];

const FRAMEWORKS = {
  HeteroLR: { model: 'heterolr' },
  VFLwC: { model: 'vflwc' },
  SecureBoost: { model: 'secureboost', packing: false },
  'VF²Boost': { model: 'secureboost' },
} satisfies Record<string, Choices>;
type Framework = keyof typeof FRAMEWORKS;

const HEADINGS = [
  'framework',
  'rows × features',
  'Paillier',
  'ElGamal',
  'ratio',
  "paper's ratio",
  'sent with Paillier',
  'with ElGamal',
  "paper's MB",
];

async function compare(name: Framework, training: Training, paper: Paper): Promise<void> {
  const { choices, schemes } = training;
  const shape = sized(training.shape, { ...training.shape, rows: 20, unseen: 2, features: 4 });
  const subject = JSON.stringify({
    ...training,
    shape,
    choices: { ...choices, ...FRAMEWORKS[name] },
  });
  const figure = await measure('learning', { subject });
  const sent = (scheme: string): Cell => megabytes(figure(`${scheme} bytes`));
  const withPaillier = (cell: () => Cell): Cell =>
    !schemes || schemes.includes('paillier') ? cell() : 'not run';
  printRow(
    name,
    `${shape.rows} × ${shape.features}`,
    withPaillier(() => duration(figure('paillier'))),
    duration(figure('elgamal')),
    withPaillier(() => ratio(figure('paillier') / figure('elgamal'))),
    ratio(paper[0]),
    withPaillier(() => sent('paillier')),
    sent('elgamal'),
    `${paper[1]}; ${paper[2]}`,
  );
}

export async function learning(): Promise<void> {
  const choices = { iterations: 1, batch: 1000, depth: 2, bins: 8 };
  const cancer = { choices, shape: { rows: 569, unseen: 20, features: 30, density: 1 } };
  const ionosphere = { choices, shape: { rows: 351, unseen: 20, features: 34, density: 1 } };
  printTable('An iteration of learning', HEADINGS);
  await compare('HeteroLR', cancer, [26, 1.16, 0.09]);
  await compare('HeteroLR', ionosphere, [30, 0.76, 0.05]);
  await compare('VFLwC', cancer, [27, 1.16, 0.09]);
  await compare('VFLwC', ionosphere, [28, 0.76, 0.05]);
  await compare('SecureBoost', cancer, [1.4, 0.41, 0.03]);
  await compare('SecureBoost', ionosphere, [1.7, 0.26, 0.02]);
  await compare('VF²Boost', cancer, [4, 0.41, 0.03]);
  await compare('VF²Boost', ionosphere, [4, 0.26, 0.02]);
}

export async function learningMnist(): Promise<void> {
  const shape = { rows: 60_000, unseen: 10_000, features: 784, density: 0.19 };
  const steps = { shape, choices: { iterations: 1, batch: 512 } };
  const tree: Training = { shape, choices: { iterations: 1, depth: 2 }, schemes: ['elgamal'] };
  printTable("Learning on data of MNIST's shape", HEADINGS);
  await compare('HeteroLR', steps, [14, 234, 20.6]);
  await compare('VFLwC', steps, [14, 234, 20.6]);
  await compare('SecureBoost', tree, [4, 8.8, 0.73]);
}
