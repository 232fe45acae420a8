// Waits for a change in a board. However many callers wait, one loop reads the storage for them all.
import { sleep } from '../runtime/abort.js';

/** How often it looks for what other processes have appended, and at the clock. */
const POLL_MS = 100;
const HURRIED_POLL_MS = 10;

interface Waiter<State> {
  isDue(state: State): boolean;
  end(outcome: Promise<State>): void;
}

export class Watch<State> {
  readonly #read: () => Promise<State>;
  readonly #waiters = new Set<Waiter<State>>();
  #pause = POLL_MS;
  #isRunning = false;
  #isPrompted = false;
  #wake = (): void => {};

  constructor(read: () => Promise<State>) {
    this.#read = read;
  }

  /** Has the next read come at once, since this process has changed something. */
  prompt(): void {
    this.#isPrompted = true;
    this.#wake();
  }

  /** Reads more often for a moment, since another process is about to change something. */
  hurry(): void {
    this.#pause = HURRIED_POLL_MS;
    this.#wake();
  }

  /** The first state that is due, or else the one after `ms`. It fails if a read does. */
  async until(isDue: (state: State) => boolean, ms: number, signal?: AbortSignal): Promise<State> {
    let outcome: Promise<State> | undefined;
    const waiter: Waiter<State> = { isDue, end: () => {} };
    const ended = new Promise<void>((resolve) => {
      waiter.end = (given) => {
        outcome ??= given;
        resolve();
      };
    });
    this.#waiters.add(waiter);
    if (!this.#isRunning) void this.#run();
    try {
      await sleep(ms, signal, ended);
    } finally {
      this.#waiters.delete(waiter);
      if (this.#waiters.size === 0) this.#wake(); // so that no timer outlives the last wait
    }
    return outcome ?? this.#read();
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    while (this.#waiters.size > 0) {
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      if (!this.#isPrompted) await sleep(this.#pause, undefined, woken);
      this.#pause = Math.min(1.25 * this.#pause, POLL_MS);
      if (this.#waiters.size === 0) break;
      this.#isPrompted = false;
      // A caller who comes during the read may have seen a later state than it gives.
      const waiters = [...this.#waiters];
      const reading = this.#read();
      const due = await reading.then(
        (state) => waiters.filter(({ isDue }) => isDue(state)),
        () => waiters,
      );
      for (const { end } of due) end(reading);
    }
    this.#isRunning = false;
  }
}
