// The frozen keys that say whether they are modular.
import { join } from 'node:path';
import { fromText, importPublicKey, importSecretKey } from 'blindsum';
import { expect, it } from 'vitest';
import { FIXTURES_V2, samplesIn } from '../support/fixtures.js';
import { fails } from '../support/helpers.js';
import { checkKeySample } from './check-key-sample.js';
import { laterKeys } from './later-keys.js';

const frozen = samplesIn(join(FIXTURES_V2, 'keys')).frozenVariants();

it.each(Object.entries(frozen))('opens %s', async (label, sample) => {
  expect(label).toContain(`"modular":${sample.modular}`);
  await checkKeySample(sample);
});

it('has a sample of every variant, or `npm run freeze` is due', async () => {
  const missing = await laterKeys((label) => !(label in frozen));
  expect(missing.map(({ label }) => label)).toEqual([]);
});

it.each([
  ['paillier {"modular":true}', 'm'],
  ['joye-libert {"modular":false}', 'g'],
])('%s has version 2 and the letter %s, and is refused with any other', async (label, letter) => {
  for (const [half, importKey] of [
    ['publicKey', importPublicKey],
    ['secretKey', importSecretKey],
  ]) {
    const bytes = fromText(frozen[label][half]);
    expect([bytes[2], String.fromCharCode(bytes[14])]).toEqual([2, letter]);
    for (const later of [bytes.with(2, 3), bytes.with(14, 0x68)])
      await fails(importKey(later, { insecure: true }), 'UNSUPPORTED_VERSION');
  }
});
