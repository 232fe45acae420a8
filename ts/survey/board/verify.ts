import { readCode } from '../../board/fields.js';
import type { RecordSource } from '../../board/record/line-reader.js';
import {
  type RecordOptions,
  type VerifiedList,
  verifyRecordOf,
} from '../../board/record/verify.js';
import { CALL_OPTIONS } from '../../runtime/activity.js';
import { checkOptions } from '../../runtime/arguments.js';
import type { Results } from '../fields.js';
import { BoardSurvey } from './respondent.js';
import { type CheckedSurvey, onlySurveys, respondentsOf } from './terms.js';

/** What a survey's record has been shown to say. */
export interface VerifiedSurvey extends VerifiedList {
  /** The survey, whose terms have the `respondents`, if it lists them. */
  survey: BoardSurvey;
  /** Its results. */
  results: Results;
}

/** The options of `verifySurvey`. */
export interface VerifyOptions extends Omit<RecordOptions, 'workers'> {
  /** The survey's `id` or `boardId`. Without one, a record is only shown to agree with itself. */
  id?: string | undefined;
}

/**
 * Checks a survey's record from end to end, with no secret and no table: every report, their sum,
 * and that the trustees' run opened all that it should and no more. A fault rejects with a `RecordError`.
 *
 * @example
 * const { results } = await verifySurvey(board.record(), { id: board.id });
 */
export async function verifySurvey(
  record: RecordSource,
  options: VerifyOptions = {},
): Promise<VerifiedSurvey> {
  checkOptions(options, ['id', 'receipts', ...CALL_OPTIONS]);
  const id = options.id === undefined ? undefined : readCode(options.id, "A survey's id");
  const { list, result, verified } = await verifyRecordOf(onlySurveys, record, { ...options, id });
  const { opening, roll } = list;
  const { json } = opening.terms as CheckedSurvey;
  const whole = roll ? Object.freeze({ ...json, respondents: respondentsOf(roll) }) : json;
  const terms = { ...opening.terms, roll, whole } as CheckedSurvey;
  return {
    ...verified,
    survey: new BoardSurvey({ ...opening, terms }),
    results: result as Results,
  };
}
