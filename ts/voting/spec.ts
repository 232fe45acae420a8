// What an election's questions and key fix for every ballot.
import { headerOf, type SubmissionSpec } from '../board/submission.js';
import type { KeyPoint } from '../group/key-point.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import { type Constraint, ConstraintRelation } from '../proofs/elgamal/constraints.js';
import { describeRules, rulesOf } from './points.js';
import { hasBudgets, isRanked, type Question, type Section, sectionsOf } from './question.js';

/** Everything that is needed to make or check a ballot, except the roll. */
export interface BallotSpec extends SubmissionSpec {
  sections: readonly Section[];
  /** The number of ciphertexts in a ballot. */
  width: number;
  /** For each ciphertext, whether it holds a block of a row to be mixed, and not a number. */
  isMixed: readonly boolean[];
  /** Whether the rules have one more ciphertext than a ballot: the voter's budget. */
  hasBudget: boolean;
  /** What each rule asks, in words. */
  ruleTexts: string[];
  headers: Record<'ballot' | 'ballot audit', Uint8Array>;
}

/**
 * A voter proves only that they know the randomness of a row. Otherwise they could cast a refreshed
 * copy of another's, and look for the twin among the decrypted rows. What the row holds needs no
 * proof, since one that holds no answer is simply a spoiled ballot.
 */
function rowRules(start: number, end: number): Constraint[] {
  return Array.from({ length: end - start }, (_, at) => ({
    sum: [[start + at, 1]],
    allowed: 'anything',
  }));
}

export function ballotSpecOf(
  algebra: PrimeOrderGroup,
  key: KeyPoint,
  id: Uint8Array,
  questions: readonly Question[],
): BallotSpec {
  const sections = sectionsOf(questions);
  const width = sections.at(-1)?.end ?? 0;
  const hasBudget = hasBudgets(questions);
  const rules = sections.flatMap(({ question, start, end }) =>
    isRanked(question) ? rowRules(start, end) : rulesOf(question, start, width),
  );
  return {
    ...{ algebra, id, key, sections, width, hasBudget },
    isMixed: sections.flatMap(({ question, start, end }) =>
      Array.from({ length: end - start }, () => isRanked(question)),
    ),
    rules: new ConstraintRelation(algebra, key, width + Number(hasBudget), rules),
    ruleTexts: sections.flatMap(({ question, start, end }, index) =>
      (isRanked(question)
        ? rowRules(start, end).map(() => 'its voter made the ciphertexts')
        : describeRules(question)
      ).map((rule) => `in question ${index + 1}, ${rule}`),
    ),
    headers: {
      ballot: headerOf(algebra, 'ballot', id),
      'ballot audit': headerOf(algebra, 'ballot audit', id),
    },
  };
}
