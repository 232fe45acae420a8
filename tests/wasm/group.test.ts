import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range } from '../support/helpers.js';
import { CURVES, fromLittleEndian, joined, mod, toLittleEndian } from '../support/oracle.js';
import { pieces, probeOf, word } from '../support/probe.js';

const LAMBDA = 0x5363ad4cc05c30e0a5261c028812645a122e22ea20816678df02967c1b23bd72n;

const PROBED = await Promise.all(
  CURVES.map(async (curve) => ({ ...curve, probe: await probeOf(curve.group) })),
);

describe.each(PROBED)('scalars of $group', ({ group, ORDER, probe }) => {
  it('reduce, add, multiply and split as BigInt does', () => {
    const bytes = (length) =>
      fc.uint8Array({ minLength: length, maxLength: length }).map(fromLittleEndian);
    const scalar = fc.oneof(
      bytes(32).map((k) => k % ORDER),
      fc.constantFrom(
        0n,
        1n,
        ORDER - 1n,
        ORDER / 2n,
        ORDER / 2n + 1n,
        LAMBDA % ORDER,
        mod(-LAMBDA, ORDER),
        2n ** 128n,
      ),
    );
    const wide = fc.oneof(
      bytes(64),
      fc.tuple(bytes(32), fc.bigInt(-1n, 1n)).map(([q, r]) => (q | 1n) * ORDER + r),
      fc.constantFrom(0n, ORDER, ORDER ** 2n, 2n ** 256n - 1n, 2n ** 512n - 1n),
    );
    const property = fc.property(wide, scalar, scalar, (w, a, b) => {
      const output = probe(
        'scalars',
        [toLittleEndian(w, 64), toLittleEndian(a), toLittleEndian(b)],
        160,
      );
      const [reduced, sum, product, ...unsigned] = pieces(output, 32).map(fromLittleEndian);
      expect([reduced, sum, product]).toEqual([w % ORDER, (a + b) % ORDER, (a * b) % ORDER]);
      if (group !== 'secp256k1') return;
      const halves = unsigned.map((half) => BigInt.asIntN(256, half));
      expect(mod(halves[0] + halves[1] * LAMBDA, ORDER)).toBe(a);
      expect(halves.map((half) => BigInt.asIntN(129, half))).toEqual(halves);
    });
    fc.assert(property, { numRuns: 2000 });
  });
});

describe.each(PROBED)(
  'fixed-base sums on $group',
  ({ ORDER, Point, element, nonceOf, probe, times }) => {
    function check(base, pairs) {
      const integers = joined(pairs.flat().map((k) => toLittleEndian(k, 40)));
      const output = probe('fixed', [element(base), integers], 64 * pairs.length, pairs.length);
      expect(pieces(output, 64)).toEqual(
        pairs.map(([a, b]) => element(times(a, base).add(times(b)))),
      );
    }
    const edges = [
      0n,
      1n,
      -1n,
      31n,
      32n,
      33n,
      -32n,
      2n ** 255n,
      ORDER - 1n,
      ORDER,
      -ORDER,
      2n ** 256n - 1n,
    ];

    it.each([1, 3, 15, 32, 37, 64])('are right in a batch of %i', (count) => {
      check(
        times(nonceOf(0)),
        range(count).map((i) => [edges[i] ?? nonceOf(i), i % 5 ? nonceOf(i + 100) : 0n]),
      );
    });

    it('are right alone, for edge values and for rows of zeros', () => {
      const sparse = [0, 6, 24, 30, 126, 246, 252].flatMap((bit) => [
        1n << BigInt(bit),
        -(nonceOf(bit) >> BigInt(bit)) << BigInt(bit),
      ]);
      for (const k of [...edges, -(2n ** 256n), ...sparse]) check(Point.BASE, [[k, k]]);
      check(Point.BASE, [[nonceOf(1), -nonceOf(1)]]);
    });

    it.each([
      [5n, 5n],
      [5n, -5n],
      [64n, 64n],
    ])('are right when partial sums meet: %i G + %i G', (a, b) => {
      check(Point.BASE, [...range(40).map((i) => [nonceOf(i), nonceOf(i + 100)]), [a, b]]);
    });
  },
);

