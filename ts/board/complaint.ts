// Complaints after the close. One is either a receipt, which is evidence if the list does not
// extend it, or an objection: a sender's own words, which trustees read before they endorse.
import { BlindsumError } from '../runtime/errors.js';
import type { CheckedTerms } from './application.js';
import { pointInNotice } from './credential.js';
import { asText } from './fields.js';
import { checkSigner, type Notice, readNotice } from './notice.js';
import { readSignedReceipt } from './receipt.js';

/** The most objections on one board. Evidence is always taken. */
export const MAX_OBJECTIONS = 1000;

/** A sender's signed complaint. Its text is theirs: show it as text, and never as markup. */
export interface Objection {
  /** The public credential that signed it, in base64. */
  credential: string;
  /** The sender's number on the roll from 0, or null if there is no roll. */
  number: number | null;
  /** The sender's name on the roll, if it has one. */
  name?: string;
  /** What they say. */
  text: string;
}

export type Complaint = Notice<'receipt'> | (Notice<'objection'> & { point: Uint8Array });

/** Reads a complaint, and checks its signature. */
export async function readComplaint(terms: CheckedTerms, bytes: Uint8Array): Promise<Complaint> {
  const notice = readNotice(terms, bytes, 'receipt', 'objection');
  if (notice.type === 'receipt') return readSignedReceipt(terms, bytes);
  asText(notice.text, 'A complaint');
  const point = pointInNotice(terms.algebra, notice.credential, 'credential');
  await checkSigner(terms.algebra, notice, point, 'its credential');
  return { ...notice, point };
}

export const notASender = ({ application: { words } }: CheckedTerms): BlindsumError =>
  new BlindsumError('UNAUTHORIZED', `Only a ${words.sender} of this ${words.event} may complain.`);
