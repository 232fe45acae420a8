// What a voter or a bidder does on a board. Whatever the board answers is checked against its id.
import type { CheckedTerms } from '../board/application.js';
import { checkClosing, readClosing } from '../board/closing.js';
import { Credential, readPublicCredential } from '../board/credential.js';
import { disclosuresOf } from '../board/disclosures.js';
import { asText } from '../board/fields.js';
import {
  type BoardLink,
  type Inclusion,
  type Membership,
  openingAt,
  termsAt,
} from '../board/link.js';
import { type EntryStatus, readReplacement } from '../board/list.js';
import { leafHash, rootsOfPath } from '../board/merkle.js';
import { readNotice, signNotice } from '../board/notice.js';
import { decodeMessages, type Opening } from '../board/opening.js';
import { encodeReceipt, type Receipt, readSignedReceipt } from '../board/receipt.js';
import { checkMemberPath } from '../board/roll.js';
import type { Terms } from '../board/terms.js';
import { sameBytes } from '../core/bytes.js';
import type { KeySource } from '../core/key-source.js';
import { fromText, toHex, toText } from '../core/text.js';
import type { Cancellable } from '../runtime/activity.js';
import { asCount, checkOptions, snapshot } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { applicationOf } from './applications.js';

/** What has become of the entry that a receipt is for. */
export interface ReceiptVerdict {
  /**
   * It is `broken` if the board cannot show a list that extends the receipt. Whether the entry was
   * replaced is the board's word, which only the whole record proves.
   */
  status: EntryStatus | 'broken';
  /** Whether the list is closed, so that this can no longer change. */
  isFinal: boolean;
}

const lie = (problem: string): BlindsumError =>
  new BlindsumError('INVALID_MESSAGE', problem, 'Do not trust this board, and tell the trustees.');

/** A board's terms, checked against its id, and what its senders must be told. It needs no key yet. */
export async function fetchTerms(
  link: BoardLink,
  options: Cancellable = {},
): Promise<{ terms: Terms; disclosures: string[] }> {
  checkOptions(options, ['signal']);
  const terms = await termsAt(link, applicationOf, options);
  return { terms: terms.json, disclosures: disclosuresOf(terms) };
}

/** A public credential's place on the roll, with its path checked. It is undefined if it has none. */
export async function fetchMembership(
  link: BoardLink,
  credential: KeySource,
  options: Cancellable = {},
): Promise<Membership | undefined> {
  checkOptions(options, ['signal']);
  const terms = await termsAt(link, applicationOf, options);
  const { text } = readPublicCredential(terms.algebra, credential);
  const membership = await link.membership(text, options);
  const { roll } = terms.json;
  if (!membership || !roll) return membership;
  const { member, number, path, replacement } = membership;
  if (!member || number === null) throw lie('The board gave a membership without a member.');
  checkMemberPath(terms.algebra, roll, { member, number, path });
  const notice = replacement && (await readReplacement(terms, fromText(replacement)));
  const holder = notice ? notice.number === number && notice.credential : member.credential;
  if (holder === text) return membership;
  throw lie("The board gave another credential's membership.");
}

/** Parses a receipt, and checks its signature if the terms name a key for that. */
async function readReceipt(
  terms: CheckedTerms,
  receipt: Receipt,
): Promise<{ code: Uint8Array; position: number; root: Uint8Array }> {
  const bytes = encodeReceipt(terms, receipt);
  return terms.boardPoint ? readSignedReceipt(terms, bytes) : readNotice(terms, bytes, 'receipt');
}

/**
 * Sends a ballot or a bid, and gives its receipt once that is checked. Sending the same bytes again
 * is always safe: it counts once, and gives the receipt even after the close.
 */
export async function send(
  link: BoardLink,
  entry: Uint8Array,
  options: Cancellable = {},
): Promise<Receipt> {
  checkOptions(options, ['signal']);
  const bytes = snapshot(entry);
  const { terms, rules } = await openingAt(link, applicationOf, options);
  const { code } = rules.read(bytes);
  const receipt = await link.submit(bytes, options);
  if (sameBytes((await readReceipt(terms, receipt)).code, code)) return receipt;
  throw lie('The board gave the receipt of another entry.');
}

/** Whether an inclusion path leads from a receipt to the list, and to its closing if it has one. */
async function bearsOut(
  opening: Opening,
  receipt: { code: Uint8Array; position: number; root: Uint8Array },
  inclusion: Inclusion,
): Promise<boolean> {
  const { engine } = opening.algebra;
  const size = asCount(inclusion.size, 'size', 0, 2 ** 31);
  const place = { position: receipt.position, size, path: decodeMessages(inclusion.path, 'path') };
  const roots = rootsOfPath(engine, leafHash(engine, receipt.code), place);
  if (!roots || !sameBytes(roots.rootAtLeaf, receipt.root)) return false;
  if (inclusion.closing === null || opening.rules.legacy) return true;
  const closing = readClosing(opening, fromText(inclusion.closing));
  await checkClosing(opening.terms, closing);
  return closing.size === size && sameBytes(closing.root, roots.root);
}

/** Checks that the board's list still extends a receipt, from a few kB at any size. */
export async function checkReceipt(
  link: BoardLink,
  receipt: Receipt,
  options: Cancellable = {},
): Promise<ReceiptVerdict> {
  checkOptions(options, ['signal']);
  const opening = await openingAt(link, applicationOf, options);
  const held = await readReceipt(opening.terms, receipt);
  const { stage } = await link.state(options);
  const inclusion = await link.lookup(toHex(held.code), options);
  const isFinal = stage === 'closed' || stage === 'finished';
  const holds =
    inclusion &&
    (!isFinal || inclusion.closing !== null) &&
    (await bearsOut(opening, held, inclusion));
  if (!holds) return { status: 'broken', isFinal };
  return { status: inclusion.receipt?.status === 'replaced' ? 'replaced' : 'counted', isFinal };
}

/**
 * Puts a complaint on a closed board: a receipt that its list does not bear out, which stops every
 * trustee, or a sender's own words, which trustees read. A board that cheats can drop either, so also
 * give a broken receipt to the trustees themselves.
 */
export async function complain(
  link: BoardLink,
  complaint: { receipt: Receipt } | { credential: Credential; text: string },
  options: Cancellable = {},
): Promise<void> {
  checkOptions(options, ['signal']);
  checkOptions(complaint as object, ['receipt', 'credential', 'text'] as never[]);
  const terms = await termsAt(link, applicationOf, options);
  if ('receipt' in complaint) return link.post(encodeReceipt(terms, complaint.receipt), options);
  const { credential, text } = complaint;
  Credential.pointOf(credential); // throws unless it is a credential
  const fields = { credential: toText(credential.publicCredential), text: asText(text, 'text') };
  return link.post(await signNotice(terms, credential, 'objection', fields), options);
}
