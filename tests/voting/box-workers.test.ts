// A box whose workers lie still closes on a record that trustees take, with every valid ballot.
import { BlindsumError } from 'blindsum';
import { BallotBox, verifyElection } from 'blindsum/voting';
import { expect, it } from 'vitest';
import { Election } from '../../dist/voting/election.js';
import { closedRecord, finishElection, openElection } from '../support/election.js';
import { fails, flipped, range } from '../support/helpers.js';

const questions = [{ type: 'single', title: 'One', options: ['a', 'b'] }];
const [A, B] = [[[1, 0]], [[0, 1]]];

const finding = (verdict) => ({
  checkProofs: async (_, entries) => entries.map(() => verdict),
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
  'voids an overvote that a worker passed, when %s closes',
  async (closer) => {
    const parties = await withLenientWorkers();
    const { ballot, overvote, open, organiser } = parties;
    const ballots = [await ballot(0, A), await overvote(1), await ballot(2, B), await ballot(3, B)];
    const codes = (await parties.box.castMany(ballots)).map(({ trackingCode }) => trackingCode);
    expect(parties.box.size).toBe(4);

    const box = closer === 'the same box' ? parties.box : await open();
    const { results, record, closed } = await finishElection({ ...parties, box });
    expect(results[0].totals).toEqual([1, 2]);
    const verified = await verifyElection(record);
    expect(codes.map(verified.find)).toEqual(['counted', 'void', 'counted', 'counted']);
    expect(verified).toMatchObject({ ballots: 3, voided: 1 });
    expect(await closedRecord({ box: await open(), organiser })).toBe(closed);
  },
);

it('finds invalid ballots in every batch of a long log', async () => {
  const size = Election.openingOf((await openElection({ questions })).election).rules.batchSize;
  const parties = await withLenientWorkers({ voters: size + 3 });
  const invalid = [0, size - 1, size, size + 2];
  const ballots = range(size + 3).map((voter) =>
    invalid.includes(voter) ? parties.overvote(voter) : parties.ballot(voter, B),
  );
  await parties.box.castMany(await Promise.all(ballots));
  expect((await finishElection(parties)).results[0].totals).toEqual([0, size - 1]);
});

it('lets a voter replace a void ballot, and counts nothing where the void one is their last', async () => {
  const parties = await withLenientWorkers({ replace: true });
  const { box, ballot, overvote } = parties;
  await box.castMany([
    await overvote(0),
    ...(await Promise.all(range(3, 1).map((voter) => ballot(voter, B)))),
  ]);
  await box.castMany([await ballot(0, A), await overvote(1)]);
  expect((await finishElection(parties)).results[0].totals).toEqual([1, 2]);
});

it('opens nothing if too few valid ballots remain', async () => {
  const parties = await withLenientWorkers();
  const { box, ballot, overvote, trustees } = parties;
  await box.castMany([await ballot(0, A), await overvote(1), await ballot(2, B)]);
  const refusal = await fails(trustees[0].endorse(await closedRecord(parties)), 'INVALID_RECORD');
  expect(refusal.message).toContain('It takes 3 ballots');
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
