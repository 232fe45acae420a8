// Which jobs run, of those that were admitted.
//
// How long a search takes depends on the value that it is looking for, so it cannot be known
// beforehand. Every job starts in the short lane. One that outlasts its trial moves to the long
// lane, or if that is full, is stopped and waits to start afresh there. The backend shares its
// threads evenly between the running jobs, so at most a quarter of a full load is work thrown away.

import { CountByOwner } from '../../http/admission.js';
import { tooMany } from '../../http/refusal.js';
import { aborted, withLinkedAbort } from '../../runtime/abort.js';

const SHORT_SLOTS = 4;
const LONG_SLOTS = 12;
const TRIAL_MS = 500;

interface Waiter {
  owner: string;
  start(): void;
}

/** Slots for jobs. A free one goes to the oldest job of the owner that holds the fewest. */
class Lane {
  readonly running = new CountByOwner();
  readonly waiting = new Set<Waiter>();
  readonly #slots: number;

  constructor(slots: number) {
    this.#slots = slots;
  }

  tryEnter(owner: string): boolean {
    const hasRoom = this.running.hasRoom(owner, this.#slots);
    if (hasRoom) this.running.add(owner, 1);
    return hasRoom;
  }

  async enter(owner: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted) throw aborted(signal);
    if (this.tryEnter(owner)) return;
    await new Promise<void>((resolve, reject) => {
      const giveUp = (): void => {
        this.waiting.delete(waiter);
        reject(aborted(signal));
      };
      const start = (): void => {
        signal.removeEventListener('abort', giveUp);
        resolve();
      };
      const waiter = { owner, start };
      signal.addEventListener('abort', giveUp, { once: true });
      this.waiting.add(waiter);
    });
  }

  leave(owner: string): void {
    const { running } = this;
    running.add(owner, -1);
    let next: Waiter | undefined;
    for (const waiter of this.waiting)
      if (!next || running.of(waiter.owner) < running.of(next.owner)) next = waiter;
    if (!next || !this.tryEnter(next.owner)) return;
    this.waiting.delete(next);
    next.start();
  }
}

export class Queue {
  readonly lanes = { short: new Lane(SHORT_SLOTS), long: new Lane(LONG_SLOTS) };
  readonly #maxLong: number;

  /** Long jobs get half of the places, so that they cannot keep short ones from being admitted. */
  constructor(places: number) {
    this.#maxLong = Math.ceil(places / 2);
  }

  /** Runs a job when its turn comes. `work` may be aborted and called a second time. */
  async run<T>(
    owner: string,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const { short, long } = this.lanes;
    await short.enter(owner, signal);
    const done = await withLinkedAbort(signal, async (trial) => {
      let lane = short;
      const timer = setTimeout(() => {
        if (!this.#takesLong(owner) || !long.tryEnter(owner)) return trial.abort();
        lane = long;
        short.leave(owner);
      }, TRIAL_MS);
      try {
        return { result: await work(trial.signal) };
      } catch (error) {
        if (signal.aborted || !trial.signal.aborted) throw error;
        return undefined;
      } finally {
        clearTimeout(timer);
        lane.leave(owner);
      }
    });
    if (done) return done.result;
    if (!this.#takesLong(owner)) throw tooMany('Too many long requests are open already.');
    await long.enter(owner, signal);
    return work(signal).finally(() => long.leave(owner));
  }

  #takesLong(owner: string): boolean {
    const { running, waiting } = this.lanes.long;
    return running.hasRoom(owner, this.#maxLong - waiting.size);
  }
}
