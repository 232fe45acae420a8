// `npm run freeze`: writes the samples that a new scheme or variant lacks, lists the hash of every
// new file in tests/fixtures, and changes nothing that is frozen already.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { toText } from 'blindsum';
import { FIXTURES, FIXTURES_V2, frozenVariants, samplesIn } from '../support/fixtures.js';
import { EVERY_VARIANT, frozenLabels, load, smallKeys } from '../support/keys.js';
import { filesIn, hashLine, listedLines } from './hashes.js';
import { keySample, textsOf } from './key-sample.js';
import { laterKeys } from './later-keys.js';

function freeze(path, sample) {
  writeFileSync(path, `${JSON.stringify(sample, undefined, 2)}\n`, { flag: 'wx' });
}

async function freezeVariant(folder, label, keys) {
  const file = `variants-${label.match(/[\w-]+/g).join('-')}.json`;
  freeze(join(folder, file), { [label]: await keySample(keys) });
}

const frozen = frozenVariants();
const isNew = (name) => !Object.keys(frozen).some((label) => label.startsWith(`${name} `));

for (const { name, options, label } of EVERY_VARIANT.filter(({ label }) => !(label in frozen))) {
  if (isNew(name) && !frozenLabels(128).includes(`${name}.128`)) {
    const keys = await (await load(name)).generateKeys();
    const ciphertext = toText(keys.publicKey.encrypt(12345));
    const sample = { ...textsOf(keys), plaintext: '12345', ciphertext };
    freeze(join(FIXTURES, `keys/${name}.128.json`), sample);
  }
  await freezeVariant(FIXTURES, label, await smallKeys(name, options));
}

const laterFolder = join(FIXTURES_V2, 'keys');
const frozenLater = samplesIn(laterFolder).frozenVariants();
for (const { label, keys } of await laterKeys((label) => !(label in frozenLater)))
  await freezeVariant(laterFolder, label, keys);

for (const folder of [FIXTURES, FIXTURES_V2]) {
  const listed = listedLines(folder).map((line) => line.split('  ')[1]);
  for (const name of filesIn(folder).filter((name) => !listed.includes(name))) {
    appendFileSync(`${folder}.sha256`, `${hashLine(folder, name)}\n`);
    console.log(`Froze ${relative('', join(folder, name))}`);
  }
}
