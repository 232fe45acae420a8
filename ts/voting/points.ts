// A question whose answers are points that are added up: its limits, the answers that keep them, and
// the same limits as rules for a proof.
import { asText, inField } from '../board/fields.js';
import type { Constraint, LinearCombination } from '../proofs/elgamal/constraints.js';
import {
  asChoice,
  asCount,
  asFlag,
  asList,
  checkOptions,
  type Integer,
  wrongType,
} from '../runtime/arguments.js';
import { BlindsumError, invalid, type Path, phrase } from '../runtime/errors.js';

const FIELDS = ['type', 'title', 'options', 'min', 'max', 'maxPoints', 'blank'] as const;
export const POINTS_TYPES = ['single', 'approval', 'points', 'budget'] as const;

/** A question of a manifest whose answers are added up, with its defaults filled in. */
export interface PointsQuestion {
  /**
   * `single` is one option; `approval` a point for each of several; `points` up to `maxPoints` for
   * each; `budget` as many points in all as the voter's own budget, which no weight multiplies.
   */
  type: (typeof POINTS_TYPES)[number];
  /** What is asked. */
  title: string;
  /** The options' names, in the order of an answer's points. */
  options: readonly string[];
  /** The least that an answer's points may add up to. */
  min: number;
  /** The most that an answer's points may add up to. Under `budget`, the largest voter's budget. */
  max: number;
  /** The most points that one option may get. */
  maxPoints: number;
  /** Whether an answer of all zeros is allowed, whatever `min`, and counted as blank. */
  blank: boolean;
}

/** A question as given. By default `min` is 0, `max` is all that fits, and `blank` is false. */
export type PointsQuestionInput = Pick<PointsQuestion, 'type' | 'title' | 'options'> & {
  [Limit in 'min' | 'max' | 'maxPoints' | 'blank']?: PointsQuestion[Limit] | undefined;
};

/** The points for each option, in order. */
export type Points = readonly Integer[];

export const MAX_OPTIONS = 1000;
const MAX_POINTS = 10 ** 9;
const MAX_INT32 = 2 ** 31 - 1;

/** Checks a question, and fills in its defaults. `path` is its place in the caller's input. */
export function readPointsQuestion(
  input: PointsQuestionInput,
  path: Path,
  maxBudget?: number,
): PointsQuestion {
  inField(path, () => checkOptions(input, FIELDS), path);
  const field = (...steps: Path): Path => [...path, ...steps];
  const type = asChoice(input.type, field('type'), POINTS_TYPES);
  const title = asText(input.title, field('title'));
  const given = asList(input.options, field('options'));
  asCount(given.length, phrase`The length of ${field('options')}`, 1, MAX_OPTIONS);
  const options = Object.freeze(given.map((option, at) => asText(option, field('options', at))));
  const twice = options.findIndex((option, at) => options.indexOf(option) !== at);
  if (twice >= 0) {
    const problem = phrase`${field('options', twice)} repeats an earlier option.`;
    throw invalid(problem, 'Give each its own name.');
  }

  if (type === 'points' && input.max === undefined && input.maxPoints === undefined)
    throw invalid(phrase`${field('maxPoints')} or max must be given, or the points have no bound.`);
  const limit = (name: 'min' | 'max' | 'maxPoints', usual: number, least: number): number =>
    asCount(input[name] === undefined ? usual : input[name], field(name), least, MAX_POINTS);
  if (type === 'budget') {
    const max = limit('max', maxBudget ?? 1, 1);
    if (max !== (maxBudget ?? max) || (input.min ?? 0) !== 0 || (input.blank ?? false) !== false) {
      const problem = phrase`${path} spreads each voter's own budget, so it takes no min, max or blank.`;
      throw invalid(problem, 'Leave them out.');
    }
    const maxPoints = limit('maxPoints', max, 1);
    return Object.freeze({ type, title, options, min: 0, max, maxPoints, blank: false });
  }
  const maxPoints = limit('maxPoints', type === 'points' ? limit('max', 1, 1) : 1, 1);
  const most = Math.min(options.length * maxPoints, MAX_POINTS);
  const min = limit('min', type === 'single' ? 1 : 0, 0);
  const max = limit('max', type === 'single' ? 1 : most, 1);
  if (type !== 'points' && maxPoints !== 1)
    throw invalid(phrase`${path} has maxPoints above 1, so its type must be "points".`);
  if (type === 'single' && (min !== 1 || max !== 1)) {
    const problem = phrase`${path} is a single choice, so min and max are 1.`;
    throw invalid(problem, 'Use "approval", or blank: true.');
  }
  if (min > Math.min(max, most))
    throw invalid(phrase`${field('min')} is more than an answer can hold.`, 'Lower it.');
  const { blank = false } = input;
  asFlag(blank, field('blank'));
  return Object.freeze({ type, title, options, min, max, maxPoints, blank });
}

