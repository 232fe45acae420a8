// What a shuffle is built from, each against an independent answer.
import { createHash } from 'node:crypto';
import { pippenger } from '@noble/curves/abstract/curve.js';
import { describe, expect, it } from 'vitest';
import { pieces } from '../../dist/core/bytes.js';
import { integerWriter } from '../../dist/core/integers.js';
import { loadJointModule } from '../../dist/group/joint-module.js';
import { decodePoints, multiScalarMul, multiScalarMulVartime } from '../../dist/group/msm.js';
import { hashedGenerators } from '../../dist/proofs/generators.js';
import { sortRecords } from '../../dist/proofs/shuffle/sort.js';
import { Activity } from '../../dist/runtime/activity.js';
import { snapshot } from '../../dist/runtime/job.js';
import { hex, range } from '../support/helpers.js';
import { Point, pointBytes, Scalar, toNumber, ZERO } from '../support/noble/notation.js';
import { generator } from '../support/noble/shuffle.js';

const module = await loadJointModule();
const inPart = (work) => Activity.run({}, (activity) => work({ activity }));
const elementsOf = (points) => inPart((part) => decodePoints(module, pointBytes(points), part));
const noise = (label, length) =>
  createHash('shake128', { outputLength: length }).update(label).digest();

it('hashes the generators as the format says, across the pages of their cache', async () => {
  const ours = await inPart((part) => hashedGenerators(module, 250, 12, part));
  expect(ours).toEqual(await elementsOf(range(12, 250).map(generator)));
});

describe('the sorting network', () => {
  const keyOf = (record) => toNumber(Buffer.from(record.subarray(0, 16)).reverse());

  async function checkSort(bytes, recordBytes) {
    const before = pieces(Buffer.from(bytes), recordBytes);
    const expected = before.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    await inPart((part) => sortRecords(module.engine, bytes, recordBytes, part));
    expect(Buffer.concat(expected).equals(bytes)).toBe(true);
  }

  it('sorts every count up to 70', async () => {
    for (const count of range(70, 1)) await checkSort(noise(`${count}`, 32 * count), 32);
  });

  // Records this long make blocks of two, so the network over the blocks does the work.
  it('sorts every count of blocks up to 13, whole or with a short one', async () => {
    for (const count of range(26, 1)) await checkSort(noise(`${count}`, 2 ** 17 * count), 2 ** 17);
  });

  it('sorts blocks of full length', () => checkSort(noise('long', 32 * 6500), 32));

  it('compares every bit of a key', () => {
    const keys = range(128).map((bit) =>
      Buffer.alloc(16).fill(1 << (bit % 8), bit >> 3, (bit >> 3) + 1),
    );
    return checkSort(Buffer.concat([Buffer.alloc(16, 255), ...keys.reverse()]), 16);
  });
});

describe.each([
  ['the constant-time MSM', multiScalarMul],
  ['the public MSM', multiScalarMulVartime],
])('%s', (_, multiply) => {
  const { ORDER } = Scalar;
  const EDGES = [0n, 1n, 2n, ORDER - 1n, ORDER >> 1n, 2n ** 255n, 2n ** 256n - ORDER, 2n ** 128n];
  const scalarAt = (i) => EDGES[i % 12] ?? Scalar.create(toNumber(noise(`${i}`, 32)));

  async function checkSum(points, factors = points.map((_, i) => scalarAt(i))) {
    const scalars = snapshot(integerWriter(factors, module.integerBytes));
    const elements = await elementsOf(points);
    const sum = await inPart((part) => multiply(module, elements, scalars, part));
    expect(hex(sum)).toBe(hex(await elementsOf([pippenger(Point, points, factors)])));
  }

  // The comb takes from 24 to 264 terms, and Pippenger's method 192 or more.
  it.each([1, 23, 24, 25, 192, 264, 265])('adds up %i terms as noble does', (count) =>
    checkSum(range(count).map(generator)),
  );

  it.each([
    ['the identity', (i) => (i % 7 < 3 ? ZERO : generator(i))],
    ['nothing but the identity', () => ZERO],
    ['one point throughout', () => generator(0)],
    ['opposite neighbours', (i) => (i % 2 ? generator(i - 1).negate() : generator(i))],
    ['the same six points in every table', (i) => generator(i % 6)],
  ])('takes %s', async (_, pointAt) => {
    const points = range(200).map(pointAt);
    await checkSum(points);
    await checkSum(points, new Array(200).fill(scalarAt(11)));
  });
});
