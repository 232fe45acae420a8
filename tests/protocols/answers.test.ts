// Every input at small sizes. The large tests have every mask and scheme, and real sizes.
import { describe, expect, it } from 'vitest';
import { Natural } from '../../dist/bignum/natural.js';
import { withWorkspace } from '../../dist/bignum/workspace.js';
import { range } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';
import {
  comparePrivately,
  evaluated,
  everyPair,
  floorOver,
  HOLDS,
  untilAllDrawn,
  verdicts,
  watched,
} from '../support/protocols.js';

const curve = await smallKeys('elgamal');
const paillier = await smallKeys('paillier', { bits: 384 });
const dgkWithU = async (u) => {
  const keys = await smallKeys('dgk', {
    bits: 512,
    messageBits: Math.floor(Math.log2(u)),
    modular: true,
  });
  expect(keys.publicKey.components().u).toBe(BigInt(u));
  return keys;
};
const dgk = { 5: await dgkWithU(5), 11: await dgkWithU(11), 17: await dgkWithU(17) };
const bitKey = dgk[17].secretKey;
const RELATIONS = Object.keys(HOLDS);

describe('private inputs', () => {
  it.each([
    ['<=', 1, 3, 11],
    ['<=', 3, 3, 5],
    ['==', 1, 2, 5],
  ])(
    '%s by protocol %i on %i bits, at the least u, under both coins',
    (relation, protocol, bits, u) => {
      const [allX, allY] = everyPair(bits);
      return untilAllDrawn(range(allX.length), 2, async (open) => {
        const [xs, ys] = [allX, allY].map((list) => open.map((i) => list[i]));
        const options = { bits, relation, protocol, result: 'shared' };
        const [coins, theirs] = await comparePrivately(dgk[u], xs, ys, options);
        expect(coins.map((coin, i) => coin !== theirs[i])).toEqual(verdicts(xs, relation, ys));
        return coins;
      });
    },
  );

  it.each(RELATIONS)('%s on the curve, with a public and an encrypted result', async (relation) => {
    const [xs, ys] = everyPair(2);
    const expected = verdicts(xs, relation, ys);
    const options = { bits: 2, relation };
    expect(await comparePrivately(curve, xs, ys, options)).toEqual([expected, expected]);
    for (const { publicKey, secretKey } of [curve, paillier]) {
      const encrypted = { ...options, protocol: 3, result: 'encrypted', resultKey: publicKey };
      const [bits, nothing] = await comparePrivately(curve, xs, ys, encrypted);
      expect([await secretKey.decryptMany(bits), nothing]).toEqual([
        expected.map(BigInt),
        undefined,
      ]);
    }
  });

  it('takes no pairs, and one bit', async () => {
    expect(await comparePrivately(curve, [], [], { bits: 9 })).toEqual([[], []]);
    const [results] = await comparePrivately(dgk[5], ...everyPair(1), { bits: 1 });
    expect(results).toEqual([true, true, false, true]);
  });
});

