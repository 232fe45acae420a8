import { secp256k1 } from '@noble/curves/secp256k1.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { provedScaling } from '../../dist/proofs/vector/scaling.js';
import { decrypt } from '../../dist/threshold/joint/decrypt.js';
import { conditionalGate } from '../../dist/threshold/joint/gate.js';
import { vectorsOf } from '../../dist/threshold/joint/vectors.js';
import { countZeros, isInProgression } from '../../dist/threshold/joint/zero-test.js';
import { fails, flipped, hex, range } from '../support/helpers.js';
import { apart, jointKey, played, rawsOf, replayed } from '../support/joint.js';
import { blames } from '../support/trustees.js';

const { Point } = secp256k1;
const joint = { ...(await jointKey(2, 4)), acting: [4, 2] };
const vectorOf = async (run, raws) => (await vectorsOf(run)).decodeCiphertexts(raws);

/** The points m·G, by noble. */
const pointsOf = (values) =>
  values
    .map((m) => Point.Fn.create(BigInt(m)))
    .map((m) => (m === 0n ? '00'.repeat(33) : Point.BASE.multiply(m).toHex()))
    .join('');

/** A gate and the decryption of its outputs, on inputs that stay the same from run to run. */
function gateOn(values, bits, key = joint) {
  const [x, b] = [rawsOf(key, values), rawsOf(key, bits)];
  return async (run) => {
    const products = await conditionalGate(run, await vectorOf(run, x), await vectorOf(run, b));
    return hex(await decrypt(run, (await vectorsOf(run)).encodeCiphertexts(products)));
  };
}

function zeroTestOn(values) {
  const raws = rawsOf(joint, values);
  return async (run) => countZeros(run, await vectorOf(run, raws));
}

describe('a run', () => {
  it('decrypts to the points that noble computes, for trustees and a verifier alike', async () => {
    const values = [0, 1, -1, 2 ** 31 - 1, ...range(300)];
    const raws = rawsOf(joint, values);
    const protocol = async (run) => hex(await decrypt(run, raws));
    const { parties, sent } = apart(joint, protocol);
    expect(await Promise.all(parties)).toEqual([pointsOf(values), pointsOf(values)]);
    expect(await replayed(joint, sent, protocol)).toBe(pointsOf(values));
  });

  it('takes no step for no ciphertexts, and refuses one outside the group', async () => {
    const { sent } = await played(joint, (run) => decrypt(run, new Uint8Array()));
    expect(sent).toEqual([]);
    const damaged = flipped(rawsOf(joint, [1]), 0, 4);
    await fails(
      played(joint, (run) => decrypt(run, damaged)),
      'INVALID_CIPHERTEXT',
    );
  });

  it.each([[[1]], [[1, 1]], [[1, 5]], [[1, 2, 3]]])('refuses the trustees %j', (acting) =>
    fails(played({ ...joint, acting }, gateOn([1], [1])), 'INVALID_ARGUMENT'),
  );

  it('binds a message to its run and its quorum', async () => {
    const protocol = gateOn([5], [1]);
    const { sent } = await played(joint, protocol);
    await blames(replayed({ ...joint, id: new Uint8Array(32).fill(1) }, sent, protocol), 4, true);
    await blames(replayed({ ...joint, acting: [4, 3] }, sent, protocol), 4, true);
  });
});

