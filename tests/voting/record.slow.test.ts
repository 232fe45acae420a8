// Every field of each type of line, changed in turn. tests/voting/record.test.ts takes fewer.
import { expect, test } from 'vitest';
import { binaryChanges, jsonChanges, lineChanges } from '../support/noble/changes.js';
import { FROZEN, freshRecord, independent, library, missedBy } from '../support/record.js';

test('a change to any binary field is refused at its line', async () => {
  expect(await missedBy(library, binaryChanges(FROZEN, { everyField: true }))).toEqual([]);
});

test('and also when its sender signs it again', async () => {
  const { record, sign } = await freshRecord();
  const changes = [...binaryChanges(record, { everyField: true, sign })];
  expect(await missedBy(library, changes)).toEqual([]);
  expect(await missedBy(independent, changes, 97)).toEqual([]);
});

test('a change to any JSON value or line is refused at the right line', async () => {
  expect(await missedBy(library, [...jsonChanges(FROZEN), ...lineChanges(FROZEN)])).toEqual([]);
});
