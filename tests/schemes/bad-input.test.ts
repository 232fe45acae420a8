// Bad ciphertexts, keys and options for the schemes over rings.
import { importPublicKey, importSecretKey, inspect, schemes } from 'blindsum';
import * as joyeLibert from 'blindsum/joye-libert';
import * as paillier from 'blindsum/paillier';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { backendOf } from '../../dist/core/base-public-key.js';
import { fails, flipped, range } from '../support/helpers.js';
import { isProbablePrime, power } from '../support/integers.js';
import { frozenKey, load, ON_CURVES, quickly, SMALL, smallKeys } from '../support/keys.js';
import { toBigEndian } from '../support/oracle.js';

const allow = { insecure: true };

describe.each(schemes.filter(({ name }) => !ON_CURVES.includes(name) && name !== 'cl'))(
  '$name',
  async ({ name }) => {
    const own = await load(name);
    const { publicKey: key, secretKey } = await smallKeys(name);
    const parts = secretKey.components();
    const n = parts.n ?? parts.p;
    const good = key.encrypt(1);
    const { partBytes } = backendOf(key).layout;
    const withLast = (value) =>
      Uint8Array.of(...good.subarray(0, -partBytes), ...toBigEndian(value, partBytes));

    it('refuses a ciphertext that is zero, too large, no unit or of the wrong length', async () => {
      const numbers = [0n, n, 2n ** BigInt(8 * partBytes) - 1n, ...(parts.q ? [parts.q] : [])];
      const bad = [
        ...numbers.map(withLast),
        good.subarray(0, -1),
        Uint8Array.of(...good, 0),
        flipped(good, 14),
      ];
      for (const c of bad) {
        const calls = [
          () => key.validate(c),
          () => key[key.operation](good, c),
          () => key[key.operation](c, good),
          () => key[`${key.operation}Plain`](c, 1),
          () => key.rerandomize(c),
          () => secretKey.isZero(c),
          () => secretKey.decrypt(c),
          ...(key.scale
            ? [() => key.scale(c, 0), () => key.negate(c), () => key.subtract(good, c)]
            : []),
        ];
        for (const call of calls) await fails(call, 'INVALID_CIPHERTEXT');
        const list = range(300).fill(good).with(280, c);
        await fails(key.combine(list), 'INVALID_CIPHERTEXT', 280);
        if (key.dot) await fails(key.dot(list, range(300).fill(0)), 'INVALID_CIPHERTEXT', 280);
        await fails(secretKey.decryptMany([good, c]), 'INVALID_CIPHERTEXT', 1);
      }
      await fails(() => key.fromRaw(key.toRaw(good).subarray(1)), 'INVALID_CIPHERTEXT');
      await fails(secretKey.decrypt((await smallKeys(name)).publicKey.encrypt(1)), 'KEY_MISMATCH');
      expect(await secretKey.decrypt(good)).toBe(1n);
    });

    it('notices any damage to the bytes of a key', async () => {
      for (const [bytes, open] of [
        [key.toBytes(), own.importPublicKey],
        [secretKey.toBytes(), own.importSecretKey],
      ]) {
        const places = [
          // Version 2 is told by the kind and the byte after the header, so these make a later one.
          ...(inspect(bytes).version === 1 ? [3, 14] : []),
          4,
          5,
          6,
          15,
          16,
          -1,
          ...fc.sample(fc.integer({ min: 17, max: bytes.length - 1 }), 30),
        ];
        const damaged = [
          ...places.map((place) => flipped(bytes, place)),
          bytes.subarray(0, 40),
          bytes.subarray(0, -1),
          Uint8Array.of(...bytes, 0),
        ];
        for (const source of damaged) await fails(open(source, allow), 'INVALID_KEY');
      }
    });

    it('refuses a secret key with any one large part changed', async () => {
      const large = Object.keys(parts).filter((part) => [parts[part]].flat()[0] > 2n ** 64n);
      for (const part of large) {
        // For these, most neighbours of the part make a key that is just as good.
        if (
          ['joye-libert y', 'goldwasser-micali y', 'okamoto-uchiyama g', 'paillier g'].includes(
            `${name} ${part}`,
          )
        )
          continue;
        for (const change of [
          (value) => value + 2n,
          (value) => value + 1n,
          () => 0n,
          () => 1n,
          () => -5n,
          () => '7',
        ]) {
          const changed = Array.isArray(parts[part])
            ? parts[part].map(change)
            : change(parts[part]);
          await fails(own.importSecretKey({ ...parts, [part]: changed }, allow), 'INVALID_KEY');
        }
      }
      await fails(own.importSecretKey(key.components(), allow), 'INVALID_KEY');
      await fails(own.importPublicKey({}, allow), 'INVALID_KEY');
    });

    it('refuses bad options, and can be aborted', async () => {
      for (const options of [
        { bits: 1024 },
        { security: 80 },
        { bits: 64, ...allow },
        { bits: 2048, security: 128 },
        { size: 1 },
      ])
        await fails(own.generateKeys(options), 'INVALID_ARGUMENT');
      await fails(own.generateKeys({ bits: 20_000 }), 'LIMIT_EXCEEDED');
      if (name === 'elgamal-multiplicative')
        return fails(own.generateKeys({ security: 256 }), 'INVALID_ARGUMENT');
      await fails(own.generateKeys({ security: 192, signal: AbortSignal.timeout(150) }), 'ABORTED');
      await fails(importPublicKey(key.toBytes()), 'INVALID_KEY');
      await fails(importSecretKey(secretKey.toBytes()), 'INVALID_KEY');
    });

    it('reports progress, and is of no use once disposed', async () => {
      const seen = [];
      const made = await own.generateKeys({
        ...quickly(name),
        onProgress: (fraction) => seen.push(fraction),
      });
      expect([seen.at(-1), seen]).toEqual([1, seen.toSorted((a, b) => a - b)]);
      const c = made.publicKey.encrypt(1);
      made.secretKey.dispose();
      for (const method of ['decrypt', 'isZero', 'toBytes', 'components'])
        await fails(() => made.secretKey[method](c), 'DISPOSED');
    });
  },
);

