// From plain rankings to a result.
import { inField } from '../../board/fields.js';
import { asArray, asCount, wrongType } from '../../runtime/arguments.js';
import { type Profile, profileOf } from './profile.js';
import { type RankedQuestion, type RankedQuestionInput, readRankedQuestion } from './question.js';
import type { Decision, RankedResult, RankingCount } from './result.js';
import { RowCodec } from './row.js';
import { schulze } from './schulze.js';
import { instantRunoff, plurality, singleTransferableVote } from './transfers.js';

/** Up to this many ballots, STV's votes with their five decimals are exact as numbers. */
const MAX_BALLOTS = 10 ** 9;

const METHODS: Record<RankedQuestion['method'], (profile: Profile, seats: number) => Decision> = {
  irv: instantRunoff,
  stv: singleTransferableVote,
  schulze,
  plurality,
};

/** Counts valid rankings. */
export function countValid(
  { method, options, seats }: RankedQuestion,
  rankings: readonly RankingCount[],
  spoiled: number,
): RankedResult {
  const profile = profileOf(options, rankings);
  const { candidates, total: valid } = profile;
  const decision = valid > 0 ? METHODS[method](profile, seats) : { winners: [], rounds: [] };
  const blank = rankings.reduce((sum, { count }) => sum + count, 0) - valid;
  const firsts = new Map(options.map((option) => [option, 0]));
  for (const { ranking, count } of rankings) {
    const [first = ''] = ranking;
    if (firsts.has(first)) firsts.set(first, (firsts.get(first) as number) + count);
  }
  return { method, candidates, ...decision, totals: [...firsts.values()], valid, blank, spoiled };
}

/**
 * Counts plain rankings exactly as an election does. Use it to recount decrypted rankings, or to
 * see who would win them under another method.
 *
 * @example
 * ```js
 * import { countRankings } from 'blindsum/voting';
 *
 * const question = { title: 'Chair', options: ['Ann', 'Bo', 'Cy'] };
 * const { winners } = countRankings({ type: 'ranked', method: 'irv', ...question }, [
 *   { ranking: ['Ann'], count: 4 },
 *   { ranking: ['Bo'], count: 3 },
 *   { ranking: ['Cy', 'Bo'], count: 2 },
 * ]);
 * console.log(winners[0]); // Bo
 * ```
 */
export function countRankings(
  question: RankedQuestionInput,
  rankings: Iterable<RankingCount>,
): RankedResult {
  const codec = new RowCodec(readRankedQuestion(question, ['question']));
  const valid = asArray(rankings, 'rankings').map((entry, at) => {
    const path = ['rankings', at];
    if (typeof entry !== 'object' || entry === null)
      throw wrongType(path, 'an object with a ranking and a count', entry);
    return {
      ranking: inField(path, () => codec.read(entry.ranking, 'the question'), path),
      count: asCount(entry.count, [...path, 'count'], 1, MAX_BALLOTS),
    };
  });
  const ballots = valid.reduce((sum, { count }) => sum + count, 0);
  asCount(ballots, 'The number of ballots', 0, MAX_BALLOTS);
  return countValid(codec.question, valid, 0);
}
