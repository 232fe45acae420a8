import type { RankedQuestion } from './question.js';
import type { RankingCount } from './result.js';

const SUFFIXES = ['th', 'st', 'nd', 'rd'];

function ordinal(number: number): string {
  const isTeen = Math.floor(number / 10) % 10 === 1;
  return `${number}${SUFFIXES[isTeen ? 0 : number % 10] ?? 'th'}`;
}

/**
 * Decrypted rankings as a table: the header `count`, `1st`, `2nd` and so on, and then a row for each
 * ranking. A write-in is a stranger's text, so have your CSV writer escape formulas.
 */
export function rankingRows(
  { max }: Pick<RankedQuestion, 'max'>,
  rankings: readonly RankingCount[],
): (string | number)[][] {
  const ranks = Array.from({ length: max }, (_, rank) => rank);
  return [
    ['count', ...ranks.map((rank) => ordinal(rank + 1))],
    ...rankings.map(({ ranking, count }) => [count, ...ranks.map((rank) => ranking[rank] ?? '')]),
  ];
}
