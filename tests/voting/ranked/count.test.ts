import { countRankings } from 'blindsum/voting';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails, range } from '../../support/helpers.js';

/** Options are letters, and `{ AB: 3 }` is three ballots that rank A and then B. */
const count = (options, ballots, fields = {}) =>
  countRankings(
    { type: 'ranked', title: 'Who?', options: [...options], ...fields },
    Object.entries(ballots).map(([ranking, count]) => ({ ranking: [...ranking], count })),
  );
const votesIn = ({ votes }) => votes;

describe('instant runoff', () => {
  it('stops at a majority of the ballots that are left', () => {
    const { winners, rounds, valid, blank } = count('ABC', { A: 5, B: 4, CB: 2, C: 1, '': 7 });
    expect([winners, valid, blank]).toEqual([['B'], 12, 7]);
    expect(rounds.map(votesIn)).toEqual([
      [5, 4, 3],
      [5, 6, null],
    ]);
    expect(rounds).toMatchObject([
      { exhausted: 0, elected: [], eliminated: 'C' },
      { exhausted: 1, elected: ['B'] },
    ]);
  });

  it('breaks a tie by an earlier round, and only then by the order', () => {
    expect(count('ABC', { A: 2, B: 3, CA: 1 }).rounds[1]).toMatchObject({
      eliminated: 'A',
      tieBreak: 'earlier round',
    });
    expect(count('AB', { A: 1, B: 1 }).rounds[0]).toMatchObject({
      eliminated: 'B',
      tieBreak: 'order',
    });
  });
});

describe('STV', () => {
  it("cuts each ballot's transfer value to five decimals", () => {
    const ballots = { AB: 4, AC: 2, A: 1, B: 1, C: 2 };
    const { winners, quota, rounds } = count('ABC', ballots, { method: 'stv', seats: 2 });
    // The surplus of 3 is shared by 7 ballots, at 0.42857 each.
    expect([winners, quota]).toEqual([['A', 'C'], 4]);
    expect(votesIn(rounds[1])).toEqual([4, 2.71428, 2.85714]);
    expect(rounds).toMatchObject([
      { elected: ['A'], surplus: 'A' },
      { exhausted: 0.42858, eliminated: 'B' },
      { elected: ['C'] },
    ]);
  });

  it('fills every seat, loses no vote, and gives a solid coalition its seat', () => {
    const rankings = fc.shuffledSubarray([...'ABCDEF'], { minLength: 1 }).map((r) => r.join(''));
    const profiles = fc.dictionary(rankings, fc.integer({ min: 1, max: 10 ** 6 }), { minKeys: 1 });
    fc.assert(
      fc.property(profiles, fc.integer({ min: 1, max: 6 }), (ballots, seats) => {
        const { winners, rounds, valid, quota } = count('ABCDEF', ballots, {
          method: 'stv',
          seats,
        });
        expect(new Set(winners).size).toBe(seats);
        for (const { votes, exhausted } of rounds) {
          const units = [exhausted, ...votes].map((own) => Math.round(own * 1e5));
          expect(Math.min(...units)).toBeGreaterThanOrEqual(0);
          expect(units.reduce((a, b) => a + b)).toBe(valid * 1e5);
        }
        const solid = Object.entries(ballots).filter(([ranking]) => /^(AB|BA)/.test(ranking));
        if (solid.reduce((sum, [, n]) => sum + n, 0) >= quota)
          expect(winners.join('')).toMatch(/[AB]/);
      }),
    );
  });
});

describe("Schulze's method", () => {
  it('drops the weakest defeat of a cycle', () => {
    const result = count('ABC', { BCA: 4, CAB: 3, ABC: 2 }, { method: 'schulze' });
    expect(result).toMatchObject({ winners: ['B'], order: ['B', 'C', 'A'] });
    expect(result.rounds.map(votesIn)).toEqual([
      [5, 4, null],
      [null, 6, 3],
    ]);
  });

  it('gives a perfect cycle to the first in order, and says so', () => {
    const { winners, rounds } = count('CAB', { ABC: 1, BCA: 1, CAB: 1 }, { method: 'schulze' });
    expect([winners, rounds.at(-1).tieBreak]).toEqual([['C'], 'order']);
  });
});

describe.each(['irv', 'stv', 'schulze'])('%s', (method) => {
  it('elects nobody from blank ballots, and a lone option from any other', () => {
    expect(count('AB', { '': 3 }, { method })).toMatchObject({ winners: [], rounds: [], blank: 3 });
    expect(count('A', { A: 1 }, { method }).winners).toEqual(['A']);
  });

  it('lets a write-in win, however many others are written', () => {
    const question = { type: 'ranked', title: 'Who?', options: ['Ann'], writeIn: true, method };
    const { winners, candidates, valid } = countRankings(question, [
      ...range(5000).map((at) => ({ ranking: [`Voter ${at}`], count: 1 })),
      { ranking: ['Émile Zola', 'ann'], count: 60 },
      { ranking: [' E\u0301MILE  zola'], count: 50 },
      { ranking: ['ANN'], count: 100 },
    ]);
    expect([winners, candidates.length, valid]).toEqual([['Émile Zola'], 51, 5210]);
  });
});

it('counts a write-in question by plurality', () => {
  const result = countRankings({ type: 'write-in', title: 'A name for the boat' }, [
    { ranking: ['Οδυσσευς'], count: 2 },
    { ranking: ['ΟΔΥΣΣΕΥΣ'], count: 1 },
    { ranking: ['__proto__'], count: 2 },
  ]);
  expect(result).toMatchObject({
    winners: ['Οδυσσευς'],
    candidates: ['Οδυσσευς', '__proto__'],
    rounds: [{ votes: [3, 2] }],
  });
});

it.each([
  [{ seats: 2 }, { A: 1 }, 'INVALID_ARGUMENT', /seats must be 1/],
  [{ method: 'stv', seats: 4 }, { A: 1 }, 'LIMIT_EXCEEDED', /seats/],
  [{ method: 'borda' }, { A: 1 }, 'INVALID_ARGUMENT', /"irv" or "stv" or "schulze"/],
  [{ options: ['Ann', 'ann '] }, {}, 'INVALID_ARGUMENT', /repeats/],
  [{ maxBytes: 20 }, {}, 'INVALID_ARGUMENT', /writeIn: true/],
  [{}, { AA: 1 }, 'OUT_OF_RANGE', /no name comes twice/],
  [{}, { AX: 1 }, 'OUT_OF_RANGE', /every name is an option's/],
  [{ writeIn: true }, { XY: 1 }, 'OUT_OF_RANGE', /at most one name/],
  [{ writeIn: true }, { '\u202e': 1 }, 'OUT_OF_RANGE', /plain text/],
  [{ writeIn: true, maxBytes: 1 }, { é: 1 }, 'OUT_OF_RANGE', /at most 1 bytes/],
  [{ min: 3 }, { AB: 1 }, 'OUT_OF_RANGE', /exactly 3/],
  [{}, { A: 0 }, 'INVALID_ARGUMENT', /count/],
])('refuses %j with %j', async (fields, ballots, code, words) => {
  expect((await fails(() => count('ABC', ballots, fields), code)).message).toMatch(words);
});
