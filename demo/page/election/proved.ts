// A verified election, and what the public page shows of it. It loads when there is a record.
import type { RecordOptions, RecordSource, VerifiedRecord } from 'blindsum/board';
import { isRanked, rankingRows, type VerifiedElection, verifyElection } from 'blindsum/voting';
import { button } from '../shared/actions.js';
import { fileName, saveCsv } from '../shared/files.js';
import { chartsOf, resultRows } from './results.js';

export type Proved = VerifiedRecord & VerifiedElection;

/** Like `verifyRecord`, but it also keeps the decrypted rankings. */
export async function prove(
  record: RecordSource,
  { id, ...options }: RecordOptions & { id?: string | undefined } = {},
): Promise<Proved> {
  const verified = await verifyElection(record, { ...options, electionId: id });
  const { manifest, boardId } = verified.election;
  return {
    ...verified,
    ...{ id: boardId, terms: manifest, members: manifest.voters, result: verified.results },
  };
}

export function resultOf({
  election,
  results,
  rankings,
}: Proved): Record<'charts' | 'exports', HTMLElement[]> {
  const { title, questions } = election.manifest;
  const saver = (label: string, ending: string, rows: () => (string | number)[][]): HTMLElement =>
    button(label, () => saveCsv(fileName(title, ending), rows()));
  const rankingSavers = questions.flatMap((question, at) =>
    isRanked(question)
      ? saver(`Save the answers to question ${at + 1}`, `question-${at + 1}.csv`, () =>
          rankingRows(question, rankings[at] ?? []),
        )
      : [],
  );
  return {
    charts: chartsOf(questions, results),
    exports: [
      saver('Save the result as a spreadsheet', 'result.csv', () => resultRows(questions, results)),
      ...rankingSavers,
    ],
  };
}