describe('a Paillier key', async () => {
  const { n, p, q } = (await frozenKey('paillier.128')).components();

  it('is refused if its modulus is even, tiny, smooth or huge, or a base is degenerate', async () => {
    for (const parts of [
      { n: n + 1n },
      { n: 15n },
      { n: 0n },
      { n: 3n * n },
      { n, g: 1n },
      { n, g: p },
      { n, g: n * n + 2n },
      { n, hs: n * n - 1n },
      { n, hs: n + 1n },
      { n, s: 0 },
      { n, t: 100 },
    ])
      await fails(paillier.importPublicKey(parts), 'INVALID_KEY');
    for (const parts of [{ n: n ** 6n }, { n: 2n ** 1_000_000n + 1n }, { n, s: 12 }])
      await fails(paillier.importPublicKey(parts), 'LIMIT_EXCEEDED');
  });

  it('is refused if its primes are equal or composite, or g encrypts nothing', async () => {
    for (const parts of [
      { p, q: p },
      { p: n, q: (await frozenKey('paillier-classic.128')).components().p },
      { p, q, g: power(7n, n, n * n) },
    ])
      await fails(paillier.importSecretKey(parts), 'INVALID_KEY');
  });

  it('from bare numbers works with the key that they came from', async () => {
    const full = await frozenKey('paillier.128');
    const [bare, fromPrimes] = [
      await paillier.importPublicKey({ n }),
      await paillier.importSecretKey({ p, q }),
    ];
    expect(bare.components()).toEqual({ n, g: n + 1n, s: 1 });
    const total = bare.add(bare.encrypt(-5), full.publicKey.encrypt(7));
    expect([await full.decrypt(total), await fromPrimes.decrypt(total)]).toEqual([2n, 2n]);
  });
});

it.each([
  { messageBits: 577 },
  { messageBits: 641, modular: true },
  { security: 112, messageBits: 337 },
  { shape: 'unbalanced', primeBits: 800, messageBits: 209 },
  { shape: 'unbalanced', primeBits: 749 },
  { shape: 'unbalanced', slots: 2 },
  { shape: 'multiprime', messageBits: 193 },
  { shape: 'multiprime', slots: 3 },
  { ...SMALL, messageBits: 0 },
  { ...SMALL, shape: 'multiprime' },
])('Joye-Libert refuses %o', (options) =>
  fails(joyeLibert.generateKeys(options), 'INVALID_ARGUMENT'),
);

