// Keys in every form, and what is read with one: ciphertexts, signatures, proofs and tables.
import assert from 'node:assert/strict';
import { fromText, importPublicKey, importSecretKey, inspect, toText } from 'blindsum';
import { importParameters } from 'blindsum/cl';
import { ClassGroup } from 'blindsum/classgroup';
import { DlogTable } from 'blindsum/dlog';
import { encodeDecimal } from 'blindsum/encoding';
import * as interop from 'blindsum/paillier/interop';
import * as pem from 'blindsum/pem';
import { importOpening, verify, verifyShuffle } from 'blindsum/proofs';
import { importSigningKey, importVerifyingKey } from 'blindsum/signatures';
import { Recipients } from 'blindsum/twisted-elgamal';
import { frozenAggregates } from '../support/aggregate.js';
import { readShuffle } from '../support/shuffle.js';
import {
  bytesCase,
  fixture,
  jsonCase,
  jsonFixture,
  sample,
  textCase,
  using,
  WEAK,
} from './cases.js';
import { forger, mending } from './forger.js';

const withFingerprint = (read) => mending(6, 14, read);
const NEAR = { min: -100, max: 100 };

/** What was accepted may not be refused later. */
async function mustWork(use) {
  try {
    return await use();
  } catch (error) {
    assert.fail(`Accepted, but then: ${error.stack}`);
  }
}

const usePublic = (key) =>
  mustWork(async () => {
    assert.deepEqual((await importPublicKey(key.toBytes(), WEAK)).toBytes(), key.toBytes());
    key.encrypt(1);
  });
const readPublic = async (bytes) => usePublic(await importPublicKey(bytes, WEAK));
const useSecret = (key) =>
  mustWork(async () => assert.equal(await key.decrypt(key.publicKey.encrypt(1)), 1n));
const readSecret = (bytes) => using(importSecretKey(bytes, WEAK), useSecret);

const testKey = await importSecretKey(fixture('test.key'));
const keys = new Map();
for (const [name, text] of Object.entries(sample('keys.json'))) {
  const secretKey = await importSecretKey(text, WEAK);
  const key = secretKey.publicKey;
  const valid = key.compress(fromText(sample('ciphertexts.json')[name]));
  keys.set(name, secretKey);
  bytesCase(`${name} public key`, key.toBytes(), withFingerprint(readPublic));
  bytesCase(`${name} secret key`, text, withFingerprint(readSecret));
  bytesCase(`${name} ciphertext`, valid, async (bytes) => {
    key.validate(bytes);
    await mustWork(() =>
      assert.deepEqual(key.compress(key.fromRaw(key.toRaw(bytes))), key.compress(bytes)),
    );
    await secretKey.decrypt(bytes, key.scheme.match(/^(twisted-)?elgamal$|bgn/) ? NEAR : {});
  });
  bytesCase(`${name} raw`, key.toRaw(valid), (bytes) => key.combine([key.fromRaw(bytes), valid]));
}

for (const file of ['test.pub', 'test.pub.der', 'test.pub.pem'])
  bytesCase(file, fixture(file), async (bytes) =>
    usePublic(await pem.importPublicKey(bytes, WEAK)),
  );
for (const file of ['test.key', 'test.key.der', 'test.key.pem'])
  bytesCase(file, fixture(file), (bytes) => using(pem.importSecretKey(bytes, WEAK), useSecret));
bytesCase('DER without the library', fixture('test.key.der'), readSecret);
bytesCase('encrypted DER', sample('encrypted.json'), (bytes) =>
  using(pem.importSecretKey(bytes, { passphrase: 'sample' }), useSecret),
);
for (const file of ['test.key.pem', 'test.pub', '12.table'])
  bytesCase(`inspect ${file}`, fixture(file), inspect);
textCase('base64', toText(fixture('test.key.der')), (text) => {
  const bytes = fromText(text);
  assert.deepEqual(fromText(toText(bytes)), bytes);
});
textCase('decimal', '-1234.5', (text) => encodeDecimal(text, { decimals: 2 }));

const paillier = keys.get('paillier');
const PHE = {
  'public key': [
    interop.exportPhePublicKey(paillier.publicKey),
    async (text) => usePublic(await interop.importPhePublicKey(text, WEAK)),
  ],
  'secret key': [
    interop.exportPheSecretKey(paillier),
    (text) => using(interop.importPheSecretKey(text, WEAK), useSecret),
  ],
  number: [
    JSON.stringify({
      v: `${interop.ciphertextToBigInt(paillier.publicKey, fromText(sample('ciphertexts.json').paillier))}`,
      e: -2,
    }),
    (text) => interop.PheNumber.fromJSON(paillier.publicKey, text).decrypt(paillier),
  ],
};
for (const [name, [text, read]] of Object.entries(PHE)) {
  textCase(`phe ${name}`, text, read);
  jsonCase(`phe ${name}'s members`, JSON.parse(text), read);
}

