// Under a key with default options, a result is exact or an error. Residues are asked for by name.
import { BlindsumError, importPublicKey, importSecretKey, inspect, schemes } from 'blindsum';
import * as dgk from 'blindsum/dgk';
import * as elgamal from 'blindsum/elgamal';
import * as joyeLibert from 'blindsum/joye-libert';
import * as paillier from 'blindsum/paillier';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails } from '../support/helpers.js';
import { EVERY_VARIANT, frozenKey, load, SMALL, smallKeys } from '../support/keys.js';

const WEAK = { insecure: true };
const ALWAYS_MODULAR = ['cl', 'goldwasser-micali'];
const GUARDED = EVERY_VARIANT.filter(({ name }) => !ALWAYS_MODULAR.includes(name));
const centred = (m, modulus) =>
  ((((m + modulus / 2n) % modulus) + modulus) % modulus) - modulus / 2n;

/** The plaintext, or the code of the error. */
const outcomeOf = async (decrypt) => {
  try {
    return await decrypt();
  } catch (error) {
    if (error instanceof BlindsumError) return error.code;
    throw error;
  }
};

/** Small values, values at either edge, powers of two and their neighbours, and any others. */
function valuesIn({ min, max }) {
  const nearPower = fc
    .tuple(fc.nat(max.toString(2).length), fc.bigInt(-1n, 1n), fc.constantFrom(1n, -1n))
    .map(([bits, step, sign]) => sign * (2n ** BigInt(bits) + step));
  const edges = fc.oneof(fc.bigInt(max - 9n, max), fc.bigInt(min, min + 9n));
  return fc
    .oneof({ arbitrary: fc.bigInt(-30n, 30n), weight: 3 }, edges, nearPower, fc.bigInt(min, max))
    .filter((m) => m >= min && m <= max);
}

// The model is a fraction of bigints, since a later step may undo an inexact division.
const STEPS = {
  add: (key, [c, top, bottom], m) => [key.add(c, key.encrypt(m)), top + m * bottom, bottom],
  scale: (key, [c, top, bottom], k) => [key.scale(c, k), top * k, bottom],
  divide: (key, [c, top, bottom], k) => [key.divide(c, k), top, bottom * k],
  dot: async (key, [c, top, bottom], k, m, j) => [
    await key.dot([c, key.encrypt(m)], [k, j]),
    top * k + m * j * bottom,
    bottom,
  ],
};

describe.each(EVERY_VARIANT.filter(({ name }) => name !== 'goldwasser-micali'))(
  'chains under $label',
  ({ name, options }) => {
    it('give the exact answer or a coded error', async () => {
      const { publicKey: key, secretKey } = await smallKeys(name, options);
      const { plaintextRange: range, plaintextModulus: modulus } = key;
      const value = valuesIn(range);
      const isProduct = key.operation === 'multiply';
      const steps = isProduct
        ? {
            multiply: (_, [c, top, bottom], m) => [
              key.multiply(c, key.encrypt(m)),
              top * m,
              bottom,
            ],
            divide: (_, [c, top, bottom], m) => [key.divide(c, key.encrypt(m)), top, bottom * m],
          }
        : STEPS;
      const step = fc.tuple(fc.constantFrom(...Object.keys(steps)), value, value, value);
      const bounds = secretKey.usesTable ? { min: -(2n ** 12n), max: 2n ** 12n } : range;
      const seen = new Set();

      const chain = async (first, ...list) => {
        let state = [key.encrypt(first), first, 1n];
        for (const [kind, ...operands] of list.flat()) {
          const next = await outcomeOf(() => steps[kind](key, state, ...operands));
          if (typeof next === 'string') {
            expect(['OUT_OF_RANGE', 'INVALID_ARGUMENT']).toContain(next);
            continue;
          }
          const [c, top, bottom] = next;
          const got = await outcomeOf(() =>
            secretKey.decrypt(c, secretKey.usesTable ? bounds : {}),
          );
          seen.add(typeof got);
          if (key.modular) expect(centred(got * bottom - top, modulus)).toBe(0n);
          else if (top % bottom === 0n && top / bottom >= bounds.min && top / bottom <= bounds.max)
            expect(got).toBe(top / bottom);
          else expect(got).toBe('OUT_OF_RANGE');
          state = next;
        }
      };
      const examples = [
        [
          1n,
          [
            ['divide', 1n, 1n, 1n],
            ['divide', 7n, 1n, 1n],
          ],
        ],
      ];
      const numRuns = Math.ceil(fc.readConfigureGlobal().numRuns / 3);
      await fc.assert(fc.asyncProperty(value, fc.array(step, { maxLength: 5 }), chain), {
        numRuns,
        examples,
      });
      expect([...seen].sort()).toEqual(key.modular ? ['bigint'] : ['bigint', 'string']);
    });
  },
);

