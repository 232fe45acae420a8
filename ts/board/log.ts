// The append-only log in which a box keeps the ballots or bids that it has taken.
import { asBytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError, describeCause } from '../runtime/errors.js';
import { yieldIfDue } from '../runtime/scheduler.js';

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

/** Parses each entry of a log, and gives it with its position. A failure names the entry. */
export async function* readLog<Entry>(
  log: BallotLog,
  parse: (bytes: Uint8Array) => Entry,
): AsyncGenerator<[position: number, entry: Entry]> {
  let position = 0;
  try {
    for await (const bytes of log.read()) {
      yield [position, parse(asBytes(bytes, 'An entry'))];
      if (++position % 64 === 0) await yieldIfDue();
    }
  } catch (cause) {
    const place = `The box could not read entry ${position + 1} of its log`;
    if (cause instanceof BlindsumError) throw cause.with({ place, cause });
    throw new BlindsumError('UNAVAILABLE', `${place}: ${describeCause(cause)}`, { cause });
  }
}
