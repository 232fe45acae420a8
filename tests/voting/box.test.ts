import {
  BallotBox,
  Credential,
  encryptBallot,
  memoryLog,
  signClosing,
  verifyElection,
} from 'blindsum/voting';
import { expect, it } from 'vitest';
import { closedRecord, finishElection, openElection } from '../support/election.js';
import { fails, flipped, range } from '../support/helpers.js';

const questions = [{ type: 'single', title: 'One', options: ['a', 'b'] }];
const [A, B] = [[[1, 0]], [[0, 1]]];

it('takes one ballot of each voter, once, and keeps the good ones of a batch', async () => {
  const { box, ballot } = await openElection({ questions });
  const other = await openElection({ questions });
  const first = await ballot(0, A);
  const outcomes = await box.castMany([
    first,
    first,
    await ballot(0, B),
    flipped(await ballot(1, A), 99),
    await other.ballot(1, A),
    first.subarray(1),
    first.subarray(0, -1),
    'ballot',
    await ballot(1, [[2, 0]], { unchecked: true }),
    await ballot(1, B),
  ]);
  expect(outcomes.map((outcome) => outcome.code ?? outcome.voter)).toEqual([
    0,
    0,
    'DUPLICATE_BALLOT',
    ...range(5).fill('INVALID_BALLOT'),
    'INVALID_PROOF',
    1,
  ]);
  expect(outcomes.slice(2, -1).map(({ index }) => index)).toEqual(range(7, 2));
  expect([outcomes[1], await box.cast(first)]).toEqual([outcomes[0], outcomes[0]]);
  expect([
    box.size,
    await box.find(outcomes[0].trackingCode.toUpperCase().replace(/.{8}/g, '$& ')),
  ]).toEqual([2, 'counted']);
  await fails(box.find('abc'), 'INVALID_ARGUMENT');
});

it('lets a later ballot replace an earlier one, and never the reverse', async () => {
  const parties = await openElection({ questions, replace: true, minBallots: 2 });
  const { box, ballot, election, log, voters } = parties;
  const [first, last] = [await ballot(0, A), await ballot(0, B)];
  const withheld = await ballot(0, A, { sequence: 1 });
  const { trackingCode } = await box.cast(first);
  await box.cast(await ballot(1, B));
  expect(await box.cast(last)).toMatchObject({ replaces: trackingCode });
  for (const again of [box, await BallotBox.open(election, log)]) {
    await fails(again.cast(withheld), 'DUPLICATE_BALLOT');
    expect(await again.cast(first)).toMatchObject({ trackingCode, status: 'replaced' });
    expect((await again.membership(voters[0].publicCredential)).nextSequence).toBe(2);
    expect([again.size, await again.find(trackingCode)]).toEqual([2, 'replaced']);
  }
  const { results, record } = await finishElection(parties);
  expect([results[0].totals, (await verifyElection(record)).find(trackingCode)]).toEqual([
    [0, 2],
    'replaced',
  ]);
});

it('takes no audit, and lets its voter go on to vote', async () => {
  const { box, ballot, election, voters } = await openElection({ questions });
  const prepared = await encryptBallot(election, voters[0], A);
  await fails(box.cast(await prepared.audit()), 'INVALID_BALLOT');
  await box.cast(await ballot(0, B));
  expect([box.size, await box.find(prepared.trackingCode)]).toEqual([1, undefined]);
});

it('acknowledges nothing, and shows nothing, until the log has it', async () => {
  const { election, ballot, log, voters } = await openElection({ questions });
  const events = [];
  const append = async (entries) => {
    events.push(await box.find(prepared.trackingCode));
    log.append(entries);
    events.push('stored');
  };
  const box = await BallotBox.open(election, { ...log, append });
  const prepared = await encryptBallot(election, voters[0], A);
  const bytes = [await prepared.cast(), await ballot(1, A)];
  await Promise.all(bytes.map((one) => box.cast(one).then(() => events.push('receipt'))));
  expect(events).toEqual([undefined, 'stored', 'receipt', 'receipt']);
});

it.each([0, 1, 3])('loses and doubles nothing when an append fails after %i of 3', async (kept) => {
  const parties = await openElection({ questions });
  let isBroken = true;
  const append = (entries) => {
    parties.log.append(isBroken ? entries.slice(0, kept) : entries);
    if (isBroken) throw new Error('The disk is full');
  };
  const box = await BallotBox.open(parties.election, { ...parties.log, append });
  const ballots = await Promise.all(range(3).map((voter) => parties.ballot(voter, A)));
  expect((await box.castMany(ballots)).map(({ code }) => code)).toEqual(
    range(3).fill('UNAVAILABLE'),
  );
  expect(box.size).toBe(0);
  isBroken = false;
  expect((await box.castMany(ballots)).map(({ position }) => position)).toEqual(range(3));
  expect(parties.log.read()).toHaveLength(3);
  expect((await finishElection({ ...parties, box })).results[0].totals).toEqual([3, 0]);
});