/** The number of a question's ciphertexts: one for each option, and one for any blank flag. */
export function pointsWidthOf({ options, blank }: PointsQuestion): number {
  return options.length + Number(blank);
}

/**
 * One rule for each of the question's ciphertexts, which start at `first`, and one for their sum.
 * The voter's budget is the ciphertext at `budgetAt`.
 */
export function rulesOf(question: PointsQuestion, first: number, budgetAt: number): Constraint[] {
  const { options, min, max, maxPoints, blank } = question;
  const range = (sum: LinearCombination, low: number, high: number): Constraint => ({
    sum,
    allowed: { min: BigInt(low), max: BigInt(high) },
  });
  const all: LinearCombination = options.map((_, at) => [first + at, 1]);
  const rules = all.map((one) => range([one], 0, maxPoints));
  if (question.type === 'budget') {
    const unspent: LinearCombination = [[budgetAt, 1], ...all.map(([at]) => [at, -1] as const)];
    return [...rules, range(unspent, 0, max)];
  }
  if (!blank) return [...rules, range(all, min, max)];
  // The flag counts as `max` points, which leaves none for the options.
  const flag = first + options.length;
  return [...rules, range([[flag, 1]], 0, 1), range([...all, [flag, max]], Math.max(min, 1), max)];
}

/** Each rule of `rulesOf` in words, for the message that refuses a ballot. */
export function describeRules({
  type,
  options,
  min,
  max,
  maxPoints,
  blank,
}: PointsQuestion): string[] {
  const range = min === max ? `exactly ${max}` : `from ${min} to ${max}`;
  const total = type === 'budget' ? "at most the voter's budget" : range;
  return [
    ...options.map((_, at) => `option ${at + 1} takes from 0 to ${maxPoints}`),
    ...(blank ? ['it is blank or not'] : []),
    `the options take ${total} in all`,
  ];
}

/** The plaintexts of an answer. A message names the rule that it breaks, and not what it holds. */
export function plaintextsOf(
  question: PointsQuestion,
  answer: Points,
  { name, budget, unchecked }: { name: string; budget: number; unchecked: boolean },
): number[] {
  if (typeof answer !== 'object')
    throw wrongType(`The answer to ${name}`, 'the points of each option, such as [0, 1]', answer);
  const given = asList(answer, `The answer to ${name}`);
  if (given.length !== question.options.length) {
    const problem = `The answer to ${name} has ${given.length} numbers, for ${question.options.length} options.`;
    throw invalid(problem, 'Give one for each.');
  }
  const points = given.map((value) => {
    if (typeof value === 'bigint' || Number.isSafeInteger(value))
      return Math.max(-MAX_INT32, Math.min(Number(value), MAX_INT32));
    throw wrongType(`Each number in the answer to ${name}`, 'whole', value);
  });
  const isBlank = question.blank && points.every((value) => value === 0);
  const sum = points.reduce((total, value) => total + value, 0);
  let broken = points.findIndex((value) => value < 0 || value > question.maxPoints);
  const most = question.type === 'budget' ? budget : question.max;
  if (broken < 0 && !isBlank && (sum < question.min || sum > most))
    broken = pointsWidthOf(question);
  if (broken >= 0 && !unchecked)
    throw new BlindsumError(
      'OUT_OF_RANGE',
      `The answer to ${name} breaks the rule that ${describeRules(question)[broken]}.`,
    );
  return question.blank ? [...points, Number(isBlank)] : points;
}
