// The plain ballots of a ranked rehearsal: a CSV file with a ballot in each row and a rank in each
// column, whose cells are options' names or empty.
import { MAX_MEMBERS } from '../../../board/roll.js';
import { asCount } from '../../../runtime/arguments.js';
import { BlindsumError, invalid } from '../../../runtime/errors.js';
import type { RankedMethod } from '../../../voting/ranked/methods.js';
import { compareTexts } from '../../../voting/ranked/profile.js';
import {
  MAX_RANKED_OPTIONS,
  type RankedQuestion,
  type Ranking,
  readRankedQuestion,
} from '../../../voting/ranked/question.js';
import { fold, tidy } from '../../../voting/ranked/write-in.js';
import type { CsvRow, CsvSelection } from '../../csv/cells.js';
import { type CsvHeader, nameOf } from '../../csv/header.js';
import { invalidRow, quotedList } from '../../csv/messages.js';
import type { CsvOptions } from '../../csv/options.js';
import type { Source } from '../../text.js';
import { readTable } from '../csv/table.js';
import { flagOf } from '../options.js';
import { remark } from '../terminal.js';
import { findRankHeader, rankColumns, rankNamed } from './rank-columns.js';

export interface RankingRules extends CsvOptions {
  ranked: RankedMethod;
  seats?: number;
  min?: number;
  max?: number;
  countColumn?: string;
}

/** What cast vote records and spreadsheets write in a rank that holds no one name. */
const NO_NAME = /^((over|under) ?vote|skipped|n\/a|#n\/a|null|-+)$/;

/** The options that the ballots name, each in the spelling that came first. */
class Options {
  readonly #spellings = new Map<string, string>();
  readonly #source: { name: string; byLine: true };

  constructor(name: string) {
    this.#source = { name, byLine: true };
  }

  /** In alphabetical order, so that the order of the rows breaks no tie. */
  get names(): string[] {
    return [...this.#spellings].sort(([a], [b]) => compareTexts(a, b)).map(([, name]) => name);
  }

  /** A rank that is skipped is closed up. */
  rankingIn({ number, texts }: CsvRow, { min = 0, max = Infinity }: RankingRules): Ranking {
    const refusal = (problem: string, hint: string) =>
      invalidRow(this.#source, number, problem, hint);
    const ranking = texts.filter(Boolean).map((cell) => {
      const key = fold(tidy(cell));
      if (NO_NAME.test(key))
        throw refusal('A rank holds a mark in place of a name.', 'Leave such a cell empty.');
      if (!this.#spellings.has(key)) this.#spellings.set(key, tidy(cell));
      return this.#spellings.get(key) as string;
    });
    if (this.#spellings.size > MAX_RANKED_OPTIONS) {
      const problem = `The ballots name more than ${MAX_RANKED_OPTIONS} options.`;
      throw refusal(problem, 'If a column is no rank, name the ranks with --columns.');
    }
    if (new Set(ranking).size < ranking.length)
      throw refusal('The ballot ranks an option twice.', 'Keep only its best rank.');
    if (ranking.length >= min && ranking.length <= max) return ranking;
    const fault = ranking.length < min ? `fewer than --min ${min}` : `more than --max ${max}`;
    throw refusal(`The ballot ranks ${fault}.`, 'Correct the one or the other.');
  }
}

function questionOf(options: string[], ranks: number, rules: RankingRules): RankedQuestion {
  const { ranked: method, seats, min } = rules;
  const max = Math.min(rules.max ?? ranks, options.length);
  try {
    const question = { type: 'ranked', title: 'Rehearsal', options, method, seats } as const;
    return readRankedQuestion({ ...question, min, max }, ['question']);
  } catch (error) {
    if (!(error instanceof BlindsumError)) throw error;
    throw error.renamed(([, field, at]) => (at === undefined ? flagOf(String(field)) : 'a name'));
  }
}

/** Reads to the end, or to the first invalid row, whose line it names. */
export async function readPlainRankings(
  source: Source,
  rules: RankingRules,
): Promise<{ question: RankedQuestion; ballots: Ranking[] }> {
  let rankNames: string[] = [];
  let isGuessed = false;
  const select = (header: CsvHeader): CsvSelection => {
    const { ranks, count } = rankColumns(header, rules);
    rankNames = ranks.map((place) => nameOf(header.names, place));
    isGuessed = header.row > 0 && !rules.columns && !rankNames.some(rankNamed);
    const amounts = count === undefined ? [] : [count];
    return { texts: ranks, emptyTexts: true, amounts, individual: true };
  };
  // A row of nothing but separators is a blank ballot.
  const style = { findHeader: findRankHeader, keepEmptyRows: true, blankAsZero: true };
  const options = new Options(source.name);
  const ballots: Ranking[] = [];
  for await (const row of readTable(source, select, { ...rules, ...style, byLine: true })) {
    const [count = 1n] = row.amounts;
    if (count === 0n && !row.texts.some(Boolean)) continue;
    if (count < 1n) {
      const place = { name: source.name, byLine: true };
      throw invalidRow(place, row.number, 'A count is a whole number from 1.', 'Correct it.');
    }
    const ranking = options.rankingIn(row, rules);
    const total = asCount(ballots.length + Number(count), 'The number of ballots', 1, MAX_MEMBERS);
    while (ballots.length < total) ballots.push(ranking);
  }

  const { names } = options;
  if (names.length === 0)
    throw invalid(`${source.name} has no ballot that ranks anybody.`, 'Add a row for each.');
  if (isGuessed && names.every((name) => /^\d/.test(name) || rankNamed(name))) {
    const problem = `${source.name} seems to have a column for each option, and ranks in its cells.`;
    const hint = 'Give it a column for each rank, named "1st", "2nd" and so on, with names in it.';
    throw invalid(problem, hint);
  }
  remark(`Ranks: ${quotedList(rankNames)}.`);
  return { question: questionOf(names, rankNames.length, rules), ballots };
}
