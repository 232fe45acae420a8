// Writes a board's record from its log, a line at a time.
import { fromText, toHex, toText } from '../../core/text.js';
import type { Archive } from '../archive.js';
import { type Head, KEYS } from '../ledger.js';
import { keyJsonOf } from '../opening.js';
import { pageCount } from '../roll.js';
import { shareLine } from './ending.js';
import { writeLine } from './lines.js';

/** What a board stores of its result: the values, and which messages prove them. */
export interface StoredResult {
  totals: number[];
  result: unknown;
  /** The trustees whose releases hold. */
  trustees: number[];
  /** The run that was completed, with the sender of each of its parts in the verifier's order. */
  run: { id: string; offers: string[]; senders: number[] } | null;
}

/** The record up to the complaints, which is what trustees check. */
export async function* closedRecord(archive: Archive, head: Head): AsyncGenerator<string> {
  const { json, id, application } = archive.terms;
  yield writeLine({ type: 'terms', id: toHex(id), terms: json });
  // Terms of version 1 hold their members.
  const pages = json.roll && json.version !== 1 ? pageCount(json.roll) : 0;
  for (let page = 0; page < pages; page++)
    yield writeLine({ type: 'roll', members: (await archive.page(page))?.members });
  yield writeLine({ type: 'key', ...keyJsonOf(await archive.opening()) });
  const type = application.words.entry;
  for await (const { submission, counts, bytes } of archive.listed(head)) {
    if (!submission) yield writeLine({ type: 'replacement', bytes: toText(bytes) });
    // A list of version 1 leaves out what was replaced.
    else if (json.version !== 1 || counts || submission.isAudit)
      yield writeLine({ type, code: toHex(submission.code), counts, bytes: toText(bytes) });
  }
  yield writeLine({ type: 'close', count: head.list.count, bytes: head.stop?.text });
  for (const bytes of await archive.complaints(head.complaints))
    yield writeLine({ type: 'complaint', bytes });
}

export async function* recordEnding(archive: Archive): AsyncGenerator<string> {
  const [stored] = await archive.notes<StoredResult>([KEYS.result]);
  const { totals, result, trustees, run } = stored as StoredResult;
  const releases = await archive.texts('release');
  for (const trustee of trustees)
    yield shareLine(trustee, fromText(releases[trustee - 1] as string));
  if (run) {
    yield writeLine({ type: 'run', offers: run.offers });
    const sent = new Map<number, number>();
    for (const trustee of run.senders) {
      const part = sent.get(trustee) ?? 0;
      sent.set(trustee, part + 1);
      const bytes = (await archive.entryAt(KEYS.part(run.id, trustee, part))) as Uint8Array;
      yield writeLine({ type: 'turn', trustee, bytes: toText(bytes) });
    }
  }
  yield writeLine({ type: 'result', totals, result });
}
