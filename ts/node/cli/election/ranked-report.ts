// What a ranked or write-in question asks and what it gave, for a person or a spreadsheet.
import { invalid } from '../../../runtime/errors.js';
import type { RankedQuestion, RankedResult, VerifiedElection } from '../../../voting/index.js';
import { isRanked } from '../../../voting/question.js';
import { rankingRows } from '../../../voting/ranked/table.js';
import { safeCsv } from '../csv/output.js';
import { asVisibleJson } from '../roles/text.js';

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

/** Those who are still in each round, the most votes first. */
export function roundsCsv({ candidates, rounds }: RankedResult): string {
  const rows = rounds.flatMap(({ votes }, index) =>
    candidates
      .map((option, at) => ({ option, own: votes[at] ?? -1 }))
      .filter(({ own }) => own >= 0)
      .sort((a, b) => b.own - a.own)
      .map(({ option, own }) => [index + 1, option, own]),
  );
  return safeCsv([['round', 'option', 'votes'], ...rows]);
}

/** Who won, which the last round alone does not always show. */
export function describeWinners({ winners, valid, blank, spoiled, rounds }: RankedResult): string {
  const tied = rounds.flatMap(({ tieBreak }, at) => (tieBreak === 'order' ? [at + 1] : []));
  const ties =
    tied.length > 0 ? ` The options' order broke a tie in round ${tied.join(', ')}.` : '';
  const elected = winners.map((name) => asVisibleJson(name)).join(', ') || 'nobody';
  return `Elected: ${elected}. Ballots: ${valid} valid, ${blank} blank, ${spoiled} spoiled.${ties}`;
}

/** The decrypted answers to the question with this number, or else to the only one that has any. */
export function rankingsCsv({ election, rankings }: VerifiedElection, number?: number): string {
  const { questions } = election.manifest;
  const numbers = questions.flatMap((question, at) => (isRanked(question) ? [at + 1] : []));
  if (numbers.length === 0)
    throw invalid('This election has no ranked or write-in question.', 'Leave out --rankings.');
  const at = (number ?? (numbers.length === 1 ? (numbers[0] as number) : 0)) - 1;
  const [question, own] = [questions[at], rankings[at]];
  if (question && own) return safeCsv(rankingRows(question, own));
  const problem = `The ranked and write-in questions are those numbered ${numbers.join(', ')}.`;
  throw invalid(problem, 'Pass one of them as --question.');
}
