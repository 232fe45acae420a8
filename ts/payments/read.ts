// What terms and messages say, for those who must decide whether to trust or apply them.
import { withJson } from '../core/json.js';
import { toHex } from '../core/text.js';
import { CALL_OPTIONS } from '../runtime/activity.js';
import { asBytes, type Bytes, checkOptions } from '../runtime/arguments.js';
import type { PublicComponents } from '../schemes/elgamal/public-key.js';
import type { ElGamalSecretKey } from '../schemes/elgamal/secret-key.js';
import { asTwistedKey } from '../schemes/twisted-elgamal/variant.js';
import { type AmountOptions, checkSecretKey, decryptAmount } from './amounts.js';
import { asCiphertext } from './balances.js';
import { parseMessage, type Transfer } from './messages.js';
import { LedgerTerms } from './terms.js';

/** What `readTerms` gives. */
export interface TermsContents {
  /** The auditor's key, for `importPublicKey` or to compare with a key's `components()`. */
  auditor: PublicComponents;
  /** The most that may ever be issued. */
  maxSupply: bigint;
  /** What the ledger is for. A context that was given as text comes back as its UTF-8. */
  context: Bytes;
}

/** What `readMessage` gives. `from` is the fingerprint of the account that it claims as author. */
export type MessageContents =
  | { type: 'registration'; from: string; key: PublicComponents }
  | { type: 'collection' | 'transfer'; from: string; sequence: number };

/** What `readTransfer` gives. */
export interface TransferContents {
  /** The fingerprint of the sender's key. */
  from: string;
  /** The fingerprint of the receiver's key. */
  to: string;
  /** The sequence number of the sender's account, which lets the transfer apply only once. */
  sequence: number;
  /** The amount, as an ordinary ciphertext under each reader's key. */
  amount: Record<'sender' | 'receiver' | 'auditor', Bytes>;
}

/** A copy of a message, since the caller may reuse its bytes while the terms are being read. */
const copyOf = (message: Uint8Array): Bytes =>
  new Uint8Array(asBytes(message, 'A message', 'INVALID_MESSAGE'));

/**
 * What a ledger's terms say. Anyone can write terms, so check that this is the auditor you expect.
 *
 * @example
 * const { auditor, maxSupply } = await readTerms(terms);
 */
export async function readTerms(terms: Uint8Array): Promise<TermsContents> {
  const { group, auditor, maxSupply, context } = await LedgerTerms.read(terms);
  return withJson({
    auditor: { group, point: auditor.point },
    maxSupply,
    context: context.slice(),
  });
}

/**
 * A message's type and author, by which an operator can admit or refuse it. This checks no proof,
 * but the ledger applies the message only if they are true.
 *
 * @example
 * const { type, from } = await readMessage(ledger.terms, message);
 */
export async function readMessage(
  terms: Uint8Array,
  message: Uint8Array,
): Promise<MessageContents> {
  const bytes = copyOf(message);
  const opened = await LedgerTerms.read(terms);
  const parsed = parseMessage(opened, bytes);
  if (parsed.type !== 'registration')
    return { type: parsed.type, from: toHex(parsed.from), sequence: parsed.sequence };
  const { point, fingerprint } = parsed.owner;
  const key = { group: opened.group, point };
  return withJson({ type: parsed.type, from: toHex(fingerprint), key });
}

/**
 * What a transfer says. That is true only if the ledger has applied it: this checks no proof.
 *
 * @example
 * const { amount } = await readTransfer(ledger.terms, transfer);
 * await readAmount(ledger.terms, secretKey, amount.receiver);
 */
export async function readTransfer(
  terms: Uint8Array,
  transfer: Uint8Array,
): Promise<TransferContents> {
  const bytes = copyOf(transfer);
  const opened = await LedgerTerms.read(terms);
  const { from, to, sequence, commitment, handles } = parseMessage(opened, bytes, [
    'transfer',
  ]) as Transfer;
  const { module, auditor } = opened;
  const amount = {
    sender: asCiphertext(module, from, commitment, handles.sender),
    receiver: asCiphertext(module, to, commitment, handles.receiver),
    auditor: asCiphertext(module, auditor.fingerprint, commitment, handles.auditor),
  };
  return withJson({ from: toHex(from), to: toHex(to), sequence, amount });
}

/**
 * Decrypts a balance or a transfer's amount, for its owner or the auditor. It finds every value that
 * the ledger allows; one past 2^40 takes seconds, unless a `table` is given.
 *
 * @example
 * await readAmount(ledger.terms, auditor.secretKey, ledger.audit(owner).available);
 */
export async function readAmount(
  terms: Uint8Array,
  secretKey: ElGamalSecretKey,
  ciphertext: Uint8Array,
  options: AmountOptions = {},
): Promise<bigint> {
  checkOptions(options, ['table', ...CALL_OPTIONS]);
  checkSecretKey(secretKey);
  const copy = secretKey.publicKey.compress(ciphertext);
  const opened = await LedgerTerms.read(terms);
  asTwistedKey(secretKey.publicKey, 'secretKey', opened.group);
  return decryptAmount(opened, secretKey, copy, options);
}
