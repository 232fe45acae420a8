// Gathers the ballots that count. Points are added up, each by its voter's weight, and the rows of
// ranked and write-in questions are kept for the trustees to mix.
import type { BoardKey, Count } from '../board/application.js';
import type { RollSummary } from '../board/roll.js';
import { concatenateAll } from '../core/bytes.js';
import { formByte } from '../core/ciphertext.js';
import { WORKING } from '../core/groups.js';
import { readHeader, writeHeader } from '../core/header.js';
import { MAX_SHUFFLED } from '../group/ciphertext-rows.js';
import type { Entry } from './entry.js';
import { isRanked, type Question, type Section } from './question.js';
import type { RankedResult, RankingCount } from './ranked/result.js';
import { rowWidthOf } from './ranked/row.js';

/** The outcome of a question whose answers are added up, each by its voter's weight. */
export interface PointsResult {
  /** The points of each option. */
  totals: number[];
  /** The count of blank votes, which is 0 where they are not allowed. */
  blank: number;
}

/** The outcome of one question. That of a ranked or write-in question has `winners` and `rounds`. */
export type QuestionResult = PointsResult | RankedResult;

/** What the trustees' run opens, for each question that is mixed. */
export type Mixed = ({ rankings: RankingCount[]; result: RankedResult } | undefined)[];

/** The most ballots of an election that is open to anyone. */
export const MAX_OPEN_BALLOTS = 1_000_000;

/** The largest total that any option can reach. */
export function largestTotal(questions: readonly Question[], roll: RollSummary | null): number {
  const { size = MAX_OPEN_BALLOTS, totalWeight = size } = roll ?? {};
  const most = (question: Question): number =>
    isRanked(question)
      ? 0
      : (question.type === 'budget' ? size : totalWeight) *
        Math.min(question.max, question.maxPoints);
  return Math.max(...questions.map(most));
}

/** The most ballots whose longest rows one shuffle takes. */
export function mostMixedBallots(questions: readonly Question[]): number {
  return Math.floor(MAX_SHUFFLED / Math.max(1, ...questions.filter(isRanked).map(rowWidthOf)));
}

export function startCount(
  { algebra, ceremony: { publicKey } }: BoardKey,
  sections: readonly Section[],
  roll: RollSummary | null,
): Count<Entry, Mixed> {
  const questions = sections.map(({ question }) => question);
  const columns = sections.flatMap(({ question, start, end }) =>
    Array.from({ length: isRanked(question) ? 0 : end - start }, (_, at) => ({
      place: start + at,
      takesWeights: question.type !== 'budget',
    })),
  );
  // The points come decoded from the check, which spares a square root for each.
  const front = concatenateAll([
    writeHeader({ ...readHeader(publicKey.toBytes()), kind: 'ciphertext' }),
    formByte(WORKING),
  ]);
  const [length, rawLength] = [2 * algebra.group.pointBytes[WORKING], 2 * algebra.pointBytes];
  const sums: Uint8Array[] = [];
  /** For each question, the rows of each batch. */
  const rows = sections.map((): Uint8Array[] => []);
  return {
    async add(batch) {
      for (const [index, { question, start, end }] of sections.entries()) {
        if (!isRanked(question)) continue;
        const own = batch.map(({ submission }) =>
          submission.ciphertexts.subarray(start * rawLength, end * rawLength),
        );
        rows[index]?.push(concatenateAll(own));
      }
      const weights = batch.map(({ sender }) => sender.weight);
      const hasWeights = weights.some((weight) => weight !== 1);
      for (const [at, { place, takesWeights }] of columns.entries()) {
        const column = batch.map(({ points }) =>
          concatenateAll([front, points.subarray(place * length, (place + 1) * length)]),
        );
        const sum = await (hasWeights && takesWeights
          ? publicKey.dot(column, weights)
          : publicKey.sum(column));
        sums[at] = sums[at] ? publicKey.add(sums[at], sum) : sum;
      }
    },
    totals: () => ({ ciphertexts: sums, max: largestTotal(questions, roll) }),
    // Each question has a mix of its own, so that nothing links one voter's answers.
    async joint(run) {
      const { openRows } = await import('./ranked/open.js');
      const mixed: Mixed = [];
      for (const [index, question] of questions.entries())
        if (isRanked(question))
          mixed[index] = await openRows(run, question, concatenateAll(rows[index] ?? []));
      return mixed;
    },
    result(values, mixed): QuestionResult[] {
      const rest = [...values];
      return sections.map(({ question, start, end }, index) => {
        if (isRanked(question)) return mixed?.[index]?.result as RankedResult;
        const totals = rest.splice(0, end - start);
        return { totals, blank: question.blank ? (totals.pop() as number) : 0 };
      });
    },
  };
}