describe('encrypted values', () => {
  it.each(RELATIONS)('%s by protocols 2 and 4', async (relation) => {
    const [xs, ys] = everyPair(2);
    const work = async (e, x, y) => [
      ...(await e.compare(x, relation, y, { bits: 2 })),
      ...(await e.compare(x, relation, y, { bits: 2, protocol: 4, bitProtocol: 3 })),
    ];
    const expected = verdicts(xs, relation, ys).map(BigInt);
    expect(await evaluated(paillier, [xs, ys], work, { bitKey })).toEqual([
      ...expected,
      ...expected,
    ]);
  });

  it('multiplies all residues modulo 11', async () => {
    const [xs, ys] = [
      range(121).map((i) => (i % 11) - 5),
      range(121).map((i) => Math.floor(i / 11) - 5),
    ];
    expect(await evaluated(dgk[11], [xs, ys], (e, x, y) => e.multiply(x, y))).toEqual(
      xs.map((x, i) => BigInt(((x * ys[i] + 38) % 11) - 5)),
    );
  });

  it.each([1n, 2n, 3n, 4n, 7n, 8n, 1000n])('divides from -7 to 7 by %i', async (d) => {
    const values = range(15, -7).map(BigInt);
    const divided = (list, options) =>
      evaluated(paillier, [list], (e, x) => e.divide(x, d, { bits: 3, ...options }));
    const exact = values.map((x) => floorOver(x, d));
    expect(await divided(values, { signed: true })).toEqual(exact);
    expect(await divided(values.slice(7), { bitProtocol: 3 })).toEqual(exact.slice(7));
    for (const [i, q] of (await divided(values, { signed: true, approximate: true })).entries())
      expect([0n, BigInt(values[i] % d !== 0n)]).toContain(q - exact[i]);
  });

  it('ranks with ties, zero and the largest value, and gives the first of equals', async () => {
    const options = { bits: 2 };
    const rank = async (e, list) => [
      ...Object.values(await e.argMax(list, options)),
      ...Object.values(await e.argMin(list, options)),
      await e.min(list, options),
      await e.max(list, options),
      ...(await e.topK(list, 3, options)),
      ...(await e.sort(list, options)),
    ];
    expect(await evaluated(paillier, [[2, 3, 0, 3, 0]], rank, { bitKey })).toEqual(
      [3, 1, 0, 2, 0, 3, 3, 3, 2, 0, 0, 2, 3, 3].map(BigInt),
    );
  });

  it('takes empty lists, a lone value, and calls that overlap', async () => {
    const options = { bits: 3 };
    const work = async (e, [a, b]) => {
      const all = await Promise.all([
        e.compare([], '<', [], options),
        e.multiply([], []),
        e.divide([], 3, options),
        e.sort([], options),
        e.max([a], options),
        e.multiply([a], [b]),
        e.divide([b], 2, options),
        e.min([b, a], options),
      ]);
      return all.flat();
    };
    expect(await evaluated(paillier, [[5, 7]], work)).toEqual([5n, 35n, 3n, 5n]);
  });

  it.each([
    ['compare', 3, (e, x) => e.compare(x, '<', x, { bits: 2 })],
    ['an unchecked one', 2, (e, x) => e.compare(x, '<', x, { bits: 2, checkRange: false })],
    ['a public result', 4, (e, x) => e.compare(x, '<', x, { bits: 2, result: 'public' })],
    ['multiply', 1, (e, x) => e.multiply(x, x)],
    ['divide', 2, (e, x) => e.divide(x, 3, { bits: 2 })],
    ['approximate division', 1, (e, x) => e.divide(x, 3, { bits: 2, approximate: true })],
    ['max of 4', 8, (e, x) => e.max(x, { bits: 2 })],
    ['sort of 4', 12, (e, x) => e.sort(x, { bits: 2 })],
  ])('%s takes %i rounds', async (_, rounds, work) => {
    const { channels, log } = watched();
    const quietly = (e, x) => work(e, x).then(() => []);
    await evaluated(paillier, [[0, 1, 2, 3]], quietly, { bitKey, channels });
    expect(log.length).toBe(2 * (rounds + 1));
  });
});

it('divides by a reciprocal as bigints do, at every edge', () =>
  withWorkspace(async (workspace) => {
    for (const d of [1n, 2n, 3n, 255n, 256n, 257n, 2n ** 64n - 1n, 2n ** 64n, 10n ** 40n])
      for (const x of [0n, 1n, d - 1n, d, d * d - 1n, d * d, 2n ** 200n - 1n, (d << 200n) - 1n]) {
        const { quotient, remainder } = Natural.of(workspace, x).dividedBy(d);
        expect([quotient.toBigInt(), remainder.toBigInt()]).toEqual([x / d, x % d]);
      }
  }));
