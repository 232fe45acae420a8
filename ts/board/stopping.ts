// What a board does to stop its list.
import { toHex } from '../core/text.js';
import { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Submission } from './application.js';
import { type Archive, damagedLog } from './archive.js';
import { inBatches } from './batches.js';
import { checkSignatures } from './check.js';
import { checkMayClose } from './closing.js';
import type { Head, Ledger } from './ledger.js';
import { writeNotice } from './notice.js';

export function checkMayStop(ledger: Ledger): void {
  ledger.checkStage(['open', 'stopped'], 'order to close');
  checkMayClose(ledger.terms, ledger.head.list, ledger.now);
}

/** Throws unless the log still has every entry intact. A summary is final, so this comes first. */
export async function checkIntact(archive: Archive, head: Head): Promise<void> {
  const opening = await archive.opening();
  async function* submissions(): AsyncGenerator<Submission> {
    for await (const { submission } of archive.listed(head)) if (submission) yield submission;
  }
  await Activity.run({}, (activity) =>
    inBatches(submissions(), { size: 1024, atOnce: () => 2 }, async (batch) => {
      const faults = await checkSignatures(opening, batch, activity);
      const altered = batch[faults.findIndex(Boolean)];
      if (altered) throw damagedLog(`has damaged the entry with the code ${toHex(altered.code)}`);
    }),
  );
}

/** The closing message of the list as it is now, without a signature. */
export async function summaryOf(
  archive: Archive,
  ledger: Ledger,
  order: Uint8Array,
): Promise<Bytes> {
  const { rules, id } = await archive.opening();
  const { head, now: time } = ledger;
  const { size, count } = head.list;
  if (!rules.legacy)
    return writeNotice(archive.terms, 'closing', { size, count, root: ledger.root(), time, order });
  let hash = id;
  for await (const { submission, counts } of archive.listed(head))
    if (submission && (counts || submission.isAudit)) hash = rules.legacy.chain(hash, submission);
  return rules.legacy.writeSummary(count, hash);
}
