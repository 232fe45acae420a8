// What a ranked or write-in question asks and what it gave, for a person or a spreadsheet.
import type { RankedQuestion, RankedResult } from '../../../voting/index.js';
import { quotedList } from '../../csv/messages.js';

const METHODS = {
  irv: 'instant runoff',
  stv: 'the single transferable vote',
  schulze: "Schulze's method",
  plurality: 'plurality',
};

export function rankedRuleOf(question: RankedQuestion): string {
  const { type, method, seats, min, max, blank, writeIn } = question;
  return [
    `${type === 'ranked' ? 'rank' : 'name'} ${min === max ? max : `${min} to ${max}`}`,
    writeIn && 'with a write-in',
    blank && 'or blank',
    `counted by ${METHODS[method]}${seats > 1 ? ` for ${seats} seats` : ''}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The rows `round,option,votes` of those who are still in each round, the most votes first. */
export function roundRows({ candidates, rounds }: RankedResult): [number, string, number][] {
  return rounds.flatMap(({ votes }, index) =>
    candidates
      .flatMap((option, at): [number, string, number][] => {
        const own = votes[at];
        return typeof own === 'number' ? [[index + 1, option, own]] : [];
      })
      .sort((a, b) => b[2] - a[2]),
  );
}

/** Who won, which the last round alone does not always show. */
export function describeWinners({ winners, valid, blank, spoiled, rounds }: RankedResult): string {
  const tied = rounds.flatMap(({ tieBreak }, at) => (tieBreak === 'order' ? [at + 1] : []));
  const ties =
    tied.length > 0 ? ` The options' order broke a tie in round ${tied.join(', ')}.` : '';
  const elected = winners.map((name) => quotedList([name])).join(', ') || 'nobody';
  return `Elected: ${elected}. Ballots: ${valid} valid, ${blank} blank, ${spoiled} spoiled.${ties}`;
}
