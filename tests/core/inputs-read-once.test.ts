// A call reads each input as it takes it, so its caller may reuse the bytes at once.
import { importPublicKey, schemes, toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { describe, expect, it } from 'vitest';
import { fails, range } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';

function* throughOneBuffer(list) {
  const buffer = new Uint8Array(list[0].length);
  for (const bytes of list) {
    buffer.set(bytes);
    yield buffer;
  }
}

describe.each(['elgamal', 'paillier', 'bgn'])('%s', async (name) => {
  const { publicKey: key, secretKey } = await smallKeys(name);

  it('takes a generator that reuses one buffer', async () => {
    const list = await key.encryptMany([1, 2, 3]);
    expect(await secretKey.decrypt(await key.sum(throughOneBuffer(list)))).toBe(6n);
    expect(await secretKey.decrypt(await key.dot(throughOneBuffer(list), [1, 10, 100]))).toBe(321n);
    expect(await secretKey.decryptMany(throughOneBuffer(list))).toEqual([1n, 2n, 3n]);
  });

  it('is not moved by bytes that change while it runs', async () => {
    const [one, two] = await key.encryptMany([1, 2]);
    const count = { elgamal: 50_000, paillier: 5000, bgn: 1200 }[name];
    const weighted = Math.min(count, 5000);
    const list = range(count).map(() => one.slice());
    const calls = [key.sum(list), key.dot(list.slice(0, weighted), range(weighted).fill(1))];
    const some = secretKey.decryptMany(list.slice(0, 3));
    for (const bytes of list) bytes.set(two);
    expect(await secretKey.decryptMany(await Promise.all(calls))).toEqual(
      [count, weighted].map(BigInt),
    );
    expect(await some).toEqual([1n, 1n, 1n]);
  });

  it('puts a public key in JSON as its text, and keeps a secret key out', async () => {
    expect(JSON.parse(JSON.stringify(key.plaintextRange)).max).toBe(`${key.plaintextRange.max}`);
    expect(JSON.stringify({ key })).toBe(`{"key":"${toText(key.toBytes())}"}`);
    const copy = await importPublicKey(JSON.parse(JSON.stringify(key)), { insecure: true });
    expect(copy.fingerprint).toBe(key.fingerprint);
    await fails(() => JSON.stringify({ secretKey }), 'INVALID_ARGUMENT');
  });
});

it('searches for points that came through one buffer', async () => {
  const { publicKey, secretKey } = await smallKeys('elgamal');
  const points = [4, 5, 6].map((m) => secretKey.unmask(publicKey.encrypt(m)));
  const table = await DlogTable.create({ bits: 8 });
  expect(await table.solveMany(throughOneBuffer(points))).toEqual([4n, 5n, 6n]);
});

it.each(['joye-libert', 'paillier', 'cl'])('copies the components of a %s key', async (name) => {
  const { secretKey } = await smallKeys(name);
  const scheme = await schemes.find((known) => known.name === name).load();
  const components = secretKey.components();
  const importing = scheme.importSecretKey(components, { insecure: true });
  for (const [part, value] of Object.entries(components)) {
    if (typeof value === 'object') for (const at of Object.keys(value)) value[at] = 0;
    components[part] = 0n;
  }
  expect((await importing).toBytes()).toEqual(secretKey.toBytes());
});
