// Ways in which an election could show a vote, lose one or miscount, each with its right outcome.
// tests/board/cheating.test.ts goes through the parties.
import {
  checkReceipt,
  closeBoard,
  fetchMembership,
  hostBoards,
  retireTrustee,
  send,
} from 'blindsum/board';
import {
  BallotBox,
  checkAudit,
  createManifest,
  Election,
  ElectionTrustee,
  encryptBallot,
  memoryLog,
  tallyElection,
  verifyElection,
} from 'blindsum/voting';
import { describe, expect, test } from 'vitest';
import { linkWith } from '../support/auction.js';
import { openOnBoard, publishElection } from '../support/board.js';
import { closedRecord, finishElection, openElection } from '../support/election.js';
import { cheatsIn, secretIn } from '../support/forgery.js';
import { fails, hex, range } from '../support/helpers.js';

const [YES, NO] = [[[1, 0]], [[0, 1]]];
const QUESTIONS = [{ type: 'single', title: 'Well?', options: ['yes', 'no'] }];

const byHand = ({ stores }) => Promise.all(stores.map((store) => ElectionTrustee.open(store)));
const totalsOf = async (record) => (await verifyElection(record)).results[0].totals;

describe('the organiser and trustee 1 close the list, and the list less one voter', () => {
  async function twoLists(trustees) {
    const parties = await openOnBoard({ voters: 4, trustees });
    const { closed, endorsement } = await cheatsIn(parties);
    const ballots = await Promise.all([YES, YES, NO, NO].map((one, at) => parties.ballot(at, one)));
    const lists = [ballots, ballots.slice(0, 3)];
    const [, ...honest] = await byHand(parties);
    const cheat = lists.map((list) => endorsement(1, list));
    return {
      election: parties.election,
      records: lists.map((list) => closed(list)),
      honest,
      cheat,
    };
  }

  test('with 2 of 3, neither is opened', async () => {
    const { election, records, honest, cheat } = await twoLists(3);
    for (const [at, trustee] of honest.entries()) {
      const endorsements = [cheat[at], await trustee.endorse(records[at])];
      const { message } = await fails(trustee.decrypt(election, endorsements), 'WRONG_STATE');
      expect(message).toContain('endorsements of 3 trustees, but there are 2');
      await fails(trustee.endorse(records[1 - at]), 'WRONG_STATE');
    }
  });

  test('with 2 of 4, only one is', async () => {
    const { election, records, honest, cheat } = await twoLists(4);
    const [second, third, fourth] = honest;
    const whole = [cheat[0], await second.endorse(records[0]), await third.endorse(records[0])];
    const less = [cheat[1], await fourth.endorse(records[1])];
    const shares = await Promise.all([second, third].map((one) => one.decrypt(election, whole)));
    const { results } = await (await tallyElection(records[0])).finish(shares);
    expect(results[0].totals).toEqual([2, 2]);

    for (const endorsements of [less, [...less, ...whole.slice(1)], [...less, less[0]], whole])
      await expect(fourth.decrypt(election, endorsements)).rejects.toThrow(/endorse|twice|two/);
    await fails(second.endorse(records[1]), 'WRONG_STATE');
    await expect((await tallyElection(records[1])).finish(shares)).rejects.toThrow('another list');
  });
});

test('weights that would give every vote away are refused, unless every ballot says so', async () => {
  const members = range(8).map((at) => ({ weight: 2 ** at }));
  const { message } = await fails(publishElection({ voters: 8, members }), 'INVALID_ARGUMENT');
  expect(message).toContain('weightsMayShowVotes');
  const budgets = { members: [1, 2].map((budget) => ({ budget })), voters: 2 };
  const questions = [{ ...QUESTIONS[0], type: 'budget' }];
  await fails(publishElection({ ...budgets, questions }), 'INVALID_ARGUMENT');

  const { election, voters } = await openOnBoard({ voters: 8, members, weightsMayShowVotes: true });
  const { disclosures } = await encryptBallot(election, voters[3], YES);
  expect(disclosures.join(' ')).toContain('the totals alone may show how you voted');
});

