// Records against two verifiers: the library's, and one that was written from docs/formats.

import { fromText, importSecretKey } from 'blindsum';
import { StoredAuction } from 'blindsum/auction';
import { memoryStore, send } from 'blindsum/board';
import {
  BallotBox,
  countRankings,
  ElectionTrustee,
  tallyElection,
  verifyElection,
} from 'blindsum/voting';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openBoard } from '../support/auction.js';
import { openOnBoard, textOf } from '../support/board.js';
import { fixture, jsonFixture, storeOf } from '../support/fixtures.js';
import { binaryChanges, jsonChanges, lineChanges, parse, write } from '../support/noble/changes.js';
import { G, H, times } from '../support/noble/notation.js';
import { checkProof } from '../support/noble/proof.js';
import { Prover, randomScalar } from '../support/noble/prover.js';
import { countRows } from '../support/noble/ranked-count.js';
import { holdRankedElection } from '../support/ranked-election.js';
import {
  bothOutcomesOf,
  disputed,
  holdAuction,
  holdElection,
  holdRanking,
  independent,
  library,
  missed,
} from '../support/record.js';

async function expectBothToFind(record, expected) {
  const [ours, theirs] = await bothOutcomesOf(record);
  expect(theirs).toEqual(ours);
  expect(ours).toMatchObject(expected);
}

const ELECTION = {
  counted: 3,
  voided: 1,
  result: [
    { totals: [1, 1], blank: 7 },
    { totals: [13], blank: 0 },
  ],
};
const RANKING = { result: [{ winners: ['Park'], valid: 2, spoiled: 1 }] };
const AUCTION = { result: { winners: [{ name: 'Bidder 1' }], price: '1', reason: 'losing-bid' } };

describe.each([
  ['an election', holdElection, ELECTION],
  ['a ranked election', holdRanking, RANKING],
  ['an auction', () => holdAuction([1, 2]), AUCTION],
])('the record of %s', async (_, hold, expected) => {
  const { record, signAgain } = await hold();

  test('gives both verifiers its result', () => expectBothToFind(record, expected));

  test('fails in both after a change, and at its place in ours', async () => {
    const changes = [jsonChanges, binaryChanges, lineChanges].flatMap((of) => [...of(record)]);
    expect(await missed(changes, 67)).toEqual([]);
    expect(await disputed(binaryChanges(record, signAgain), 67)).toEqual([]);
  });

  test.each([
    ['a field twice', (text) => text.replace('{"type":"close",', '$&"count":0,')],
    ['an exponent', (text) => text.replace(/"type":"close","count":\d/, '$&e0')],
  ])('is refused by both with %s', async (_, edit) => {
    const line = 1 + parse(record).findIndex(({ type }) => type === 'close');
    expect([await library(edit(record)), await independent(edit(record))]).toEqual([line, line]);
  });

  test('is the same to both with other line ends and its fields in another order', () => {
    const reversed = parse(record).map((line) =>
      Object.fromEntries(Object.entries(line).reverse()),
    );
    return expectBothToFind(write(reversed).replaceAll('\n', ' \r\n\r\n'), expected);
  });
});

