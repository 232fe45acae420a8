// What a ledger remembers of each issue, so that a repeated one makes no more money.
import { concatenate, sameBytes } from '../core/bytes.js';
import { toHex } from '../core/text.js';
import { readContext } from '../proofs/context.js';
import { Transcript } from '../proofs/transcript.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import type { AccountKey, LedgerTerms } from './terms.js';

/** Every issue's record, by the hexadecimal digits of its name. */
export type Issues = Map<string, Uint8Array>;

export const MAX_ISSUES = 10_000_000;

/** A record is a hash that names the issue, and then one of its owner and amount. */
const NAME_BYTES = 16;
const CONTENTS_BYTES = 8;
export const ISSUE_BYTES = NAME_BYTES + CONTENTS_BYTES;

export function readIssueId(id: unknown): Bytes {
  const bytes = readContext(id, 'id');
  if (bytes.length > 0) return bytes;
  throw invalid(phrase`The ${['id']} is empty.`, 'Give each issue its own.');
}

/** The record of an issue. One with no id is named by its owner and amount. */
export function issueRecord(
  terms: LedgerTerms,
  owner: AccountKey,
  amount: bigint,
  id: Uint8Array | undefined,
): Bytes {
  const { algebra } = terms.module;
  const contents = Transcript.hash(algebra, 'payments/issue', [owner.point, amount]);
  const name = id ? Transcript.hash(algebra, 'payments/issue-id', [id]) : contents;
  return concatenate(name.subarray(0, NAME_BYTES), contents.subarray(0, CONTENTS_BYTES));
}

const nameOf = (record: Uint8Array): string => toHex(record.subarray(0, NAME_BYTES));

export function remember(issues: Issues, record: Uint8Array): void {
  issues.set(nameOf(record), record);
}

/** Whether an issue was made before. It throws if the id is another's, or the ledger is full. */
export function wasIssued(issues: Issues, record: Uint8Array): boolean {
  const earlier = issues.get(nameOf(record));
  if (earlier && !sameBytes(earlier, record)) {
    const problem = 'An issue to another owner, or of another amount, has this id.';
    throw new BlindsumError('WRONG_STATE', problem, 'Give each issue its own.');
  }
  if (!earlier && issues.size >= MAX_ISSUES) {
    const problem = `A ledger takes ${MAX_ISSUES} issues at most.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Start another.');
  }
  return earlier !== undefined;
}