describe('the conditional gate', () => {
  it('gives twice each product', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.integer(), fc.nat(1)), { minLength: 1, maxLength: 70, size: 'max' }),
        async (pairs) => {
          const protocol = gateOn(...[0, 1].map((side) => pairs.map((pair) => pair[side])));
          const { result, sent } = await played(joint, protocol);
          expect(result).toBe(pointsOf(pairs.map(([x, b]) => 2 * x * b)));
          expect(await replayed(joint, sent, protocol)).toBe(result);
        },
      ),
      { numRuns: 6 },
    ));

  it.each([
    [1, 1],
    [3, 5],
  ])('works for %i of %i trustees', async (threshold, count) => {
    const key = await jointKey(threshold, count);
    const { parties } = apart(key, gateOn([7, 7], [0, 1], key));
    for (const result of await Promise.all(parties)) expect(result).toBe(pointsOf([0, 14]));
  });

  it('opens signs that say nothing of the bits, over more than one chunk', async () => {
    const ones = range(600).map(() => 1);
    const protocol = gateOn(ones, ones);
    const { result, sent } = await played(joint, protocol);
    expect(await replayed(joint, sent, protocol)).toBe(result);
    expect(result).toBe(pointsOf([2]).repeat(600));
    const at = (message, index) => Point.fromBytes(message.subarray(33 * index, 33 * index + 33));
    const [, flip, first, second] = sent.map(({ message }) => message);
    const signs = ones.map((_, i) => at(flip, 1800 + i).subtract(at(first, i).add(at(second, i))));
    expect(signs.every((y) => y.equals(Point.BASE) || y.equals(Point.BASE.negate()))).toBe(true);
    // Seven standard deviations.
    expect(Math.abs(signs.filter((y) => y.equals(Point.BASE)).length - 300)).toBeLessThan(86);
  });

  it('names an input that is no bit', () =>
    fails(played(joint, gateOn([1, 1], [1, 2])), 'OUT_OF_RANGE', 1));
});

describe('the zero test', () => {
  it.each([
    [[0], 1],
    [[-1], 0],
    [[3, 2, 1], 0],
    [[1, 0, -1, 0, 5], 2],
  ])('counts the zeros of %j', async (values, zeros) => {
    const protocol = zeroTestOn(values);
    const { parties, sent } = apart(joint, protocol);
    expect(await Promise.all(parties)).toEqual([zeros, zeros]);
    expect(await replayed(joint, sent, protocol)).toBe(zeros);
  });

  it('takes ciphertexts with no randomness', async () => {
    for (const [value, zeros] of [
      [0, 1],
      [3, 0],
    ]) {
      const raw = Buffer.from(pointsOf([0, value]), 'hex');
      const protocol = async (run) => countZeros(run, await vectorOf(run, raw));
      expect(await Promise.all(apart(joint, protocol).parties)).toEqual([zeros, zeros]);
    }
  });
});

describe('the range test', () => {
  const testOf = (value, length) => {
    const raw = rawsOf(joint, [value]);
    return async (run) =>
      isInProgression(run, await vectorOf(run, raw), { start: 10n, step: -2n, length });
  };

  it.each([1, 5, 64, 70])(
    'finds the ends of %i numbers, and nothing beside them',
    async (length) => {
      const last = 12 - 2 * length;
      for (const [value, isFound] of [
        [10, true],
        [last, true],
        [12, false],
        [9, false],
        [last - 20, false],
      ]) {
        const protocol = testOf(value, length);
        const { result, sent } = await played(joint, protocol);
        expect([result, await replayed(joint, sent, protocol)]).toEqual([isFound, isFound]);
      }
    },
  );

  it('puts the zero in a row and a column that say nothing of the number', async () => {
    const places = [];
    for (const _ of range(12)) {
      const { sent } = await played(joint, testOf(10, 64));
      const [blinding, first, second] = sent.slice(-3).map(({ message }) => message);
      const at = (message, index) => Point.fromBytes(message.subarray(33 * index, 33 * index + 33));
      places.push(
        range(64).findIndex((i) => at(blinding, 64 + i).equals(at(first, i).add(at(second, i)))),
      );
    }
    expect(places).not.toContain(-1);
    expect(new Set(places.map((place) => place >> 3)).size).toBeGreaterThan(1);
    expect(new Set(places.map((place) => place & 7)).size).toBeGreaterThan(1);
  });
});

