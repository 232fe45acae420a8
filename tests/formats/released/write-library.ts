// Keys, ciphertexts, tables, proofs and signatures. Each function gives files by their names.
import { schemes, toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { Packing } from 'blindsum/encoding';
import { exportPheSecretKey, PheNumber } from 'blindsum/paillier/interop';
import { toDer, toPem } from 'blindsum/pem';
import { encryptWithOpening, prove } from 'blindsum/proofs';
import { generateSigningKeys } from 'blindsum/signatures';
import { Recipients } from 'blindsum/twisted-elgamal';
import { Q, tinyKeys } from '../../support/cl.js';
import { EVERY_VARIANT, load, smallKeys } from '../../support/keys.js';
import { sampleStatements } from '../../support/statements.js';
import { keySample } from '../key-sample.js';

export async function keysOfEveryScheme() {
  const samples = {};
  for (const { name, options, label } of EVERY_VARIANT)
    samples[label] = await keySample(await smallKeys(name, options));
  for (const { name } of schemes)
    samples[`${name} by default`] = await keySample(await (await load(name)).generateKeys());
  return { 'variants.json': samples };
}

export async function keyFiles() {
  const { publicKey, secretKey } = await generateKeys();
  const locked = { passphrase: 'blindsum tëst' };
  return {
    'test.pub': `${toText(publicKey.toBytes())}\n`,
    'test.key': `${toText(secretKey.toBytes())}\n`,
    'test.encrypted.pem': await toPem(secretKey, locked),
    'test.encrypted.der': await toDer(secretKey, locked),
    'ciphertexts.json': [{ working: publicKey.encrypt(42) }],
  };
}

export async function severalValuesInOneCiphertext() {
  const slotted = await smallKeys('joye-libert', { shape: 'multiprime', slots: 3 });
  const twisted = [await smallKeys('twisted-elgamal'), await smallKeys('twisted-elgamal')];
  const recipients = await Recipients.of(twisted.map(({ publicKey }) => publicKey));
  const packed = [];
  for (const name of ['paillier', 'joye-libert']) {
    const { publicKey, secretKey } = await smallKeys(name);
    const packing = new Packing({ range: publicKey.plaintextRange, valueBits: 16, terms: 100 });
    const row = publicKey.encrypt(packing.pack([1, 65_535]));
    packed.push({ secretKey, total: publicKey.scale(row, 100) });
  }
  return {
    'slots.json': { ...slotted, ciphertext: slotted.publicKey.encryptSlots([0, 5, -7]) },
    'recipients.json': {
      secretKeys: twisted.map(({ secretKey }) => secretKey),
      ciphertext: recipients.encrypt(-12_345),
    },
    'packed.json': packed,
  };
}

export async function products() {
  const { publicKey, secretKey } = await smallKeys('bgn');
  const product = publicKey.multiply(publicKey.encrypt(6), publicKey.encrypt(-7));
  return { 'bgn.json': { secretKey, products: [product, publicKey.compress(product)] } };
}

export async function pheNumbers() {
  const { publicKey, secretKey } = await smallKeys('paillier');
  const largest = publicKey.components().n / 3n - 1n;
  const numbers = [-2.5, largest].map((value) => PheNumber.encrypt(publicKey, value));
  return { 'phe.json': { secretKey: exportPheSecretKey(secretKey), numbers } };
}

export async function tables() {
  const bytesOf = async (options) => (await DlogTable.create(options)).toBytes();
  const pieces = [];
  const journal = { read: () => [], append: (piece) => pieces.push(piece.slice()) };
  await DlogTable.buildPart({ bits: 20, part: 1, parts: 2, journal });
  return {
    '12.table': await bytesOf({ bits: 12 }),
    '16.sharded.table': await bytesOf({ bits: 16, shards: 2 }),
    '20.kangaroo.table': await bytesOf({ bits: 20, method: 'kangaroo' }),
    '20.kangaroo.part': Buffer.concat(pieces),
    'ristretto255.table': await bytesOf({ group: 'ristretto255', bits: 12 }),
    'ffdhe2048.table': await bytesOf({ group: 'modp', security: 112, bits: 12 }),
  };
}

const proved = async ({ statement, witness }) => ({
  statement,
  proof: await prove(statement, witness),
});

async function provedAbout({ publicKey }, statements) {
  const { ciphertext, opening } = await encryptWithOpening(publicKey, -2);
  return statements.map((fields) => ({
    statement: { publicKey, ciphertext, context: 'poll 1', ...fields },
    witness: opening,
  }));
}

export async function proofs() {
  const twisted = [await smallKeys('twisted-elgamal'), await smallKeys('twisted-elgamal')];
  const samples = [
    ...Object.values(await sampleStatements()),
    ...Object.values(await sampleStatements('ristretto255')),
    ...Object.values(await sampleStatements('secp256k1', twisted)),
    ...(await provedAbout(await smallKeys('paillier'), [
      { type: 'plaintext' },
      { type: 'set', values: [-2, 0, 3] },
    ])),
    ...(await provedAbout(await tinyKeys({ bits: 512, q: Q }), [{ type: 'plaintext' }])),
  ];
  const unbound = samples.map(({ statement, witness }) => ({
    statement: { ...statement, context: '' },
    witness,
  }));
  return {
    'proofs.json': await Promise.all(samples.map(proved)),
    'proofs-without-context.json': await Promise.all(unbound.map(proved)),
  };
}

export async function signatures() {
  const [signed, message] = [{}, 'blindsum'];
  for (const scheme of ['paillier', 'elgamal']) {
    const keys = await generateSigningKeys({ scheme, security: 112 });
    signed[scheme] = { ...keys, message, signature: await keys.signingKey.sign(message) };
  }
  return { 'signatures.json': signed };
}
