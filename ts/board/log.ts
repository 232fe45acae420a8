// The simplest place for a box to keep its ballots or bids: a log of two functions, with no index.
import { wrongType } from '../runtime/arguments.js';

/** A list of entries that only grows. */
export interface BallotLog {
  /**
   * Adds entries in order, and ends only once they are durable. A failure may leave the first few.
   * If the log does not have exactly `length` entries, it should add nothing and give `false`: the
   * box then reads it again. A log that ignores `length` is safe for only one box at a time.
   */
  append(entries: readonly Uint8Array[], length?: number): unknown;
  /** Every durable entry, in order, in bytes that are not reused. The box may append meanwhile. */
  read(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** A log that ends with the process, for tests and rehearsals. */
export function memoryLog(): BallotLog {
  const kept: Uint8Array[] = [];
  return {
    append(entries, length = kept.length) {
      if (length !== kept.length) return false;
      for (const entry of entries) kept.push(entry);
      return true;
    },
    read: () => kept,
  };
}

export function asLog(log: BallotLog): BallotLog {
  if (typeof log?.append === 'function' && typeof log.read === 'function') return log;
  throw wrongType('The log', 'an object with append and read', log);
}
