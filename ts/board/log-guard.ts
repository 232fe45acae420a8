// A box's use of its log: one thing at a time, on contents that match the log.
import { BlindsumError, describeCause } from '../runtime/errors.js';
import type { BallotLog } from './log.js';

export class LogGuard {
  readonly #log: BallotLog;
  readonly #reload: () => Promise<void>;
  readonly #advice: string;
  /** Until the log is read, as at the start and after a failed append, nobody knows what it holds. */
  #isStale = true;
  #last: Promise<unknown> = Promise.resolve();

  /** `reload` rebuilds the box from the log. `advice` ends the message of a failed append. */
  constructor(log: BallotLog, reload: () => Promise<void>, advice: string) {
    this.#log = log;
    this.#reload = reload;
    this.#advice = advice;
  }

  take<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(async () => {
      if (this.#isStale) await this.#reload();
      this.#isStale = false;
      return work();
    });
    this.#last = result.catch(() => {});
    return result;
  }

  /** Only within a turn. */
  async append(entries: Uint8Array[]): Promise<void> {
    try {
      await this.#log.append(entries);
    } catch (cause) {
      this.#isStale = true;
      const reason = `The box could not write to its log: ${describeCause(cause)}. ${this.#advice}`;
      throw new BlindsumError('UNAVAILABLE', reason, { cause });
    }
  }
}
