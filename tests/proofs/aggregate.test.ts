// The aggregate proof itself, against another implementation and against cheats.
import * as elgamal from 'blindsum/elgamal';
import * as twisted from 'blindsum/twisted-elgamal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pieces } from '../../dist/core/bytes.js';
import { decompose } from '../../dist/proofs/aggregate/digits.js';
import { AggregateProof } from '../../dist/proofs/aggregate/index.js';
import { Activity } from '../../dist/runtime/activity.js';
import { blindingGenerator } from '../../dist/schemes/twisted-elgamal/generator.js';
import { fails, flipped, range } from '../support/helpers.js';
import { nobleAggregate } from '../support/noble/aggregate.js';
import { fromBigEndian, ORDER, toBigEndian } from '../support/oracle.js';

const context = new Uint8Array(32).fill(9);
const within = (value, min, max) => ({ type: 'range', value, min: BigInt(min), max: BigInt(max) });
const running = (work) => Activity.run({}, work);
const keys = await elgamal.generateKeys();

async function setUp(count, constraints, { publicKey } = keys) {
  const system = await AggregateProof.create(publicKey, count, constraints);
  const { group, point } = publicKey.components();
  const second = publicKey.scheme === 'elgamal' ? undefined : blindingGenerator(group);
  const verify = (records) => running((activity) => system.verify(records, { activity }));
  return {
    system,
    verify,
    noble: () => nobleAggregate({ group, point, second, count, constraints }),
    encrypt: async (values) => ({
      context,
      ...(await running((activity) => system.encrypt(context, values, activity))),
    }),
    faultsOf: async (...records) => (await verify(records)).map(({ fault }) => fault),
  };
}

/** Digits, a large rest, a bit, an equality, a product and squares. */
const MIXED = [
  within(0, -3, 100),
  within(1, 0, 1),
  within(
    {
      terms: [
        [0, 1n],
        [1, 3n],
      ],
      constant: -10n,
    },
    0,
    0,
  ),
  { type: 'product', left: 0, right: 0, product: 2 },
  { type: 'squares', values: [0, { terms: [[1, 2n]] }], max: 53n },
];
const TRUE = [7n, 1n, 49n];

describe.each([
  ['elgamal', 'secp256k1', elgamal],
  ['elgamal', 'ristretto255', elgamal],
  ['twisted-elgamal', 'secp256k1', twisted],
  ['twisted-elgamal', 'ristretto255', twisted],
])('%s on %s', (_, group, { generateKeys }) => {
  it('makes proofs that the independent verifier accepts, and adds up their ciphertexts', async () => {
    const own = await generateKeys({ group });
    const { system, noble, encrypt, verify } = await setUp(3, MIXED, own);
    const records = [await encrypt(TRUE), await encrypt(TRUE)];
    expect(records[0].proof).toHaveLength(system.proofBytes);
    expect(noble().faults(records[0])).toEqual([]);
    const points = (await verify(records)).map((verdict) => verdict.points);
    const raw = system.toRaw(await running((activity) => system.sum(points, { activity })));
    const totals = pieces(raw, raw.length / 3).map((one) => own.publicKey.fromRaw(one));
    const gaps = totals.map((total, at) => own.publicKey.addPlain(total, -2n * TRUE[at]));
    expect(gaps.map((gap) => own.secretKey.isZero(gap))).toEqual([true, true, true]);
  });
});

describe('a cheating prover', () => {
  /** What each verifier says of the independent prover's record. */
  async function verdicts(constraints, plaintexts, cheat?) {
    const { noble, faultsOf } = await setUp(plaintexts.length, constraints);
    const other = noble();
    const record = other.forge(context, plaintexts, cheat);
    return [...(await faultsOf(record)), ...other.faults(record)];
  }
  /** Three digits in base 4. */
  const SMALL = [within(0, 0, 63), within(1, 0, 63), within(2, 0, 3)];
  const PRODUCT = [{ type: 'product', left: 0, right: 1, product: 2 }];
  const raiseLastDigit = ({ a }) => {
    a[6] = 4n;
  };

  it('is believed when it tells no lie', async () => {
    expect(await verdicts(MIXED, TRUE)).toEqual([undefined]);
    expect((await setUp(3, SMALL)).noble()).toMatchObject({ digits: 7, base: 4 });
  });

  it.each([
    ['a value above its range', SMALL, [64n, 0n, 0n]],
    ['a value below it', SMALL, [0n, -1n, 0n]],
    ['a rest that is a digit, but too large', [within(0, 0, 62), ...SMALL.slice(1)], [63n, 0n, 0n]],
    ['a bit of 2', [within(0, 0, 1)], [2n]],
    [
      'two choices for one',
      [
        within(
          {
            terms: [
              [0, 1n],
              [1, 1n],
            ],
          },
          1,
          1,
        ),
      ],
      [1n, 1n],
    ],
    ['a false product', PRODUCT, [6n, 7n, 43n]],
    ['too long a vector', [{ type: 'squares', values: [0, 1], max: 24n }], [3n, -4n]],
    ['a digit outside the table', SMALL, [0n, 0n, 4n], { early: raiseLastDigit }],
    [
      "that digit with another's reciprocal",
      SMALL,
      [0n, 0n, 4n],
      { early: raiseLastDigit, late: ({ b }) => b.fill(0n, 6, 7) },
    ],
    [
      'counts that are mended once e is known',
      SMALL,
      [0n, 0n, 4n],
      { early: raiseLastDigit, late: ({ a2, b, e, D }) => a2.fill(b[6] * e, D, D + 1) },
    ],
    [
      'wires that are not the factors',
      PRODUCT,
      [6n, 7n, 43n],
      { early: ({ a, b }) => [a.fill(1n), b.fill(43n)] },
    ],
  ])('cannot pass off %s', async (_, constraints, plaintexts, cheat) => {
    expect(await verdicts(constraints, plaintexts, cheat)).toEqual(['false', 'argument']);
  });

  it('cannot prove of other plaintexts than it encrypted', async () => {
    const [real, claimed] = [
      [64n, 0n, 0n],
      [1n, 0n, 0n],
    ];
    expect(await verdicts(SMALL, real, { claimed })).toEqual(['false', 'masked']);
    expect(await verdicts(SMALL, real, { claimed, linked: real })).toEqual(['false', 'value']);
  });

  it('cannot do so with the secret key, which opens the masked point to anything', async () => {
    const s = fromBigEndian(keys.secretKey.components().scalar);
    const { inverse } = (await setUp(3, SMALL)).noble();
    const randomness = (r, j) => (j === 0 ? r + 63n * inverse(s) : r);
    const cheat = { claimed: [1n, 0n, 0n], randomness };
    expect(await verdicts(SMALL, [64n, 0n, 0n], cheat)).toEqual(['false', 'ephemeral']);
  });
});