describe.each(GUARDED)('$label', async ({ name, options }) => {
  const { publicKey: key, secretKey } = await smallKeys(name, options);
  const { min, max } = key.plaintextRange;

  it('leaves 64 bits unused, and refuses the first value past its range', async () => {
    expect(key.modular).toBe(false);
    expect((max - min + 1n) << 64n).toBeLessThanOrEqual(key.plaintextModulus);
    const past = key[`${key.operation}Plain`](key.encrypt(max), key.operation === 'add' ? 1 : 2);
    await fails(
      secretKey.decrypt(past, secretKey.usesTable ? { max: 99, min: -99 } : {}),
      'OUT_OF_RANGE',
    );
  });

  it('reads no number from a flipped bit, or from bare bytes of another key', async () => {
    const other = (await smallKeys(name, options)).publicKey;
    const bounds = secretKey.usesTable ? { min: -99, max: 99 } : {};
    for (let trial = 0; trial < 6; trial++) {
      const damaged = key.encrypt(7);
      damaged[damaged.length - 1 - trial] ^= 1 << trial;
      for (const make of [() => damaged, () => key.fromRaw(other.toRaw(other.encrypt(7)))]) {
        const outcome = await outcomeOf(() => secretKey.decrypt(make(), bounds));
        expect(['INVALID_CIPHERTEXT', 'OUT_OF_RANGE']).toContain(outcome);
      }
    }
  });

  it('refuses a factor that would pass for a small one', async () => {
    const scale = key.operation === 'add' ? 'scale' : 'power';
    await fails(() => key[scale](key.encrypt(7), key.plaintextModulus + 1n), 'OUT_OF_RANGE');
  });
});

describe.each(schemes.filter(({ name }) => name !== 'okamoto-uchiyama'))(
  'a modular key of $name',
  ({ name }) => {
    it('takes every residue, and stays modular in bytes and components', async () => {
      const { publicKey: key, secretKey } = await smallKeys(name, { modular: true });
      const { min, max } = key.plaintextRange;
      expect(max - min + 1n + BigInt(key.operation === 'multiply')).toBe(key.plaintextModulus);
      const own = await load(name);
      const copies = [
        await importPublicKey(key.toBytes(), WEAK),
        await own.importPublicKey(key.components(), WEAK),
        (await importSecretKey(secretKey.toBytes(), WEAK)).publicKey,
        (await own.importSecretKey(secretKey.components(), WEAK)).publicKey,
      ];
      for (const copy of copies) {
        expect([copy.modular, copy.plaintextRange]).toEqual([true, { min, max }]);
        expect(copy.toBytes()).toEqual(key.toBytes());
      }
      if (key.operation !== 'add') return;
      const wrapped = key.add(key.add(key.encrypt(max), key.encrypt(max)), key.encrypt(5));
      expect(await secretKey.decrypt(wrapped)).toBe(centred(2n * max + 5n, key.plaintextModulus));
    });
  },
);

it('gives residues under a guarded key only to a call that asks', async () => {
  const { publicKey: key, secretKey } = await paillier.generateKeys(SMALL);
  const { n } = key.components();
  const third = key.divide(key.encrypt(10), 3);
  await fails(secretKey.decrypt(third), 'OUT_OF_RANGE');
  await fails(
    secretKey.decryptMany([key.encrypt(1), third], { min: -n, max: n }),
    'OUT_OF_RANGE',
    1,
  );
  expect(centred(3n * (await secretKey.decrypt(third, { modular: true })), n)).toBe(10n);
  expect(await secretKey.decrypt(key.encrypt(-1), { signed: false })).toBe(n - 1n);
  await fails(secretKey.decrypt(third, { modular: 'yes' }), 'INVALID_ARGUMENT');

  const opened = await importSecretKey(secretKey.toBytes(), { ...WEAK, modular: true });
  expect(centred(3n * (await opened.decrypt(third)), n)).toBe(10n);
  expect(await secretKey.decrypt(opened.publicKey.encrypt(-8))).toBe(-8n);
  expect(inspect(opened.toBytes())).toMatchObject({ version: 2, modular: true });
  expect(inspect(secretKey.toBytes()).version).toBe(1);
});

it('refuses what is encrypted under components with a wrong hs', async () => {
  const { publicKey, secretKey } = await paillier.generateKeys(SMALL);
  const { n, hs } = publicKey.components();
  const wrong = await paillier.importPublicKey({ n, hs: (hs * 4n) % (n * n) }, WEAK);
  await fails(secretKey.decrypt(wrong.encrypt(5)), 'OUT_OF_RANGE');
});

