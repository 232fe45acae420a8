// How a board takes ballots and bids: it checks a batch, and then places it in one transaction.
import { toHex } from '../core/text.js';
import { Activity } from '../runtime/activity.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Sent, Submission } from './application.js';
import type { Archive } from './archive.js';
import { type BallotWorkers, checkEntries } from './check.js';
import type { Ledger } from './ledger.js';
import { type EntryStatus, keysOf } from './list.js';

/** Where a board has put an entry. */
export interface Admitted {
  position: number;
  status: EntryStatus;
  /** The root of the list up to it. It is missing if the list had the entry already. */
  root?: Uint8Array;
  /** The sender's number on the roll. */
  number: number | null;
  /** The code of the entry that no longer counts. */
  replaces?: string | undefined;
}

/** Runs `work`, and gives its refusal in place of throwing it. */
function orRefusal<T>(work: () => T): T | BlindsumError {
  try {
    return work();
  } catch (error) {
    if (error instanceof BlindsumError) return error;
    throw error;
  }
}

/** Throws unless the board is open, or has this entry already. */
function checkOpenTo(ledger: Ledger, { code }: Submission): void {
  if (ledger.stage !== 'open' && !ledger.list.statusOf(toHex(code)))
    ledger.checkStage(['open'], `more ${ledger.terms.application.words.entry}s`);
}

/** For each entry, why it must be refused. No work is spent on one that the index rules out. */
export async function screen(
  archive: Archive,
  submissions: readonly Submission[],
  workers?: BallotWorkers,
  now?: number,
): Promise<(BlindsumError | undefined)[]> {
  const opening = await archive.opening();
  const ledger = await archive.ledger(submissions.flatMap(keysOf), now);
  const batch = submissions.map((submission) =>
    orRefusal((): Sent => {
      checkOpenTo(ledger, submission);
      return { submission, sender: ledger.list.standingOf(submission.point) };
    }),
  );
  const known = batch.flatMap((item) => (item instanceof BlindsumError ? [] : [item]));
  const faults = await Activity.run({}, (activity) =>
    checkEntries(opening, known, activity, workers),
  );
  const next = faults.values();
  return batch.map((item) => (item instanceof BlindsumError ? item : next.next().value));
}

/** Adds a checked entry to the list and the log, unless they have it. Its notes must be loaded. */
export function admit(ledger: Ledger, submission: Submission): Admitted | BlindsumError {
  return orRefusal(() => {
    const { list, head } = ledger;
    const code = toHex(submission.code);
    const status = list.statusOf(code);
    if (status) {
      const { number } = list.standingOf(submission.point);
      return { position: list.placementOf(code)?.position as number, status, number };
    }
    checkOpenTo(ledger, submission);
    const position = head.list.size;
    const { number, last } = list.add(submission, head.length);
    ledger.addLeaf(submission.code);
    ledger.append(submission.bytes);
    return { position, status: 'counted', root: ledger.root(), number, replaces: last?.code };
  });
}
