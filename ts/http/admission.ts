// The bound on open requests and on the memory of their bodies.
import { Refusal, tooMany } from './refusal.js';
import { MAX_BODY_BYTES, type ReserveBytes } from './upload.js';

/** A count for each owner, which is a token's name or a caller's. */
export class CountByOwner {
  total = 0;
  readonly #counts = new Map<string, number>();

  of(owner: string): number {
    return this.#counts.get(owner) ?? 0;
  }

  add(owner: string, change: 1 | -1): void {
    const count = this.of(owner) + change;
    if (count === 0) this.#counts.delete(owner);
    else this.#counts.set(owner, count);
    this.total += change;
  }

  /** An owner whose count is 0 always has room, so that no other can shut it out. */
  hasRoom(owner: string, max: number): boolean {
    return this.total < max || this.of(owner) === 0;
  }
}

export class Admission {
  readonly #maxOpen: number;
  readonly #open = new CountByOwner();
  #bytes = 0;
  #drained: Promise<void> | undefined;
  #onIdle: (() => void) | undefined;

  constructor(maxOpen: number) {
    this.#maxOpen = maxOpen;
  }

  get open(): number {
    return this.#open.total;
  }

  get bytes(): number {
    return this.#bytes;
  }

  get isDraining(): boolean {
    return this.#drained !== undefined;
  }

  checkNotDraining(): void {
    if (!this.isDraining) return;
    throw new Refusal(503, 'UNAVAILABLE', 'The service is shutting down.', 'Try again shortly.', 1);
  }

  /** Serves a request if there is room. `serve` calls `reserve` for each part of the body. */
  async admit<T>(owner: string, serve: (reserve: ReserveBytes) => Promise<T>): Promise<T> {
    this.checkNotDraining();
    if (!this.#open.hasRoom(owner, this.#maxOpen))
      throw tooMany(`${this.#maxOpen} requests are open already.`);
    // An owner's only request is exempt from the bound on bytes, so that no other can shut it out.
    const isOnlyOne = this.#open.of(owner) === 0;
    let held = 0;
    this.#open.add(owner, 1);
    try {
      return await serve((bytes) => {
        if (!isOnlyOne && this.#bytes + bytes > MAX_BODY_BYTES)
          throw tooMany('The open requests fill the queue.');
        this.#bytes += bytes;
        held += bytes;
      });
    } finally {
      this.#bytes -= held;
      this.#open.add(owner, -1);
      if (this.open === 0) this.#onIdle?.();
    }
  }

  /** Admits no more, and resolves when none is open. */
  drain(): Promise<void> {
    this.#drained ??= new Promise((resolve) => {
      this.#onIdle = resolve;
      if (this.open === 0) resolve();
    });
    return this.#drained;
  }
}
