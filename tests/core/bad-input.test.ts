import { configure, inspect } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import fc from 'fast-check';
import { afterEach, describe, expect, it } from 'vitest';
import { fails, flipped, range } from '../support/helpers.js';
import { encode, joined, PRIME, times, toBigEndian } from '../support/oracle.js';

const { publicKey: key, secretKey } = await generateKeys();
const other = (await generateKeys()).publicKey;
const good = key.encrypt(1);

afterEach(async () => expect(await secretKey.decrypt(key.add(good, key.encrypt(41)))).toBe(42n));

const withSecondPoint = (ciphertext, point) =>
  joined([ciphertext.subarray(0, -point.length), Uint8Array.from(point)]);
const G = encode(times(1), false);
// (1, y) is on the curve, so x = p + 1 fails only for not being canonical.
const ONE_PLUS_PRIME = [2, ...toBigEndian(PRIME + 1n)];

describe.each([
  ['truncated', good.subarray(0, -1), 'INVALID_CIPHERTEXT'],
  ['cut within its header', good.subarray(0, 9), 'INVALID_CIPHERTEXT'],
  ['only a header', good.subarray(0, 14), 'INVALID_CIPHERTEXT'],
  ['empty', new Uint8Array(), 'INVALID_CIPHERTEXT'],
  ['too long', joined([good, Uint8Array.of(0)]), 'INVALID_CIPHERTEXT'],
  ['of an unknown form', flipped(good, 14, 2), 'INVALID_CIPHERTEXT'],
  ['off the curve in its first point', flipped(good, 20), 'INVALID_CIPHERTEXT'],
  ['off the curve in its second point', flipped(good, -1), 'INVALID_CIPHERTEXT'],
  [
    'compressed with no such x',
    withSecondPoint(key.compress(good), [2, ...toBigEndian(5)]),
    'INVALID_CIPHERTEXT',
  ],
  ['not canonical', withSecondPoint(key.compress(good), ONE_PLUS_PRIME), 'INVALID_CIPHERTEXT'],
  ['tagged as a hybrid point', withSecondPoint(good, [6, ...G.subarray(1)]), 'INVALID_CIPHERTEXT'],
  [
    'a point tagged as the identity',
    withSecondPoint(good, [0, ...G.subarray(1)]),
    'INVALID_CIPHERTEXT',
  ],
  [
    'the identity tagged as a point',
    withSecondPoint(good, [4, ...new Uint8Array(64)]),
    'INVALID_CIPHERTEXT',
  ],
  ['bare', key.toRaw(good), 'INVALID_CIPHERTEXT'],
  ['a key', key.toBytes(), 'INVALID_CIPHERTEXT'],
  ['a string', 'sV0B', 'INVALID_CIPHERTEXT'],
  ['an array', [...good], 'INVALID_CIPHERTEXT'],
  ['null', null, 'INVALID_CIPHERTEXT'],
  ['under another key', other.encrypt(1), 'KEY_MISMATCH'],
  ['of a later version', flipped(good, 2, 3), 'UNSUPPORTED_VERSION'],
])('a ciphertext that is %s', (_, bad, code) => {
  it('is refused by every call', async () => {
    for (const method of ['negate', 'rerandomize', 'validate', 'compress', 'toRaw'])
      await fails(() => key[method](bad), code);
    for (const method of ['add', 'subtract']) {
      await fails(() => key[method](bad, good), code);
      await fails(() => key[method](good, bad), code);
    }
    for (const method of ['addPlain', 'scale']) await fails(() => key[method](bad, 0), code);
    for (const method of ['decrypt', 'unmask', 'isZero'])
      await fails(() => secretKey[method](bad), code);
  });

  it('is named by its index in a batch', async () => {
    for (const [count, index] of [
      [1, 0],
      [7, 5],
      [13_000, 12_999],
    ]) {
      const list = range(count).fill(good).with(index, bad);
      await fails(key.sum(list), code, index);
      if (count > 7) continue;
      await fails(key.dot(list, range(count)), code, index);
      await fails(secretKey.decryptMany(list), code, index);
    }
  });
});

it('names the first of several bad ciphertexts, in later pages too', async () => {
  const list = range(5000)
    .fill(good)
    .with(4200, flipped(good, -1))
    .with(4201, flipped(good, 20))
    .with(4900, flipped(good, 20));
  for (const call of [
    () => key.sum(list),
    () => key.dot(list, range(5000)),
    () => secretKey.decryptMany(list),
  ])
    await fails(call, 'INVALID_CIPHERTEXT', 4200);
});

