// The rules of "ballot" in docs/formats/record.md, as the claims that a ballot has to prove.
import type { Question } from './manifest.js';
import { repeat } from './notation.js';

/** The sum of factor·ciphertext over `terms` holds a number from `from` to `to`. */
export interface Rule {
  readonly terms: readonly { readonly place: number; readonly factor: number }[];
  readonly from: number;
  readonly to: number;
}

/** The number of ciphertexts in a ballot. */
export const placesOf = (questions: readonly Question[]): number =>
  questions.reduce((places, { options, blank }) => places + options.length + Number(blank), 0);

export function rulesOf(questions: readonly Question[]): Rule[] {
  return questions.flatMap(({ options, min, max, maxPoints, blank }, index) => {
    const first = placesOf(questions.slice(0, index));
    const all = repeat(options.length, (i) => ({ place: first + i, factor: 1 }));
    const each = all.map((term) => ({ terms: [term], from: 0, to: maxPoints }));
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
