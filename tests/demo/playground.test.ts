import { recommend } from 'blindsum';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inWordsOfForm } from '../../demo/page/playground/refusals.js';

it("words every refusal of the playground's form without the API's names", () => {
  const needs = fc.record({
    valueBits: fc.constantFrom(0, 100, 40_000, 2_000_000),
    additions: fc.constantFrom(-1, 1000),
    operation: fc.constantFrom('add', 'inner-product', 'xor', 'multiply'),
    security: fc.constantFrom(112, 192, 256),
    proofs: fc.constantFrom([], ['range']),
    threshold: fc.boolean(),
    constantTime: fc.boolean(),
    interop: fc.boolean(),
  });
  const refusals = fc.sample(needs, { numRuns: 300, seed: 1 }).flatMap((asked) => {
    try {
      recommend(asked);
      return [];
    } catch (error) {
      return inWordsOfForm(error.message);
    }
  });
  expect(refusals.length).toBeGreaterThan(200);
  const apiNames = /[a-z][A-Z]|additions|operation|threshold|interop|dealer|\(range|leave|\. [a-z]/;
  expect(refusals.filter((text) => apiNames.test(text))).toEqual([]);
});
