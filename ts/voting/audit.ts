import { checkEntries } from '../board/check.js';
import { concatenateAll } from '../core/bytes.js';
import { toHex, toText } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asBytes, checkOptions } from '../runtime/arguments.js';
import { failedAudit } from './check.js';
import { Election } from './election.js';
import { readEntry } from './entry.js';
import { type BallotOpening, type Plaintext, readOpening } from './plaintexts.js';
import { isRanked, type Question } from './question.js';
import { RowCodec } from './ranked/row.js';

/** What an audited ballot held. */
export interface AuditResult {
  /** The ballot's code, which must be the one that the voter saw before choosing to audit. */
  trackingCode: string;
  /** The voter's place in the manifest from 0, if this copy of the election lists their credential. */
  voter: number | undefined;
  /** The answer to each question: the points of each option, or the names that are ranked. */
  answers: (number[] | string[])[];
}

function answerIn(question: Question, plaintexts: Plaintext[]): number[] | string[] {
  if (isRanked(question)) {
    const ranking = new RowCodec(question).decode(concatenateAll(plaintexts as Uint8Array[]));
    if (ranking) return [...ranking];
    throw failedAudit('The audited ballot would have been spoiled: it holds no valid ranking.');
  }
  const points = plaintexts.slice(0, question.options.length).map(Number);
  const flag = Number(points.every((value) => value === 0));
  if (!question.blank || Number(plaintexts.at(-1)) === flag) return points;
  throw failedAudit("The audit's blank flag does not fit its answer.");
}

/** Checks a Benaloh challenge: encrypting the audit's answers again must give its ciphertexts. */
export async function checkAudit(
  election: Election,
  audit: Uint8Array,
  options: CallOptions = {},
): Promise<AuditResult> {
  checkOptions(options, CALL_OPTIONS);
  const [opening, spec] = [Election.openingOf(election), Election.specOf(election)];
  const { bytes } = readEntry(spec, 'ballot audit', asBytes(audit, 'An audit', 'INVALID_BALLOT'));
  const submission = readEntry(spec, 'ballot audit', new Uint8Array(bytes));
  const batch = [{ submission, sender: { number: null, weight: 1 } }];
  const [fault] = await Activity.run(options, (activity) => checkEntries(opening, batch, activity));
  if (fault) throw fault;
  const { plaintexts } = readOpening(spec, submission.rest) as BallotOpening;
  const answers = spec.sections.map(({ question, start, end }) =>
    answerIn(question, plaintexts.slice(start, end)),
  );
  const voter = opening.terms.roll?.numbers.get(toText(submission.point));
  return { trackingCode: toHex(submission.code), voter, answers };
}
