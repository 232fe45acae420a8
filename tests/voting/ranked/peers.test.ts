// The counts, against pref_voting and against a real election.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { countRankings } from 'blindsum/voting';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { python } from '../../../scripts/python.js';
import { range } from '../../support/helpers.js';
import { describeWith } from '../../support/needs.js';
import { minneapolis } from '../../support/rankings.js';

const PEER = fileURLToPath(new URL('pref_voting_peer.py', import.meta.url));
const numbers = (names) => names.map(Number);

/** Small counts make many ties, and large ones long fractions. */
const profiles = fc
  .tuple(fc.integer({ min: 2, max: 7 }), fc.constantFrom(2, 5, 1000))
  .chain(([candidates, most]) =>
    fc.record({
      candidates: fc.constant(candidates),
      seats: fc.integer({ min: 1, max: candidates - 1 }),
      ballots: fc.array(
        fc.tuple(
          fc.shuffledSubarray(range(candidates, 1), { minLength: 1 }),
          fc.integer({ min: 1, max: most }),
        ),
        { minLength: 3, maxLength: 20, size: 'max' },
      ),
    }),
  );

/** Counts each profile here and there. Candidates are named by their numbers. */
function countedByBoth(method, cases = fc.sample(profiles, 400)) {
  const results = cases.map(({ candidates, seats, ballots }) =>
    countRankings(
      {
        type: 'ranked',
        title: 'Who?',
        options: range(candidates, 1).map(String),
        method,
        seats: method === 'stv' ? seats : 1,
      },
      ballots.map(([choices, count]) => ({ ranking: choices.map(String), count })),
    ),
  );
  const input = JSON.stringify(
    cases.map(({ candidates, seats, ballots }, at) => ({
      method,
      candidates,
      seats,
      rankings: ballots.map(([choices]) => choices),
      counts: ballots.map(([, count]) => count),
      lots: results[at].rounds
        .filter(({ tieBreak }) => tieBreak === 'order')
        .map(({ eliminated, surplus }) => Number(eliminated ?? surplus)),
      continuing: results[at].rounds.map(({ votes }) =>
        range(candidates, 1).filter((number) => votes[number - 1] !== null),
      ),
    })),
  );
  const answers = JSON.parse(execFileSync(python, [PEER], { input, encoding: 'utf8' }));
  return results.map((ours, at) => ({
    ours,
    theirs: answers[at],
    text: JSON.stringify(cases[at]),
  }));
}

const tieBreaksIn = (pairs) =>
  new Set(pairs.flatMap(({ ours }) => ours.rounds.flatMap(({ tieBreak }) => tieBreak ?? [])));

describeWith(['pref_voting'], 'pref_voting', () => {
  it('has the same rounds and winner under instant runoff', () => {
    const pairs = countedByBoth('irv');
    for (const { ours, theirs, text } of pairs) {
      const votes = ours.rounds.map((round) => round.votes.filter((own) => own !== null));
      expect(votes, text).toEqual(theirs.votes);
      expect(numbers(ours.winners), text).toEqual(theirs.winners);
      expect(theirs.possible, text).toContain(Number(ours.winners[0]));
    }
    expect(tieBreaksIn(pairs)).toEqual(new Set(['earlier round', 'order']));
  });

  it('has the same winners under Scottish STV', () => {
    const pairs = countedByBoth('stv');
    for (const { ours, theirs, text } of pairs)
      expect(numbers(ours.winners).sort(), text).toEqual(theirs.winners);
    expect(tieBreaksIn(pairs)).toEqual(new Set(['earlier round', 'order']));
  });

  it("has the same preferences and winners under Schulze's method", () => {
    const pairs = countedByBoth('schulze');
    for (const { ours, theirs, text } of pairs) {
      expect(ours.pairwise, text).toEqual(theirs.pairwise);
      expect(numbers(ours.winners), text).toEqual(theirs.winners.slice(0, 1));
      expect(ours.rounds.at(-1).tieBreak === 'order', text).toBe(theirs.winners.length > 1);
    }
    expect(tieBreaksIn(pairs)).toEqual(new Set(['order']));
  });
});

describeWith(['../shared'], 'Minneapolis 2017', () => {
  it("has the rounds of the city's tabulator", () => {
    const { question, rankings } = minneapolis();
    const { winners, rounds, valid, blank } = countRankings(question, rankings);
    const leaders = ({ votes }) =>
      question.options
        .map((option, at) => [option, votes[at]])
        .filter(([, own]) => own !== null)
        .sort((a, b) => b[1] - a[1]);
    expect([winners, valid + blank, blank]).toEqual([['Jacob Frey'], 105_928, 1444]);
    expect(leaders(rounds[0]).slice(0, 3)).toEqual([
      ['Jacob Frey', 26_104],
      ['Tom Hoch', 20_122],
      ['Betsy Hodges', 18_905],
    ]);
    expect(leaders(rounds.at(-1))).toEqual([
      ['Jacob Frey', 46_704],
      ['Raymond Dehn', 34_970],
    ]);
  });
});

describeWith(['../shared', 'pref_voting'], 'Minneapolis 2017 in pref_voting', () => {
  it.each([
    ['stv', 3],
    ['schulze', 1],
  ])('has the same winners under %s', (method, seats) => {
    const { question, rankings } = minneapolis();
    const ballots = rankings
      .filter(({ ranking }) => ranking.length > 0)
      .map(({ ranking, count }) => [
        ranking.map((name) => question.options.indexOf(name) + 1),
        count,
      ]);
    const candidates = question.options.length;
    const [{ ours, theirs }] = countedByBoth(method, [{ candidates, seats, ballots }]);
    expect(numbers(ours.winners).sort((a, b) => a - b)).toEqual(theirs.winners);
  });
});
