import { readCode } from '../board/fields.js';
import type { RecordSource } from '../board/record/line-reader.js';
import { type RecordOptions, type VerifiedList, verifyRecordOf } from '../board/record/verify.js';
import { CALL_OPTIONS } from '../runtime/activity.js';
import { checkOptions } from '../runtime/arguments.js';
import type { Mixed, QuestionResult } from './count.js';
import { type Election, electionOf } from './election.js';
import { onlyElections } from './manifest.js';
import type { RankingCount } from './ranked/result.js';

/** The options of `verifyElection`. */
export interface VerifyOptions extends RecordOptions {
  /**
   * The election's `id`, as its trustees announced it. Its `boardId` will do, but then the organiser
   * could have taken up the trustees' invitations. Without either, a record only agrees with itself.
   */
  electionId?: string | undefined;
}

/** What an election's record has been shown to say. */
export interface VerifiedElection extends VerifiedList {
  /** The election that the record describes. */
  election: Election;
  /** The result of each question. */
  results: QuestionResult[];
  /** The decrypted answers to each ranked or write-in question, and null for any other. */
  rankings: (RankingCount[] | null)[];
  /** How many ballots were counted. */
  ballots: number;
  /** How many audits the record has. Only one of version 1 has any. */
  audits: number;
}

/**
 * Checks a published record from end to end. Any fault rejects with a `RecordError`, which names the line.
 *
 * @example
 * const { results } = await verifyElection(response.body, { electionId });
 */
export async function verifyElection(
  record: RecordSource,
  options: VerifyOptions = {},
): Promise<VerifiedElection> {
  checkOptions(options, ['electionId', 'receipts', 'workers', ...CALL_OPTIONS]);
  const { electionId } = options;
  const id = electionId === undefined ? undefined : readCode(electionId, "An election's id");
  const { list, result, joint, verified } = await verifyRecordOf(onlyElections, record, {
    ...options,
    id,
  });
  const results = result as QuestionResult[];
  const rankings = results.map((_, at) => (joint as Mixed | undefined)?.[at]?.rankings ?? null);
  const { audits } = list;
  return {
    ...verified,
    election: electionOf(list),
    results,
    rankings,
    ballots: verified.counted,
    audits,
  };
}
