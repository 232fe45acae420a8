// The messages that pass through Redis, before they are sealed (docs/formats/files.md). Bytes are
// base64, and integers decimal strings.
import { concatenate } from '../../core/bytes.js';
import type { GroupName } from '../../core/groups.js';
import { readErrorRecord } from '../../core/wire.js';
import { readTableHeader, writeParameters } from '../../dlog/format.js';
import { TABLE_HEADER_BYTES, type TablePlan } from '../../dlog/layout.js';
import {
  BlindsumError,
  describeCause,
  type ErrorRecord,
  unavailable,
} from '../../runtime/errors.js';
import type { Question } from '../../voting/question.js';

/** The queues that every worker takes from. It has one more for each of its tables. */
export const COMMON_QUEUES = ['solve', 'ballots', 'piece'] as const;
export const MAX_JOB_POINTS = 1024;

/** A worker's announcement that it is there, which it renews at each heartbeat. */
export interface Offer {
  id: string;
  /** How many jobs it runs at once, from each queue. */
  slots: number;
  /** The names of its tables, from `tableNameOf`. */
  tables: string[];
}

export interface SearchJob {
  group: GroupName;
  /** The table's name. Default: the built-in table. */
  table?: string | undefined;
  points: string[];
  min: string;
  max: string;
}

export interface BallotsJob {
  election: { id: string; key: string; questions: readonly Question[] };
  entries: { kind: 'ballot'; bytes: string; budget?: number }[];
  wantsPoints: boolean;
}

export interface Jobs {
  /** The discrete logarithms of points. A miss is an error. */
  solve: { input: SearchJob; output: string[] };
  /** One stretch of longer searches. A miss is `null`. */
  scan: { input: SearchJob; output: (string | null)[] };
  ballots: { input: BallotsJob; output: { error?: ErrorRecord; points?: string }[] };
  /** The hashes of one piece of a kangaroo table. */
  piece: { input: { table: string; number: number }; output: string };
}

export type JobKind = keyof Jobs;

/** The data of a BullMQ job. */
export interface JobMessage {
  /** The job's id. It is never reused, so a reply that names it answers this input alone. */
  id: string;
  caller: string;
  kind: JobKind;
  input: unknown;
}

export type JobReply = { id: string } & ({ output: unknown } | { error: ErrorRecord });

// Unlike `toText` these are not constant-time, and neither is the search that the points go to.
export const encode = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString('base64');
export const decode = (text: string): Uint8Array => new Uint8Array(Buffer.from(text, 'base64'));

/** A table's name: the parameters in its header, in hex. Tables of one name give the same answers. */
export const tableNameOf = (plan: TablePlan): string =>
  Buffer.from(writeParameters(plan)).toString('hex');

export function planNamed(name: string): TablePlan {
  const header = concatenate(Buffer.from(name, 'hex'), new Uint8Array(TABLE_HEADER_BYTES));
  return readTableHeader(header).plan;
}

export const isSearch = (kind: JobKind): boolean => kind === 'solve' || kind === 'scan';

export function queueOf(kind: JobKind, input: object): string {
  return isSearch(kind) ? ((input as SearchJob).table ?? 'solve') : kind;
}

export const takesFrom = ({ tables }: Offer, queue: string): boolean =>
  [...COMMON_QUEUES, ...tables].includes(queue);

export const malformedReply = (): BlindsumError =>
  unavailable('A worker gave a malformed answer.', 'Check the machines that have the worker key.');

/** Whatever a worker has thrown, as a record that can be sent to its caller. */
export function recordOf(thrown: unknown): ErrorRecord {
  if (thrown instanceof BlindsumError) return thrown.toJSON();
  return { code: 'UNAVAILABLE', message: `The worker failed: ${describeCause(thrown)}.` };
}

export const errorOf = (record: unknown): BlindsumError =>
  readErrorRecord(record) ?? malformedReply();

/** The offer in a list of one, or an empty list if it is missing or malformed. */
export function readOffer(given: Offer | undefined): Offer[] {
  if (!given) return [];
  try {
    const { id, slots, tables } = given;
    const offer = { id, slots, tables: tables.map((name) => tableNameOf(planNamed(name))) };
    return Number.isInteger(slots) && slots > 0 ? [offer] : [];
  } catch {
    return [];
  }
}
