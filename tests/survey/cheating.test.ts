// Each forgery is made by the real prover, from plaintexts that break one rule.
import { generateKeys } from 'blindsum/elgamal';
import { Survey } from 'blindsum/survey';
import { expect, it } from 'vitest';
import { fails, flipped, range } from '../support/helpers.js';
import { forgeReport } from '../support/survey.js';

const { publicKey } = await generateKeys();
const surveyOf = (fields, more = {}) => Survey.create({ publicKey, fields, ...more });

const SMALL = { type: 'integer', min: 10, max: 110 };
const WIDE = { type: 'integer', min: 0, max: 70_000 };
const CHOICE = { type: 'choice', options: 3 };
const SOME = { type: 'choices', options: 3, min: 1, max: 2 };
const BINS = { ...SMALL, bins: [60] };
const SQUARE = { type: 'integer', min: 0, max: 1000, variance: true };
const VECTOR = { type: 'vector', length: 2, bits: 4, clip: 8 };
const optional = (field) => ({ ...field, optional: true });

async function expectOnlyTheFirst(survey, ...plaintexts) {
  const [honest, forged] = await Promise.all(
    plaintexts.map((slots, at) => forgeReport(survey, `${at}`, slots.map(BigInt))),
  );
  await fails(survey.aggregate([honest, forged]), 'INVALID_PROOF', 1);
}

it.each([
  ['a value past the greatest', SMALL, [100], [101]],
  ['a value below the least', SMALL, [0], [-1]],
  ['limbs that add up past the greatest', WIDE, [4464, 1], [4465, 1]],
  ['a limb that no table would find', WIDE, [0, 1], [65_536, 0]],
  ['a negative limb', WIDE, [65_535, 0], [-1, 1]],
  ['a false square', SQUARE, [1000, 16_960, 15], [1000, 16_961, 15]],
  ['a true square in false limbs', SQUARE, [256, 0, 1], [256, 65_536, 0]],
  ['a value in the bin above', BINS, [50, 0, 1], [49, 0, 1]],
  ['a value in the bin below', BINS, [49, 1, 0], [50, 1, 0]],
  ['a value in no bin', BINS, [0, 1, 0], [0, 0, 0]],
  ['a value in two bins', BINS, [50, 0, 1], [50, 1, 1]],
  ['yes twice', { type: 'boolean' }, [1], [2]],
  ['two choices for one', CHOICE, [0, 1, 0], [1, 1, 0]],
  ['no choice', CHOICE, [0, 0, 1], [0, 0, 0]],
  ['a choice that takes from another', CHOICE, [1, 0, 0], [2, -1, 0]],
  ['too many choices', SOME, [1, 1, 0], [1, 1, 1]],
  ['too few choices', SOME, [1, 0, 0], [0, 0, 0]],
  ['an answer that is called missing', optional(SMALL), [0, 0], [1, 0]],
  ['an answer that counts twice', optional(SMALL), [0, 1], [0, 2]],
  ['a choice that is called missing', optional(SOME), [0, 0, 0, 0], [1, 0, 0, 0]],
  ['a float past the clip', VECTOR, [15, 0], [16, 0]],
  ['a vector past its norm', { ...VECTOR, maxNorm: 5 }, [11, 4], [12, 4]],
])('refuses %s', async (_, field, honest, forged) =>
  expectOnlyTheFirst(await surveyOf({ x: field }), honest, forged),
);

it.each([
  ['two groups', [1, 1, 5, 0]],
  ['no group', [0, 0, 0, 0]],
  ["a value in another group's total", [1, 0, 0, 5]],
  ['a value that is moved between groups', [1, 0, 1005, -1000]],
])('refuses %s', async (_, forged) => {
  const survey = await surveyOf({ x: SMALL, g: { type: 'boolean' } }, { groupBy: 'g' });
  await expectOnlyTheFirst(survey, [1, 0, 5, 0], forged);
});

const survey = await surveyOf({ x: SMALL });
const report = await survey.encrypt({ x: 50 }, { sender: 'a' });

it("refuses a copy under another name, which does not use up that name's report", async () => {
  const copy = report.with(15, 'b'.charCodeAt(0));
  expect(survey.senderOf(copy)).toBe('b');
  const total = await survey.aggregate();
  await fails(total.add([copy]), 'INVALID_PROOF', 0);
  await fails(total.add([{ report, sender: 'b' }]), 'UNAUTHORIZED', 0);
  await total.add([{ report: await survey.encrypt({ x: 10 }, { sender: 'b' }), sender: 'b' }]);
  expect(total.count).toBe(1);
});

it('refuses the same report again, and another of the same sender', async () => {
  await fails(survey.aggregate([report, report]), 'DUPLICATE_REPORT', 1);
  const total = await survey.aggregate([report]);
  await fails(total.add([await survey.encrypt({ x: 11 }, { sender: 'a' })]), 'DUPLICATE_REPORT', 0);
});

it('refuses a report for another survey, under either header', async () => {
  const other = await surveyOf({ x: SMALL }, { context: 'round 2' });
  await fails(other.aggregate([report]), 'INVALID_MESSAGE', 0);
  const relabelled = report.slice();
  relabelled.set((await other.encrypt({ x: 50 }, { sender: 'a' })).subarray(0, 14));
  await fails(other.aggregate([relabelled]), 'INVALID_PROOF', 0);
});

it('refuses a report with a byte changed in any part, cut off or added', async () => {
  const changed = range(report.length)
    .filter((at) => at < 16 || at % 16 === 0)
    .map((at) => flipped(report, at));
  const cut = [0, 13, 14, 15, 16, 82, -1].map((end) => report.slice(0, end));
  const all = [...changed, ...cut, Uint8Array.of(...report, 0)];
  const refused = [];
  await survey.aggregate(all, { onRefusal: ({ index }) => refused.push(index) });
  expect(refused).toEqual(range(all.length));
});
