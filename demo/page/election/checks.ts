// What anyone can check of one ballot on the public page: its receipt, its code or its audit.
import { fromText } from 'blindsum';
import { checkReceipt, type VerifiedList } from 'blindsum/board';
import { Election } from 'blindsum/voting';
import { onSubmit } from '../shared/actions.js';
import { byId } from '../shared/dom.js';
import { FieldError, isConnectionFailure, plainly } from '../shared/failure.js';
import { onFile } from '../shared/files.js';
import { receiptCard } from '../shared/receipt.js';
import { receiptIn } from '../shared/receipt-file.js';
import { verdict } from '../shared/verdict.js';
import type { Found } from './address.js';

const MAX_AUDIT_BYTES = 1e6;
const HEADLINES = {
  counted: 'This ballot counts',
  replaced: 'This ballot was replaced by a later one',
  void: 'This ballot has a false proof, and does not count',
  audited: 'This ballot was audited, and does not count',
};

function show(holder: HTMLElement, ...content: Node[]): void {
  holder.replaceChildren(...content);
  holder.scrollIntoView({ block: 'nearest' });
}

/** `verified` gives the record, once this browser has verified it. Resolves the code in `#code`. */
export function offerChecks(
  { board, terms }: Found,
  verified: () => VerifiedList | undefined,
): () => Promise<void> {
  const input = byId<HTMLInputElement>('code');

  async function find(): Promise<void> {
    byId('found').replaceChildren();
    const code = input.value.replace(/[\s-]/g, '').toLowerCase();
    if (!/^[0-9a-f]{64}$/.test(code))
      throw new FieldError(input, 'A code has 64 digits and letters. Check that it is whole.');
    const record = verified();
    const status = record ? record.find(code) : (await board.lookup(code))?.receipt.status;
    const source = record
      ? 'So says the record, which this browser has verified.'
      : 'So says the server. The record will prove it.';
    const tone = status === 'counted' ? 'good' : status ? 'warn' : 'bad';
    show(
      byId('found'),
      verdict(tone, status ? HEADLINES[status] : 'No ballot has this code', source),
    );
  }

  onSubmit(byId('find'), find);
  onFile(byId('receipt-file'), async (file) => {
    byId('found').replaceChildren();
    const receipt = await receiptIn(file, board.id);
    const standing = await checkReceipt(board, receipt);
    // Whether a ballot was replaced is only the server's word, unless the record has been verified.
    const record = verified();
    const proved = record?.find(receipt.trackingCode);
    if (record && standing.status !== 'broken')
      standing.status = proved === 'counted' || proved === 'replaced' ? proved : 'broken';
    const subject = { board, title: terms.title, noun: 'ballot' };
    show(byId('found'), receiptCard(subject, receipt, standing));
  });
  onFile(byId('audit-file'), async (file) => {
    byId('opened').replaceChildren();
    const [{ describeAudit }, election] = await Promise.all([
      import('./audit.js'),
      Election.fetch(board),
    ]);
    try {
      const text = await file.slice(0, MAX_AUDIT_BYTES).text();
      show(byId('opened'), ...(await describeAudit(election, fromText(text.replace(/\s/g, '')))));
    } catch (error) {
      if (isConnectionFailure(error)) throw error;
      const advice = 'If it is the right file, do not vote from the device that made it.';
      show(byId('opened'), verdict('bad', 'This audit is not valid', plainly(error), advice));
    }
  });
  return find;
}
