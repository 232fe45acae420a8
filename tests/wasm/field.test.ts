import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { range } from '../support/helpers.js';
import { CURVES, fromLittleEndian, joined, mod, toLittleEndian } from '../support/oracle.js';
import { pieces, probeOf, word } from '../support/probe.js';

const invert = (a, _b, _lane, Fp) => (Fp.create(a) === 0n ? 0n : Fp.inv(Fp.create(a)));

// In the order of probe.c.
const ACTIONS = Object.entries({
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  'square at magnitude 2': (a) => 4n * a * a,
  scale: (a) => 24n * a,
  'carry at magnitude 5': (a, b) => a + 4n * b,
  invert,
  'move if': (a, b, lane) => (lane % 2 ? b : a),
  'multiply at magnitudes 1 and 4': (a, b) => 4n * a * b,
  'multiply at magnitudes 2 and 2': (a, b) => 4n * a * b,
  'store at magnitude 7': (a) => 7n * a,
  'invert in variable time': invert,
}).map(([name, model], number) => ({ name, model, number }));

const RESULT_BYTES = 480;

function check({ model, Fp }, output, serial, vector) {
  const answers = ([as, bs]) => as.map((a, lane) => mod(model(a, bs[lane], lane, Fp), Fp.ORDER));
  const [fromSerial, fromVector] = [answers(serial), answers(vector)];
  if (model === invert && fromVector.includes(0n)) fromVector.fill(0n); // the lanes share one inversion
  const all = [...fromSerial, ...fromVector];
  expect(pieces(output.subarray(0, 256), 32).map(fromLittleEndian)).toEqual(all);
  expect(pieces(output.subarray(256, 320), 8).map(fromLittleEndian)).toEqual(
    [serial, vector].flatMap(([as, bs]) =>
      as.map((a, lane) => BigInt.asUintN(64, mod(4n * a * a - 2n * bs[lane], Fp.ORDER))),
    ),
  );
  const [as, bs] = [0, 1].map((side) => [...serial[side], ...vector[side]]);
  expect(pieces(output.subarray(320, 448), 16).map(fromLittleEndian)).toEqual(
    as.map((a) => BigInt.asUintN(128, mod(a, Fp.ORDER))),
  );
  expect(pieces(output.subarray(448), 4).map(fromLittleEndian)).toEqual(
    bs.map((b) => mod(2n * b, Fp.ORDER) % 2n),
  );
}

const four = (arbitrary) => fc.array(arbitrary, { minLength: 4, maxLength: 4 });
const nearEdge = fc
  .tuple(
    fc.constantFrom(
      0n,
      2n ** 255n,
      ...CURVES.flatMap(({ PRIME: p }) => [p, 2n * p, p / 2n, p / 7n, -p]),
    ),
    fc.bigInt(-3n, 3n),
  )
  .map(([edge, offset]) => BigInt.asUintN(256, edge + offset));
const uniform = fc.uint8Array({ minLength: 32, maxLength: 32 }).map(fromLittleEndian);
const value = fc.oneof(
  uniform,
  nearEdge,
  fc.nat(255).map((bits) => 2n ** BigInt(bits)),
);

function limbs(count, bits) {
  const limit = 17 * 2 ** (bits - 5);
  const some = (limb) => fc.array(limb, { minLength: count, maxLength: count });
  const extreme = fc.constantFrom(limit, -limit);
  return four(
    fc.oneof(
      extreme.map((limb) => range(count).fill(limb)),
      some(extreme),
      some(fc.integer({ min: -limit, max: limit })),
    ),
  );
}
const valuesOf = (lanes, bits) =>
  lanes.map((lane) => lane.reduceRight((sum, limb) => (sum << BigInt(bits)) + BigInt(limb), 0n));

const CASES = CURVES.flatMap(({ group, Point: { Fp } }) =>
  ACTIONS.map((action) => ({ ...action, group, Fp })),
);

describe.each(CASES)('$group: $name', async (action) => {
  const probe = await probeOf(action.group);

  it('agrees with BigInt in the serial kernel and in each SIMD lane', () => {
    const property = fc.property(four(value), four(value), (as, bs) => {
      const inputs = [
        word(action.number),
        ...[as, bs].map((lanes) => joined(lanes.map((v) => toLittleEndian(v)))),
      ];
      check(action, probe('field', inputs, RESULT_BYTES), [as, bs], [as, bs]);
    });
    fc.assert(property, { numRuns: 500 });
  });

  it('agrees with BigInt when limbs are at their bounds', () => {
    const operand = fc.tuple(limbs(9, 29), limbs(20, 13));
    const property = fc.property(operand, operand, (a, b) => {
      const inputs = [
        word(action.number),
        ...[a, b].map((both) => new Uint8Array(Int32Array.from(both.flat(2)).buffer)),
      ];
      check(
        action,
        probe('field_limbs', inputs, RESULT_BYTES),
        [valuesOf(a[0], 29), valuesOf(b[0], 29)],
        [valuesOf(a[1], 13), valuesOf(b[1], 13)],
      );
    });
    fc.assert(property, { numRuns: 300 });
  });
});

// There a short cut that leaves out the middle limbs must either be right or give way.
it.each(CURVES)('$group: has the low bits of a square less b that nearly cancel', async (curve) => {
  const probe = await probeOf(curve.group);
  const { Fp } = curve.Point;
  const gap = fc
    .tuple(fc.bigInt(-300n, 300n), fc.constantFrom(0n, 200n, 230n, 234n))
    .map(([size, shift]) => size << shift);
  const property = fc.property(four(uniform), gap, fc.nat(3), (as, wanted, lane) => {
    const bs = as.with(lane, Fp.div(Fp.create(4n * as[lane] ** 2n - wanted), 2n));
    const operands = [as, bs].map((lanes) => joined(lanes.map((v) => toLittleEndian(v))));
    check(
      { ...ACTIONS[0], Fp },
      probe('field', [word(0), ...operands], RESULT_BYTES),
      [as, bs],
      [as, bs],
    );
  });
  fc.assert(property, { numRuns: 1000 });
});
