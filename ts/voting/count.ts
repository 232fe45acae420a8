// Reads a record up to its closing line. It checks every line, and adds up the ballots as it goes.
// Trustees, the tally and the verifier all start with this.
import { concatenateAll } from '../core/bytes.js';
import { formByte } from '../core/ciphertext.js';
import { WORKING } from '../core/groups.js';
import { readHeader, writeHeader } from '../core/header.js';
import { decodeText, toHex } from '../core/text.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, type Path, phrase } from '../runtime/errors.js';
import { inBatches } from './batches.js';
import { type BallotWorkers, batchSize, THIS_PROCESS } from './check.js';
import { checkClosing, checkMinBallots, ListHash } from './closing.js';
import { type ElectionJson, type ElectionTerms, termsFromText } from './election.js';
import { type Entry, entryBytes, readEntry } from './entry.js';
import { type LineReader, onLine } from './line-reader.js';
import type { Line } from './lines.js';
import { checkManifest, type Manifest } from './manifest.js';
import { PollBook } from './poll-book.js';

/** A closed list of ballots, all of them checked. */
export interface CheckedList {
  terms: ElectionTerms;
  list: ListHash;
  pollBook: PollBook;
  /** The weighted sum of each of a ballot's ciphertexts. */
  totals: Uint8Array[];
}

/** An entry with its line's number, and the name that an error calls it, such as "ballot 3". */
interface Listed {
  entry: Entry;
  line: number;
  what: string;
}

/** The longest second line, which holds the DKG messages of up to 100 trustees. */
const SPARE_LINE_LENGTH = 2 ** 21;

export function mismatch(field: Path, truth: string): BlindsumError {
  return new BlindsumError('INVALID_RECORD', phrase`Its "${field}" is not ${truth}.`);
}

export const bytesIn = (line: { bytes: unknown }): Bytes =>
  decodeText(line.bytes, 'Its "bytes"', 'INVALID_RECORD');

/** Reads and checks a record's first two lines, which hold the manifest and the key. */
export async function readOpening(reader: LineReader, activity: Activity): Promise<ElectionTerms> {
  const first = await reader.next('manifest');
  const checkedManifest = await reader.blaming('manifest', async () => {
    const checked = await checkManifest(first.manifest as Manifest);
    if (first.id !== toHex(checked.manifestHash))
      throw mismatch(['id'], 'the hash of its manifest: one of them was changed');
    return checked;
  });
  reader.maxLength = SPARE_LINE_LENGTH;
  const second = await reader.next('key');
  const terms = await reader.blaming('key', () =>
    termsFromText(checkedManifest, second as Omit<ElectionJson, 'manifest'>, activity),
  );
  reader.maxLength += 2 * entryBytes(terms, 'ballot');
  return terms;
}

/** Checks a batch, and gives the weighted sums of its ballots: none if it has only audits. */
async function addUp(
  terms: ElectionTerms,
  batch: Listed[],
  activity: Activity,
  workers: BallotWorkers,
): Promise<Uint8Array[]> {
  const { publicKey } = terms.ceremony;
  const { voters } = terms.manifest;
  const findings = await workers.checkEntries(
    terms,
    batch.map(({ entry }) => entry),
    { activity, wantsPoints: true },
  );
  const rows: Uint8Array[] = [];
  const weights: number[] = [];
  for (const [at, { entry, line, what }] of batch.entries()) {
    const { error, points } = findings[at] ?? {};
    if (error) throw onLine(error, line, what);
    if (!points) continue;
    rows.push(points);
    weights.push(voters[entry.voter]?.weight as number);
  }
  if (rows.length === 0) return [];

  // The points come decoded from the check, which spares a square root for each.
  const front = concatenateAll([
    writeHeader({ ...readHeader(publicKey.toBytes()), kind: 'ciphertext' }),
    formByte(WORKING),
  ]);
  const length = 2 * terms.algebra.group.pointBytes[WORKING];
  const isWeighted = weights.some((weight) => weight !== 1);
  const sums: Uint8Array[] = [];
  for (let start = 0; sums.length < terms.width; start += length) {
    const column = rows.map((row) => concatenateAll([front, row.subarray(start, start + length)]));
    sums.push(await (isWeighted ? publicKey.dot(column, weights) : publicKey.sum(column)));
  }
  activity.advance(rows.length / voters.length);
  return sums;
}

function addEntry({ terms, list, pollBook }: CheckedList, line: Line<'ballot' | 'audit'>): Entry {
  const entry = readEntry(terms, line.type === 'ballot' ? 'ballot' : 'ballot audit', bytesIn(line));
  if (line.code !== entry.trackingCode)
    throw mismatch(['code'], 'the tracking code of its bytes: one of them was changed');
  const refusal = pollBook.refusalOf(entry);
  if (refusal) throw refusal;
  pollBook.add(entry);
  list.add(entry);
  return entry;
}

/** Reads the ballots, the audits and the closing line. A failure is the earliest line's. */
export async function readClosedList(
  reader: LineReader,
  terms: ElectionTerms,
  activity: Activity,
  workers = THIS_PROCESS,
): Promise<CheckedList> {
  const { publicKey } = terms.ceremony;
  const count: CheckedList = {
    terms,
    list: new ListHash(terms),
    pollBook: new PollBook(false),
    totals: [],
  };
  const { list, totals } = count;
  let line = await reader.next('ballot', 'audit', 'close');
  async function* entries(): AsyncGenerator<Listed> {
    for (; line.type !== 'close'; line = await reader.next('ballot', 'audit', 'close')) {
      const what = `${line.type} ${1 + (line.type === 'ballot' ? list.ballots : list.audits)}`;
      const given = line;
      const entry = await reader.blaming(what, () => addEntry(count, given));
      yield { entry, line: reader.number, what };
    }
  }
  const pace = { size: batchSize(terms), atOnce: () => workers.batchesAtOnce() };
  await inBatches(entries(), pace, async (batch) => {
    for (const [at, sum] of (await addUp(terms, batch, activity, workers)).entries())
      totals[at] = totals[at] ? publicKey.add(totals[at], sum) : sum;
  });

  const closing = line as Line<'close'>;
  await reader.blaming('close', async () => {
    await checkClosing(terms, bytesIn(closing), list.summary(), activity);
    if (closing.ballots !== list.ballots)
      throw mismatch(['ballots'], `${list.ballots}, the number above it`);
    checkMinBallots(terms, list.ballots);
  });
  return count;
}
