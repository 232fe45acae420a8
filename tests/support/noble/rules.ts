// The rules of "Ballots" in docs/formats/election.md, as the claims that a ballot has to prove.

import { repeat } from './notation.js';
import { isRanked, type Question } from './questions.js';

/** The sum of factor·ciphertext over `terms` holds a number from `from` to `to`. */
export interface Rule {
  readonly terms: readonly { readonly place: number; readonly factor: number }[];
  readonly from: number;
  readonly to: number;
  /** It is a ranked question's, and asks only for knowledge of the randomness. */
  readonly isFree?: boolean;
}

const widthOf = (question: Question): number =>
  isRanked(question) ? question.width : question.options.length + Number(question.blank);

/** The number of ciphertexts in a ballot. */
export const placesOf = (questions: readonly Question[]): number =>
  questions.reduce((places, question) => places + widthOf(question), 0);

/** B has the place after the ballot's last. */
export function rulesOf(questions: readonly Question[]): Rule[] {
  return questions.flatMap((question, index): Rule[] => {
    const first = placesOf(questions.slice(0, index));
    if (isRanked(question)) {
      const free = { from: 0, to: 0, isFree: true };
      return repeat(question.width, (i) => ({ terms: [{ place: first + i, factor: 1 }], ...free }));
    }
    const { type, options, min, max, maxPoints, blank } = question;
    const all = repeat(options.length, (i) => ({ place: first + i, factor: 1 }));
    const each = all.map((term) => ({ terms: [term], from: 0, to: maxPoints }));
    if (type === 'budget') {
      const spent = all.map(({ place }) => ({ place, factor: -1 }));
      const terms = [{ place: placesOf(questions), factor: 1 }, ...spent];
      return [...each, { terms, from: 0, to: max }];
    }
    if (!blank) return [...each, { terms: all, from: min, to: max }];
    const place = first + options.length;
    return [
      ...each,
      { terms: [{ place, factor: 1 }], from: 0, to: 1 },
      { terms: [...all, { place, factor: max }], from: Math.max(min, 1), to: max },
    ];
  });
}

/** The values of each of a rule's digits, and those of the sum that is left. */
export function valuesOfRule({ from, to }: Rule): { digits: bigint[][]; rest: bigint[] } {
  const digits: bigint[][] = [];
  let count = to - from + 1;
  while (count > 8) {
    const step = Math.floor(count / 4);
    digits.push(repeat(4, (i) => BigInt(i * step)));
    count -= 3 * step;
  }
  return { digits, rest: repeat(count, (i) => BigInt(from + i)) };
}
