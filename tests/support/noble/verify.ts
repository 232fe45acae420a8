// An election verifier on @noble/curves, written from docs/formats/record.md. This is "The file".
import { readAudit, readBallot } from './ballot.js';
import { fields, whole } from './json.js';
import { type Election, readKey } from './key.js';
import { readManifest } from './manifest.js';
import { check, fromBase64 } from './notation.js';
import { type QuestionResult, Tally } from './tally.js';

export interface Verified {
  readonly id: string;
  readonly ballots: number;
  readonly questions: QuestionResult[];
}

export class Refusal extends Error {
  readonly line: number;

  constructor(line: number, cause: unknown) {
    super(`line ${line}: ${cause instanceof Error ? cause.message : cause}`, { cause });
    this.line = line;
  }
}

/** The lines that are not empty, in turn. */
class Lines {
  /** That of the line in hand, from 1. */
  number = 0;
  readonly #texts: string[];

  constructor(record: string) {
    this.#texts = record.split('\n').map((text) => text.trim());
  }

  #nextIndex(): number {
    return this.#texts.findIndex((text, index) => index >= this.number && text !== '');
  }

  /** The next line, if it has this type. */
  takeIf<Name extends string>(type: string, ...names: Name[]): Record<Name, unknown> | undefined {
    const [before, index] = [this.number, this.#nextIndex()];
    if (index < 0) return undefined;
    this.number = index + 1;
    const text = this.#texts[index] ?? '';
    const json = JSON.parse(text);
    const tokens = (source: string): string => source.replace(/"(\\.|[^"\\])*"|\s/g, '');
    check(
      tokens(text) === tokens(JSON.stringify(json)),
      'a field is repeated, or a number misspelt',
    );
    if (json?.type === type) return fields(json, 'type', ...names);
    this.number = before;
    return undefined;
  }

  take<Name extends string>(type: string, ...names: Name[]): Record<Name, unknown> {
    const line = this.takeIf(type, ...names);
    if (line) return line;
    this.end(`a ${type} line belongs here`);
    this.number++;
    throw new Error(`the record ends before its ${type} line`);
  }

  end(fault: string): void {
    const index = this.#nextIndex();
    if (index < 0) return;
    this.number = index + 1;
    throw new Error(fault);
  }
}

function readOpening(lines: Lines): Election {
  const first = lines.take('manifest', 'id', 'manifest');
  const manifest = readManifest(first.manifest);
  check(first.id === manifest.id.toString('hex'), 'wrong manifest id');
  const second = lines.take('key', 'id', 'deals', 'confirmations');
  const election = readKey(manifest, second);
  check(second.id === election.id.toString('hex'), 'wrong election id');
  return election;
}

function readRecord(lines: Lines): Verified {
  const election = readOpening(lines);
  const tally = new Tally(election);
  for (;;) {
    const ballot = lines.takeIf('ballot', 'code', 'bytes');
    const line = ballot ?? lines.takeIf('audit', 'code', 'bytes');
    if (!line) break;
    const vote = (ballot ? readBallot : readAudit)(election, fromBase64(line.bytes));
    check(line.code === vote.code.toString('hex'), 'wrong tracking code');
    if (ballot) tally.addBallot(vote);
    else tally.addAudit(vote);
  }

  const close = lines.take('close', 'ballots', 'bytes');
  check(close.ballots === tally.ballots, 'wrong number of ballots');
  tally.close(fromBase64(close.bytes));
  for (;;) {
    const share = lines.takeIf('share', 'trustee', 'bytes');
    if (!share) break;
    const trustee = whole(share.trustee, 1, election.manifest.trustees.length);
    tally.addShare(trustee, fromBase64(share.bytes));
  }

  const questions = tally.readResult(lines.take('result', 'questions').questions);
  lines.end('a line follows the result');
  return { id: election.id.toString('hex'), ballots: tally.ballots, questions };
}

function namingTheLine<T>(record: string, read: (lines: Lines) => T): T {
  const lines = new Lines(record);
  try {
    return read(lines);
  } catch (cause) {
    throw new Refusal(lines.number, cause);
  }
}

/** Checks the first two lines of a record. */
export const readElection = (record: string): Election => namingTheLine(record, readOpening);

/** Checks a whole record, and throws a `Refusal` at the first line that is wrong. */
export const verifyRecord = (record: string): Verified => namingTheLine(record, readRecord);