it('has steps that reach exactly the numbers up to a span', () => {
  for (const base of [2, 4, 8, 16])
    for (const span of range(130)) {
      const { steps, rest } = decompose(BigInt(span), base);
      const reached = steps.reduce(
        (sums, step) => [
          ...new Set(sums.flatMap((sum) => range(base).map((d) => sum + d * Number(step)))),
        ],
        range(rest + 1),
      );
      expect(reached.sort((a, b) => a - b)).toEqual(range(span + 1));
    }
});

it('proves any values within any bounds, and refuses them under bounds that are one tighter', () => {
  const span = fc.integer({ min: 0, max: 70 }).chain((bits) => fc.bigInt(0n, 1n << BigInt(bits)));
  const item = fc.tuple(fc.bigInt(-(2n ** 40n), 2n ** 40n), span, span);
  return fc.assert(
    fc.asyncProperty(fc.array(item, { minLength: 1, maxLength: 3 }), async (items) => {
      const values = items.map(([value]) => value);
      const bounds = items.map(([value, below, above], at) =>
        within(at, value - below, value + above),
      );
      const { encrypt, faultsOf } = await setUp(items.length, bounds);
      const record = await encrypt(values);
      expect(await faultsOf(record)).toEqual([undefined]);
      const tighter = await setUp(
        items.length,
        bounds.with(0, { ...bounds[0], min: values[0] + 1n, max: bounds[0].max + 1n }),
      );
      expect(await tighter.faultsOf(record)).not.toEqual([undefined]);
      await fails(tighter.encrypt(values), 'OUT_OF_RANGE', 0);
    }),
    { numRuns: 15 },
  );
});

it.each([0n, 1n, 2n, 254n, 255n, 256n, 65_534n, 65_535n, 2n ** 64n, 2n ** 200n - 1n])(
  'proves both ends of a span of %s',
  async (span) => {
    const { encrypt, faultsOf } = await setUp(2, [
      within(0, -5, span - 5n),
      within(1, -5, span - 5n),
    ]);
    expect(await faultsOf(await encrypt([-5n, span - 5n]))).toEqual([undefined]);
  },
);

it('proves 200 values of 16 bits in under 1.3 kB', async () => {
  const { encrypt, faultsOf } = await setUp(
    200,
    range(200).map((at) => within(at, 0, 65_535)),
  );
  const record = await encrypt(range(200).map((at) => BigInt(at * 329)));
  expect(record.proof.length).toBeLessThan(1300);
  expect(await faultsOf(record)).toEqual([undefined]);
});

it('refuses a change to any point or scalar, and to any byte of the context', async () => {
  const { encrypt, faultsOf } = await setUp(3, MIXED);
  const record = await encrypt(TRUE);
  const changed = Object.entries({ context: 1, ciphertexts: 11, proof: 16 }).flatMap(
    ([name, stride]) =>
      range(Math.ceil(record[name].length / stride)).map((i) => ({
        ...record,
        [name]: flipped(record[name], i * stride),
      })),
  );
  const faults = await faultsOf(record, ...changed);
  expect(faults.map(Boolean)).toEqual([false, ...changed.map(() => true)]);
});

it('names the bad records of a batch, even two whose errors cancel', async () => {
  const { encrypt, faultsOf } = await setUp(3, MIXED);
  const good = await encrypt(TRUE);
  const withLast = (change) => {
    const proof = good.proof.slice();
    proof.set(toBigEndian(change(fromBigEndian(proof.subarray(-32)))), proof.length - 32);
    return { ...good, proof };
  };
  const [up, down, unreduced] = [(k) => k + 1n, (k) => k - 1n, () => ORDER].map(withLast);
  const [cut, empty] = [good.proof.subarray(1), new Uint8Array(good.proof.length)].map((proof) => ({
    ...good,
    proof,
  }));
  expect(await faultsOf(good, up, cut, good, down, unreduced, empty, good)).toEqual([
    undefined,
    'false',
    'malformed',
    undefined,
    'false',
    'malformed',
    'false',
    undefined,
  ]);
  expect(await faultsOf(cut)).toEqual(['malformed']);
  expect(await faultsOf()).toEqual([]);
});

it('refuses what is too large or names no ciphertext, before any work', async () => {
  await fails(setUp(1, [within(1, 0, 9)]), 'INVALID_ARGUMENT');
  await fails(setUp(1, [within(0, 0, 2n ** 200n)]), 'LIMIT_EXCEEDED');
  await fails(
    setUp(1, [{ type: 'squares', values: new Array(32_768).fill(0), max: 1n }]),
    'LIMIT_EXCEEDED',
  );
});
