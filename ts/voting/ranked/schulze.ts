// Schulze's beatpath method, with winning votes as the strength of a defeat. A ballot prefers those
// whom it ranks to those whom it does not, and has no preference among the latter.
import type { Profile } from './profile.js';
import type { Decision, Round } from './result.js';

type Matrix = number[][];

const cell = (matrix: Matrix, a: number, b: number): number => matrix[a]?.[b] as number;

/** How many ballots prefer a to b: those that rank a, less those that rank b above it. */
function pairwiseOf({ candidates, ballots }: Profile): Matrix {
  const mentions = candidates.map(() => 0);
  const behind = candidates.map(() => candidates.map(() => 0));
  for (const { choices, count } of ballots) {
    for (const [rank, a] of choices.entries()) {
      mentions[a] = (mentions[a] as number) + count;
      const row = behind[a] as number[];
      for (const b of choices.slice(0, rank)) row[b] = (row[b] as number) + count;
    }
  }
  return behind.map((row, a) =>
    row.map((count, b) => (a === b ? 0 : (mentions[a] as number) - count)),
  );
}

/** The strength of the strongest path from a to b, by Floyd and Warshall's algorithm. */
function strongestPaths(pairwise: Matrix): Matrix {
  const paths = pairwise.map((row, a) =>
    row.map((votes, b) => (votes > cell(pairwise, b, a) ? votes : 0)),
  );
  for (const [via, onward] of paths.entries()) {
    for (const row of paths) {
      const toVia = row[via] as number;
      for (const [b, strength] of onward.entries())
        row[b] = Math.max(row[b] as number, Math.min(toVia, strength));
    }
  }
  return paths;
}

/** Each place goes to whom nobody left beats by a stronger path; of several, to the first in order. */
export function schulze(profile: Profile): Decision {
  const { candidates, total } = profile;
  const nameOf = (candidate: number): string => candidates[candidate] as string;
  const pairwise = pairwiseOf(profile);
  const paths = strongestPaths(pairwise);
  const unbeatenAmong = (left: number[]): number[] =>
    left.filter((a) => left.every((b) => cell(paths, a, b) >= cell(paths, b, a)));

  const order: number[] = [];
  for (let left = [...candidates.keys()]; left.length > 0; ) {
    order.push(unbeatenAmong(left)[0] as number);
    left = left.filter((candidate) => candidate !== order.at(-1));
  }

  const [winner = 0, ...rivals] = order;
  const against = (rival: number): Round => {
    const votes: Round['votes'] = candidates.map(() => null);
    const [own, theirs] = [cell(pairwise, winner, rival), cell(pairwise, rival, winner)];
    [votes[winner], votes[rival]] = [own, theirs];
    return { votes, exhausted: total - own - theirs, elected: [] };
  };
  const rounds: Round[] =
    rivals.length > 0
      ? rivals.reverse().map(against)
      : [{ votes: [total], exhausted: 0, elected: [] }];
  const last = rounds.at(-1) as Round;
  last.elected.push(nameOf(winner));
  if (unbeatenAmong(order).length > 1) last.tieBreak = 'order';
  return { winners: [nameOf(winner)], rounds, order: order.map(nameOf), pairwise };
}