describe.each(PROBED)('the walk on $group', ({ element, probe, times, weierstrassX }) => {
  const STEP = 12345n;
  const hashOf = (point) => (point.is0() ? 0n : BigInt.asUintN(64, weierstrassX(point)));

  it.each([
    ['an ordinary centre', 999_999_937n, 512],
    ['a reach that fills no vector', 77n, 5],
    ['no reach', 77n, 0],
    ['the identity', 0n, 9],
    ['a centre on a multiple of the step', 3n * STEP, 9],
    ['a centre opposite a multiple of the step', -9n * STEP, 9],
    ['a centre on a multiple of the step just past the reach', 10n * STEP, 9],
  ])('hashes every point around %s', (_, centre, reach) => {
    const output = probe(
      'walk',
      [element(times(STEP)), element(times(centre)), word(reach)],
      8 * 1025,
    );
    const offsets = range(2 * reach + 1).map((i) => BigInt(i % 2 ? (i + 1) / 2 : -i / 2));
    expect(pieces(output, 8).slice(0, offsets.length).map(fromLittleEndian)).toEqual(
      offsets.map((k) => hashOf(times(centre + k * STEP))),
    );
  });
});

describe.each(PROBED)('products on $group', ({ ORDER, encode, nonceOf, probe, times }) => {
  it.each([1, 2, 5])('are right for %i points, from either form to the same', (count) => {
    for (const k of [0n, 1n, -1n, ORDER / 2n, ORDER - 1n, ORDER, nonceOf(9)]) {
      for (const isCompact of [false, true]) {
        const list = (factor) =>
          joined(range(count).map((i) => encode(times(factor * BigInt(3 - i)), isCompact)));
        const inputs = [list(1n), word(Number(isCompact)), toLittleEndian(k, 40)];
        expect(probe('multiply', inputs, list(1n).length, count)).toEqual(list(k));
      }
    }
  });
});

describe.each(PROBED)(
  "a window of Pippenger's method on $group",
  ({ Point, element, nonceOf, probe, times }) => {
    // Point i is logs[i]·G, so the answer takes one multiplication.
    const logs = range(64).map((i) => nonceOf(i));
    const points = logs.map((k) => element(times(k)));
    const check = (terms, width) => {
      const digits = new Uint8Array(Int16Array.from(terms, ([, digit]) => digit).buffer);
      const list = joined(terms.map(([i]) => points[i] ?? element(Point.ZERO)));
      const total = terms.reduce((sum, [i, digit]) => sum + (logs[i] ?? 0n) * BigInt(digit), 0n);
      expect(probe('window', [list, digits, word(width)], 64)).toEqual(element(times(total)));
    };

    it('adds any points, repeated, opposite or the identity, as noble does', () => {
      const window = fc.integer({ min: 3, max: 10 }).chain((width) => {
        const digit = fc.integer({ min: -(2 ** (width - 1)), max: 2 ** (width - 1) });
        const terms = fc.array(fc.tuple(fc.nat(64), digit), {
          minLength: 1,
          maxLength: 300,
          size: 'max',
        });
        return fc.tuple(terms, fc.constant(width));
      });
      fc.assert(fc.property(window, ([terms, width]) => check(terms, width)));
    });

    it.each([
      ['all digits zero', range(64).map((i) => [i, 0]), 6],
      ['distinct points in one bucket', range(64).map((i) => [i, -32]), 6],
      [
        'a bucket that cancels',
        [
          [1, 5],
          [1, -5],
          [2, 1],
        ],
        6,
      ],
      ['the most points, in one bucket', range(8192).map((i) => [i % 64, 1]), 10],
      [
        'the most points, in the most runs',
        range(8192).map((i) => [i % 61, i < 512 ? i + 1 : 7]),
        10,
      ],
      ['the most points, in the fewest buckets', range(8192).map((i) => [i % 61, (i % 9) - 4]), 3],
    ])('takes %s', (_, terms, width) => check(terms, width));
  },
);
