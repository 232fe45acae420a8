// `npm run freeze`: writes the samples that a new scheme or variant lacks, and changes no other.
import { createHash } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toText } from 'blindsum';
import { FIXTURES, frozenVariants } from '../support/fixtures.js';
import { EVERY_VARIANT, frozenLabels, load, smallKeys } from '../support/keys.js';

function freeze(name, sample) {
  const text = `${JSON.stringify(sample, undefined, 2)}\n`;
  writeFileSync(join(FIXTURES, name), text, { flag: 'wx' });
  const hash = createHash('sha256').update(text).digest('hex');
  appendFileSync(join(FIXTURES, '../v1.sha256'), `${hash}  ${name}\n`);
  console.log(`Wrote tests/fixtures/v1/${name}`);
}

const textsOf = ({ secretKey, publicKey }) => ({
  secretKey: toText(secretKey.toBytes()),
  publicKey: toText(publicKey.toBytes()),
});

const frozen = frozenVariants();
const isNew = (name) => !Object.keys(frozen).some((label) => label.startsWith(`${name} `));

for (const { name, options, label } of EVERY_VARIANT.filter(({ label }) => !(label in frozen))) {
  if (isNew(name) && !frozenLabels(128).includes(`${name}.128`)) {
    const keys = await (await load(name)).generateKeys();
    const ciphertext = toText(keys.publicKey.encrypt(12345));
    freeze(`keys/${name}.128.json`, { ...textsOf(keys), plaintext: '12345', ciphertext });
  }
  const keys = await smallKeys(name, options);
  const working = keys.publicKey.encrypt(21);
  const forms = { working: toText(working), compact: toText(keys.publicKey.compress(working)) };
  const file = `variants-${label.match(/[\w-]+/g).join('-')}.json`;
  freeze(file, { [label]: { ...textsOf(keys), ...forms } });
}
