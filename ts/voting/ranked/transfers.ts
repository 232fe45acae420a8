// The counts in which a ballot stands with its first choice who is still in the running: plurality,
// instant runoff, and STV by the weighted inclusive Gregory method of Scottish local elections.
//
// Votes are whole numbers of units, 100,000 to a ballot. Nothing is rounded but a ballot's value
// when it leaves with a surplus, which is cut down to a whole unit, as the Scottish rules say.
import type { Profile } from './profile.js';
import type { Decision, Round, TieBreak } from './result.js';

const UNIT = 100_000;

/** Ballots with the same choices, each worth `value` units. */
interface Parcel {
  choices: readonly number[];
  count: number;
  value: number;
}

class Count {
  readonly rounds: Round[] = [];
  readonly winners: string[] = [];
  /** The candidates who are neither elected nor eliminated, in their order. */
  readonly continuing: Set<number>;
  readonly #profile: Profile;
  readonly #piles: Parcel[][];
  readonly #votes: number[];
  readonly #eliminated = new Set<number>();
  /** Every candidate's votes in each round so far, the latest first. */
  readonly #history: number[][] = [];

  constructor(profile: Profile) {
    this.#profile = profile;
    this.continuing = new Set(profile.candidates.keys());
    this.#piles = profile.candidates.map(() => []);
    this.#votes = profile.candidates.map(() => 0);
    for (const ballot of profile.ballots) this.#pass({ ...ballot, value: UNIT });
  }

  votesOf(candidate: number): number {
    return this.#votes[candidate] as number;
  }

  /** Records the votes as they stand. */
  startRound(): void {
    const votes = this.#votes.map((own, at) => (this.#eliminated.has(at) ? null : own / UNIT));
    const lost = this.#votes.reduce((left, own) => left - own, this.#profile.total * UNIT);
    this.rounds.push({ votes, exhausted: lost / UNIT, elected: [] });
    this.#history.unshift([...this.#votes]);
  }

  /** Elects these candidates, those with the most votes first. */
  elect(candidates: Iterable<number>): void {
    for (const candidate of [...candidates].sort((a, b) => this.votesOf(b) - this.votesOf(a))) {
      this.continuing.delete(candidate);
      this.winners.push(this.#nameOf(candidate));
      this.#round.elected.push(this.#nameOf(candidate));
    }
  }

  /**
   * The candidate with the most or the fewest votes. A tie is narrowed by each earlier round, the
   * latest first. If it stays, the first in order has the most, and the last the fewest.
   */
  pick(among: Iterable<number>, extreme: 'most' | 'fewest'): number {
    const best = extreme === 'most' ? Math.max : Math.min;
    let tied = [...among].sort((a, b) => a - b);
    let tieBreak: TieBreak = 'order';
    for (const [age, votes] of this.#history.entries()) {
      const wanted = best(...tied.map((candidate) => votes[candidate] as number));
      tied = tied.filter((candidate) => votes[candidate] === wanted);
      if (tied.length > 1) continue;
      if (age === 0) return tied[0] as number;
      tieBreak = 'earlier round';
      break;
    }
    this.#round.tieBreak = tieBreak;
    return tied.at(extreme === 'most' ? 0 : -1) as number;
  }

  eliminateWeakest(): void {
    const loser = this.pick(this.continuing, 'fewest');
    this.#round.eliminated = this.#nameOf(loser);
    this.continuing.delete(loser);
    this.#eliminated.add(loser);
    for (const parcel of this.#takePile(loser, 0)) this.#pass(parcel);
  }

  /** Every ballot of the winner goes on, at the share surplus / votes of its value. */
  transferSurplus(winner: number, quota: number): void {
    const votes = BigInt(this.votesOf(winner));
    const surplus = votes - BigInt(quota);
    this.#round.surplus = this.#nameOf(winner);
    for (const parcel of this.#takePile(winner, quota))
      this.#pass({ ...parcel, value: Number((BigInt(parcel.value) * surplus) / votes) });
  }

  get #round(): Round {
    return this.rounds.at(-1) as Round;
  }

  #nameOf(candidate: number): string {
    return this.#profile.candidates[candidate] as string;
  }

  #takePile(candidate: number, votesKept: number): Parcel[] {
    this.#votes[candidate] = votesKept;
    return (this.#piles[candidate] as Parcel[]).splice(0);
  }

  #pass(parcel: Parcel): void {
    const next = parcel.choices.find((candidate) => this.continuing.has(candidate));
    if (next === undefined) return;
    this.#piles[next]?.push(parcel);
    this.#votes[next] = this.votesOf(next) + parcel.count * parcel.value;
  }
}

/** The candidate with the most first choices wins. */
export function plurality(profile: Profile): Decision {
  const count = new Count(profile);
  count.startRound();
  count.elect([count.pick(count.continuing, 'most')]);
  return { winners: count.winners, rounds: count.rounds };
}

/** The weakest is eliminated until one has more than half of the ballots that are not exhausted. */
export function instantRunoff(profile: Profile): Decision {
  const count = new Count(profile);
  for (;;) {
    count.startRound();
    const continuing = [...count.continuing];
    const active = continuing.reduce((sum, candidate) => sum + count.votesOf(candidate), 0);
    count.elect(continuing.filter((candidate) => 2 * count.votesOf(candidate) > active));
    if (count.winners.length > 0) return { winners: count.winners, rounds: count.rounds };
    count.eliminateWeakest();
  }
}

/**
 * Whoever reaches the Droop quota is elected. Each round then transfers the largest surplus, or if
 * there is none eliminates the weakest, until the seats are filled or only enough are left for them.
 */
export function singleTransferableVote(profile: Profile, seats: number): Decision {
  const count = new Count(profile);
  const quota = (Math.floor(profile.total / (seats + 1)) + 1) * UNIT;
  for (;;) {
    count.startRound();
    count.elect([...count.continuing].filter((candidate) => count.votesOf(candidate) >= quota));
    const vacancies = seats - count.winners.length;
    if (count.continuing.size <= vacancies) count.elect(count.continuing);
    if (vacancies === 0 || count.continuing.size === 0)
      return { winners: count.winners, rounds: count.rounds, quota: quota / UNIT };
    const over = [...profile.candidates.keys()].filter((at) => count.votesOf(at) > quota);
    if (over.length > 0) count.transferSurplus(count.pick(over, 'most'), quota);
    else count.eliminateWeakest();
  }
}
