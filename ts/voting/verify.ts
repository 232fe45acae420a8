// The public verifier. It needs no secret and no table: a total m is checked by computing m·G.
import { readCode } from '../board/fields.js';
import { sameBytes } from '../core/bytes.js';
import { toHex } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { checkOptions } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { senderOf } from '../threshold/committee.js';
import { combineQuorum, readRequest } from '../threshold/decryption.js';
import { loadDecryption } from '../threshold/elgamal/key.js';
import { TrusteeError } from '../threshold/errors.js';
import { type WorkersOption, workersIn } from './check.js';
import { bytesIn, type CheckedList, mismatch, readClosedList, readOpening } from './count.js';
import { Election, type ElectionTerms } from './election.js';
import { LineReader, onLine, type RecordSource } from './line-reader.js';
import type { Line, QuestionResult } from './lines.js';
import type { BallotStatus } from './poll-book.js';

/** The options of `verifyElection`. */
export interface VerifyOptions extends CallOptions, WorkersOption {
  /** The id that the organiser published. Without it, a record is only shown to agree with itself. */
  electionId?: string | undefined;
}

/** What a record has been shown to say. */
export interface VerifiedElection {
  /** The election that the record describes. */
  election: Election;
  /** The result of each question. */
  results: QuestionResult[];
  /** How many ballots were counted. */
  ballots: number;
  /** How many audits the record has. */
  audits: number;
  /** The numbers of the trustees who decrypted. */
  trustees: number[];
  /** Whether the ballot with this code is in the record. A replaced one is not. */
  find(trackingCode: string): Exclude<BallotStatus, 'replaced'> | undefined;
}

/** The `share` lines, and the `result` line that follows them. */
async function readShares(
  reader: LineReader,
  { terms: { ceremony }, totals, list }: CheckedList,
  activity: Activity,
): Promise<{ points: Uint8Array[]; trustees: number[]; result: Line<'result'> }> {
  const options = { context: list.hash };
  const request = await readRequest(loadDecryption, ceremony, totals, options, activity);
  const shares: Uint8Array[] = [];
  const lines = new Map<number, number>();
  let line = await reader.next<'share' | 'result'>('share');
  for (; line.type === 'share'; line = await reader.next('share', 'result')) {
    const { bytes, trustee } = line;
    await reader.blaming('share', async () => {
      const share = bytesIn({ bytes });
      await ceremony.committee.read([share], 'decryption share', activity);
      if (trustee !== senderOf(share))
        throw mismatch(['trustee'], `${senderOf(share)}, who signed it`);
      if ([...lines.keys()].some((earlier) => earlier >= senderOf(share)))
        throw new BlindsumError(
          'INVALID_RECORD',
          'Shares come once for each trustee, in their order.',
        );
      lines.set(senderOf(share), reader.number);
      shares.push(share);
    });
  }
  try {
    const { opened: points, trustees } = await combineQuorum(request, shares, activity);
    return { points, trustees, result: line };
  } catch (error) {
    const at = error instanceof TrusteeError ? lines.get(error.trustee) : undefined;
    throw onLine(error, at ?? reader.number, at ? 'share' : 'result');
  }
}

const isTotal = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

async function checkResults(
  { manifest, algebra }: ElectionTerms,
  given: unknown,
  points: Uint8Array[],
  activity: Activity,
): Promise<QuestionResult[]> {
  const { questions } = manifest;
  if (!Array.isArray(given) || given.length !== questions.length)
    throw mismatch(['questions'], `a list of ${questions.length}`);
  const expected = points.values();
  const results: QuestionResult[] = [];
  for (const [index, question] of questions.entries()) {
    const { totals, blank, ...others } = given[index] ?? {};
    const path = ['questions', index];
    if (
      !Array.isArray(totals) ||
      totals.length !== question.options.length ||
      Object.keys(others).length > 0
    )
      throw mismatch(path, `${question.options.length} totals and a count of blank votes`);
    const values: unknown[] = [...totals, blank];
    const actual = await algebra.timesGenerator(
      values.map((value) => algebra.scalars.of(BigInt(isTotal(value) ? value : -1))),
      activity,
    );
    for (const [at, value] of values.entries()) {
      const isBlank = at === totals.length;
      const holds =
        isBlank && !question.blank
          ? value === 0
          : isTotal(value) &&
            sameBytes(actual[at] as Uint8Array, expected.next().value as Uint8Array);
      if (!holds)
        throw mismatch(
          isBlank ? [...path, 'blank'] : [...path, 'totals', at],
          'what the trustees decrypted',
        );
    }
    results.push({ totals, blank });
  }
  return results;
}

/**
 * Checks a published record from end to end. Any fault rejects with a `RecordError`, which names the line.
 *
 * @example
 * const { results } = await verifyElection(response.body, { electionId });
 */
export async function verifyElection(
  record: RecordSource,
  options: VerifyOptions = {},
): Promise<VerifiedElection> {
  checkOptions(options, ['electionId', 'workers', ...CALL_OPTIONS]);
  const workers = workersIn(options);
  const electionId =
    options.electionId === undefined ? undefined : readCode(options.electionId, "An election's id");
  const reader = new LineReader(record, options.signal);
  return Activity.run(options, async (activity): Promise<VerifiedElection> => {
    const terms = await readOpening(reader, activity);
    await reader.blaming('key', () => {
      if (electionId !== undefined && electionId !== toHex(terms.id))
        throw mismatch(['id'], `${electionId}: this is the record of another election`);
    });
    const count = await readClosedList(reader, terms, activity, workers);
    const { points, trustees, result } = await readShares(reader, count, activity);
    const results = await reader.blaming('result', () =>
      checkResults(terms, result.questions, points, activity),
    );
    await reader.end();
    const { list, pollBook } = count;
    const { ballots, audits } = list;
    const find = (code: string): ReturnType<VerifiedElection['find']> =>
      pollBook.statusOf(readCode(code)) as ReturnType<VerifiedElection['find']>;
    return { election: new Election(terms), results, ballots, audits, trustees, find };
  }).finally(() => reader.close());
}
