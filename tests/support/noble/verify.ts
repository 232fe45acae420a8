// A verifier of records on @noble/curves, written from docs/formats/record.md.
import type { Application, Verified } from './application.js';
import { readAuction } from './auction.js';
import { readElection } from './election.js';
import { canonical } from './json.js';
import { type Key, readKey } from './key.js';
import { Lines } from './lines.js';
import { List } from './list.js';
import { check, fromBase64, hex } from './notation.js';
import { remember } from './remember.js';
import { resume } from './resumed-auction.js';
import { Run } from './run.js';
import { readTotals, Shares } from './shares.js';
import { type Member, readRoll, readTerms, type Terms } from './terms.js';
import { verifyVersion1 } from './version-1.js';

/** What a record says before its list. */
interface Opening {
  readonly application: Application;
  readonly members: readonly Member[];
  readonly key: Key;
}

export class Refusal extends Error {
  readonly line: number;

  constructor(line: number, cause: unknown) {
    super(`line ${line}: ${cause instanceof Error ? cause.message : cause}`, { cause });
    this.line = line;
  }
}

function readApplication(kind: unknown, terms: Terms, own: object): Application {
  if (kind === 'election') return readElection(terms, own);
  check(kind === 'auction', 'the terms are of no known kind');
  const auction = readAuction(terms, own);
  return auction.resumes === null ? auction : resume(auction);
}

function readOpening(lines: Lines, first: { id: unknown; terms: unknown }): Opening {
  const { terms, kind, own } = remember(['terms', canonical(first.terms)], () =>
    readTerms(first.terms),
  );
  const application = readApplication(kind, terms, own);
  check(first.id === hex(terms.id), 'wrong board id');
  const members = readRoll(terms, () => lines.take('roll', 'members').members);
  const line = lines.take('key', 'id', 'joins', 'deals', 'confirmations');
  const key = readKey(terms, line);
  check(line.id === hex(key.id), 'wrong key id');
  return { application, members, key };
}

function readList(lines: Lines, { application, members, key }: Opening): List<unknown> {
  const list = new List(key, application, members);
  for (;;) {
    for (const { bytes } of lines.takeAll('replacement', 'bytes'))
      list.addReplacement(fromBase64(bytes));
    const line = lines.takeIf(application.entryType, 'code', 'counts', 'bytes');
    if (!line) return list;
    list.addEntry(fromBase64(line.bytes), line);
  }
}

function readRecord(lines: Lines): Verified {
  const old = lines.takeIf('manifest', 'id', 'manifest');
  if (old) return verifyVersion1(lines, { id: old.id, value: old.manifest }, true);
  const first = lines.take('terms', 'id', 'terms');
  if (Object(first.terms).version === 1)
    return verifyVersion1(lines, { id: first.id, value: first.terms }, false);

  const opening = readOpening(lines, first);
  const { application, key } = opening;
  const list = readList(lines, opening);
  const close = lines.take('close', 'count', 'bytes');
  list.close(fromBase64(close.bytes), close.count);
  for (const { bytes } of lines.takeAll('complaint', 'bytes')) list.addComplaint(fromBase64(bytes));

  const { hash, counted, voidPositions } = list;
  const shares = new Shares(key, hash, application.totals(counted));
  for (const { trustee, bytes } of lines.takeAll('share', 'trustee', 'bytes'))
    shares.addRelease(trustee, fromBase64(bytes));
  const points = shares.unmask();
  const run = application.hasRun ? new Run(key, hash, lines) : undefined;
  const resultOf = application.finish(counted, run);
  const last = lines.take('result', 'totals', 'result');
  const result = resultOf(readTotals(last.totals, points));
  check(canonical(last.result) === canonical(result), 'wrong result');
  lines.end();
  const ids = { id: hex(key.terms.id), keyId: hex(key.id) };
  return { ...ids, counted: counted.length, voided: voidPositions.length, result };
}

/** Checks a whole record, and throws a `Refusal` at the first line that is wrong. */
export function verifyRecord(record: string): Verified {
  const lines = new Lines(record);
  try {
    return readRecord(lines);
  } catch (cause) {
    throw new Refusal(lines.number, cause);
  }
}
