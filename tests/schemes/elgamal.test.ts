import { generateKeys, importPublicKey, importSecretKey } from 'blindsum/elgamal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hex, range, unhex } from '../support/helpers.js';
import { describeWith, readShared } from '../support/needs.js';
import { CURVES, joined, withFixedSeed } from '../support/oracle.js';

describe.each(CURVES)('$group against @noble/curves', async (curve) => {
  const { group, ORDER, Point, decode, encode, nonceOf, partsOf, rawCiphertext, times } = curve;
  const { publicKey, secretKey } = await generateKeys({ group, modular: true });
  const KEY = decode(publicKey.components().point).precompute(6);
  const HALF = ORDER / 2n;
  const EDGES = [
    0n,
    1n,
    -1n,
    2n ** 63n,
    2n ** 64n - 1n,
    2n ** 64n,
    1n - 2n ** 64n,
    -(2n ** 64n),
    2n ** 128n,
    HALF,
    -HALF,
  ];
  const raw = (ciphertext) => publicKey.toRaw(ciphertext);
  const made = (m, r) => publicKey.fromRaw(rawCiphertext(KEY, m, r));

  it('derives the same public key', async () => {
    expect(KEY.equals(times(curve.decodeScalar(secretKey.components().scalar)))).toBe(true);
    for (const s of [1n, 2n, HALF, ORDER - 1n]) {
      const key = await importSecretKey({ group, scalar: curve.encodeScalar(s) });
      expect(key.publicKey.components().point).toEqual(encode(times(s)));
      expect(await key.decryptMany(await key.publicKey.encryptMany(range(70)))).toEqual(
        range(70).map(BigInt),
      );
    }
  });

  it.each(EDGES)('encrypts %s to the same bytes', async (m) => {
    expect(raw(await withFixedSeed(() => publicKey.encrypt(m)))).toEqual(
      rawCiphertext(KEY, m, nonceOf(0)),
    );
  });

  it.each([2, 15, 16, 17, 97, 200])('encrypts a batch of %i to the same bytes', async (count) => {
    for (const values of [range(count, -5), range(count).map((i) => EDGES[i % EDGES.length])]) {
      const ciphertexts = await withFixedSeed(() => publicKey.encryptMany(values));
      expect(ciphertexts.map(raw)).toEqual(values.map((m, i) => rawCiphertext(KEY, m, nonceOf(i))));
    }
  });

  it('rerandomizes by adding a fresh zero', async () => {
    expect(raw(await withFixedSeed(() => publicKey.rerandomize(made(9, 4n))))).toEqual(
      rawCiphertext(KEY, 9, 4n + nonceOf(0)),
    );
  });

  it('scales by any integer', () => {
    const factor = fc.oneof(
      fc.bigInt(-(2n ** 300n), 2n ** 300n),
      fc.bigInt(-(2n ** 65n), 2n ** 65n),
      fc.constantFrom(...EDGES, ORDER),
    );
    fc.assert(
      fc.property(factor, (k) => {
        expect(raw(publicKey.scale(made(3, 5n), k))).toEqual(rawCiphertext(KEY, 3n * k, 5n * k));
      }),
    );
  });

  it('weights a sum by short and long integers', async () => {
    const weights = range(120).map((i) =>
      i < 60 ? BigInt(i - 30) : (EDGES[i - 60] ?? nonceOf(i)),
    );
    const dot = await publicKey.dot(
      weights.map((_, i) => made(i, i + 1)),
      weights,
    );
    const weighted = (offset) => weights.reduce((sum, k, i) => sum + k * BigInt(i + offset), 0n);
    expect(raw(dot)).toEqual(rawCiphertext(KEY, weighted(0), weighted(1)));
  });

  it('unmasks to m·G', () => {
    for (const m of EDGES) expect(secretKey.unmask(made(m, nonceOf(3)))).toEqual(encode(times(m)));
  });

  it('adds equal, opposite and identity points', () => {
    const points = [Point.ZERO, times(1), times(-1), times(2)];
    const pairs = points.flatMap((first) =>
      points.map((second) => joined([encode(first), encode(second)])),
    );
    for (const a of pairs) {
      for (const b of pairs) {
        const sum = joined(partsOf(a).map((part, i) => encode(part.add(partsOf(b)[i]))));
        expect(raw(publicKey.add(publicKey.fromRaw(a), publicKey.fromRaw(b)))).toEqual(sum);
      }
    }
  });

  it.each([1, 4, 5, 191, 192, 193, 768, 769, 2000])(
    'sums %i ciphertexts, some of them zeros, repeats or opposites',
    async (count) => {
      const distinct = [
        made(0, 0n),
        ...(await withFixedSeed(() => publicKey.encryptMany(range(count - 1)))),
      ];
      const nonces = range(count - 1).reduce((sum, i) => sum + nonceOf(i), 0n);
      const x = made(1, 2n);
      const signs = range(count).map((i) => (i % 192 < 96 ? 1 : -1));
      const net = signs.reduce((sum, sign) => sum + sign);
      for (const [list, m, r] of [
        [distinct, ((count - 1) * (count - 2)) / 2, nonces],
        [range(count).fill(x), count, 2 * count],
        [signs.map((sign) => (sign > 0 ? x : publicKey.negate(x))), net, 2 * net],
      ]) {
        expect(raw(await publicKey.sum(list))).toEqual(rawCiphertext(KEY, m, r));
      }
    },
  );
});

describeWith(['../shared'], 'the shared vectors', () => {
  it.each(CURVES)(
    'of $group decrypt, add, subtract and scale to the given bytes',
    async ({ group }) => {
      const { keys } = JSON.parse(readShared(`vectors/elgamal-${group}.json`));
      expect(keys).toHaveLength(3);
      for (const { cases, ops, ...given } of keys) {
        const secret = await importSecretKey({ group, scalar: unhex(given.secretKey) });
        const key = await importPublicKey({ group, point: unhex(given.publicKey) });
        expect(secret.publicKey.toBytes()).toEqual(key.toBytes());
        const cs = cases.map(({ ciphertext }) => key.fromRaw(unhex(ciphertext)));
        expect(await secret.decryptMany(cs)).toEqual(cases.map(({ message }) => BigInt(message)));
        for (const { i, j, k, sum, difference, scaled } of ops) {
          const results = [
            key.add(cs[i], cs[j]),
            key.subtract(cs[i], cs[j]),
            key.scale(cs[i], BigInt(k)),
          ];
          expect(results.map((c) => hex(key.toRaw(c)))).toEqual(
            [sum, difference, scaled].map(({ ciphertext }) => ciphertext),
          );
        }
      }
    },
  );
});
