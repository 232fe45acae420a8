const IDLE_MS = 10_000;

interface CacheEntry<T> {
  value: Promise<T>;
  users: number;
  timer?: NodeJS.Timeout;
}

/**
 * Keeps what jobs share, and discards a value once no job has used it for a while. It counts users,
 * since a cache by age or size alone would free a value in the middle of a long job.
 */
export class IdleCache<T> {
  readonly #kept = new Map<string, CacheEntry<T>>();
  readonly #make: (key: string) => Promise<T>;
  readonly #discard: (value: T) => void;

  constructor(make: (key: string) => Promise<T>, discard: (value: T) => void) {
    this.#make = make;
    this.#discard = discard;
  }

  async use<Result>(key: string, work: (value: T) => Promise<Result>): Promise<Result> {
    const kept = this.#kept.get(key) ?? { value: this.#make(key), users: 0 };
    this.#kept.set(key, kept);
    clearTimeout(kept.timer);
    kept.users++;
    const value = await kept.value.catch((error) => {
      this.#kept.delete(key);
      throw error;
    });
    try {
      return await work(value);
    } finally {
      const drop = (): void => {
        this.#kept.delete(key);
        this.#discard(value);
      };
      if (--kept.users === 0) kept.timer = setTimeout(drop, IDLE_MS).unref();
    }
  }
}