test('if the organiser lists 3 of 200 ballots, the other voters hold evidence', async () => {
  const parties = await openOnBoard({ voters: 200, trustees: 2 });
  const ballots = await Promise.all(range(200).map((voter) => parties.ballot(voter, YES)));
  const receipts = await Promise.all(ballots.map((ballot) => send(parties.board, ballot)));
  const inOrder = range(200).sort((a, b) => receipts[a].position - receipts[b].position);
  const record = (await cheatsIn(parties)).closed(inOrder.slice(0, 3).map((at) => ballots[at]));
  const isEvidence = (position) =>
    verifyElection(record, { receipts: [receipts[inOrder[position]]] }).catch(({ message }) =>
      message.includes('does not bear it out'),
    );
  const verdicts = await Promise.all([0, 2, 3, 100, 199].map(isEvidence));
  expect(verdicts).toEqual([false, false, true, true, true]);

  const [trustee] = await byHand(parties);
  await fails(trustee.endorse(record, { receipts: [receipts[inOrder[199]]] }), 'INVALID_RECORD');
  await fails(trustee.endorse(record), 'INVALID_RECORD');
});

test('a replaced ballot cannot be counted', async () => {
  const parties = await openOnBoard({ replace: true, trustees: 2 });
  const { closed } = await cheatsIn(parties);
  const [ballots, receipts] = [[], []];
  for (const [voter, answers] of [0, 1, 2, 0].map((voter, at) => [voter, at < 3 ? YES : NO])) {
    ballots.push(await parties.ballot(voter, answers));
    receipts.push(await send(parties.board, ballots.at(-1)));
  }
  const [first, second] = await byHand(parties);
  const relabelled = closed(ballots).replace(
    /"counts":false(.*)"counts":true/s,
    '"counts":true$1"counts":false',
  );
  expect((await fails(first.endorse(relabelled), 'INVALID_RECORD')).line).toBe(4);
  const swapped = closed([ballots[3], ...ballots.slice(1, 3), ballots[0]]);
  expect((await fails(first.endorse(swapped), 'INVALID_RECORD')).message).toContain('sequence');
  const dropped = second.endorse(closed(ballots.slice(0, 3)), { receipts });
  expect((await fails(dropped, 'INVALID_RECORD')).message).toContain(receipts[3].trackingCode);
});

function naiveLog() {
  const entries = [];
  return { append: (more) => void entries.push(...more), read: () => entries };
}

test.each([
  ['that refuses a writer who is behind', memoryLog],
  ['that takes any writer', naiveLog],
])('two boxes on a log %s count all four ballots, and never close on three', async (_, logOf) => {
  const [parties, log] = [await openElection({ questions: QUESTIONS, minBallots: 2 }), logOf()];
  const open = () => BallotBox.open(parties.election, log);
  const boxes = [await open(), await open()];
  for (const voter of range(4))
    await boxes[voter % 2].cast(await parties.ballot(voter, voter < 3 ? YES : NO));
  const stale = { ...parties, box: boxes[0] };
  expect((await fails(closedRecord(stale), 'WRONG_STATE')).message).toContain('close again');
  expect(await totalsOf((await finishElection(stale)).record)).toEqual([3, 1]);
});

test('after a crash, the same ballot again gives its receipt and counts once', async () => {
  const { storage, board, ballot, vote, finish } = await openOnBoard();
  const bytes = await ballot(0, YES);
  const { trackingCode, position, root } = await send(board, bytes);
  await Promise.all([vote(1, NO), vote(2, NO)]);
  const restarted = await (await hostBoards(storage)).find(board.id);
  const again = await send(restarted, bytes);
  expect(again).toMatchObject({ trackingCode, position, root, status: 'counted' });
  expect(await totalsOf(await finish())).toEqual([1, 2]);
  expect(await checkReceipt(restarted, again)).toEqual({ status: 'counted', isFinal: true });
});

test("a trustee's key serves one election, and retiring it leaves nothing that opens a ballot", async () => {
  const parties = await openElection({ questions: QUESTIONS });
  const { manifest, election, stores, trustees, ballot, box } = parties;
  for (const voter of range(3)) await box.cast(await ballot(voter, YES));
  const { closed } = await finishElection(parties);

  const { title, voters, organiser, threshold } = manifest;
  const next = (identities) =>
    createManifest({
      title,
      questions: QUESTIONS,
      voters,
      organiser,
      threshold,
      trustees: identities,
    });
  await fails(trustees[0].deal(await next(manifest.trustees)), 'KEY_MISMATCH');
  const later = await next(trustees.map(({ identity }) => identity));
  expect(later.trustees.filter((one) => manifest.trustees.includes(one))).toEqual([]);

  await trustees[0].retire(manifest);
  expect(secretIn(stores[0], election.boardId)).toBeUndefined();
  await fails(trustees[0].endorse(closed), 'WRONG_STATE');
  await expect(trustees[0].deal(later)).resolves.toBeInstanceOf(Uint8Array);
});

