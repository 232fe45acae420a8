// The messages that pass through Redis, before they are sealed (docs/formats.md). Bytes are base64,
// and integers decimal strings.
import { concatenate } from '../../core/bytes.js';
import type { GroupName } from '../../core/groups.js';
import { readErrorRecord } from '../../core/wire.js';
import { readTableHeader, writeParameters } from '../../dlog/format.js';
import { TABLE_HEADER_BYTES, type TablePlan } from '../../dlog/layout.js';
import { BlindsumError, describeCause, type ErrorRecord } from '../../runtime/errors.js';
import type { EntryKind } from '../../voting/entry.js';
import type { Question } from '../../voting/question.js';

/** Every worker takes from these, and from one more for each of its tables. */
export const COMMON_QUEUES = ['solve', 'ballots', 'piece'] as const;
export const MAX_JOB_POINTS = 1024;

/** A worker's word that it is there. */
export interface Offer {
  id: string;
  /** Jobs that it runs at once, from each queue. */
  slots: number;
  /** From `nameOf`. */
  tables: string[];
}

export interface SearchJob {
  group: GroupName;
  /** Without one, the built-in table. */
  table?: string | undefined;
  points: string[];
  min: string;
  max: string;
}

export interface BallotsJob {
  election: { id: string; key: string; questions: readonly Question[] };
  entries: { kind: EntryKind; bytes: string }[];
  wantsPoints: boolean;
}

export interface Jobs {
  /** Values of points. A miss is an error. */
  solve: { input: SearchJob; output: string[] };
  /** One stretch of longer searches. A miss is `null`. */
  scan: { input: SearchJob; output: (string | null)[] };
  ballots: { input: BallotsJob; output: { error?: ErrorRecord; points?: string }[] };
  /** The hashes of one piece of a kangaroo table. */
  piece: { input: { table: string; number: number }; output: string };
}

export type Kind = keyof Jobs;

/** The data of a BullMQ job. */
export interface Order {
  /** No other job ever has it, so a reply that names it answers this input and no other. */
  id: string;
  caller: string;
  kind: Kind;
  input: unknown;
}

export type Reply = { id: string } & ({ output: unknown } | { error: ErrorRecord });

// Unlike `toText` these are not constant-time, and neither is the search that the points go to.
export const encode = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString('base64');
export const decode = (text: string): Uint8Array => new Uint8Array(Buffer.from(text, 'base64'));

/** The parameters in a table's header, in hex. Tables of one name give the same answers. */
export const nameOf = (plan: TablePlan): string =>
  Buffer.from(writeParameters(plan)).toString('hex');

export function planNamed(name: string): TablePlan {
  const header = concatenate(Buffer.from(name, 'hex'), new Uint8Array(TABLE_HEADER_BYTES));
  return readTableHeader(header).plan;
}

export const isSearch = (kind: Kind): boolean => kind === 'solve' || kind === 'scan';

export function queueOf(kind: Kind, input: object): string {
  return isSearch(kind) ? ((input as SearchJob).table ?? 'solve') : kind;
}

export const takesFrom = ({ tables }: Offer, queue: string): boolean =>
  [...COMMON_QUEUES, ...tables].includes(queue);

export function strangeReply(): BlindsumError {
  const hint = 'Check the machines that have the worker key.';
  return new BlindsumError('UNAVAILABLE', 'A worker gave a malformed answer.', hint);
}

/** Whatever a worker has thrown, as a record that can be sent to its caller. */
export function recordOf(thrown: unknown): ErrorRecord {
  if (thrown instanceof BlindsumError) return thrown.toJSON();
  return { code: 'UNAVAILABLE', message: `The worker failed: ${describeCause(thrown)}.` };
}

export const errorOf = (record: unknown): BlindsumError =>
  readErrorRecord(record) ?? strangeReply();

/** Nothing, for one that is not sound. */
export function readOffer(given: Offer | undefined): Offer[] {
  if (!given) return [];
  try {
    const { id, slots, tables } = given;
    const offer = { id, slots, tables: tables.map((name) => nameOf(planNamed(name))) };
    return Number.isInteger(slots) && slots > 0 ? [offer] : [];
  } catch {
    return [];
  }
}
