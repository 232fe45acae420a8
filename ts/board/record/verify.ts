// The public verifier. It needs no secret and no table: a total m is checked by computing m·G.
import { sameBytes } from '../../core/bytes.js';
import { toHex } from '../../core/text.js';
import { Activity, type CallOptions } from '../../runtime/activity.js';
import { asList } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';
import { TrusteeError } from '../../threshold/errors.js';
import type { ApplicationOf } from '../application.js';
import { type WorkersOption, workersIn } from '../check.js';
import type { Objection } from '../complaint.js';
import { checkCanonical, readCode } from '../fields.js';
import type { EntryStatus } from '../list.js';
import { decodeMessages } from '../opening.js';
import { encodeReceipt, type Receipt } from '../receipt.js';
import { type Release, readRelease } from '../release.js';
import { replayRun, unmaskTotals } from './ending.js';
import { LineReader, onLine, type RecordSource } from './line-reader.js';
import { bytesIn, type Line, mismatch } from './lines.js';
import { type CheckedList, readClosedList, readComplaints, readHead } from './read.js';
import { weighComplaint } from './weigh.js';

const MAX_RESULT_LENGTH = 2 ** 26;

/** The options that every verifier of a record takes. */
export interface RecordOptions extends CallOptions, WorkersOption {
  /** Signed receipts that the list must bear out. */
  receipts?: Iterable<Receipt> | undefined;
}

/** What a closed list has been shown to hold, apart from its entries' contents. */
export interface Turnout {
  /** The fingerprint of the terms and the key: an election's or an auction's `id`. */
  keyId: string;
  /** How many entries count. */
  counted: number;
  /** How many entries were replaced by a later one of their sender. */
  replaced: number;
  /** How many do not count, since their own senders signed a proof that fails. */
  voided: number;
  /** How many credentials the organiser replaced. */
  replacedCredentials: number;
  /** Whose they were, by number on the roll from 0. The organiser could have sent in their place. */
  replacedMembers: number[];
  /** When the list closed, in ISO 8601, as whoever closed it stated. Version 1 has null. */
  closedAt: string | null;
  /** What senders complained of after the close. */
  objections: Objection[];
}

/** What every verified record says, whatever its application. */
export interface VerifiedList extends Turnout {
  /** The numbers of the trustees who decrypted. */
  trustees: number[];
  /** Each trustee whose owner stated that others were gone, which lowered the endorsements needed. */
  statements: { trustee: number; gone: number[] }[];
  /** What became of the entry with this code, if the record has it. */
  find(code: string): EntryStatus | 'void' | 'audited' | undefined;
}

export interface Verification {
  list: CheckedList;
  result: unknown;
  /** What the run opened. */
  joint: unknown;
  verified: VerifiedList;
}

export function turnoutOf(list: CheckedList, objections: Objection[]): Turnout {
  const { size, voided, audits, closing, opening } = list;
  return {
    keyId: toHex(opening.id),
    counted: size.count - voided.size,
    replaced: size.size - size.count - size.replacements - audits,
    voided: voided.size,
    replacedCredentials: size.replacements,
    replacedMembers: [...list.replacedMembers].sort((a, b) => a - b),
    closedAt: opening.rules.legacy ? null : new Date(closing.time).toISOString(),
    objections,
  };
}

async function readShares(
  reader: LineReader,
  list: CheckedList,
  activity: Activity,
): Promise<{ releases: Release[]; points: Uint8Array[] }> {
  const releases: Release[] = [];
  const lines = new Map<number, number>();
  let line: Line<'share'> | undefined = await reader.next('share');
  for (; line; line = await reader.nextIf('share')) {
    const given = line;
    await reader.blaming('share', async () => {
      const release = await readRelease(list.opening, bytesIn(given), activity);
      const { trustee } = release;
      if (given.trustee !== trustee) throw mismatch(['trustee'], `${trustee}, who signed it`);
      if (trustee <= (releases.at(-1)?.trustee ?? 0)) {
        const problem = 'Shares come once for each trustee, in their order.';
        throw new BlindsumError('INVALID_RECORD', problem);
      }
      lines.set(trustee, reader.number);
      releases.push(release);
    });
  }
  try {
    return { releases, points: await unmaskTotals(list, releases, activity) };
  } catch (error) {
    const at = error instanceof TrusteeError ? lines.get(error.trustee) : undefined;
    throw onLine(error, at ?? reader.number, at ? 'share' : undefined);
  }
}

