// A box's lock on its log. Work runs one piece at a time, once the box's state matches the log.

import type { BallotLog } from '../board/log.js';
import { asBytes } from '../runtime/arguments.js';
import { BlindsumError, describeCause } from '../runtime/errors.js';
import { Mutex } from '../runtime/mutex.js';
import { yieldIfDue } from '../runtime/scheduler.js';

export class LogGuard {
  readonly #log: BallotLog;
  readonly #reload: () => Promise<void>;
  readonly #hint: string;
  readonly #mutex = new Mutex();
  /** At the start and after a failed append, nobody knows what the log holds until it is read. */
  #isStale = true;

  /** `reload` rebuilds the box from the log. `hint` says what to do after a failed append. */
  constructor(log: BallotLog, reload: () => Promise<void>, hint: string) {
    this.#log = log;
    this.#reload = reload;
    this.#hint = hint;
  }

  run<T>(work: () => Promise<T> | T): Promise<T> {
    return this.#mutex.run(async () => {
      if (this.#isStale) await this.#reload();
      this.#isStale = false;
      return work();
    });
  }

  /** Makes entries durable. Call it only from within `run`. */
  async append(entries: Uint8Array[]): Promise<void> {
    try {
      if (entries.length > 0) await this.#log.append(entries);
    } catch (cause) {
      this.#isStale = true;
      const problem = `The box could not write to its log: ${describeCause(cause)}.`;
      throw new BlindsumError('UNAVAILABLE', problem, { hint: this.#hint, cause });
    }
  }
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
