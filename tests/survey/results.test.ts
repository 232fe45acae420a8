// Results beside plain arithmetic on the answers.
import { generateKeys } from 'blindsum/elgamal';
import { Survey } from 'blindsum/survey';
import { memoryStore, Trustee } from 'blindsum/threshold';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { range } from '../support/helpers.js';

const { publicKey, secretKey } = await generateKeys();

async function totalOf(questionnaire, answers, key = publicKey) {
  const survey = await Survey.create({ publicKey: key, ...questionnaire });
  const reports = [];
  for (const [at, one] of answers.entries())
    reports.push(await survey.encrypt(one, { sender: `${at}` }));
  return { survey, reports, total: await survey.aggregate(reports) };
}

async function resultsOf(questionnaire, answers) {
  const { survey, total } = await totalOf(questionnaire, answers);
  return JSON.parse(JSON.stringify(await survey.decrypt(total, secretKey)));
}

const resultOf = async (field, answers) =>
  (
    await resultsOf(
      { fields: { x: field } },
      answers.map((x) => ({ x })),
    )
  ).x;

const SALARY = { type: 'decimal', decimals: 2, min: '0', max: '1000000', variance: true };

it('adds up a salary, a choice and a gradient, in reports of under 26 kB', async () => {
  const fields = {
    salary: SALARY,
    bucket: { type: 'choice', options: 20 },
    gradient: { type: 'vector', length: 200, bits: 16, clip: 1 },
  };
  const gradient = Float32Array.from(range(200), (at) => (at - 100) / 128);
  const answers = ['52300.50', '1000000', '0.01'].map((salary, bucket) => ({
    ...{ salary, bucket: 19 * (bucket % 2), gradient },
  }));
  const { survey, total, reports } = await totalOf({ fields }, answers);
  expect(reports[0].length).toBeLessThan(26_000);
  expect(await survey.decrypt(total, secretKey)).toEqual({
    count: 3,
    salary: {
      ...{ count: 3, sum: '1052300.51', mean: 105230051 / 300 },
      sumOfSquares: '1002735342300.2501',
      variance: 211207740394.94336, // both from Python's statistics on fractions
      sampleVariance: 316811610592.41504,
    },
    bucket: [2, ...Array(18).fill(0), 1],
    gradient: { count: 3, sum: Array.from(gradient, (x) => 3 * x), mean: [...gradient] },
  });
  const { gradient: _, ...small } = fields;
  const { reports: short } = await totalOf({ fields: small }, [{ salary: '1', bucket: 0 }]);
  expect(short[0].length).toBeLessThan(4000);
});

it('gives exact sums, squares and histograms for any bounds', () =>
  fc.assert(
    fc.asyncProperty(
      fc.bigInt(-(10n ** 27n), 10n ** 27n),
      fc.integer({ min: 1, max: 88 }).chain((bits) => fc.bigInt(1n, 2n ** BigInt(bits))),
      fc.array(fc.bigInt(0n, 10n ** 30n), { minLength: 2, maxLength: 3 }),
      async (min, span, [where, ...others]) => {
        const [max, cut] = [min + span, min + 1n + (where % span)];
        const values = [min, max, cut, cut - 1n, ...others.map((x) => min + (x % span))];
        const field = { type: 'decimal', decimals: 0, min, max, variance: true, bins: [cut] };
        const below = values.filter((x) => x < cut).length;
        expect(await resultOf(field, values)).toMatchObject({
          sum: String(values.reduce((sum, x) => sum + x)),
          sumOfSquares: String(values.reduce((sum, x) => sum + x * x, 0n)),
          histogram: [below, values.length - below],
        });
      },
    ),
    { numRuns: 10 },
  ));

it('loses no variance beside a large mean', async () => {
  const [min, max] = [10 ** 15, 10 ** 15 + 9];
  const result = await resultOf({ type: 'integer', min, max, variance: true }, [min, min + 3]);
  expect(result).toMatchObject({ mean: min + 1.5, variance: 2.25, sampleVariance: 4.5 });
});

it('counts yes and no, named options, several choices and missing answers', async () => {
  const fields = {
    remote: { type: 'boolean', optional: true },
    team: { type: 'choice', options: ['__proto__', 'Sales'] },
    perks: { type: 'choices', options: ['a', 'b', 'c'], min: 1, max: 2, optional: true },
    age: { type: 'integer', min: -5, max: 99, variance: true, bins: [0], optional: true },
    tilt: { type: 'vector', length: 1, clip: 1, maxNorm: 0.5, optional: true },
  };
  const answers = [
    { remote: true, team: 'Sales', perks: ['a', 2], age: -5, tilt: [0.25] },
    { remote: false, team: 0, perks: new Set(['c']), age: null },
    { team: '__proto__' },
  ];
  expect(await resultsOf({ fields }, answers)).toEqual({
    ...{ count: 3, remote: { yes: 1, no: 1 }, team: [2, 1], perks: [1, 0, 2] },
    age: {
      ...{ count: 1, sum: '-5', mean: -5, histogram: [1, 0] },
      ...{ sumOfSquares: '25', variance: 0, sampleVariance: null },
    },
    tilt: { count: 1, sum: [0.25], mean: [0.25] },
    missing: { remote: 1, perks: 1, age: 2, tilt: 2 },
  });
});