async function readRun(
  reader: LineReader,
  list: CheckedList,
  activity: Activity,
): Promise<unknown> {
  const line = await reader.next('run');
  let what = 'run';
  const get = async (trustee: number, _: number, name: string): Promise<Uint8Array> => {
    const turn = await reader.next('turn');
    what = name;
    if (turn.trustee !== trustee) throw mismatch(['trustee'], `${trustee}, whose turn it is`);
    return bytesIn(turn);
  };
  try {
    const offers = decodeMessages(line.offers as string[], 'offers');
    return (await replayRun(list, offers, get, activity)).joint;
  } catch (error) {
    throw onLine(error, reader.number, what);
  }
}

const isTotal = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

async function checkTotals(
  { opening: { algebra } }: CheckedList,
  given: unknown,
  points: Uint8Array[],
  activity: Activity,
): Promise<number[]> {
  if (!Array.isArray(given) || given.length !== points.length)
    throw mismatch(['totals'], `a list of ${points.length}`);
  if (given.length === 0) return [];
  const scalars = given.map((value) => algebra.scalars.of(BigInt(isTotal(value) ? value : 0)));
  const actual = await algebra.timesGenerator(scalars, activity);
  const wrong = points.findIndex(
    (point, at) => !isTotal(given[at]) || !sameBytes(point, actual[at] as Uint8Array),
  );
  if (wrong < 0) return given;
  throw mismatch(['totals', wrong], 'what the trustees decrypted');
}

async function readResult(
  reader: LineReader,
  list: CheckedList,
  { points, joint }: { points: Uint8Array[]; joint: unknown },
  activity: Activity,
): Promise<unknown> {
  const line = await reader.next('result');
  return reader.blaming('result', async () => {
    const all = [...points, ...(list.count.totalsOpened?.(joint) ?? [])];
    const result = list.count.result(await checkTotals(list, line.totals, all, activity), joint);
    checkCanonical(line.result, result, 'result', 'what the trustees decrypted');
    return result;
  });
}

function finderOf({ list, voided }: CheckedList): VerifiedList['find'] {
  return (given) => {
    const code = readCode(given);
    if (voided.has(code)) return 'void';
    return list.statusOf(code) ?? (list.placementOf(code)?.isAudit ? 'audited' : undefined);
  };
}

/** Checks a whole record. `id`, if given, must be the id of its terms or of its key. */
export async function verifyRecordOf(
  applicationOf: ApplicationOf,
  record: RecordSource,
  options: RecordOptions & { id: string | undefined },
): Promise<Verification> {
  const workers = workersIn(options);
  const receipts = asList(options.receipts ?? [], 'receipts');
  const reader = new LineReader(record, options.signal);
  const verify = async (activity: Activity): Promise<Verification> => {
    const head = await readHead(reader, applicationOf, activity);
    const { terms, id } = head.opening;
    if (options.id !== undefined && ![id, terms.id].map(toHex).includes(options.id)) {
      const truth = `${options.id}: this is the record of another ${terms.application.words.event}`;
      throw onLine(mismatch(['id'], truth), reader.number, 'key');
    }
    const held = receipts.map((receipt) => encodeReceipt(terms, receipt));
    const list = await readClosedList(reader, head, activity, workers);
    for (const receipt of held) await weighComplaint(list, receipt);
    const objections = await readComplaints(reader, (bytes) => weighComplaint(list, bytes));
    reader.maxLength = MAX_RESULT_LENGTH;
    const { releases, points } = await readShares(reader, list, activity);
    const joint = terms.hasRun ? await readRun(reader, list, activity) : undefined;
    const result = await readResult(reader, list, { points, joint }, activity);
    await reader.end();
    const verified = {
      ...turnoutOf(list, objections),
      trustees: releases.map(({ trustee }) => trustee),
      statements: releases.flatMap(({ trustee, gone }) => (gone[0] ? [{ trustee, gone }] : [])),
      find: finderOf(list),
    };
    return { list, result, joint, verified };
  };
  return Activity.run(options, verify).finally(() => reader.close());
}
