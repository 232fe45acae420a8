import { expect, it } from 'vitest';
import { readDataset } from '../../examples/learning/dataset.js';
import { rehearse } from '../../examples/learning/rehearse.js';
import { MODELS, readSettings } from '../../examples/learning/settings.js';
import { learnInTheClear } from '../support/clear-learning.js';
import { describeWith, sharedPath } from '../support/needs.js';

const FILES = [
  { file: 'wdbc.data', layout: { label: 'Diagnosis', ignore: ['ID'] }, heldOut: 113, least: 0.9 },
  { file: 'ionosphere.csv', layout: {}, heldOut: 70, least: 0.8 },
];

// Paillier's models are the same to the last bit (tests/examples/learning.test.ts), and take minutes.
for (const { file, layout, heldOut, least } of FILES) {
  describeWith(['../shared'], `learning from ${file}`, () => {
    it.each(MODELS)('%s is within one point of training in the clear', async (model) => {
      const dataset = await readDataset(sharedPath(`data/${file}`), layout);
      const settings = readSettings({ model });
      const { correct, probabilities } = await rehearse(settings, dataset);
      const clear = learnInTheClear(settings, dataset);
      expect(probabilities).toHaveLength(heldOut);
      expect(Math.abs(correct - clear.correct) / heldOut).toBeLessThanOrEqual(0.01);
      expect(correct / heldOut).toBeGreaterThan(least);
    });
  });
}
