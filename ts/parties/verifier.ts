import { readCode } from '../board/fields.js';
import type { RecordSource } from '../board/record/line-reader.js';
import { type RecordOptions, type VerifiedList, verifyRecordOf } from '../board/record/verify.js';
import type { Member } from '../board/roll.js';
import type { Terms } from '../board/terms.js';
import { toHex } from '../core/text.js';
import { CALL_OPTIONS } from '../runtime/activity.js';
import { checkOptions } from '../runtime/arguments.js';
import { applicationOf } from './applications.js';

/** What a record of any kind has been shown to say. */
export interface VerifiedRecord extends VerifiedList {
  /** The board's id. */
  id: string;
  /** Its terms, whose `kind` says what the result is. */
  terms: Terms;
  /** The roll, or null if anyone could send an entry. */
  members: readonly Member[] | null;
  /** The result, as the record's last line has it. */
  result: unknown;
}

/**
 * Checks the record of an election, an auction or a survey from end to end, with no secret. Without
 * the board's `id`, a record is only shown to agree with itself. A fault rejects with a `RecordError`.
 */
export async function verifyRecord(
  record: RecordSource,
  options: RecordOptions & { id?: string | undefined } = {},
): Promise<VerifiedRecord> {
  checkOptions(options, ['id', 'receipts', 'workers', ...CALL_OPTIONS]);
  const id = options.id === undefined ? undefined : readCode(options.id, "A board's id");
  const { list, result, verified } = await verifyRecordOf(applicationOf, record, {
    ...options,
    id,
  });
  const { terms } = list.opening;
  const members = list.roll?.members ?? null;
  return { ...verified, id: toHex(terms.id), terms: terms.json, members, result };
}
