// Builds a board's log and index from entries that were stored elsewhere: in a log of two functions,
// or by an earlier release. Every entry keeps its place, even one that the list's rules pass over.
import { readHeader } from '../core/header.js';
import { Activity } from '../runtime/activity.js';
import { asBytes } from '../runtime/arguments.js';
import { BlindsumError, describeCause } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { admit, screen } from './admission.js';
import type { CheckedTerms, Submission } from './application.js';
import { Archive } from './archive.js';
import { handlerOf } from './board.js';
import { readClosing } from './closing.js';
import type { Ledger } from './ledger.js';
import { keysOf } from './list.js';
import { pageNotices, readNotice, writeNotice } from './notice.js';
import { OWN_NOTICES, takeClosing, takeSummary } from './notices.js';
import type { Opening } from './opening.js';
import type { Handler } from './relay.js';
import type { BoardLog } from './storage.js';

const BATCH_SIZE = 256;
/** What was stored came in time, so it is judged as if no closing time had come. */
const THEN = 0;

/** The entries with which a board's log starts, up to its key. */
export function* openingEntries({ terms, joins, ceremony }: Opening): Generator<Uint8Array> {
  if (terms.json.roll && !terms.roll) {
    const { event, sender } = terms.application.words;
    const problem = `This copy of the ${event} is a ${sender}'s, and lacks the list of ${sender}s.`;
    throw new BlindsumError('INVALID_ARGUMENT', problem, "Use the organiser's.");
  }
  yield writeNotice(terms, 'terms', { json: JSON.stringify(terms.json) });
  yield* pageNotices(terms);
  yield* joins;
  for (const { bytes } of [...ceremony.deals, ...ceremony.confirmations]) yield bytes;
}

async function commit(ledger: Ledger): Promise<void> {
  if (await ledger.commit()) return;
  const problem = 'Another process wrote to the board while it was being restored.';
  throw new BlindsumError('UNAVAILABLE', problem, 'Try again.');
}

async function restoreSubmissions(archive: Archive, batch: Submission[]): Promise<void> {
  if (batch.length === 0) return;
  // Version 1 left an entry with a bad proof out of its list, where today it stays as a void one.
  const faults =
    archive.terms.json.version === 1 ? await screen(archive, batch, undefined, THEN) : [];
  const ledger = await archive.ledger(batch.flatMap(keysOf), THEN);
  for (const [at, submission] of batch.entries()) {
    const { length } = ledger.head;
    if (faults[at]?.code !== 'INVALID_PROOF') admit(ledger, submission);
    if (ledger.head.length === length) ledger.append(submission.bytes);
  }
  await commit(ledger);
  await yieldIfDue();
}

async function restoreMessage(archive: Archive, bytes: Uint8Array): Promise<void> {
  const { terms } = archive;
  const ledger = await archive.ledger([], THEN);
  let handler = handlerOf(terms, bytes) ?? (OWN_NOTICES[readNotice(terms, bytes).type] as Handler);
  if (handler === takeClosing && readClosing(await archive.opening(), bytes).signature.length === 0)
    handler = takeSummary;
  await Activity.run({}, (activity) => handler({ archive, ledger, bytes, activity })).catch(
    (error) => {
      // A second box on the same log may have written what was no longer due.
      if (!(error instanceof BlindsumError && error.code === 'WRONG_STATE')) throw error;
    },
  );
  ledger.append(bytes);
  await commit(ledger);
}

const MESSAGE_KINDS = ['notice', 'trustee message', 'closing message'];

/**
 * Appends entries to a board's log. It checks no proof of a ballot or a bid again: trustees will.
 * `name` is what an error calls their source, such as "its log".
 */
export async function restore(
  terms: CheckedTerms,
  log: BoardLog,
  entries: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  name: string,
): Promise<void> {
  const archive = new Archive(terms, log);
  const batch: Submission[] = [];
  let number = 1;
  try {
    for await (const given of entries) {
      const bytes = asBytes(given, 'An entry');
      const isMessage = MESSAGE_KINDS.includes(readHeader(bytes).kind);
      if (!isMessage) batch.push((await archive.opening()).rules.read(bytes));
      if (isMessage || batch.length === BATCH_SIZE)
        await restoreSubmissions(archive, batch.splice(0));
      if (isMessage) await restoreMessage(archive, bytes);
      number++;
    }
    await restoreSubmissions(archive, batch);
  } catch (cause) {
    const place = `The box could not read entry ${number} of ${name}`;
    if (cause instanceof BlindsumError) throw cause.with({ place, cause });
    throw new BlindsumError('UNAVAILABLE', `${place}: ${describeCause(cause)}`, { cause });
  }
}
