// A stored survey, its reports, its total and a board's record. noble reads them as
// docs/formats/survey.md says.
import { join } from 'node:path';
import { fromText, importSecretKey, toText } from 'blindsum';
import { Survey, verifySurvey } from 'blindsum/survey';
import { expect, it } from 'vitest';
import { FIXTURES_V2, samplesIn } from '../support/fixtures.js';
import { range } from '../support/helpers.js';
import { G, H, header, hex, Reader, times, toNumber } from '../support/noble/notation.js';

const { fixture, jsonFixture } = samplesIn(join(FIXTURES_V2, 'survey'));
const frozen = jsonFixture('survey.json');
const survey = await Survey.fromJSON(frozen.survey);
const secretKey = await importSecretKey(frozen.secretKey);

it('checks the frozen reports, and gets the frozen total and results', async () => {
  const total = await survey.aggregate(frozen.reports.map(fromText));
  expect(toText(total.toBytes())).toBe(frozen.total);
  const results = await survey.decrypt(await survey.restore(fromText(frozen.total)), secretKey);
  expect(results).toEqual(frozen.results);
  expect(results).toMatchObject({ count: 3, pay: { count: 2, sum: '1100.25', mean: 550.125 } });
});

it('has the id, the slots and the checksum that the format gives', () => {
  const { version: _, publicKey, ...settings } = frozen.survey;
  const sorted = (_, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort()) : item;
  const id = H('survey', [fromText(publicKey).subarray(14, 47), JSON.stringify(settings, sorted)]);
  expect(hex(id)).toBe(survey.id);

  // The pay of 1000.25 is 101,025 cents above the least, which is −10.
  const limbs = (value, count) =>
    range(count).map((at) => Math.floor(value / 65_536 ** at) % 65_536);
  const block = Object.values({
    age: [41, 0, 1, 1],
    pay: [...limbs(101_025, 2), ...limbs(101_025 ** 2, 3)],
    perks: [1, 0, 1],
    team: [0, 1],
    tilt: [128 + 32, 128 - 64],
  }).flat();
  const slots = [0, 1, ...block.map(() => 0), ...block];
  const report = new Reader(fromText(frozen.reports[0]));
  report.expect(Buffer.concat([header(23, id), Buffer.from('\x04Zoë')]), 'start');
  const secret = toNumber(Buffer.from(fromText(frozen.secretKey).subarray(14, 46)));
  const opened = report.ciphertexts(slots.length).map(([C1, C2]) => C2.subtract(times(secret, C1)));
  expect(opened.map((point, at) => point.equals(times(slots[at], G)))).not.toContain(false);

  const total = fromText(frozen.total);
  expect(hex(total.subarray(0, 46))).toBe(hex(header(24, id)) + hex(id));
  expect(hex(total.subarray(-32))).toBe(hex(H('survey/total', ['', total.subarray(0, -32)])));
});

it('verifies the frozen record', async () => {
  expect((await verifySurvey(String(fixture('survey.jsonl')))).results).toEqual(frozen.results);
});
