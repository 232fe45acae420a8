// Every change to a record of each kind. tests/voting/record.test.ts takes a sample of them.
import { describe, expect, test } from 'vitest';
import { fixture } from '../support/fixtures.js';
import { binaryChanges, jsonChanges, lineChanges } from '../support/noble/changes.js';
import {
  bothOutcomesOf,
  disputed,
  holdAuction,
  holdElection,
  holdRanking,
  missed,
} from '../support/record.js';

describe.each([
  ['an election', holdElection],
  ['a ranked election', holdRanking],
  ['an auction', () => holdAuction([1, 0], { bits: 1 })],
])('the record of %s', async (_, hold) => {
  const { record, signAgain } = await hold();

  test.each([
    ['JSON value', jsonChanges],
    ['binary field', binaryChanges],
    ['line', lineChanges],
  ])('fails in both verifiers after a change to any %s', async (_, changesOf) => {
    expect(await missed(changesOf(record))).toEqual([]);
  });

  test('gets one verdict from both when the sender signs such a change', async () => {
    expect(await disputed(binaryChanges(record, signAgain), 2)).toEqual([]);
  });
});

test('a record of version 1 fails in both verifiers after a change', async () => {
  const record = String(fixture('election.jsonl'));
  const changes = [jsonChanges, binaryChanges, lineChanges].flatMap((of) => [...of(record)]);
  expect(await missed(changes, 7)).toEqual([]);
});

test.each([
  ['winning-bid', [2, 3, 3], { rule: 'first-price', invited: true }],
  ['tie', [1, 2, 2, 0], { rule: 'uniform-price', units: 3, lowest: true }],
  ['reserve', [3, 1], { reserve: 2 }],
  ['reserve-not-met', [3], { reserve: 1, lowest: true }],
  ['no-losing-bid', [2], {}],
  ['no-bids', [], {}],
])('both verifiers settle an auction with the reason %s', async (reason, amounts, settings) => {
  const [ours, theirs] = await bothOutcomesOf((await holdAuction(amounts, settings)).record);
  expect(theirs).toEqual(ours);
  expect(theirs.result.reason).toBe(reason);
});
