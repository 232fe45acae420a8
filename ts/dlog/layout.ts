// How many bytes a table takes, and what both methods' plans say.
import type { GroupName } from '../core/groups.js';

/** Baby-step giant-step, or kangaroos. docs/guides/tables.md compares them. */
export type Method = 'bsgs' | 'kangaroo';

/** What a table's header fixes. */
export interface TableShape {
  /** The group whose keys the table serves. */
  group: GroupName;
  /** How it searches. */
  method: Method;
  /** The table finds every m with |m| < 2^bits. */
  bits: number;
  /** Baby steps stored, or ends of walks. */
  entries: number;
  /** Instances that hold the entries, each with a memory and threads of its own. */
  shards: number;
  /** The mean length of a kangaroo's walk; 0 for `'bsgs'`. */
  walkSteps: number;
  /** @internal Set for a kangaroo table of three bytes an entry, as the ready ones are. */
  isCompact?: true;
}

/**
 * A table's shape, size and times. These are estimates for one thread of the machine in
 * docs/benchmarks.md.
 */
export interface TablePlan extends TableShape {
  /** The table's size in a file. In memory, a kangaroo table adds up to 2.6 MB of baby steps. */
  byteLength: number;
  /** Steps in a search that finds nothing. */
  maxSteps: number;
  /** The time to build the whole table. */
  buildSeconds: number;
  /** The mean time of a search for a uniformly random value. */
  searchSeconds: number;
  /** The time of a search for a value outside the table. */
  missSeconds: number;
  /** A bound on the chance that a search gives up on a value in range. */
  failureProbability: number;
}

/** What a user asked for, checked. */
export interface TableRequest {
  group: GroupName;
  bits: number;
  maxBytes: number | undefined;
  shards: number | undefined;
  buildSteps: number | undefined;
}

export const TABLE_HEADER_BYTES = 64;
export const DEFAULT_MAX_BYTES = 720e6;
export const LINE_BYTES = 64;
// A line has 14 slots, and is given 12.8 entries. Any fuller, and lookups spill into many lines.
const BYTES_PER_ENTRY = 5;

/** The size of a table whose entries are split evenly over its shards. */
export function bytesFor(entries: number, shards = 1): number {
  const lines = Math.ceil(((entries / shards) * BYTES_PER_ENTRY) / LINE_BYTES);
  return TABLE_HEADER_BYTES + shards * lines * LINE_BYTES;
}

/** The most entries that each shard can have. */
export function entriesWithin(bytes: number, shards = 1): number {
  const lines = Math.floor((bytes - TABLE_HEADER_BYTES) / shards / LINE_BYTES);
  return Math.floor((lines * LINE_BYTES) / BYTES_PER_ENTRY);
}
