import { unlessAborted } from './abort.js';

/** Runs async work one piece at a time, in the order of the calls. */
export class Mutex {
  #last: Promise<unknown> = Promise.resolve();

  /** `signal` ends only the wait for the lock. Work that has begun reports its own outcome. */
  run<T>(work: () => Promise<T> | T, signal?: AbortSignal): Promise<T> {
    const before = this.#last;
    const result = unlessAborted(before, signal).then(work);
    this.#last = result.then(
      () => {},
      () => before,
    );
    return result;
  }
}
