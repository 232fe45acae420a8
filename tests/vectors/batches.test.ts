// What the laws of tests/schemes leave out: faults, long lists, and the schemes with rules of their own.
import { BlindsumError } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { BoundedPacking } from 'blindsum/encoding';
import {
  addMany,
  addPlainMany,
  dotVartime,
  fromRawMany,
  multiplyMatrix,
  multiplyMatrixVartime,
  packCiphertexts,
  rerandomizeMany,
  scaleMany,
  subtractMany,
  sumColumns,
  sumMany,
  toRawMany,
} from 'blindsum/vectors';
import { describe, expect, it } from 'vitest';
import { fails, flipped, range } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';

describe('on a curve', async () => {
  const { publicKey: key, secretKey } = await smallKeys('elgamal');
  const values = range(4200).map((i) => BigInt(i % 97));
  const list = await key.encryptMany(values);
  const bad = flipped(list[0], -1);

  it('keeps items in step across pages', async () => {
    const scaled = await scaleMany(key, list, range(4200));
    const results = await addPlainMany(key, await subtractMany(key, scaled, list), range(4200));
    const expected = values.map((m, i) => (m + 1n) * BigInt(i) - m);
    expect(await secretKey.decryptMany(results.slice(4000))).toEqual(expected.slice(4000));
    const [total] = await sumMany(key, [results]);
    expect(await secretKey.decrypt(total)).toBe(expected.reduce((a, b) => a + b));
  });

  it('names the item at fault', async () => {
    const spoilt = list.with(4100, bad);
    for (const call of [
      () => addMany(key, list, spoilt),
      () => scaleMany(key, spoilt, 2),
      () => toRawMany(key, spoilt),
      () => rerandomizeMany(key, spoilt),
      () => secretKey.unmaskMany(spoilt),
      () => multiplyMatrix(key, [range(4200)], spoilt),
    ])
      await fails(call, 'INVALID_CIPHERTEXT', 4100);
    await fails(fromRawMany(key, [key.toRaw(list[0]), list[0]]), 'INVALID_CIPHERTEXT', 1);
    await fails(addPlainMany(key, list.slice(0, 2), [1, 2n ** 64n]), 'OUT_OF_RANGE', 1);
    await fails(scaleMany(key, list.slice(0, 2), [1, 0.5]), 'INVALID_ARGUMENT', 1);
    await fails(scaleMany(key, list, 0.5), 'INVALID_ARGUMENT');
    await fails(addMany(key, list, list.slice(1)), 'INVALID_ARGUMENT');
  });

  it('names the row and the column at fault', async () => {
    const row = list.slice(0, 30);
    for (const cell of [bad, 'text']) {
      const rows = [row, row, row.with(19, cell)];
      const { message } = await fails(sumColumns(key, rows), 'INVALID_CIPHERTEXT', 2);
      expect(message).toMatch(/^Item 2: Column 19: /);
    }
    await fails(sumColumns(key, [row, row.slice(1)]), 'INVALID_ARGUMENT', 1);
    expect(await sumColumns(key, [])).toEqual([]);
  });

  it('settles each item of a long list', async () => {
    const faults = { 0: 'INVALID_CIPHERTEXT', 70: 'OUT_OF_RANGE', 71: 'KEY_MISMATCH' };
    const some = list.slice(0, 200).with(0, bad).with(70, key.encrypt(-1));
    const heard = [];
    const outcomes = await secretKey.decryptMany(some.with(71, flipped(list[0], 10)), {
      settle: true,
      min: 0,
      max: 100,
      onProgress: (done) => heard.push(done),
    });
    expect(
      outcomes.map((one) => (one instanceof BlindsumError ? [one.code, one.index] : one)),
    ).toEqual(values.slice(0, 200).map((m, i) => (faults[i] ? [faults[i], i] : m)));
    expect(heard.at(-1)).toBe(1);
  });

  it('does not settle a fault that belongs to no item', async () => {
    const some = list.slice(1, 3);
    const lying = { solveMany: async (points) => [...points].map(() => 50n) };
    await fails(secretKey.decryptMany(some, { settle: true, table: lying }), 'UNAVAILABLE', 0);
    await fails(secretKey.decryptMany(some, { settle: true, min: 2, max: 1 }), 'INVALID_ARGUMENT');
    const signal = AbortSignal.abort();
    await fails(secretKey.decryptMany(some, { settle: true, signal }), 'ABORTED');
    await fails(secretKey.decrypt(bad, { settle: true }), 'INVALID_ARGUMENT');
  });

  it('packs into the range of a table, if asked to', async () => {
    const table = await DlogTable.create({ bits: 24 });
    const range24 = { min: 1 - 2 ** 24, max: 2 ** 24 - 1 };
    const packing = new BoundedPacking({ range: range24, bound: 100, guardBits: 0 });
    const packed = await packCiphertexts(key, list.slice(90, 100), packing);
    expect(packed.length).toBe(4);
    const plaintexts = await secretKey.decryptMany(packed, { table });
    expect(packing.unpackMany(plaintexts, { length: 10 })).toEqual(values.slice(90, 100));
    table.dispose();
  });
});

