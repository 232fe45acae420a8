// The frozen proofs and openings of tests/fixtures/v2/aggregate.json.
import { fromText, importPublicKey } from 'blindsum';
import { FIXTURES_V2, samplesIn } from './fixtures.js';

/** For each key: three ciphertexts of -6, 7 and -42, the first's opening, and a proof of each type. */
export const frozenAggregates = () =>
  Promise.all(
    samplesIn(FIXTURES_V2)
      .jsonFixture('aggregate.json')
      .map(async (sample) => {
        const publicKey = await importPublicKey(sample.publicKey);
        const ciphertexts = sample.ciphertexts.map(fromText);
        const proved = statementsAbout(publicKey, ciphertexts).map((statement) => ({
          statement,
          proof: fromText(sample.proofs[statement.type]),
        }));
        return { publicKey, ciphertexts, opening: fromText(sample.opening), proved };
      }),
  );

export function statementsAbout(publicKey, ciphertexts) {
  const about = { publicKey, context: 'a sample' };
  const [left, right, product] = ciphertexts;
  const bounds = [
    { min: -6, max: 1000 },
    { min: 6, max: 7 },
    { min: -(2 ** 31), max: 2 ** 31 - 1 },
  ];
  return [
    { ...about, type: 'ranges', ciphertexts, bounds },
    { ...about, type: 'product', factors: [left, right], product },
    { ...about, type: 'range', ciphertext: left, ...bounds[0] },
  ];
}
