// A receipt is the board's signature on an entry's code, its position, and the root of the list up
// to it. A closed list that does not extend a receipt is evidence that anyone can check.
import { concatenateAll } from '../core/bytes.js';
import { laterVersion } from '../core/later-version.js';
import { decodeText, fromHex, toHex, toText } from '../core/text.js';
import { signatureBytes } from '../proofs/sigma/schnorr.js';
import { asCount, type Bytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { CheckedTerms } from './application.js';
import type { Credential } from './credential.js';
import { readCode } from './fields.js';
import type { EntryStatus } from './list.js';
import { isSignedBy, type Notice, readNotice, signNotice, writeNotice } from './notice.js';

/** A board's word that an entry is on its list. It is plain JSON, and shows nothing of the entry. */
export interface Receipt {
  /** The version of this format. */
  version: 1;
  /** The board's id. */
  board: string;
  /** The entry's code, which its sender saw before sending it. */
  trackingCode: string;
  /** The entry's place in the list, from 0. */
  position: number;
  /** The root of the list's Merkle tree when this entry was its last, in hex. */
  root: string;
  /** The board's signature on the four fields above, or null if the terms name no key for it. */
  signature: string | null;
  /** Whether the entry counted when the receipt was given. This is not signed. */
  status: EntryStatus;
}

export async function writeReceipt(
  terms: CheckedTerms,
  signer: Credential | undefined,
  {
    status,
    ...fields
  }: { code: Uint8Array; position: number; root: Uint8Array; status: EntryStatus },
): Promise<Receipt> {
  const signed = signer && (await signNotice(terms, signer, 'receipt', fields));
  return {
    version: 1,
    board: toHex(terms.id),
    trackingCode: toHex(fields.code),
    position: fields.position,
    root: toHex(fields.root),
    signature: signed ? toText(signed.subarray(-signatureBytes(terms.algebra))) : null,
    status,
  };
}

/** The signed part of a caller's receipt, as a notice. */
export function encodeReceipt(terms: CheckedTerms, receipt: Receipt): Bytes {
  if (typeof receipt !== 'object' || receipt === null || receipt.version === undefined)
    throw wrongType('A receipt', 'the object that the board gave', receipt);
  if (receipt.version !== 1) throw laterVersion('The receipt');
  if (readCode(receipt.board, "A receipt's board") !== toHex(terms.id)) {
    const problem = `The receipt is for another ${terms.application.words.event}.`;
    throw new BlindsumError('INVALID_MESSAGE', problem, 'Check the file.');
  }
  const unsigned = writeNotice(terms, 'receipt', {
    code: fromHex(readCode(receipt.trackingCode, "A receipt's code")),
    position: asCount(receipt.position, "A receipt's position", 0, 2 ** 31),
    root: fromHex(readCode(receipt.root, "A receipt's root")),
  });
  const signature = decodeText(receipt.signature ?? '', "A receipt's signature", 'INVALID_MESSAGE');
  return concatenateAll([unsigned, signature]);
}

/** Reads a receipt that can serve as evidence: one that the board has signed. */
export async function readSignedReceipt(
  terms: CheckedTerms,
  bytes: Uint8Array,
): Promise<Notice<'receipt'>> {
  const receipt = readNotice(terms, bytes, 'receipt');
  if (await isSignedBy(terms.algebra, receipt, terms.boardPoint)) return receipt;
  const problem = "The receipt does not have the board's signature, so it proves nothing.";
  throw new BlindsumError('INVALID_MESSAGE', problem, 'Check that it was saved whole.');
}

/** The fault of a closed list that does not extend a signed receipt. */
export function brokenPromise(terms: CheckedTerms, { code }: Notice<'receipt'>): BlindsumError {
  const { entry, event } = terms.application.words;
  return new BlindsumError(
    'INVALID_RECORD',
    `The board signed a receipt for the ${entry} ${toHex(code)}, and the closed list does not bear it out: an entry was dropped, added or moved.`,
    `Show that receipt to every trustee, and hold the ${event} again.`,
  );
}
