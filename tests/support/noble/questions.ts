// The questions of "Terms" in docs/formats/election.md.
import { fields, flag, list, text, whole } from './json.js';
import { areDistinct, check } from './notation.js';
import { type RankedQuestion, readRankedQuestion } from './ranked.js';

export type Question = PointsQuestion | RankedQuestion;

export interface PointsQuestion {
  readonly type: string;
  readonly title: string;
  readonly options: readonly string[];
  readonly min: number;
  readonly max: number;
  readonly maxPoints: number;
  readonly blank: boolean;
}

export const isRanked = (question: Question): question is RankedQuestion => 'width' in question;

export function readQuestion(value: unknown, maxBudget: number): Question {
  if (['ranked', 'write-in'].includes(Object(value).type)) return readRankedQuestion(value);
  const json = fields(value, 'type', 'title', 'options', 'min', 'max', 'maxPoints', 'blank');
  const type = text(json.type);
  const options = list(json.options, 1).map(text);
  const max = whole(json.max, 1);
  const maxPoints = whole(json.maxPoints, 1);
  const min = whole(json.min, 0, Math.min(max, options.length * maxPoints));
  const blank = flag(json.blank);
  check(areDistinct(options), 'an option is listed twice');
  check(
    type === 'points' ||
      (type === 'approval' && maxPoints === 1) ||
      (type === 'single' && maxPoints === 1 && min === 1 && max === 1) ||
      (type === 'budget' && min === 0 && !blank && max === maxBudget),
    'the numbers of a question do not fit its type',
  );
  return { type, title: text(json.title), options, min, max, maxPoints, blank };
}