it('closes only for the organiser, with enough ballots, and for good', async () => {
  const { box, ballot, election, organiser, voters, log } = await openElection({ questions });
  await box.castMany([await ballot(0, A), await ballot(1, A)]);
  await fails(box.close(organiser), 'WRONG_STATE');
  await fails(box.record().next(), 'WRONG_STATE');
  await fails(box.close(voters[0]), 'UNAUTHORIZED');

  const [inTime, late] = [await ballot(2, A), await ballot(3, A)];
  const [, summary] = await Promise.all([
    box.cast(inTime),
    box.stop(),
    fails(box.cast(late), 'WRONG_STATE'),
  ]);
  const reopened = await BallotBox.open(election, log);
  expect([reopened.state, reopened.size, await reopened.stop()]).toEqual(['stopped', 3, summary]);
  await fails(
    reopened.close(await signClosing(election, organiser, flipped(summary, -30))),
    'INVALID_MESSAGE',
  );
  const closing = await signClosing(election, organiser, summary);
  await fails(reopened.close(flipped(closing, -1)), 'INVALID_MESSAGE');
  await reopened.close(closing);
  const closed = await BallotBox.open(election, log);
  expect(closed.state).toBe('closed');
  expect(await closedRecord({ box: closed, organiser })).toBe(
    await closedRecord({ box: reopened, organiser }),
  );
});

it("refuses another election's log, or a damaged one", async () => {
  const { election, box, ballot, log } = await openElection({ questions });
  await box.cast(await ballot(0, A));
  await fails(BallotBox.open((await openElection({ questions })).election, log), 'INVALID_BALLOT');
  const damaged = memoryLog();
  damaged.append([...log.read(), log.read()[0].subarray(0, 99)]);
  expect((await fails(BallotBox.open(election, damaged), 'INVALID_BALLOT')).message).toContain(
    'entry 2',
  );
});

it('does not close over a log that has lost or damaged a ballot', async () => {
  const { election, ballot, log, organiser } = await openElection({ questions });
  let harm = (entries) => entries;
  const box = await BallotBox.open(election, { ...log, read: () => harm(log.read()) });
  const receipts = await box.castMany(await Promise.all(range(4).map((voter) => ballot(voter, A))));
  harm = (entries) => entries.slice(1);
  expect((await fails(box.close(organiser), 'INVALID_RECORD')).message).toContain('3 of its 4');
  harm = (entries) => entries.with(2, flipped(entries[2], -200));
  expect((await fails(box.close(organiser), 'INVALID_RECORD')).message).toContain(
    receipts[2].trackingCode,
  );
  harm = (entries) => entries;
  await box.close(organiser);
  expect([box.state, box.size]).toEqual(['closed', 4]);
});

it('counts the ballots of two boxes on one log, with receipts that all hold', async () => {
  const credential = await Credential.generate();
  const board = credential.publicCredential;
  const parties = await openElection({ questions, board, complaintSeconds: 0 });
  const { election, log, ballot } = parties;
  await fails(parties.box.cast(await ballot(0, A)), 'KEY_MISMATCH');
  const boxes = await Promise.all(
    range(2).map(() => BallotBox.open(election, log, { credential })),
  );
  const receipts = [];
  for (const voter of range(4)) receipts.push(await boxes[voter % 2].cast(await ballot(voter, A)));
  const { record } = await finishElection({ ...parties, box: boxes[1] });
  expect((await verifyElection(record, { receipts })).ballots).toBe(4);
  await fails(boxes[0].cast(await ballot(4, A)), 'WRONG_STATE');
});

it('refuses to close once, where a log that ignores its length holds unseen ballots', async () => {
  const parties = await openElection({ questions, minBallots: 2 });
  const { election, ballot, organiser } = parties;
  const log = { ...parties.log, append: (entries) => void parties.log.append(entries) };
  const boxes = await Promise.all(range(2).map(() => BallotBox.open(election, log)));
  for (const voter of range(4)) await boxes[voter % 2].cast(await ballot(voter, A));
  expect((await fails(boxes[0].close(organiser), 'WRONG_STATE')).message).toContain('has not seen');
  expect((await finishElection({ ...parties, box: boxes[0] })).results[0].totals).toEqual([4, 0]);
});
