// "The count" in docs/formats/ranked.md.
import { at, repeat } from './notation.js';
import { fold, type RankedQuestion, type Ranking } from './ranked.js';

const UNIT = 100_000;

/** Candidates by their numbers, the best first. */
type Choices = readonly number[];

interface Round {
  votes: (number | null)[];
  exhausted: number;
  elected: string[];
  eliminated?: string;
  surplus?: string;
  tieBreak?: 'earlier round' | 'order';
}

const total = (numbers: readonly (number | null)[]): number =>
  numbers.reduce<number>((all, one) => all + (one ?? 0), 0);

/** The distinct texts, the commonest first. */
function byFrequency(texts: readonly string[]): string[] {
  const count = (text: string): number => texts.filter((one) => one === text).length;
  return [...new Set(texts)].sort().sort((a, b) => count(b) - count(a));
}

function candidatesOf({ options }: RankedQuestion, rankings: readonly Ranking[]) {
  const written = rankings.flat().filter((name) => typeof name === 'string');
  const folds = byFrequency(written.map(fold)).slice(0, 50);
  const names = folds.map((one) =>
    at(byFrequency(written.filter((name) => fold(name) === one)), 0),
  );
  const numberOf = (name: number | string): number[] => {
    if (typeof name === 'number') return [name];
    return folds.includes(fold(name)) ? [options.length + folds.indexOf(fold(name))] : [];
  };
  return { names: [...options, ...names], ballots: rankings.map((one) => one.flatMap(numberOf)) };
}

/** Plurality, instant runoff and STV. */
class Transfers {
  readonly rounds: Round[] = [];
  readonly #names: readonly string[];
  readonly #size: number;
  readonly #piles: { choices: Choices; value: number }[][];
  readonly #votes: (number | null)[];
  readonly #history: (number | null)[][] = [];
  #continuing: number[];

  constructor(names: readonly string[], ballots: readonly Choices[]) {
    this.#names = names;
    this.#size = ballots.length;
    this.#piles = names.map(() => []);
    this.#votes = names.map(() => 0);
    this.#continuing = names.map((_, one) => one);
    for (const choices of ballots) this.#pass(choices, UNIT);
  }

