/**
 * Verifiable elections: `blindsum/voting`. docs/guides/voting.md walks through one, and says what
 * it does not protect against.
 *
 * @example
 * ```js
 * import * as voting from 'blindsum/voting';
 *
 * const voter = await voting.Credential.generate();
 * const trustee = await voting.ElectionTrustee.open(voting.memoryStore());
 * const manifest = await voting.createManifest({
 *   title: 'The old yard',
 *   questions: [{ type: 'single', title: 'What shall it be?', options: ['park', 'library'] }],
 *   voters: [voter.publicCredential],
 *   organiser: (await voting.Credential.generate()).publicCredential,
 *   trustees: [trustee.identity],
 *   threshold: 1,
 * });
 * const deals = [await trustee.deal(manifest)];
 * const confirmations = [await trustee.confirm(manifest, deals)];
 * const election = await voting.Election.create(manifest, deals, confirmations);
 *
 * const box = await voting.BallotBox.open(election, voting.memoryLog());
 * const ballot = await voting.encryptBallot(election, voter, [[0, 1]]);
 * await box.cast(await ballot.cast());
 * console.log(await box.find(ballot.trackingCode)); // counted
 * ```
 *
 * @module
 */

export { Credential } from '../board/credential.js';
export { type BallotLog, memoryLog } from '../board/log.js';
export { RecordError, type RecordSource } from '../board/record/line-reader.js';
export type { EndorseOptions, ReleaseOptions } from '../board/trustee/by-hand.js';
export { TrusteeError } from '../threshold/errors.js';
export { memoryStore, type TrusteeStore } from '../threshold/store.js';
export { type AuditResult, checkAudit } from './audit.js';
export { BallotBox, type BallotStatus, type BoxOptions, type Receipt, signClosing } from './box.js';
export type { PointsResult, QuestionResult } from './count.js';
export { Election, type ElectionJson } from './election.js';
export { type BallotOptions, encryptBallot, PreparedBallot } from './encrypt.js';
export { createManifest, type Manifest, type ManifestInput, manifestId } from './manifest.js';
export { moveElection } from './move.js';
export type { Points, PointsQuestion, PointsQuestionInput } from './points.js';
export { type Answer, isRanked, type Question, type QuestionInput } from './question.js';
export { countRankings } from './ranked/count.js';
export type { RankedMethod } from './ranked/methods.js';
export type {
  RankedQuestion,
  RankedQuestionInput,
  Ranking,
} from './ranked/question.js';
export type { RankedResult, RankingCount, Round, TieBreak } from './ranked/result.js';
export { rankingRows } from './ranked/table.js';
export { type Outcome, Tally, tallyElection } from './tally.js';
export { ElectionTrustee, judgeElectionComplaint } from './trustee.js';
export { type VerifiedElection, type VerifyOptions, verifyElection } from './verify.js';