for (const [name, { signingKey, verifyingKey, signature }] of Object.entries(
  sample('signatures.json'),
)) {
  const key = await importVerifyingKey(verifyingKey, WEAK);
  bytesCase(
    `${name} signing key`,
    signingKey,
    withFingerprint((bytes) => using(importSigningKey(bytes, WEAK), (own) => own.sign(''))),
  );
  bytesCase(
    `${name} verifying key`,
    verifyingKey,
    withFingerprint(async (bytes) =>
      (await importVerifyingKey(bytes, WEAK)).verify('', fromText(signature)),
    ),
  );
  bytesCase(`${name} signature`, signature, async (bytes) =>
    assert.equal(await key.verify('', bytes), toText(bytes) === signature),
  );
}

const several = jsonFixture('recipients.json');
const recipients = await Recipients.of(
  await Promise.all(several.secretKeys.map(async (key) => (await importSecretKey(key)).publicKey)),
);
bytesCase('ciphertext for two', several.ciphertext, (bytes) =>
  recipients.ciphertextFor(recipients.negate(bytes), recipients.publicKeys[1]),
);

const bgn = await importSecretKey(jsonFixture('keys/bgn.128.json').secretKey);
bytesCase('product', jsonFixture('bgn.json').compressedProduct, (bytes) =>
  bgn.publicKey.validate(bytes),
);

bytesCase(
  'parameters',
  jsonFixture('cl-threshold.json').parameters,
  withFingerprint((bytes) => importParameters(bytes, WEAK)),
);
const forms = await ClassGroup.create(-(2n ** 61n - 1n));
bytesCase('form', forms.compress(forms.power(forms.primeForm(2), 999)), (bytes) =>
  assert.deepEqual(forms.compress(forms.decompress(bytes)), bytes),
);

const pointOf = (m) => testKey.unmask(testKey.publicKey.encrypt(m));
const { ciphertext, plaintextProof, discreteLogProof } = jsonFixture('cl.json');
const { publicKey } = jsonFixture('keys/cl.128.json');
const aboutForms = { publicKey, ciphertext, context: 'frozen' };
const PROVED = [
  ...jsonFixture('proofs.json').map(({ statement, proof }) => ({ ...statement, proof })),
  ...jsonFixture('paillier-proofs.json'),
  { ...aboutForms, type: 'plaintext', proof: plaintextProof },
  { ...aboutForms, type: 'discrete-log', point: toText(pointOf(42)), proof: discreteLogProof },
];
for (const { proof, ...statement } of PROVED) {
  for (const [name, value] of Object.entries(statement)) {
    if (name.endsWith('Key')) statement[name] = await importPublicKey(value, WEAK);
    if (/ciphertext|point/i.test(name)) statement[name] = value.map?.(fromText) ?? fromText(value);
  }
  bytesCase(`${statement.publicKey.scheme} proof of ${statement.type}`, proof, async (bytes) => {
    await verify(statement, bytes);
    assert(forger.isAtWork || toText(bytes) === proof);
  });
}

for (const [at, { publicKey, opening, proved }] of (await frozenAggregates()).entries()) {
  for (const { statement, proof } of proved)
    bytesCase(`aggregate proof ${at} of ${statement.type}`, proof, async (bytes) => {
      await verify(statement, bytes);
      assert(forger.isAtWork || toText(bytes) === toText(proof));
    });
  bytesCase(`opening ${at}`, opening, async (bytes) =>
    (await importOpening(publicKey, bytes)).opening.dispose(),
  );
}

const frozenShuffle = await readShuffle(jsonFixture('shuffle.json'));
bytesCase('proof of a shuffle', frozenShuffle.proof, async (bytes) => {
  await verifyShuffle(frozenShuffle.statement, bytes);
  assert(forger.isAtWork || toText(bytes) === toText(frozenShuffle.proof));
});
for (const name of ['rows', 'shuffled']) {
  const { statement, proof } = frozenShuffle;
  const [[first, ...others], ...rest] = statement[name];
  bytesCase(`ciphertext in a shuffle's ${name}`, first, async (bytes) => {
    await verifyShuffle({ ...statement, [name]: [[bytes, ...others], ...rest] }, proof);
    assert.deepEqual(statement.publicKey.toRaw(bytes), statement.publicKey.toRaw(first));
  });
}

// A forged table may miss the value, but may not give another.
const readTable = mending(32, 64, (bytes) =>
  using(DlogTable.fromBytes(bytes), async (table) => {
    assert.deepEqual(table.toBytes(), bytes);
    if (table.group === 'secp256k1') assert.equal(await table.solve(pointOf(5), NEAR), 5n);
  }),
);
for (const file of ['12.table', '16.sharded.table', 'ristretto255.table'])
  bytesCase(file, fixture(file), readTable);
const otherPart = fromText(sample('other-part.json'));
for (const [file, open] of [
  ['20.kangaroo.table', (bytes) => DlogTable.fromBytes(bytes)],
  ['28.compact.table', (bytes) => DlogTable.fromBytes(bytes)],
  ['20.kangaroo.part', (bytes) => DlogTable.merge([bytes, otherPart])],
]) {
  const [header, rest] = [fixture(file).slice(0, 64), fixture(file).subarray(64)];
  const read = (bytes) => using(open(new Uint8Array(Buffer.concat([bytes, rest]))), () => {});
  bytesCase(`the header of ${file}`, header, mending(32, 64, read));
}
