import { checkEntries } from '../board/check.js';
import { toHex, toText } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { asBytes, checkOptions } from '../runtime/arguments.js';
import { failedAudit, openingsOf } from './check.js';
import { Election } from './election.js';
import { readEntry } from './entry.js';
import { widthOf } from './question.js';

/** What an audited ballot held. */
export interface AuditResult {
  /** The ballot's code, which must be the one that the voter saw before choosing to audit. */
  trackingCode: string;
  /** The voter's place in the manifest from 0, if this copy of the election lists their credential. */
  voter: number | undefined;
  /** The points of each option, in a list for each question. */
  answers: number[][];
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
  const plaintexts = openingsOf(spec, submission).map(({ plaintext }) => plaintext);
  const answers = spec.questions.map((question) => {
    const own = plaintexts.splice(0, widthOf(question));
    const points = own.slice(0, question.options.length);
    if (!question.blank || own.at(-1) === Number(points.every((value) => value === 0)))
      return points;
    throw failedAudit("The audit's blank flag does not fit its answer.");
  });
  const voter = opening.terms.roll?.numbers.get(toText(submission.point));
  return { trackingCode: toHex(submission.code), voter, answers };
}
