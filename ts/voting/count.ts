// Adds up the ballots that count, each by its voter's weight, and names the totals.
import type { BoardKey, Count } from '../board/application.js';
import type { RollSummary } from '../board/roll.js';
import { concatenateAll } from '../core/bytes.js';
import { formByte } from '../core/ciphertext.js';
import { WORKING } from '../core/groups.js';
import { readHeader, writeHeader } from '../core/header.js';
import type { Entry } from './entry.js';
import { type Question, widthOf } from './question.js';

/** The outcome of one question, in which each ballot counts by its voter's weight. */
export interface QuestionResult {
  /** The points of each option. */
  totals: number[];
  /** The count of blank votes, which is 0 where they are not allowed. */
  blank: number;
}

/** The most ballots of an election that is open to anyone. */
export const MAX_OPEN_BALLOTS = 1_000_000;

/** The largest total that any option can reach. */
export function largestTotal(questions: readonly Question[], roll: RollSummary | null): number {
  const { size = MAX_OPEN_BALLOTS, totalWeight = size } = roll ?? {};
  const most = ({ type, max, maxPoints }: Question): number =>
    (type === 'budget' ? size : totalWeight) * Math.min(max, maxPoints);
  return Math.max(...questions.map(most));
}

export function startCount(
  { algebra, ceremony: { publicKey } }: BoardKey,
  questions: readonly Question[],
  roll: RollSummary | null,
): Count<Entry> {
  const isWeighted = questions.flatMap((question) =>
    Array.from({ length: widthOf(question) }, () => question.type !== 'budget'),
  );
  // The points come decoded from the check, which spares a square root for each.
  const front = concatenateAll([
    writeHeader({ ...readHeader(publicKey.toBytes()), kind: 'ciphertext' }),
    formByte(WORKING),
  ]);
  const length = 2 * algebra.group.pointBytes[WORKING];
  const ciphertexts: Uint8Array[] = [];
  return {
    async add(batch) {
      const weights = batch.map(({ sender }) => sender.weight);
      const hasWeights = weights.some((weight) => weight !== 1);
      for (const [at, takesWeights] of isWeighted.entries()) {
        const column = batch.map(({ points }) =>
          concatenateAll([front, points.subarray(at * length, (at + 1) * length)]),
        );
        const sum = await (hasWeights && takesWeights
          ? publicKey.dot(column, weights)
          : publicKey.sum(column));
        ciphertexts[at] = ciphertexts[at] ? publicKey.add(ciphertexts[at], sum) : sum;
      }
    },
    totals: () => ({ ciphertexts, max: largestTotal(questions, roll) }),
    result(values): QuestionResult[] {
      const rest = [...values];
      return questions.map((question) => {
        const totals = rest.splice(0, widthOf(question));
        return { totals, blank: question.blank ? (totals.pop() as number) : 0 };
      });
    },
  };
}