test('no other entry of a store holds the secrets of a retired key', async () => {
  const parties = await publishElection({ trustees: 2, voters: 1 });
  const { board, stores, trustee, voters, organiser } = parties;
  const names = new Set();
  const { add } = stores[0];
  stores[0].add = (name, bytes) => add(names.add(name) && name, bytes);
  await Promise.all([1, 2].map((number) => trustee(number, { untilOpen: true })));
  const ballot = await encryptBallot(await Election.fetch(board), voters[0], YES);
  await send(board, await ballot.cast());
  await closeBoard(board, organiser);
  await Promise.all([trustee(1), trustee(2)]);
  const secret = hex(secretIn(stores[0], board.id));
  const share = (await cheatsIn(parties)).secretShareOf(1);
  const secrets = [secret.slice(28, 92), secret.slice(92), share.toString(16).slice(-40)];
  const holders = () =>
    [...names].filter((name) =>
      secrets.some((one) => hex(stores[0].get(name) ?? []).includes(one)),
    );
  expect(holders()).toEqual([expect.stringMatching(/-identity$/)]);
  await retireTrustee(stores[0], board.id);
  expect(holders()).toEqual([]);
});

test("an audit stays on the voter's devices", async () => {
  const { board, election, voters, vote, finish } = await openOnBoard();
  const { length } = await board.state();
  const prepared = await encryptBallot(election, voters[0], NO);
  const audit = await prepared.audit();
  expect((await checkAudit(election, audit)).answers).toEqual(NO);
  await fails(send(board, audit), 'INVALID_BALLOT');
  await fails(board.submit(audit), 'INVALID_BALLOT');
  await fails(board.post(audit), 'INVALID_MESSAGE');
  await fails(prepared.cast(), 'WRONG_STATE');
  expect((await board.state()).length).toBe(length);
  for (const voter of range(3)) await vote(voter, YES);
  expect(await finish()).not.toContain(prepared.trackingCode);
});

test('no sequence number puts a ballot beyond replacing', async () => {
  const { board, ballot, vote, voters, finish } = await openOnBoard({
    replace: true,
    minBallots: 1,
  });
  await vote(0, YES);
  for (const sequence of [Number.MAX_SAFE_INTEGER, 2, 0])
    await fails(send(board, await ballot(0, YES, { sequence })), 'DUPLICATE_BALLOT');
  await vote(0, NO);
  expect((await fetchMembership(board, voters[0].publicCredential)).nextSequence).toBe(2);
  expect(await totalsOf(await finish())).toEqual([0, 1]);
});

test('a voter fetches a few kB, which grow by one hash when the roll doubles', async () => {
  async function downloadAmong(count) {
    const { board, voters } = await openOnBoard({ voters: count });
    const replies = [];
    const noting =
      (name) =>
      async (...given) => {
        replies.push(await board[name](...given));
        return replies.at(-1);
      };
    const names = ['opening', 'state', 'rollPage', 'membership', 'submit'];
    const link = linkWith(board, Object.fromEntries(names.map((name) => [name, noting(name)])));
    const election = await Election.fetch(link);
    const membership = await fetchMembership(link, voters[0].publicCredential);
    await send(link, await (await encryptBallot(election, voters[0], YES, { membership })).cast());
    return JSON.stringify(replies).length;
  }
  const [few, many] = [await downloadAmong(8), await downloadAmong(1024)];
  expect(few).toBeLessThan(8000);
  // Seven more hashes in the path, and three more digits in each of two numbers.
  expect(many - few).toBe(7 * 47 + 6);
});

test('a holder of 45 votes casts 30 for and 15 against, and not one more', async () => {
  const { board, ballot, vote, finish } = await openOnBoard({
    questions: [{ type: 'budget', title: 'The motion', options: ['for', 'against'] }],
    voters: 2,
    members: [{ budget: 45 }, { budget: 67 }],
    weightsMayShowVotes: true,
  });
  await fails(send(board, await ballot(0, [[30, 16]], { unchecked: true })), 'INVALID_PROOF');
  await vote(0, [[30, 15]]);
  await vote(1, [[0, 0]]);
  expect(await totalsOf(await finish())).toEqual([30, 15]);
});