describe('a trustee who cheats', () => {
  const [gate, zeroTest] = [gateOn([3, 4], [1, 0]), zeroTestOn([1, 0])];
  const both = async (run) => [await gate(run), await zeroTest(run)];

  it('is named for any changed point or scalar of any kind of step', async () => {
    const { sent } = await played(joint, both);
    const seen = new Set();
    for (const [at, { trustee, name, message }] of sent.entries()) {
      if (trustee !== 2 || seen.has(name)) continue;
      seen.add(name);
      // Bit 0 of a point's first byte negates it, and any other place is in a scalar or an x.
      const places = range(Math.ceil(message.length / 33)).map((index) => 33 * index);
      const changes = [...places, -1].map((place) => flipped(message, place));
      for (const changed of [...changes, message.subarray(1), message.map(() => 255)]) {
        const forged = sent.with(at, { trustee, name, message: changed });
        expect((await blames(replayed(joint, forged, both), 2, true)).message).toContain(name);
      }
    }
    expect([...seen]).toEqual(['sign-flip', 'decryption', 'refresh', 'shuffle', 'blinding']);
  });

  it('is named for a share that is not its own, and hears no more', async () => {
    const shares = new Map(joint.shares).set(2, joint.shares.get(3));
    const { parties, sent } = apart({ ...joint, shares }, gateOn([3], [1]));
    await blames(parties[0], 2, true);
    expect(sent.filter(({ trustee }) => trustee === 4).map(({ name }) => name)).toEqual([
      'sign-flip',
      'decryption',
    ]);
  });

  /** Whether a proof holds that is made as usual, but from these factors and after `alter`. */
  async function holds(kind, factors, alter = (v) => v) {
    const { result } = await played(joint, async (run) => {
      const v = await vectorsOf(run);
      const inputs = [await vectorOf(run, rawsOf(joint, [3, 0, 1]))];
      if (kind === 'sign-flip') inputs.push(await vectorOf(run, rawsOf(joint, [1, -1, 1])));
      const context = new Uint8Array(32);
      const prover = await provedScaling(alter(v), kind, inputs);
      const { message } = await prover.make(context, v.scalars(factors));
      return (await provedScaling(v, kind, inputs)).check(context, message);
    });
    return result !== undefined;
  }

  /** The algebra with some methods replaced. */
  const altered = (v, methods) =>
    new Proxy(v, {
      get: (_, name) =>
        methods[name] ?? (typeof v[name] === 'function' ? v[name].bind(v) : v[name]),
    });

  /** Uses any factor where the honest code can only negate, so that all but k² = 1 is true. */
  const withAnyFactor = (v) =>
    altered(v, {
      sum: (points, k) => v.multiScalarMul(k, points),
      timesBase: async (base, r, points, k) =>
        v.timesBase(base, r, k ? await v.times(k, points) : points),
    });

  it('cannot flip by a factor that is no sign', async () => {
    expect(await holds('sign-flip', [1n, -1n, 1n], withAnyFactor)).toBe(true);
    for (const factor of [0n, 2n, -3n])
      expect(await holds('sign-flip', [1n, factor, 1n], withAnyFactor)).toBe(false);
  });

  it.each(range(4))('cannot mark column %i of a flip, or give it another sign', async (column) => {
    for (const change of [
      (v, points) => v.add(points, v.bases[0]),
      (v, points) => v.add(v.identity, points, v.minusOne),
    ]) {
      let calls = 0;
      const cheating = (v) =>
        altered(v, {
          timesBase: async (base, r, points, k) =>
            v.timesBase(base, r, calls++ === column ? await change(v, points) : points, k),
        });
      expect(await holds('sign-flip', [1n, -1n, 1n], cheating)).toBe(false);
    }
  });

  it('cannot blind by zero, which would forge a zero', async () => {
    expect(await holds('blinding', [5n, 6n, 7n])).toBe(true);
    expect(await holds('blinding', [0n, 6n, 7n])).toBe(false);
  });
});
