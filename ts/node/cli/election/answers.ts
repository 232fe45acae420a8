// A voter's answers as a person writes them. No message repeats one.

import { invalid } from '../../../runtime/errors.js';
import { type Answer, isRanked, type Question } from '../../../voting/question.js';
import { folded } from '../../csv/header.js';
import { isObject, unquoted } from '../json.js';

const loosely = (name: string): string => folded(name.normalize('NFKC').trim().replace(/\.$/, ''));

function optionIndex({ options }: Question, name: unknown, about: string): number {
  const text = typeof name === 'string' ? name : '';
  if (options.includes(text)) return options.indexOf(text);
  const alike = options.filter((option) => loosely(option) === loosely(text));
  if (alike.length === 1) return options.indexOf(alike[0] as string);
  if (alike.length > 1) throw invalid(`${about} fits several options.`, 'Spell it exactly.');
  throw invalid(`${about} names no option of it.`, '"blindsum election show" lists them.');
}

/**
 * Reads one answer: an option's name, a list of names, points by name, or the points of every
 * option in order. A ranking is a list of names, the best first, which `encryptBallot` checks.
 */
function answerTo(question: Question, given: unknown, about: string): Answer {
  const list: unknown[] = given === null ? [] : [given].flat();
  if (isRanked(question)) {
    if (list.every((name) => typeof name === 'string')) return list;
    throw invalid(`${about} must be a list of names, the best first.`, 'Put each in quotes.');
  }
  if (Array.isArray(given) && given.length > 0 && given.every(Number.isFinite)) return given;
  const entries = isObject(given) ? Object.entries(given) : list.map((name) => [name, 1]);
  const points = new Map(
    entries.map(([name, value]) => [optionIndex(question, name, about), unquoted(value)]),
  );
  if (points.size < entries.length) throw invalid(`${about} names an option twice.`, 'Remove one.');
  if (![...points.values()].every(Number.isSafeInteger))
    throw invalid(`${about} has points that are no whole number.`, 'Correct them.');
  return question.options.map((_, place) => (points.has(place) ? points.get(place) : 0) as number);
}

export function answersIn(json: unknown, questions: readonly Question[]): Answer[] {
  if (!Array.isArray(json) || json.length !== questions.length)
    throw invalid(
      `This must be a list of ${questions.length}, with an answer for each question, such as ["red", ["ash", "oak"], {"pond": 3}].`,
    );
  return questions.map((question, index) =>
    answerTo(question, json[index], `The answer to question ${index + 1}`),
  );
}

/** The options that got points, by name, or a ranking as it is. */
export function namedAnswer(question: Question, answer: Answer): Record<string, unknown> | Answer {
  if (isRanked(question)) return answer;
  return Object.fromEntries(
    question.options.flatMap((option, at) => (answer[at] ? [[option, answer[at]]] : [])),
  );
}
