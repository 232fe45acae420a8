import { tooMany } from './refusal.js';

const MINUTE_MS = 60_000;

/** A token bucket that holds a minute's requests, and fills evenly. */
export class Rate {
  readonly #perMinute: number;
  #left: number;
  #countedAt = performance.now();

  constructor(perMinute: number) {
    this.#perMinute = perMinute;
    this.#left = perMinute;
  }

  /** Counts a request, or refuses it. A refused one costs nothing. `limit` words the refusal. */
  take(limit: (perMinute: number) => string): void {
    const now = performance.now();
    const msEach = MINUTE_MS / this.#perMinute;
    this.#left = Math.min(this.#perMinute, this.#left + (now - this.#countedAt) / msEach);
    this.#countedAt = now;
    if (this.#left < 1) {
      const seconds = Math.ceil(((1 - this.#left) * msEach) / 1000);
      throw tooMany(limit(this.#perMinute), seconds);
    }
    this.#left--;
  }
}
