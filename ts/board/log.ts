// Where a ballot box keeps what it has taken.
import { wrongType } from '../runtime/arguments.js';

/** A list of entries that only grows. One box at a time may use it. */
export interface BallotLog {
  /** Adds entries in order, and ends only once they are durable. A failure may leave the first few. */
  append(entries: readonly Uint8Array[]): Promise<void> | void;
  /** Every durable entry, in order, in bytes that are not reused. The box may append meanwhile. */
  read(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** A log that ends with the process, for tests and rehearsals. */
export function memoryLog(): BallotLog {
  const kept: Uint8Array[] = [];
  return {
    append(entries) {
      for (const entry of entries) kept.push(entry);
    },
    read: () => kept,
  };
}

export function asLog(log: BallotLog): BallotLog {
  if (typeof log?.append === 'function' && typeof log.read === 'function') return log;
  throw wrongType('The log', 'an object with append and read', log);
}
