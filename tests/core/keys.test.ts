import { inspect as show } from 'node:util';
import * as any from 'blindsum';
import * as elgamal from 'blindsum/elgamal';
import { describe, expect, it } from 'vitest';
import { loadModule } from '../../dist/group/module.js';
import { fails, flipped, range } from '../support/helpers.js';
import {
  decode,
  encode,
  joined,
  nonceOf,
  ORDER,
  rawCiphertext,
  toBigEndian,
  withFixedSeed,
} from '../support/oracle.js';

const { publicKey, secretKey } = await elgamal.generateKeys();
const group = 'secp256k1';

describe.each([
  ['importPublicKey', any.importPublicKey, elgamal.importPublicKey, publicKey, secretKey],
  ['importSecretKey', any.importSecretKey, elgamal.importSecretKey, secretKey, publicKey],
])('%s', (_name, importAny, importOwn, key, otherKind) => {
  const bytes = key.toBytes();
  const text = any.toText(bytes);

  it.each([
    ['bytes', Buffer.from(bytes)],
    ['text', text],
    ['a key file', Buffer.from(`${text}\n`)],
    [
      'a file with a BOM, CRLF and a wrapped line',
      Buffer.from(`\ufeff${text.slice(0, 20)}\r\n${text.slice(20)}\r\n\r\n`),
    ],
    ['a UTF-16 file', Buffer.from(`\ufeff${text}\r\n`, 'utf16le')],
  ])('takes %s, and leaves them as they were', async (_, source) => {
    const before = Buffer.from(source);
    for (const importKey of [importAny, importOwn])
      expect((await importKey(source)).toBytes()).toEqual(bytes);
    expect(Buffer.from(source)).toEqual(before);
  });

  it('takes components, and leaves them as they were', async () => {
    const components = key.components();
    expect((await importOwn(components)).toBytes()).toEqual(bytes);
    expect(components).toEqual(key.components());
  });

  it('refuses a change to any byte', async () => {
    for (const place of range(bytes.length)) {
      await fails(
        importAny(flipped(bytes, place)),
        [2, 4, 5].includes(place) ? 'UNSUPPORTED_VERSION' : 'INVALID_KEY',
      );
    }
  });

  it('refuses what is not such a key', async () => {
    const wrong = [
      otherKind.toBytes(),
      otherKind.components(),
      publicKey.encrypt(1),
      bytes.subarray(0, -1),
      joined([bytes, bytes]),
      text.slice(1),
      '',
      new Uint8Array(2 ** 21),
      null,
      5,
    ];
    for (const source of wrong)
      for (const importKey of [importAny, importOwn]) await fails(importKey(source), 'INVALID_KEY');
  });
});

it('takes an uncompressed point as the same key', async () => {
  const point = encode(decode(publicKey.components().point), false);
  expect((await elgamal.importPublicKey({ group, point })).toBytes()).toEqual(publicKey.toBytes());
});

it('refuses the identity, a point off the curve, and a scalar outside the order', async () => {
  for (const point of [
    new Uint8Array(33),
    new Uint8Array(65),
    Uint8Array.of(2, ...toBigEndian(5)),
    new Uint8Array(32),
    'ab',
  ]) {
    await fails(elgamal.importPublicKey({ group, point }), 'INVALID_KEY');
  }
  for (const scalar of [
    toBigEndian(0),
    toBigEndian(ORDER),
    toBigEndian(-1),
    toBigEndian(1, 31),
    1n,
  ]) {
    await fails(elgamal.importSecretKey({ group, scalar }), 'INVALID_KEY');
  }
});

it('shows no secret when it is logged or serialised', () => {
  expect(Reflect.ownKeys(secretKey)).toEqual(['publicKey', 'usesTable']);
  expect(show(secretKey, { depth: 9, showHidden: true })).not.toMatch(/Uint8Array|Block/);
});

it('refuses every use of a disposed key, whose public half still works', async () => {
  const keys = await elgamal.generateKeys();
  const ciphertext = keys.publicKey.encrypt(1);
  const running = keys.secretKey.decryptMany(range(20_000).fill(ciphertext));
  keys.secretKey[Symbol.dispose]();
  keys.secretKey.dispose();
  await fails(running, 'DISPOSED');
  for (const method of ['decrypt', 'unmask', 'isZero', 'toBytes', 'components'])
    await fails(() => keys.secretKey[method](ciphertext), 'DISPOSED');
  await fails(keys.secretKey.decryptMany([]), 'DISPOSED');
  expect(keys.publicKey.add(ciphertext, ciphertext)).toEqual(keys.publicKey.scale(ciphertext, 2));
});

it('encrypts to the same bytes once its table has left the cache, and then gets one again', async () => {
  const { keyTables, engine } = await loadModule(group);
  const { point } = publicKey.components();
  const hasTable = () => keyTables.tableFor(Buffer.from(point).toString('hex')).get() !== undefined;
  for (const _ of range(600)) (await elgamal.generateKeys()).secretKey.dispose();
  expect(hasTable()).toBe(false);
  expect(engine.heap.instance.memory.buffer.byteLength).toBeLessThan(30e6); // 600 tables are 53 MB

  const ciphertexts = await withFixedSeed(() => range(10).map((m) => publicKey.encrypt(m)));
  expect(ciphertexts.map((c) => publicKey.toRaw(c))).toEqual(
    range(10).map((m) => rawCiphertext(decode(point), m, nonceOf(0))),
  );
  await expect.poll(hasTable).toBe(true);
});
