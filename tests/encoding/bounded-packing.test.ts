import { BoundedPacking } from 'blindsum/encoding';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fails, range } from '../support/helpers.js';

const within = (bits) => ({ min: 1n - 2n ** BigInt(bits), max: 2n ** BigInt(bits) - 1n });

it('writes values as signed digits', () => {
  const packing = new BoundedPacking({ range: within(24), bound: 100, guardBits: 0 });
  expect({ ...packing }).toEqual({ bound: 100n, slots: 3, slotBits: 8, plaintextBits: 23 });
  expect(packing.packMany([1, -2, 3, -4])).toEqual([1n - 2n * 256n + 3n * 65_536n, -4n]);
});

it('keeps values apart up to their bound, in as many slots as the range holds', () =>
  fc.assert(
    fc.property(
      fc.bigInt(1n, 2n ** 40n),
      fc.integer({ min: 41, max: 400 }),
      fc.constantFrom(0, 1, 64),
      fc.infiniteStream(fc.constantFrom(-1n, 0n, 1n)),
      (bound, bits, guardBits, signs) => {
        const packing = new BoundedPacking({ range: within(bits), bound, guardBits });
        const { slots, slotBits, plaintextBits } = packing;
        const values = [...signs.take(2 * slots + 1)].map((sign) => sign * bound);
        const plaintexts = packing.packMany(values);
        expect(packing.unpackMany(plaintexts, { length: values.length })).toEqual(values);
        const [largest] = packing.packMany(range(slots).fill(bound));
        expect(largest.toString(2).length).toBe(plaintextBits);
        expect(plaintextBits).toBeLessThanOrEqual(bits);
        expect((largest << BigInt(slotBits)) + bound).toBeGreaterThan(within(bits).max);
      },
    ),
  ));

it('refuses a result that has passed the bound, by a little or a lot', async () => {
  const packing = new BoundedPacking({ range: within(300), bound: 100 });
  const [one] = packing.packMany([1, 0, 1]);
  for (const factor of [101n, -101n, 256n, 2n ** 64n, 2n ** 71n])
    await fails(() => packing.unpackMany([one * factor], { length: 3 }), 'OUT_OF_RANGE', 0);
  await fails(() => packing.unpackMany([one], { length: 2 }), 'OUT_OF_RANGE', 0);
  await fails(() => packing.unpackMany([one, one], { length: 3 }), 'INVALID_ARGUMENT');
  await fails(() => packing.packMany([100, -101]), 'OUT_OF_RANGE', 1);
});

it('takes its room from a key', async () => {
  const key = { operation: 'add', scheme: 'paillier', plaintextRange: within(240), modular: false };
  const slotsUnder = (changes) =>
    new BoundedPacking({ publicKey: { ...key, ...changes }, bound: 100 }).slots;
  expect([{}, { modular: true }, { scheme: 'elgamal' }].map(slotsUnder)).toEqual([4, 3, 1]);
  await fails(() => slotsUnder({ plaintextRange: within(6) }), 'OUT_OF_RANGE');
  await fails(() => slotsUnder({ operation: 'xor' }), 'INVALID_ARGUMENT');
  await fails(() => new BoundedPacking({ bound: 1 }), 'INVALID_ARGUMENT');
  await fails(() => new BoundedPacking({ publicKey: key, bound: 0 }), 'INVALID_ARGUMENT');
  await fails(() => new BoundedPacking({ publicKey: key, bound: 100, slots: 5 }), 'OUT_OF_RANGE');
});
