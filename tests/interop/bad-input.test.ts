import { inspect } from 'node:util';
import * as elgamal from 'blindsum/elgamal';
import { generateKeys, importPublicKey } from 'blindsum/paillier';
import * as interop from 'blindsum/paillier/interop';
import { expect, it } from 'vitest';
import { fails } from '../support/helpers.js';

const { PheNumber } = interop;
const TOY = { bits: 512, insecure: true };
const { publicKey, secretKey } = await generateKeys({ security: 112 });
const { n, g } = publicKey.components();
const privateText = interop.exportPheSecretKey(secretKey);
const file = JSON.parse(privateText);
const one = PheNumber.encrypt(publicKey, 1n);

it('refuses a broken private key without quoting it', async () => {
  for (const source of [
    privateText.slice(0, 200),
    privateText.replace('"p":"', '"p":'),
    'private.json',
    'null',
    '[]',
    undefined,
    file.pub,
    { ...file, kty: 'RSA' },
    { ...file, pub: undefined },
    { ...file, pub: { ...file.pub, alg: 'PAI-GN2' } },
    { ...file, p: 7 },
    { ...file, p: '' },
    { ...file, p: `${file.p}!` },
    { ...file, p: file.q },
  ]) {
    const error = await fails(interop.importPheSecretKey(source), 'INVALID_KEY');
    expect(inspect(error)).not.toContain(file.p.slice(0, 8));
    expect(error.cause).toBeUndefined();
  }
  await fails(interop.importPhePublicKey(privateText), 'INVALID_KEY');
  await fails(interop.importPhePublicKey({ ...file.pub, n: '_'.repeat(1e7) }), 'LIMIT_EXCEEDED');
});

it('reads a file that a Windows shell saved', async () => {
  const text = `\ufeff${interop.exportPhePublicKey(publicKey)}\r\n`;
  for (const source of [text, Buffer.from(text), Buffer.from(text, 'utf16le')])
    expect((await interop.importPhePublicKey(source)).fingerprint).toBe(publicKey.fingerprint);
});

it('takes a weak key only when told to', async () => {
  const weak = interop.exportPheSecretKey((await generateKeys(TOY)).secretKey);
  await fails(interop.importPheSecretKey(weak), 'INVALID_KEY');
  await interop.importPheSecretKey(weak, { insecure: true });
});

it('exports no key that the peer would misuse', async () => {
  for (const keys of [
    await generateKeys({ ...TOY, s: 2 }),
    await generateKeys({ security: 112, variant: 'subgroup' }),
    await elgamal.generateKeys(),
    { publicKey: secretKey, secretKey: publicKey },
    {},
  ]) {
    await fails(() => interop.exportPhePublicKey(keys.publicKey), 'INVALID_KEY');
    await fails(() => interop.exportPheSecretKey(keys.secretKey), 'INVALID_KEY');
    await fails(() => interop.exportBigintPublicKey(keys.publicKey), 'INVALID_KEY');
    await fails(interop.exportBigintSecretKey(keys.secretKey), 'INVALID_KEY');
    await fails(() => PheNumber.encrypt(keys.publicKey, 1), 'INVALID_KEY');
  }
  const otherBase = await importPublicKey({ n, g: 2n * n + 1n });
  await fails(() => interop.exportPhePublicKey(otherBase), 'INVALID_KEY');
});

it('refuses a broken key of paillier-bigint', async () => {
  for (const lambda of [undefined, '12', 0n, -1n, 1n, n - 2n, n / 5n, n * n])
    await fails(interop.importBigintSecretKey({ lambda, publicKey: { n, g } }), 'INVALID_KEY');
  for (const source of [null, { n }, { n: String(n), g }, { n: n + 1n, g }])
    await fails(interop.importBigintPublicKey(source), 'INVALID_KEY');
});

it('refuses a broken ciphertext', async () => {
  for (const integer of [0n, -1n, n, n * n, '5', 5])
    await fails(() => interop.ciphertextFromBigInt(publicKey, integer), 'INVALID_CIPHERTEXT');
  const { v } = one.toJSON();
  for (const source of [
    '',
    '{"v": "12',
    { v },
    { v, e: 0.5 },
    { v, e: '0' },
    ...[undefined, 12, '', '0', '-5', '0x10', ' 5', '9'.repeat(1e7)].map((v) => ({ v, e: 0 })),
  ])
    await fails(() => PheNumber.fromJSON(publicKey, source), 'INVALID_CIPHERTEXT');
  await fails(() => PheNumber.fromJSON(publicKey, { v, e: 1e12 }), 'LIMIT_EXCEEDED');
});

it('refuses what is not a number, or is under another key', async () => {
  for (const value of [Number.NaN, Number.POSITIVE_INFINITY, '1', null, one]) {
    await fails(() => PheNumber.encrypt(publicKey, value), 'INVALID_ARGUMENT');
    await fails(() => one.scale(value), 'INVALID_ARGUMENT');
  }
  for (const options of [{ precision: 0 }, { precision: '1' }, { maxExponent: 0.5 }, { e: 1 }])
    await fails(() => PheNumber.encrypt(publicKey, 1, options), 'INVALID_ARGUMENT');
  await fails(() => one.add(1), 'INVALID_ARGUMENT');
  await fails(() => one.withExponent(1), 'INVALID_ARGUMENT');
  const other = await generateKeys({ security: 112 });
  await fails(() => one.add(PheNumber.encrypt(other.publicKey, 0.5)), 'KEY_MISMATCH');
  await fails(one.decrypt(other.secretKey), 'KEY_MISMATCH');
});
