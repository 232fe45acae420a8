// docs/formats/election.md: an election as an application of the record.
import type { Application } from './application.js';
import { checkBallot, readBallot } from './ballot.js';
import { plus, type Vector } from './joint.js';
import { fields, flag, list, whole } from './json.js';
import { at, type Ciphertext, check, repeat, times } from './notation.js';
import { isRanked, type Question, readQuestion } from './questions.js';
import { openRows } from './ranked.js';
import { countRows } from './ranked-count.js';
import { placesOf } from './rules.js';
import type { Run } from './run.js';
import type { Terms } from './terms.js';

export interface Vote {
  readonly weight: number;
  readonly ciphertexts: readonly Ciphertext[];
}

export interface ElectionApplication extends Application<Vote> {
  readonly questions: readonly Question[];
}

/** Each vote's ciphertexts for one question. */
function rowsOf(questions: readonly Question[], index: number, votes: readonly Vote[]): Vector[] {
  const [start, end] = [index, index + 1].map((count) => placesOf(questions.slice(0, count)));
  return votes.map(({ ciphertexts }) => ciphertexts.slice(start, end));
}

function totalsOf(questions: readonly Question[], votes: readonly Vote[]): Ciphertext[] {
  return questions.flatMap((question, index) => {
    if (isRanked(question)) return [];
    const rows = rowsOf(questions, index, votes).map((row, i) => {
      const weight = question.type === 'budget' ? 1 : at(votes, i).weight;
      return row.map(([C1, C2]): Ciphertext => [times(weight, C1), times(weight, C2)]);
    });
    return repeat(placesOf([question]), (place) => rows.map((row) => at(row, place)).reduce(plus));
  });
}

function finish(questions: readonly Question[], votes: readonly Vote[], run: Run | undefined) {
  const counted = questions.map(
    (question, index) =>
      isRanked(question) &&
      countRows(question, openRows(run as Run, question, rowsOf(questions, index, votes))),
  );
  return ([...numbers]: number[]): object[] =>
    questions.map(
      ({ options, blank }, index) =>
        counted[index] || {
          totals: numbers.splice(0, options.length),
          blank: blank ? numbers.shift() : 0,
        },
    );
}

export function readElection({ roll }: Terms, own: object): ElectionApplication {
  const json = fields(own, 'questions', 'minBallots', 'replace', 'weightsMayShowVotes');
  const { minWeight = 1, maxWeight = 1, minBudget = 0, maxBudget = 0 } = roll ?? {};
  const questions = list(json.questions, 1).map((question) => readQuestion(question, maxBudget));
  const hasBudgets = questions.some((one) => !isRanked(one) && one.type === 'budget');
  check(hasBudgets ? minBudget > 0 : maxBudget === 0, 'the budgets do not fit the questions');
  const areEqual = minWeight === maxWeight && minBudget === maxBudget;
  check(flag(json.weightsMayShowVotes) || areEqual, 'the weights differ, and the terms hide that');
  const hasRun = questions.some(isRanked);
  check(!hasRun || maxWeight === 1, 'rankings cannot have weights');
  return {
    questions,
    entryType: 'ballot',
    minimum: whole(json.minBallots, 1, roll?.size),
    maximum: roll?.size ?? 1_000_000,
    replace: flag(json.replace),
    earlyClose: false,
    hasRun,
    readEntry({ id, key }, bytes) {
      const election = { id, key, questions };
      const ballot = readBallot(election, bytes);
      return {
        ...ballot,
        open: ({ weight, budget }) => ({
          weight,
          ciphertexts: checkBallot(election, ballot, budget),
        }),
      };
    },
    totals: (votes) => totalsOf(questions, votes),
    finish: (votes, run) => finish(questions, votes, run),
  };
}
