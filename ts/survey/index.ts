/**
 * Private statistics: `blindsum/survey`. Each sender encrypts typed answers with one small proof,
 * and only their totals are decrypted. docs/guides/surveys.md walks through a survey with one key,
 * and through one on a board of `blindsum/board`.
 *
 * @example
 * ```js
 * import { generateKeys } from 'blindsum/elgamal';
 * import { Survey } from 'blindsum/survey';
 *
 * const { publicKey, secretKey } = await generateKeys();
 * const survey = await Survey.create({
 *   publicKey,
 *   fields: { age: { type: 'integer', min: 0, max: 120 } },
 * });
 * const total = await survey.aggregate([
 *   await survey.encrypt({ age: 30 }, { sender: 'a' }),
 *   await survey.encrypt({ age: 41 }, { sender: 'b' }),
 * ]);
 * console.log((await survey.decrypt(total, secretKey)).age.mean); // 35.5
 * ```
 *
 * @module
 */

export { RecordError, type RecordSource } from '../board/record/line-reader.js';
export { BoardSurvey, sealReport } from './board/respondent.js';
export {
  createSurveyTerms,
  type Respondent,
  type SurveyTerms,
  type SurveyTermsInput,
} from './board/terms.js';
export { type VerifiedSurvey, type VerifyOptions, verifySurvey } from './board/verify.js';
export type * from './fields.js';
export type { WholeQuestionnaire } from './layout.js';
export {
  type Decrypter,
  type ReportOptions,
  type ResultOptions,
  Survey,
  type SurveyInput,
  type SurveyJson,
} from './survey.js';
export { type AggregateOptions, type ReportInput, type Reports, SurveyTotal } from './total.js';
