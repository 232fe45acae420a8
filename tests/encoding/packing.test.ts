import { Packing } from 'blindsum/encoding';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fails, range } from '../support/helpers.js';

const within = (bits) => ({ min: -(2n ** BigInt(bits)), max: 2n ** BigInt(bits) });
const sum = (values) => values.reduce((total, value) => total + value, 0n);
const bytes = new Packing({ range: within(64), valueBits: 8, terms: 4, signed: true });

it('keeps its layout, on which stored ciphertexts depend', () => {
  expect({ ...bytes }).toMatchObject({
    slots: 5,
    slotBits: 11,
    valueRange: { min: -128n, max: 127n },
  });
  expect(bytes.pack([1, -2, 3])).toBe(2n ** 55n + 3n * 2n ** 22n - 2n * 2n ** 11n + 1n);
});

it('gives the weighted sum of each slot, within the range', () => {
  const layouts = fc.record({
    range: fc.integer({ min: 100, max: 3072 }).map(within),
    valueBits: fc.integer({ min: 1, max: 64 }),
    signed: fc.boolean(),
  });
  const weightLists = fc.array(fc.bigInt(1n, 1000n), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(
      layouts,
      weightLists,
      fc.integer({ min: 1, max: 80 }),
      fc.gen(),
      (layout, weights, length, draw) => {
        const count = sum(weights);
        const packing = new Packing({ ...layout, terms: count });
        const { min, max } = packing.valueRange;
        const value = fc.oneof(fc.constantFrom(min, max), fc.bigInt(min, max));
        const rows = weights.map(() =>
          draw(fc.array, value, { minLength: length, maxLength: length }),
        );
        const dot = (lists) =>
          lists[0].map((_, i) => sum(lists.map((list, row) => list[i] * weights[row])));
        const totals = dot(rows.map((row) => packing.packMany(row)));
        expect(totals.every((total) => total >= 0n && total <= layout.range.max)).toBe(true);
        expect(packing.unpackMany(totals, { length, count: packing.countOf(weights) })).toEqual({
          values: dot(rows),
          count,
        });
      },
    ),
  );
});

it.each([false, true])('is exact up to terms and refuses all beyond, with signed %s', (signed) => {
  for (const valueBits of [1, 2, 3])
    for (const terms of range(9, 1)) {
      const packing = new Packing({ range: within(20), valueBits, terms, signed, slots: 2 });
      const { min, max } = packing.valueRange;
      const base = 2n ** BigInt(packing.slotBits);
      const wrong = [];
      for (let count = 0n; count <= terms + 2; count++)
        for (let low = count * min; low <= count * max; low++)
          for (let high = count * min; high <= count * max; high++) {
            let got = 'refused';
            try {
              const total = packing.unpack((count * base + high) * base + low);
              got = String([total.count, total.values]);
            } catch {}
            if (got !== (count <= terms ? String([count, low, high]) : 'refused')) wrong.push(got);
          }
      expect(wrong).toEqual([]);
    }
});

it('takes every slot that fits, and says how far it detects', async () => {
  for (const bits of range(40, 20)) {
    const options = { range: within(bits), valueBits: 5, terms: 10 };
    const { slots, detectsUpTo } = new Packing(options);
    const largest = new Packing(options).pack(Array(slots).fill(31));
    expect(detectsUpTo).toBe(options.range.max / largest);
    expect(detectsUpTo).toBeGreaterThanOrEqual(20n);
    const wider = new Packing({ ...options, range: within(99), slots: slots + 1 });
    expect(20n * wider.pack(Array(slots + 1).fill(31))).toBeGreaterThan(options.range.max);
    await fails(() => new Packing({ ...options, slots: slots + 1 }), 'OUT_OF_RANGE');
  }
});

it('refuses bad layouts', async () => {
  const make = (change) => () =>
    new Packing({ range: within(32), valueBits: 8, terms: 2, ...change });
  for (const change of [{ valueBits: 32 }, { terms: 2 ** 20 }, { range: { min: 0, max: 0 } }])
    await fails(make(change), 'OUT_OF_RANGE');
  for (const change of [
    { valueBits: 0 },
    { terms: 0 },
    { terms: undefined },
    { signed: 1 },
    { slots: 0 },
    { range: undefined },
    { publicKey: { operation: 'add', plaintextRange: within(99), modular: false } },
    { range: undefined, publicKey: { operation: 'xor', plaintextRange: within(99) } },
    { range: undefined, publicKey: null },
    { bits: 1 },
  ])
    await fails(make(change), 'INVALID_ARGUMENT');
  for (const change of [{ valueBits: 1e9 }, { range: within(1e6) }])
    await fails(make(change), 'LIMIT_EXCEEDED');
});

it('refuses values and weights that may overflow', async () => {
  await fails(() => bytes.pack([0, 128]), 'OUT_OF_RANGE', 1);
  await fails(() => bytes.packMany([...range(7), -129]), 'OUT_OF_RANGE', 7);
  await fails(() => bytes.pack([0.5]), 'INVALID_ARGUMENT', 0);
  await fails(() => bytes.pack(range(6)), 'OUT_OF_RANGE');
  await fails(() => bytes.countOf([2, 3]), 'OUT_OF_RANGE');
  await fails(() => bytes.countOf([2, -1]), 'OUT_OF_RANGE', 1);
});

it('refuses totals that are not what was expected', async () => {
  const one = bytes.pack([1, 2]);
  for (const total of [-one, 5n * one, one + 200n, 7n, one * bytes.detectsUpTo])
    await fails(() => bytes.unpack(total), 'OUT_OF_RANGE');
  await fails(() => bytes.unpack(one, { count: 2 }), 'OUT_OF_RANGE');
  await fails(() => bytes.unpack(one, { length: 1 }), 'OUT_OF_RANGE');
  await fails(() => bytes.unpack(one, { length: 6 }), 'INVALID_ARGUMENT');
  await fails(() => bytes.unpackMany([one, 2n * one]), 'OUT_OF_RANGE');
  await fails(() => bytes.unpackMany([one, -one]), 'OUT_OF_RANGE', 1);
  expect(bytes.unpackMany(bytes.packMany([]))).toEqual({ values: [], count: 0n });
});
