// What an election's questions and key fix for every ballot.
import { headerOf, type SubmissionSpec } from '../board/submission.js';
import type { KeyPoint } from '../group/key-point.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { ConstraintRelation } from '../proofs/elgamal/constraints.js';
import { describeRules, hasBudgets, type Question, rulesOf, widthOf } from './question.js';

/** Everything that is needed to make or check a ballot, except the roll. */
export interface BallotSpec extends SubmissionSpec {
  questions: readonly Question[];
  /** The number of ciphertexts in a ballot. */
  width: number;
  /** Whether the rules have one more ciphertext than a ballot: the voter's budget. */
  hasBudget: boolean;
  /** What each rule asks, in words. */
  ruleTexts: string[];
  headers: Record<'ballot' | 'ballot audit', Uint8Array>;
}

export function ballotSpecOf(
  algebra: PrimeOrderGroup,
  key: KeyPoint,
  id: Uint8Array,
  questions: readonly Question[],
): BallotSpec {
  const width = questions.reduce((sum, question) => sum + widthOf(question), 0);
  const hasBudget = hasBudgets(questions);
  let first = 0;
  const rules = questions.flatMap((question) => {
    const own = rulesOf(question, first, width);
    first += widthOf(question);
    return own;
  });
  return {
    ...{ algebra, id, key, questions, width, hasBudget },
    rules: new ConstraintRelation(algebra, key, width + Number(hasBudget), rules),
    ruleTexts: questions.flatMap((question, index) =>
      describeRules(question).map((rule) => `in question ${index + 1}, ${rule}`),
    ),
    headers: {
      ballot: headerOf(algebra, 'ballot', id),
      'ballot audit': headerOf(algebra, 'ballot audit', id),
    },
  };
}