it('adds 300,000 to itself under DGK, and refuses a total past the range', async () => {
  const { publicKey: key, secretKey } = await dgk.generateKeys(SMALL);
  const x = key.encrypt(300_000);
  expect(await secretKey.decrypt(key.add(x, x))).toBe(600_000n);
  for (const factor of [4, -4, 2 ** 20, 2n ** 85n])
    await fails(secretKey.decrypt(key.scale(x, factor)), 'OUT_OF_RANGE');
  expect(secretKey.isZero(key.scale(x, 2n ** 40n))).toBe(false);
});

it('keeps 128 bits under Joye-Libert, and refuses 10^38 + 10^38 and a shift across the band', async () => {
  const { publicKey: key, secretKey } = await joyeLibert.generateKeys({
    security: 112,
    shape: 'unbalanced',
  });
  expect(key.plaintextRange).toEqual({ min: -(2n ** 127n), max: 2n ** 127n - 1n });
  const x = key.encrypt(10n ** 38n);
  await fails(secretKey.decrypt(key.add(x, x)), 'OUT_OF_RANGE');
  expect(await secretKey.decrypt(key.scale(key.encrypt(3), 10n ** 30n))).toBe(3n * 10n ** 30n);
  for (const factor of [2n ** 100n, 2n ** 96n + 1n, 1n - 2n ** 96n, 2n ** 192n])
    await fails(() => key.scale(x, factor), 'OUT_OF_RANGE');
  await fails(key.dot([x, x], [1, 2n ** 100n]), 'OUT_OF_RANGE', 1);
});

it('refuses a chain of even factors that would shift a value out under Joye-Libert', async () => {
  const { publicKey: key, secretKey } = await joyeLibert.generateKeys({ security: 112 });
  const once = key.scale(key.encrypt(2n ** 100n), 2n ** 46n);
  const one = key.encrypt(1);
  for (const carried of [
    once,
    key.rerandomize(key.negate(key.addPlain(once, 5))),
    key.divide(key.subtract(one, once), 3),
    await key.sum([one, once]),
    await key.dot([one, once], [1, 3]),
  ]) {
    await fails(() => key.scale(carried, 2n ** 46n), 'OUT_OF_RANGE');
    await fails(key.dot([one, carried], [1, 2n ** 46n]), 'OUT_OF_RANGE');
  }
  await fails(() => Array.from({ length: 192 }).reduce((c) => key.add(c, c), one), 'OUT_OF_RANGE');
  const fixedPoint = key.scale(key.scale(key.encrypt(3), 2 ** 32), 2 ** 32);
  expect(await secretKey.decrypt(fixedPoint)).toBe(3n << 64n);
});

it('does not take the first slot of a multiprime key for the whole', async () => {
  const { publicKey: key, secretKey } = await joyeLibert.generateKeys({
    security: 112,
    shape: 'multiprime',
  });
  const x = key.encryptSlots([0, 5]);
  expect([secretKey.isZero(x), secretKey.isZero(key.subtract(x, x))]).toEqual([false, true]);
  await fails(secretKey.decryptMany([key.encrypt(1), x]), 'OUT_OF_RANGE', 1);
  expect(await secretKey.decryptSlots(x)).toEqual([0n, 5n]);
});

it('refuses under ElGamal what no table can decrypt', async () => {
  const { publicKey: key } = await elgamal.generateKeys();
  expect(key.plaintextRange).toEqual({ min: 1n - 2n ** 64n, max: 2n ** 64n - 1n });
  await fails(() => key.encrypt(10n ** 20n), 'OUT_OF_RANGE');
  await fails(() => key.addPlain(key.encrypt(0), 10n ** 20n), 'OUT_OF_RANGE');
});

it.each(['joye-libert.128', 'dgk.128'])(
  'opens the stored key %s as a modular one',
  async (label) => {
    const secretKey = await frozenKey(label);
    const key = secretKey.publicKey;
    expect(key.modular).toBe(true);
    const { min, max } = key.plaintextRange;
    expect(await secretKey.decrypt(key.addPlain(key.encrypt(max), 1))).toBe(min);
  },
);

it('refuses a choice of modular that a key cannot keep', async () => {
  await fails(smallKeys('okamoto-uchiyama', { modular: true }), 'INVALID_ARGUMENT');
  for (const name of ALWAYS_MODULAR)
    await fails(smallKeys(name, { modular: false }), 'INVALID_ARGUMENT');
  const { publicKey } = await dgk.generateKeys(SMALL);
  await fails(importPublicKey(publicKey.toBytes(), { ...WEAK, modular: true }), 'INVALID_ARGUMENT');
  await fails(dgk.generateKeys({ bits: 256, insecure: true }), 'INVALID_ARGUMENT');
});
