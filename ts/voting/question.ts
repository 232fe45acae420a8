// The questions of an election, of either kind, and their places among a ballot's ciphertexts.
import { asChoice, asCount, asList, wrongType } from '../runtime/arguments.js';
import { type Path, phrase } from '../runtime/errors.js';
import {
  MAX_OPTIONS,
  POINTS_TYPES,
  type Points,
  type PointsQuestion,
  type PointsQuestionInput,
  pointsWidthOf,
  readPointsQuestion,
} from './points.js';
import {
  RANKED_TYPES,
  type RankedQuestion,
  type RankedQuestionInput,
  type Ranking,
  readRankedQuestion,
} from './ranked/question.js';
import { rowWidthOf } from './ranked/row.js';

/** A question of a manifest, with its defaults filled in. `isRanked` tells its kind. */
export type Question = PointsQuestion | RankedQuestion;

/** A question as `createManifest` takes it. */
export type QuestionInput = PointsQuestionInput | RankedQuestionInput;

/** The points for each option, or to a ranked or write-in question a list of names. */
export type Answer = Points | Ranking;

/** A question, and the places of its ciphertexts in a ballot: from `start`, and before `end`. */
export interface Section {
  question: Question;
  start: number;
  end: number;
}

const MAX_QUESTIONS = 100;
const MAX_MIXED_CIPHERTEXTS = 500;

/** Whether a question is ranked or a write-in, so that its answers are mixed and not added up. */
export function isRanked<Given extends Pick<Question, 'type'>>(
  question: Given,
): question is Extract<Given, Pick<RankedQuestion, 'type'>> {
  return RANKED_TYPES.some((type) => type === question.type);
}

export const hasBudgets = (questions: readonly Pick<Question, 'type'>[]): boolean =>
  questions.some((question) => question?.type === 'budget');

/** Checks a question, and fills in its defaults. `path` is its place in the caller's input. */
function readQuestion(input: QuestionInput, path: Path, maxBudget?: number): Question {
  if (typeof input !== 'object' || input === null) throw wrongType(path, 'an object', input);
  asChoice(input.type, [...path, 'type'], [...POINTS_TYPES, ...RANKED_TYPES]);
  return isRanked(input)
    ? readRankedQuestion(input, path)
    : readPointsQuestion(input, path, maxBudget);
}

/** `maxBudget` is the largest on the roll, where that is known. */
export function readQuestions(
  given: Iterable<QuestionInput>,
  maxBudget?: number,
): readonly Question[] {
  const list = asList(given, 'questions');
  asCount(list.length, phrase`The number of ${['questions']}`, 1, MAX_QUESTIONS);
  const questions = list.map((one, index) => readQuestion(one, ['questions', index], maxBudget));
  const allOptions = questions.flatMap(({ options }) => options);
  asCount(allOptions.length, 'The number of options in all', 0, MAX_OPTIONS);
  const mixed = questions.filter(isRanked).reduce((sum, one) => sum + rowWidthOf(one), 0);
  asCount(
    mixed,
    'The length of all rankings and write-ins, in blocks of 30 bytes,',
    0,
    MAX_MIXED_CIPHERTEXTS,
  );
  return Object.freeze(questions);
}

export function sectionsOf(questions: readonly Question[]): Section[] {
  let end = 0;
  return questions.map((question) => {
    const start = end;
    end += isRanked(question) ? rowWidthOf(question) : pointsWidthOf(question);
    return { question, start, end };
  });
}
