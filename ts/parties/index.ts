/**
 * The board on which elections and auctions are held, and what each party does on it:
 * `blindsum/board`. docs/guides/board.md walks through one.
 *
 * @module
 */
export type { BallotWorkers, WorkersOption } from '../board/check.js';
export type { Objection } from '../board/complaint.js';
export { Credential } from '../board/credential.js';
export type {
  BoardLink,
  BoardState,
  Fault,
  Inclusion,
  Membership,
  OpeningJson,
  Stage,
  StateOptions,
  TrusteeState,
} from '../board/link.js';
export type { EntryStatus } from '../board/list.js';
export type { Receipt } from '../board/receipt.js';
export { RecordError, type RecordSource } from '../board/record/line-reader.js';
export type { RecordOptions, Turnout, VerifiedList } from '../board/record/verify.js';
export { endorsementsNeeded } from '../board/release.js';
export type { Member, MemberInput, RollPage, RollSummary } from '../board/roll.js';
export { type BoardLog, memoryStorage, type Storage } from '../board/storage.js';
export type { Terms, TermsInput } from '../board/terms.js';
export { backUpTrustee, restoreTrustee, retireTrustee } from '../board/trustee/backup.js';
export type {
  Approval,
  DealApproval,
  EndorseApproval,
  FollowOptions,
  FollowStatus,
} from '../board/trustee/options.js';
export { TrusteeError } from '../threshold/errors.js';
export { memoryStore, type TrusteeStore } from '../threshold/store.js';
export { type BoardHost, hostBoards, type LocalHost } from './host.js';
export { cancelBoard, closeBoard, publish, replaceCredential } from './organiser.js';
export {
  checkReceipt,
  complain,
  fetchMembership,
  fetchTerms,
  type ReceiptVerdict,
  send,
} from './sender.js';
export { follow } from './trustee.js';
export { type VerifiedRecord, verifyRecord } from './verifier.js';