/** The first prime that is `start` plus a multiple of `step`. */
function primeFrom(start, step) {
  const hasSmallFactor = (value) => range(500, 1).some((i) => value % BigInt(2 * i + 1) === 0n);
  let value = start;
  while (hasSmallFactor(value) || !isProbablePrime(value)) value += step;
  return value;
}
const firstWhere = (holds) => range(200, 2).map(BigInt).find(holds);
const isSquare = (value, prime) => power(value, prime / 2n, prime) === 1n;

describe('a weak key is refused:', async () => {
  const { n, p, q, hs } = (await frozenKey('paillier.128')).components();
  const refuses = async (importing, pattern) =>
    expect((await fails(importing, 'INVALID_KEY')).message).toMatch(pattern);

  it('a modulus that is easy to factor', async () => {
    await refuses(paillier.importPublicKey({ n: p }, allow), /is prime/);
    await refuses(paillier.importPublicKey({ n: p * p }), /square/);
    await refuses(paillier.importPublicKey({ n: p * (p + 2n ** 700n * 30_030n) }), /close/);
    await refuses(paillier.importPublicKey({ n: 65_521n * n }), /small factor/);
    await fails(paillier.generateKeys({ bits: 2047 }), 'INVALID_ARGUMENT');
  });

  it('a base whose Jacobi symbol would show', async () => {
    const g = firstWhere((value) => isSquare(value, p) !== isSquare(value, q));
    await refuses(paillier.importPublicKey({ n, g, hs }), /Jacobi/);
    await refuses((await load('okamoto-uchiyama')).importPublicKey({ n, g, h: 4n }), /Jacobi/);
  });

  it('a secret exponent or order that is short, or no divisor', async () => {
    const dgk = (await frozenKey('dgk.128')).components();
    await refuses(
      (await load('dgk')).importSecretKey({ ...dgk, vp: dgk.vp * (2n ** 30_000n + 1n) }),
      /does not divide/,
    );
    await refuses((await load('dgk')).importSecretKey({ ...dgk, vp: dgk.u }), /112-bit/);
    const { p: prime } = (await frozenKey('elgamal-multiplicative.128')).components();
    await refuses(
      (await load('elgamal-multiplicative')).importSecretKey({ p: prime, x: 3n }),
      /112-bit/,
    );
    await refuses((await load('bcp')).importSecretKey({ n, g: 4n, h: 64n, x: 3n }), /112-bit/);
  });

  it('a Joye-Libert key with too many slots, or whose n shows too much of q', async () => {
    await refuses(joyeLibert.importPublicKey({ n, y: range(7).fill(4n), k: 16 }), /112-bit/);
    const [long, short] = [
      primeFrom(3n * 2n ** 1446n + 1n, 2n ** 300n),
      primeFrom(3n * 2n ** 598n + 3n, 4n),
    ];
    const y = firstWhere((value) => !isSquare(value, long) && !isSquare(value, short));
    await refuses(joyeLibert.importSecretKey({ p: long, q: short, y, k: 300 }), /can be factored/);
  });
});

it('keeps a subgroup key apart from its bare modulus', async () => {
  const secretKey = await frozenKey('paillier-subgroup.128');
  const bare = await paillier.importPublicKey({ n: secretKey.publicKey.components().n });
  await fails(secretKey.decrypt(bare.encrypt(1)), 'KEY_MISMATCH');
});

it('tests each ciphertext of a weighted sum, where two of symbol -1 would show the weights', async () => {
  const { publicKey: key, secretKey } = await smallKeys('joye-libert');
  const { p, q } = secretKey.components();
  const odd = firstWhere((value) => isSquare(value, p[0]) !== isSquare(value, q));
  const bad = Uint8Array.of(...key.encrypt(0).subarray(0, 15), ...toBigEndian(odd, 96));
  await fails(key.dot([key.encrypt(1), bad, bad], [1, 2, 4]), 'INVALID_CIPHERTEXT', 1);
});

it('Joye-Libert takes the largest messageBits that is safe', async () => {
  const { publicKey, secretKey } = await joyeLibert.generateKeys({
    security: 112,
    messageBits: 400,
    modular: true,
  });
  expect(await secretKey.decrypt(publicKey.encrypt(-(2n ** 399n)))).toBe(-(2n ** 399n));
});
