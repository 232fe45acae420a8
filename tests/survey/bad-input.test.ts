import { generateKeys } from 'blindsum/elgamal';
import { Survey } from 'blindsum/survey';
import * as twisted from 'blindsum/twisted-elgamal';
import { expect, it } from 'vitest';
import { fails, flipped } from '../support/helpers.js';

const { publicKey, secretKey } = await generateKeys();
const create = (fields, more = {}) => Survey.create({ publicKey, fields, ...more });
const AGE = { type: 'integer', min: 0, max: 120 };

it.each([
  [{ type: 'text' }, 'INVALID_ARGUMENT', /type must be "integer" or/],
  [{ type: 'integer', min: 0 }, 'INVALID_ARGUMENT', /max/],
  [{ ...AGE, min: 120 }, 'INVALID_ARGUMENT', /max must be greater than min/],
  [{ ...AGE, varience: true }, 'INVALID_ARGUMENT', /no option "varience"/],
  [{ ...AGE, bins: [50, 18] }, 'INVALID_ARGUMENT', /bins must rise/],
  [{ ...AGE, max: 2n ** 53n }, 'LIMIT_EXCEEDED', /at most 9007199254740991/],
  [{ type: 'choice', options: ['Yes', 'yes'] }, 'INVALID_ARGUMENT', /repeats/],
  [{ type: 'choices', options: 3, min: 2, max: 1 }, 'INVALID_ARGUMENT', /max must be at least 2/],
  [{ type: 'vector', length: 2, clip: Number.NaN }, 'INVALID_ARGUMENT', /clip/],
  [{ type: 'vector', length: 1e9, clip: 1 }, 'LIMIT_EXCEEDED', /length must be at most/],
  [null, 'INVALID_ARGUMENT', /must be an object/],
])('refuses the field %o by name', async (field, code, message) => {
  const error = await fails(create({ mine: field }), code);
  expect(error.message).toContain('fields.mine');
  expect(error.message).toMatch(message);
});

it('refuses names, groups and keys that it cannot use', async () => {
  for (const fields of [{}, [AGE], { count: AGE }, { 7: AGE }, undefined])
    await fails(create(fields), 'INVALID_ARGUMENT');
  const fields = { age: AGE, ill: { type: 'boolean', optional: true } };
  for (const groupBy of ['age', 'ill', 'toString', 3])
    await fails(create(fields, { groupBy }), 'INVALID_ARGUMENT');
  const bytes = publicKey.toBytes();
  const damaged = [flipped(bytes, 14), flipped(bytes, 6), bytes.slice(0, -1)];
  const others = [await twisted.generateKeys(), await generateKeys({ group: 'modp' })];
  for (const key of [
    secretKey,
    secretKey.toBytes(),
    ...damaged,
    ...others.map((one) => one.publicKey),
  ])
    await fails(create(fields, { publicKey: key }), 'INVALID_KEY');
  const wide = { g: { type: 'choice', options: 200 }, v: { type: 'vector', length: 200, clip: 1 } };
  await fails(create(wide, { groupBy: 'g' }), 'LIMIT_EXCEEDED');
});

const survey = await create({
  age: AGE,
  pay: { type: 'decimal', decimals: 2, min: 0, max: '99999.99', optional: true },
  ill: { type: 'boolean', optional: true },
  some: { type: 'choices', options: ['a', 'b', 'c'], max: 2, optional: true },
  tilt: { type: 'vector', length: 2, clip: 1, optional: true },
});

it.each([
  [{ age: 7777 }, 'OUT_OF_RANGE'],
  [{ age: '7777' }, 'INVALID_ARGUMENT'],
  [{ age: undefined }, 'INVALID_ARGUMENT'],
  [{ pay: '1.7777' }, 'INVALID_ARGUMENT'],
  [{ pay: 7777.5 }, 'INVALID_ARGUMENT'],
  [{ pay: '' }, 'INVALID_ARGUMENT'],
  [{ ill: 'no' }, 'INVALID_ARGUMENT'],
  [{ some: 'ab' }, 'INVALID_ARGUMENT'],
  [{ some: ['7777'] }, 'OUT_OF_RANGE'],
  [{ some: ['a', 0] }, 'INVALID_ARGUMENT'],
  [{ some: [0, 1, 2] }, 'OUT_OF_RANGE'],
  [{ tilt: [7777] }, 'INVALID_ARGUMENT'],
  [{ tilt: [0, Number.NaN] }, 'INVALID_ARGUMENT'],
  [{ agee: 1 }, 'INVALID_ARGUMENT'],
])('refuses the answer %o by name, and does not repeat it', async (answer, code) => {
  const error = await fails(survey.encrypt({ age: 1, ...answer } as never, { sender: 'a' }), code);
  expect(error.message).toContain(Object.keys(answer)[0]);
  expect(error.message).not.toContain('7777');
});

it('does not take a rating for the place of an option', async () => {
  const rated = await create({ stars: { type: 'choice', options: ['1', '2', '3'] } });
  const error = await fails(rated.encrypt({ stars: 2 }, { sender: 'a' }), 'INVALID_ARGUMENT');
  expect(error.message).toMatch(/stars.*name or its place/);
  const total = await rated.aggregate([await rated.encrypt({ stars: '2' }, { sender: 'a' })]);
  expect((await rated.decrypt(total, secretKey)).stars).toEqual([0, 1, 0]);

  const fromZero = await create({ stars: { type: 'choice', options: ['0', '1'] } });
  const report = await fromZero.encrypt({ stars: 1 }, { sender: 'a' });
  expect((await fromZero.aggregate([report])).count).toBe(1);
});

it('wants a sender, a list of reports and a total', async () => {
  for (const options of [undefined, {}, { sender: '' }, { sender: 7 }, { sender: '\ud800' }])
    await fails(survey.encrypt({ age: 1 }, options as never), 'INVALID_ARGUMENT');
  await fails(survey.encrypt({ age: 1 }, { sender: 'é'.repeat(128) }), 'LIMIT_EXCEEDED');
  const report = await survey.encrypt({ age: 1 }, { sender: 'a' });
  await fails(survey.aggregate(report as never), 'INVALID_ARGUMENT');
  await fails(survey.decrypt(report as never, secretKey), 'INVALID_ARGUMENT');
  await fails(survey.decrypt(await survey.aggregate(), publicKey as never), 'INVALID_KEY');
});

it('has one id in any order of its fields and through JSON, and refuses a later version', async () => {
  const json = JSON.parse(JSON.stringify(survey));
  const fields = Object.fromEntries(Object.entries(json.fields).reverse());
  expect((await Survey.fromJSON({ ...json, fields })).id).toBe(survey.id);
  expect((await Survey.fromJSON({ ...json, minCount: 2 })).id).not.toBe(survey.id);
  await fails(Survey.fromJSON({ ...json, version: 2, noise: 1 }), 'UNSUPPORTED_VERSION');
});
