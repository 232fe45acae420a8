// What the count of a ranked or write-in question gives. It is plain data, fit for JSON.
import type { RankedQuestion, Ranking } from './question.js';

/** A ranking, and how many ballots hold it. */
export interface RankingCount {
  /** The names, the best first. A blank ballot has none. */
  ranking: Ranking;
  /** The number of ballots. */
  count: number;
}

/** What broke a tie: the votes of an earlier round, or else the order of the candidates. */
export type TieBreak = 'earlier round' | 'order';

/**
 * One round of a count: the votes as they stand, and what follows from them. Schulze's method has
 * no rounds of its own, so each of its rounds sets the winner against one rival, the strongest last.
 */
export interface Round {
  /** The votes of each of the `candidates`, or null if they are out. Under STV, to five decimals. */
  votes: (number | null)[];
  /** The votes that count for nobody in this round, with the fractions that STV cuts off. */
  exhausted: number;
  /** Who wins a seat in this round. */
  elected: string[];
  /** Who is eliminated. Their ballots go to the next names on them. */
  eliminated?: string;
  /** Whose votes above the quota go to the next names on their ballots. */
  surplus?: string;
  /** How the round's decision was made, if it was tied. */
  tieBreak?: TieBreak;
}

/** The count of a ranked or write-in question. */
export interface RankedResult {
  /** How it was counted. */
  method: RankedQuestion['method'];
  /** Who won, in the order of their election. Nobody does if no ballot names anybody. */
  winners: string[];
  /** The options and then the 50 most named write-ins. A tie goes against the later one. */
  candidates: string[];
  /** The rounds, the last one last. */
  rounds: Round[];
  /** Under STV, the votes that win a seat. */
  quota?: number;
  /** Under Schulze's method, the candidates from first to last. */
  order?: string[];
  /** Under Schulze's method, `pairwise[a][b]` ballots prefer `candidates[a]` to `candidates[b]`. */
  pairwise?: number[][];
  /** How many ballots have each of the question's options as their first choice. */
  totals: number[];
  /** The number of valid ballots that name somebody. */
  valid: number;
  /** The number of valid ballots that name nobody. */
  blank: number;
  /** The number of ballots that decrypted to no valid answer. */
  spoiled: number;
}

/** What a method decides. */
export type Decision = Pick<RankedResult, 'winners' | 'rounds' | 'quota' | 'order' | 'pairwise'>;