describe('both verifiers accept', () => {
  test('the frozen record of version 1', () =>
    expectBothToFind(String(fixture('election.jsonl')), {
      result: [
        { totals: [1, 2], blank: 40 },
        { totals: [1, 3, 42], blank: 0 },
        { totals: [20, 292], blank: 0 },
      ],
    }));

  test('an election of version 1 that is finished today, with a release and a bare share', async () => {
    const [old, secrets] = [
      String(fixture('election.jsonl')),
      jsonFixture('election-secrets.json'),
    ];
    const { election, results } = await verifyElection(old);
    const box = await BallotBox.open(election, {
      read: () => secrets.log.map(fromText),
      append() {},
    });
    const closed = await textOf(box.record());
    const trustee = await ElectionTrustee.open(storeOf(secrets.trustee));
    const release = await trustee.decrypt(election, secrets.endorsements.map(fromText), {
      gone: [2],
    });
    const other = parse(old).find((line) => line.trustee && line.trustee !== release[15]);
    const { ending } = await (await tallyElection(closed)).finish([release, fromText(other.bytes)]);
    await expectBothToFind(closed + ending, { result: results });
    expect(await missed(lineChanges(closed + ending), 5)).toEqual([]);
  });

  test('a roll of several pages, and no roll', async () => {
    for (const voters of [513, 0]) {
      const parties = await openOnBoard({ voters, trustees: 1, threshold: 1, minBallots: 1 });
      await parties.vote(voters > 0 ? 512 : parties.organiser, [[0, 1]]);
      await expectBothToFind(await parties.finish([1]), { result: [{ totals: [0, 1] }] });
    }
  });

  test('an election with every ranked method beside a plain question', async () => {
    const [ours, theirs] = await bothOutcomesOf((await holdRankedElection()).record);
    expect(theirs).toEqual(ours);
    expect(ours.result.map(({ method }) => method).join()).toBe('irv,,stv,schulze,plurality');
  });

  test('an auction that resumes a stored one', async () => {
    const frozen = jsonFixture('auction.json');
    const stored = await StoredAuction.import(frozen.auction);
    const log = { read: () => frozen.log.slice(0, 3).map(fromText), append() {} };
    const { board, auction, finish } = await openBoard((parties) => stored.resume(log, parties), {
      seats: 2,
    });
    const secretKey = await importSecretKey(frozen.secretKey);
    await send(
      board,
      await stored.dealKey(auction, secretKey, { store: memoryStore(), auctionId: auction.id }),
    );
    for (const bid of log.read().reverse()) await send(board, bid);
    await expectBothToFind(await finish(), { counted: 4, result: { count: 3 } });
  });
});

test('both count any rankings alike, by every method', () => {
  const options = ['Ann', 'Bo', 'Cy', 'Di'];
  const ranking = fc
    .tuple(fc.constantFrom('Zoë', 'ZOË', 'Yan'), fc.shuffledSubarray([0, 1, 2, 3, -1]))
    .map(([writeIn, order]) => order.map((one) => (one < 0 ? writeIn : one)));
  const rule = fc.constantFrom(
    ...[1, 2, 3, 5].map((seats) => ({ type: 'ranked', method: 'stv', seats, max: 5 })),
    ...['irv', 'schulze'].map((method) => ({ type: 'ranked', method, seats: 1, max: 5 })),
    { type: 'write-in', method: 'plurality', seats: 1, max: 1 },
  );
  const law = fc.property(rule, fc.array(ranking, { maxLength: 20 }), (rule, drawn) => {
    const question = { ...rule, title: 'Who?', options, writeIn: true };
    const rows = drawn.map((row) => row.slice(0, rule.max));
    const named = rows.map((row) => ({ ranking: row.map((one) => options[one] ?? one), count: 1 }));
    expect(countRows(question, rows)).toEqual(countRankings(question, named));
  });
  fc.assert(law, { numRuns: 1000 });
});

test('the noble checker takes claims with several secrets, and needs each of them', () => {
  const [r, m, key] = [randomScalar(), randomScalar(), times(randomScalar(), G)];
  const points = [times(r, G), times(r, key).add(times(m, G))];
  const equations = [
    { image: points[0], base: G },
    { image: points[1], base: key, plus: 1 },
  ];
  const statement = { prefix: H('test', []), points, claims: [{ equations }] };
  const proofOf = (secrets) =>
    new Prover().prove(statement.prefix, points, [{ equations, secrets }]);
  expect(proofOf([r, m])).toHaveLength(2 * 33 + 3 * 32);
  checkProof(proofOf([r, m]), statement);
  expect(() => checkProof(proofOf([r + 1n, m]), statement)).toThrow('equation');
  expect(() => checkProof(proofOf([r, m + 1n]), statement)).toThrow('equation');
});