it('has no mean of no reports', async () => {
  expect(await resultOf(SALARY, [])).toMatchObject({ sum: '0.00', mean: null, variance: null });
});

it.each([2, 16, 17, 32])('clips and rounds a vector of %i bits', async (bits) => {
  const step = 4 / 2 ** (bits - 1);
  const field = { type: 'vector', length: 4, bits, clip: 4 };
  const { sum } = await resultOf(field, [[-1e300, 1e300, 0.6 * step, -0.4 * step]]);
  expect(sum).toEqual([-4, 4 - step, step, 0]);
});

it('scales a long vector down to its bound', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.double({ min: 1, max: 1e200, noNaN: true }), { minLength: 3, maxLength: 3 }),
      fc.constantFrom(8, 16, 32),
      async (values, bits) => {
        const field = { type: 'vector', length: 3, bits, clip: 1, maxNorm: 0.7 };
        const { sum } = await resultOf(field, [values]);
        expect(Math.hypot(...sum)).toBeLessThanOrEqual(0.7);
        for (const [at, value] of values.entries())
          expect(Math.abs(sum[at] - (0.7 * value) / Math.hypot(...values))).toBeLessThanOrEqual(
            2 ** (2 - bits),
          );
      },
    ),
    { numRuns: 10 },
  ));

const BY_TEAM = {
  fields: {
    team: { type: 'choice', options: ['a', 'b', 'c', 'd'] },
    pay: { type: 'integer', min: 0, max: 1000 },
    bonus: { type: 'integer', min: 0, max: 1000, optional: true },
  },
  groupBy: 'team',
  minCount: 2,
};
const STAFF = [
  ...[
    { team: 'a', pay: 10, bonus: 20 },
    { team: 'a', pay: 30, bonus: 40 },
  ],
  ...[
    { team: 'b', pay: 50, bonus: 777 },
    { team: 'b', pay: 70 },
  ],
  { team: 'c', pay: 888, bonus: 999 },
];

it('decrypts nothing of too few answers, and leaves it out of the overall figures', async () => {
  const { survey, total } = await totalOf(BY_TEAM, STAFF);
  const seen = [];
  const watching = {
    async decryptMany(ciphertexts, options) {
      const values = await secretKey.decryptMany(ciphertexts, options);
      seen.push(...values);
      return values;
    },
  };
  const of = (count, sum) => ({ count, sum: String(sum), mean: count ? sum / count : null });
  expect(await survey.decrypt(total, watching)).toEqual({
    ...{ count: 5, team: [2, 2, 1, 0], pay: of(4, 160), bonus: of(2, 60), missing: { bonus: 0 } },
    groups: {
      a: { count: 2, pay: of(2, 40), bonus: of(2, 60), missing: { bonus: 0 } },
      b: { count: 2, pay: of(2, 120), bonus: null, missing: {} },
      c: { count: 1, pay: null, bonus: null, missing: {} },
      d: { count: 0, pay: of(0, 0), bonus: of(0, 0), missing: { bonus: 0 } },
    },
  });
  expect(seen.filter((value) => value > 2n)).toEqual([60n, 40n, 120n]);
});

it('opens nothing at all of too few reports', async () => {
  expect(await resultsOf(BY_TEAM, STAFF.slice(0, 1))).toEqual({
    ...{ count: 1, team: null, pay: null, bonus: null, missing: {}, groups: {} },
  });
});

it('groups by yes or no, on ristretto255', async () => {
  const keys = await generateKeys({ group: 'ristretto255' });
  const fields = { ill: { type: 'boolean' }, smokes: { type: 'boolean' } };
  const answers = [true, true, false].map((ill, at) => ({ ill, smokes: at === 0 }));
  const { survey, total } = await totalOf({ fields, groupBy: 'ill' }, answers, keys.publicKey);
  expect(await survey.decrypt(await survey.restore(total.toBytes()), keys.secretKey)).toEqual({
    ...{ count: 3, ill: { yes: 2, no: 1 }, smokes: { yes: 1, no: 2 } },
    groups: {
      no: { count: 1, smokes: { yes: 0, no: 1 } },
      yes: { count: 2, smokes: { yes: 1, no: 1 } },
    },
  });
});

it('is decrypted by a quorum of trustees', async () => {
  const all = await Promise.all(range(3).map(() => Trustee.open(memoryStore())));
  const setup = { threshold: 2, trustees: all.map((one) => one.identity), context: 'a survey' };
  const deals = await Promise.all(all.map((one) => one.deal(setup)));
  const confirmations = await Promise.all(all.map((one) => one.confirm(setup, deals)));
  const [key] = await Promise.all(all.map((one) => one.finish(setup, deals, confirmations)));
  const { survey, total } = await totalOf(BY_TEAM, STAFF, key.publicKey);
  const quorum = {
    async decryptMany(totals, options) {
      const shares = await Promise.all(all.slice(1).map((one) => one.decryptionShare(key, totals)));
      return key.combine(totals, shares, options);
    },
  };
  expect(await survey.decrypt(total, quorum)).toMatchObject({ pay: { sum: '160' } });
});
