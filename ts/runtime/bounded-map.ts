/** A map that evicts its least recently used values while their weights add up to over a limit. */
export class BoundedMap<Key, Value> {
  /** The entries, least recently used first. */
  readonly #entries = new Map<Key, Value>();
  readonly #limit: number;
  readonly #weigh: (value: Value) => number;
  readonly #release: (value: Value) => void;
  #newest: Key | undefined;
  #weight = 0;

  /** `release` is given each value that is evicted or replaced. */
  constructor(limit: number, weigh: (value: Value) => number, release: (value: Value) => void) {
    this.#limit = limit;
    this.#weigh = weigh;
    this.#release = release;
  }

  get(key: Key): Value | undefined {
    const value = this.#entries.get(key);
    // Most lookups repeat the last one, and then nothing needs to move.
    if (value !== undefined && key !== this.#newest) {
      this.#entries.delete(key);
      this.#entries.set(key, value);
      this.#newest = key;
    }
    return value;
  }

  set(key: Key, value: Value): void {
    this.#evict(key);
    this.#entries.set(key, value);
    this.#newest = key;
    this.#weight += this.#weigh(value);
    for (const oldest of this.#entries.keys()) {
      if (this.#weight <= this.#limit) break;
      this.#evict(oldest);
    }
  }

  #evict(key: Key): void {
    const value = this.#entries.get(key);
    if (value === undefined) return;
    this.#entries.delete(key);
    this.#weight -= this.#weigh(value);
    this.#release(value);
  }
}
