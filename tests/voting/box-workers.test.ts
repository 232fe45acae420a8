// A box whose workers lie still closes on a record that trustees take, with every valid ballot.
import { BlindsumError } from 'blindsum';
import { BallotBox, encryptBallot, verifyElection } from 'blindsum/voting';
import { expect, it } from 'vitest';
import { signatureBytes } from '../../dist/proofs/sigma/schnorr.js';
import { Activity } from '../../dist/runtime/activity.js';
import { batchSize } from '../../dist/voting/check.js';
import { Election } from '../../dist/voting/election.js';
import { signed } from '../../dist/voting/entry.js';
import { closedRecord, finishElection, openElection } from '../support/election.js';
import { fails, flipped, range } from '../support/helpers.js';

const questions = [{ type: 'single', title: 'One', options: ['a', 'b'] }];
const [A, B] = [[[1, 0]], [[0, 1]]];

const finding = (verdict) => ({
  checkEntries: async (_, entries) => entries.map(() => verdict),
  batchesAtOnce: () => 2,
});

/** An election whose box has workers that pass everything. */
async function withLenientWorkers(settings = {}) {
  const parties = await openElection({ questions, ...settings });
  const open = (options?) => BallotBox.open(parties.election, parties.log, options);
  const overvote = (voter) => parties.ballot(voter, [[9, 0]], { unchecked: true });
  return { ...parties, box: await open({ workers: finding({}) }), open, overvote };
}

it.each(['the same box', 'a box opened later'])(
  'leaves out an overvote that a worker passed, when %s closes',
  async (closer) => {
    const parties = await withLenientWorkers();
    const { ballot, overvote, open, organiser } = parties;
    const ballots = [await ballot(0, A), await overvote(1), await ballot(2, B), await ballot(3, B)];
    const codes = (await parties.box.castMany(ballots)).map(({ trackingCode }) => trackingCode);
    expect(parties.box.size).toBe(4);

    const box = closer === 'the same box' ? parties.box : await open();
    const { results, record, closed } = await finishElection({ ...parties, box });
    expect(results[0].totals).toEqual([1, 2]);
    const statuses = ['counted', undefined, 'counted', 'counted'];
    expect(codes.map((await verifyElection(record)).find)).toEqual(statuses);
    for (const again of [box, await open()]) {
      expect(await Promise.all(codes.map((code) => again.find(code)))).toEqual(statuses);
      expect([again.size, await closedRecord({ box: again, organiser })]).toEqual([3, closed]);
    }
  },
);

it('finds invalid ballots in every batch of a long log', async () => {
  const size = batchSize(Election.termsOf((await openElection({ questions })).election));
  const parties = await withLenientWorkers({ voters: size + 3 });
  const invalid = [0, size - 1, size, size + 2];
  const ballots = range(size + 3).map((voter) =>
    invalid.includes(voter) ? parties.overvote(voter) : parties.ballot(voter, B),
  );
  await parties.box.castMany(await Promise.all(ballots));
  expect((await finishElection(parties)).results[0].totals).toEqual([0, size - 1]);
});

it('counts the valid ballot that an invalid one had replaced', async () => {
  const parties = await withLenientWorkers({ replace: true });
  const { box, ballot, overvote } = parties;
  const [first] = await box.castMany(await Promise.all(range(3).map((voter) => ballot(voter, B))));
  expect(await box.cast(await overvote(0))).toMatchObject({ replaces: first.trackingCode });
  expect((await finishElection(parties)).results[0].totals).toEqual([0, 3]);
  expect(await box.find(first.trackingCode)).toBe('counted');
});

it('leaves out a false audit that a worker passed', async () => {
  const parties = await withLenientWorkers();
  const { box, ballot, election, voters } = parties;
  const audit = await (await encryptBallot(election, voters[0], A)).audit();
  const terms = Election.termsOf(election);
  const altered = flipped(audit.subarray(0, -signatureBytes(terms.algebra)), -1);
  await box.audit(
    await Activity.run({}, (activity) => signed(terms, voters[0], [altered], activity)),
  );
  await box.castMany(await Promise.all(range(3).map((voter) => ballot(voter, A))));
  const { record } = await finishElection(parties);
  expect(await verifyElection(record)).toMatchObject({ ballots: 3, audits: 0 });
});

it('stays open if too few valid ballots remain, and lets that voter vote again', async () => {
  const parties = await withLenientWorkers();
  const { box, ballot, overvote, open, organiser } = parties;
  await box.castMany([await ballot(0, A), await overvote(1), await ballot(2, B)]);
  await fails(box.close(organiser), 'WRONG_STATE');
  expect([box.state, box.size]).toEqual(['open', 2]);
  await box.cast(await ballot(1, B));
  expect((await finishElection({ ...parties, box: await open() })).results[0].totals).toEqual([
    1, 2,
  ]);
});

it("takes no ballot without its voter's signature, whatever workers say", async () => {
  const { box, ballot, log } = await withLenientWorkers();
  await fails(box.cast(flipped(await ballot(0, A), -1)), 'INVALID_BALLOT');
  expect(log.read()).toEqual([]);
});

it('takes a valid ballot that a worker refused', async () => {
  const { open, ballot, overvote } = await withLenientWorkers();
  const error = new BlindsumError('INVALID_BALLOT', 'A false refusal.');
  const box = await open({ workers: finding({ error }) });
  const outcomes = await box.castMany([await overvote(0), await ballot(1, A)]);
  expect(outcomes.map(({ code, voter }) => code ?? voter)).toEqual(['INVALID_PROOF', 1]);
});