  get #round(): Round {
    return at(this.rounds, this.rounds.length - 1);
  }

  #votesOf(one: number): number {
    return this.#votes[one] ?? 0;
  }

  #pass(choices: Choices, value: number): void {
    const next = choices.find((one) => this.#continuing.includes(one));
    if (next === undefined) return;
    at(this.#piles, next).push({ choices, value });
    this.#votes[next] = this.#votesOf(next) + value;
  }

  #begin(): void {
    this.#history.unshift([...this.#votes]);
    const votes = this.#votes.map((units) => (units === null ? null : units / UNIT));
    const exhausted = (this.#size * UNIT - total(this.#votes)) / UNIT;
    this.rounds.push({ votes, exhausted, elected: [] });
  }

  /** The sign is 1 for the most votes, and −1 for the fewest. */
  #pick(among: readonly number[], sign: number): number {
    let left = among;
    for (const [age, votes] of this.#history.entries()) {
      const score = (one: number): number => sign * (votes[one] ?? 0);
      const best = Math.max(...left.map(score));
      left = left.filter((one) => score(one) === best);
      if (left.length > 1) continue;
      if (age > 0) this.#round.tieBreak = 'earlier round';
      return at(left, 0);
    }
    this.#round.tieBreak = 'order';
    return at(left, sign > 0 ? 0 : left.length - 1);
  }

  #elect(elected: readonly number[]): void {
    const inOrder = elected.toSorted((a, b) => this.#votesOf(b) - this.#votesOf(a));
    this.#round.elected.push(...inOrder.map((one) => at(this.#names, one)));
    this.#continuing = this.#continuing.filter((one) => !elected.includes(one));
  }

  #eliminate(): void {
    const last = this.#pick(this.#continuing, -1);
    this.#round.eliminated = at(this.#names, last);
    this.#continuing = this.#continuing.filter((one) => one !== last);
    this.#votes[last] = null;
    for (const { choices, value } of at(this.#piles, last)) this.#pass(choices, value);
  }

  plurality(): void {
    this.#begin();
    this.#elect([this.#pick(this.#continuing, 1)]);
  }

  irv(): void {
    for (; ; this.#eliminate()) {
      this.#begin();
      this.#elect(this.#continuing.filter((one) => 2 * this.#votesOf(one) > total(this.#votes)));
      if (this.#round.elected.length > 0) return;
    }
  }

  stv(seats: number, quota: number): void {
    const seatsLeft = (): number => seats - this.rounds.flatMap(({ elected }) => elected).length;
    for (;;) {
      this.#begin();
      this.#elect(this.#continuing.filter((one) => this.#votesOf(one) >= quota));
      if (this.#continuing.length <= seatsLeft()) this.#elect(this.#continuing);
      if (seatsLeft() === 0 || this.#continuing.length === 0) return;
      const above = [...this.#names.keys()].filter((one) => this.#votesOf(one) > quota);
      if (above.length === 0) this.#eliminate();
      else this.#passSurplus(this.#pick(above, 1), quota);
    }
  }

  #passSurplus(from: number, quota: number): void {
    const V = BigInt(this.#votesOf(from));
    this.#round.surplus = at(this.#names, from);
    this.#votes[from] = quota;
    for (const { choices, value } of at(this.#piles, from))
      this.#pass(choices, Number((BigInt(value) * (V - BigInt(quota))) / V));
  }
}

function schulze(names: readonly string[], ballots: readonly Choices[]) {
  const all = [...names.keys()];
  const square = (cell: (a: number, b: number) => number): number[][] =>
    all.map((a) => all.map((b) => cell(a, b)));
  const prefers = (a: number, b: number) => (choices: Choices) =>
    choices.find((one) => one === a || one === b) === a;
  const pairwise = square((a, b) => (a === b ? 0 : ballots.filter(prefers(a, b)).length));
  const d = (a: number, b: number): number => at(at(pairwise, a), b);
  let strengths = square((a, b) => (d(a, b) > d(b, a) ? d(a, b) : 0));
  const p = (a: number, b: number): number => at(at(strengths, a), b);
  for (const via of all)
    strengths = square((a, b) => Math.max(p(a, b), Math.min(p(a, via), p(via, b))));
  const unbeaten = (left: number[]): number[] =>
    left.filter((b) => !left.some((a) => p(a, b) > p(b, a)));
  const order: number[] = [];
  for (const _ of all) order.push(at(unbeaten(all.filter((one) => !order.includes(one))), 0));

  const winner = at(order, 0);
  const duel = (rival: number): (number | null)[] =>
    all.map((one) => (one === winner ? d(winner, rival) : one === rival ? d(rival, winner) : null));
  const duels = all.length === 1 ? [[ballots.length]] : order.slice(1).reverse().map(duel);
  const rounds = duels.map(
    (votes): Round => ({ votes, exhausted: ballots.length - total(votes), elected: [] }),
  );
  const last = at(rounds, rounds.length - 1);
  last.elected.push(at(names, winner));
  if (unbeaten(all).length > 1) last.tieBreak = 'order';
  return { rounds, pairwise, order: order.map((one) => at(names, one)) };
}

function roundsOf({ method, seats }: RankedQuestion, names: string[], ballots: Choices[]) {
  if (ballots.length === 0) return { rounds: [] };
  if (method === 'schulze') return schulze(names, ballots);
  const count = new Transfers(names, ballots);
  const quota = Math.floor(ballots.length / (seats + 1)) + 1;
  if (method === 'stv') count.stv(seats, quota * UNIT);
  else if (method === 'irv') count.irv();
  else count.plurality();
  return { rounds: count.rounds, ...(method === 'stv' && { quota }) };
}

/** A question's result. A spoiled row is `undefined`. */
export function countRows(
  question: RankedQuestion,
  rows: readonly (Ranking | undefined)[],
): object {
  const rankings = rows.filter((row) => row !== undefined);
  const valid = rankings.filter((ranking) => ranking.length > 0);
  const { names, ballots } = candidatesOf(question, valid);
  const counted: { rounds: Round[] } = roundsOf(question, names, ballots);
  return {
    method: question.method,
    candidates: names,
    totals: repeat(question.options.length, (one) => valid.filter(([top]) => top === one).length),
    valid: valid.length,
    blank: rankings.length - valid.length,
    spoiled: rows.length - rankings.length,
    winners: counted.rounds.flatMap(({ elected }) => elected),
    ...counted,
  };
}