it('notices any one changed bit of a ciphertext', () => {
  fc.assert(
    fc.property(fc.nat(good.length - 1), fc.nat(7), (place, bit) => {
      expect(() => key.validate(flipped(good, place, 1 << bit))).toThrow(
        expect.objectContaining({ name: 'BlindsumError' }),
      );
    }),
    { numRuns: 1000 },
  );
});

it.each([
  [1.5],
  [Number.NaN],
  [Number.POSITIVE_INFINITY],
  [2 ** 53],
  ['12345'],
  [true],
  [null],
  [undefined],
  [[1]],
  [{}],
])('refuses %o as an integer', async (bad) => {
  expect((await fails(() => key.encrypt(bad), 'INVALID_ARGUMENT')).message).not.toMatch(
    /12345|1\.5/,
  );
  await fails(() => key.addPlain(good, bad), 'INVALID_ARGUMENT');
  await fails(() => key.scale(good, bad), 'INVALID_ARGUMENT');
  await fails(key.encryptMany([1, 2, bad]), 'INVALID_ARGUMENT', 2);
  await fails(key.dot([good, good], [1, bad]), 'INVALID_ARGUMENT', 1);
  await fails(key.precompute(bad), 'INVALID_ARGUMENT');
});

it('refuses what is not a list, a hole in one, and one without end', async () => {
  for (const bad of [undefined, 5, '123', {}, Promise.resolve([])])
    await fails(key.encryptMany(bad), 'INVALID_ARGUMENT');
  await fails(key.encryptMany(new Array(3)), 'INVALID_ARGUMENT', 0);
  await fails(key.dot([good], [1, 2]), 'INVALID_ARGUMENT');
  await fails(key.sum(new Array(2 ** 30)), 'LIMIT_EXCEEDED');
  await fails(
    key.encryptMany({ [Symbol.iterator]: () => ({ next: () => ({ value: 0 }) }) }),
    'LIMIT_EXCEEDED',
  );
});

it('refuses a raw ciphertext that is short or off the curve', async () => {
  await fails(() => key.fromRaw(key.toRaw(good).subarray(1)), 'INVALID_CIPHERTEXT');
  await fails(
    () => key.fromRaw(joined([encode(times(1)), Uint8Array.of(2), toBigEndian(5)])),
    'INVALID_CIPHERTEXT',
  );
});

it('refuses bad and misspelt options', async () => {
  for (const options of [
    null,
    5,
    { tabel: 1 },
    { table: {} },
    { table: null },
    { min: 0.5 },
    { min: 2, max: 1 },
    { signed: 0 },
    { signal: {} },
    { onProgress: 1 },
  ]) {
    await fails(secretKey.decrypt(good, options), 'INVALID_ARGUMENT');
  }
  for (const options of [
    { group: 'p256' },
    { group: 'constructor' },
    { security: 256 },
    { security: 80 },
    { bits: 2048 },
  ])
    await fails(generateKeys(options), 'INVALID_ARGUMENT');
  for (const threads of [0, -1, 1.5, '2'])
    await fails(() => configure({ threads }), 'INVALID_ARGUMENT');
  await fails(() => configure({ threads: 1e6 }), 'LIMIT_EXCEEDED');
  for (const bytes of [new Uint8Array(100), 'hello', 5])
    await fails(() => inspect(bytes), 'INVALID_ARGUMENT');
});

it('takes Buffers, subarrays, typed arrays and iterators, and returns bytes of their own', async () => {
  const shifted = Buffer.concat([Buffer.alloc(3), good]).subarray(3);
  const results = await key.encryptMany(Int32Array.of(2, -5));
  expect(await secretKey.decrypt(await key.sum(new Set([shifted, ...results]).values()))).toBe(-2n);
  for (const bytes of [...results, key.negate(shifted), key.toRaw(shifted)]) {
    expect([bytes.buffer.constructor, bytes.buffer.byteLength]).toEqual([
      ArrayBuffer,
      bytes.length,
    ]);
  }
});

it('tells how to pass an ArrayBuffer', () => {
  expect(() => key.validate(good.buffer)).toThrow('an ArrayBuffer (wrap it in a Uint8Array)');
});