describe('packing ciphertexts under Paillier', async () => {
  const { publicKey: key, secretKey } = await smallKeys('paillier');
  const packing = new BoundedPacking({ publicKey: key, bound: 1000, slots: 6 });
  const unpack = async (packed, length) =>
    packing.unpackMany(await secretKey.decryptMany(packed), { length });

  it('joins ciphertexts that are partly filled', async () => {
    const pairs = new BoundedPacking({ publicKey: key, bound: 1000, slots: 2 });
    const values = range(10).map((i) => BigInt(1000 - 222 * i));
    const list = await key.encryptMany(pairs.packMany(values));
    expect(await unpack(await packCiphertexts(key, list, packing, { filled: 2 }), 10)).toEqual(
      values,
    );
    await fails(packCiphertexts(key, list, packing, { filled: 4 }), 'INVALID_ARGUMENT');
  });

  it('refuses a value past the bound, and a packing too wide for the key', async () => {
    for (const m of [1001n, -2048n, 2n ** 74n]) {
      const list = await key.encryptMany([1, m, 3]);
      await fails(unpack(await packCiphertexts(key, list, packing), 3), 'OUT_OF_RANGE', 0);
    }
    const wide = new BoundedPacking({ range: { min: -(2n ** 900n), max: 2n ** 900n }, bound: 9 });
    await fails(packCiphertexts(key, [], wide), 'OUT_OF_RANGE');
    const x = key.encrypt(1);
    const spoilt = range(70).fill(x).with(63, x.slice().fill(0xff, 15));
    await fails(packCiphertexts(key, spoilt, packing), 'INVALID_CIPHERTEXT', 63);
  });
});

it("takes BGN's products beside fresh ciphertexts, as its own methods do", async () => {
  const { publicKey: key, secretKey } = await smallKeys('bgn');
  const x = key.encrypt(3);
  const mixed = [x, key.multiply(x, x)];
  expect(await addMany(key, mixed, [x, x])).toEqual(mixed.map((c) => key.add(c, x)));
  expect(await scaleMany(key, mixed, -2)).toEqual(mixed.map((c) => key.scale(c, -2)));
  expect(await addPlainMany(key, mixed, [1, 1])).toEqual(mixed.map((c) => key.addPlain(c, 1)));
  expect(await fromRawMany(key, await toRawMany(key, mixed))).toEqual(mixed);
  expect(await sumMany(key, [mixed, [x]])).toEqual([await key.sum(mixed), x]);
  expect(await dotVartime(key, mixed, [2, -1])).toEqual(await key.dot(mixed, [2, -1]));
  const fresh = await rerandomizeMany(key, mixed);
  expect(fresh[1]).not.toEqual(mixed[1]);
  expect(await secretKey.unmaskMany(fresh)).toEqual(mixed.map((c) => secretKey.unmask(c)));
  await fails(scaleMany(key, [...mixed, flipped(x, -1)], 2), 'INVALID_CIPHERTEXT', 2);
});

it("counts Joye-Libert's doublings through every batch", async () => {
  const { publicKey: key } = await smallKeys('joye-libert');
  const x = key.encrypt(1);
  const doubled = await scaleMany(key, [x], 2 ** 40);
  for (const [c] of [
    doubled,
    await addMany(key, [x], doubled),
    await subtractMany(key, [x], doubled),
    await addPlainMany(key, doubled, [1]),
    await rerandomizeMany(key, doubled),
    await sumColumns(key, [[x], doubled]),
    await multiplyMatrix(key, [[2 ** 40]], [x]),
    await multiplyMatrixVartime(key, [[1]], doubled),
    [await dotVartime(key, [x], [2 ** 40])],
  ])
    await fails(() => key.scale(c, 2 ** 40), 'OUT_OF_RANGE');
  await fails(scaleMany(key, [x, ...doubled], 2 ** 40), 'OUT_OF_RANGE', 1);
});

it('refuses to add under a key that does not', async () => {
  const { publicKey: key } = await smallKeys('goldwasser-micali');
  const list = [key.encrypt(1)];
  await fails(addMany(key, list, list), 'INVALID_ARGUMENT');
  await fails(sumColumns(key, [list]), 'INVALID_ARGUMENT');
  await fails(dotVartime(key, list, [1]), 'INVALID_ARGUMENT');
});
