// Rebuilds a ballot box's state from its log. The log may hold an entry whose proof fails, if a
// worker passed it. The final list is the one that the log would give without such entries.
import { type BallotLog, readLog } from '../board/log.js';
import { sameBytes, startsWith } from '../core/bytes.js';
import { readHeader } from '../core/header.js';
import { Activity } from '../runtime/activity.js';
import { type Bytes, isBytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { inBatches } from './batches.js';
import { areSignedByVoters, batchSize, checkEntries, THIS_PROCESS } from './check.js';
import { ListHash, SUMMARY_BYTES } from './closing.js';
import type { ElectionTerms } from './election.js';
import { type Entry, readEntry } from './entry.js';
import { PollBook } from './poll-book.js';

export interface BoxContents {
  pollBook: PollBook;
  /** How many of the ballots that count are durable. */
  size: number;
  /** How many entries, from the start of the log, have proofs that this process has not checked. */
  unchecked: number;
  /** The positions in the log of the entries whose proofs have failed. */
  invalid: ReadonlySet<number>;
  summary?: Uint8Array;
  closing?: Uint8Array;
}

/** The log's entries, each with its position. A summary or a closing message stays as its bytes. */
function entriesOf(terms: ElectionTerms, log: BallotLog): AsyncGenerator<[number, Entry | Bytes]> {
  return readLog(log, (bytes) => {
    const { kind } = readHeader(bytes);
    if (startsWith(bytes, terms.headers['closing message'])) return new Uint8Array(bytes);
    return readEntry(terms, kind === 'ballot audit' ? kind : 'ballot', bytes);
  });
}

async function replay(
  terms: ElectionTerms,
  log: BallotLog,
  invalid: ReadonlySet<number>,
): Promise<BoxContents> {
  const pollBook = new PollBook(terms.manifest.replace);
  const contents: BoxContents = { pollBook, size: 0, unchecked: 0, invalid };
  for await (const [position, entry] of entriesOf(terms, log)) {
    if (isBytes(entry)) {
      contents.summary ??= entry.subarray(0, SUMMARY_BYTES);
      if (entry.length > SUMMARY_BYTES) contents.closing ??= entry;
    } else if (!contents.summary && !invalid.has(position) && !pollBook.refusalOf(entry)) {
      pollBook.add(entry);
    }
    contents.unchecked++;
  }
  return { ...contents, size: pollBook.size };
}

/**
 * The positions of the first `count` entries that their voters signed, and whose proofs fail. A
 * signature that fails is damage to the log, which must not pass for the voter's own fault.
 */
async function findInvalid(
  terms: ElectionTerms,
  log: BallotLog,
  count: number,
): Promise<Set<number>> {
  const invalid = new Set<number>();
  if (count === 0) return invalid;
  async function* unchecked(): AsyncGenerator<Entry & { position: number }> {
    for await (const [position, entry] of entriesOf(terms, log)) {
      if (isBytes(entry) || position >= count) return;
      yield { ...entry, position };
    }
  }
  const pace = { size: batchSize(terms), atOnce: THIS_PROCESS.batchesAtOnce };
  await Activity.run({}, (activity) =>
    inBatches(unchecked(), pace, async (batch) => {
      const findings = await checkEntries(terms, batch, { activity });
      for (const [at, { position }] of batch.entries())
        if (findings[at]?.error?.code === 'INVALID_PROOF') invalid.add(position);
    }),
  );
  return invalid;
}

/** Rebuilds a box from its log. It checks proofs only if the summary leaves entries out. */
export async function readContents(terms: ElectionTerms, log: BallotLog): Promise<BoxContents> {
  const contents = await replay(terms, log, new Set());
  if (!contents.summary) return contents;
  const list = new ListHash(terms);
  for await (const entry of listedIn(terms, log, contents)) list.add(entry);
  if (sameBytes(contents.summary, list.summary())) return contents;
  return replay(terms, log, await findInvalid(terms, log, contents.unchecked));
}

/** The audits and the ballots that count, each once, in the order in which they came. */
export async function* listedIn(
  terms: ElectionTerms,
  log: BallotLog,
  { pollBook, invalid }: BoxContents,
): AsyncGenerator<Entry> {
  const seen = new Set<string>();
  for await (const [position, entry] of entriesOf(terms, log)) {
    if (isBytes(entry)) return;
    const { kind, trackingCode } = entry;
    const isListed =
      pollBook.statusOf(trackingCode) === (kind === 'ballot' ? 'counted' : 'audited');
    if (!isListed || invalid.has(position) || seen.has(trackingCode)) continue;
    seen.add(trackingCode);
    yield entry;
  }
}

/** Gives the list's summary, which is final, once the log is seen to hold every entry intact. */
function checkedSummary(
  terms: ElectionTerms,
  log: BallotLog,
  contents: BoxContents,
): Promise<Bytes> {
  const hint = 'Restore it from a copy, and close again.';
  const damage = (fault: string): BlindsumError =>
    new BlindsumError('INVALID_BALLOT', `The box's log ${fault}.`, hint);
  return Activity.run({}, async (activity) => {
    const list = new ListHash(terms);
    const pace = { size: batchSize(terms), atOnce: () => 1 };
    await inBatches(listedIn(terms, log, contents), pace, async (batch) => {
      for (const entry of batch) list.add(entry);
      const altered = batch[(await areSignedByVoters(terms, batch, activity)).indexOf(false)];
      if (altered) throw damage(`has damaged the entry with the code ${altered.trackingCode}`);
    });
    const { size, audits } = contents.pollBook;
    if (list.ballots === size && list.audits === audits) return list.summary();
    throw damage(
      `gives only ${list.ballots + list.audits} of the ${size + audits} entries that count`,
    );
  });
}

/** Leaves out every entry that a trustee would refuse, and gives the summary of the rest. */
export async function finalList(
  terms: ElectionTerms,
  log: BallotLog,
  contents: BoxContents,
): Promise<{ contents: BoxContents; summary: Bytes }> {
  const summary = await checkedSummary(terms, log, contents);
  const invalid = await findInvalid(terms, log, contents.unchecked);
  if (invalid.size === 0) return { contents, summary };
  const valid = await replay(terms, log, invalid);
  return { contents: valid, summary: await checkedSummary(terms, log, valid) };
}
