// Encryptions of zero, made ahead of need. Two ciphertexts built on the same zero would reveal the
// difference of their messages, so a zero is only ever moved: it is wiped here as it is taken.
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { wipeAll } from './secret-holder.js';

const MAX_ZEROS = 1_000_000;
const MAX_BYTES = 256 * 2 ** 20;

const wipeWhenDropped = new FinalizationRegistry(wipeAll);

export class ZeroPool {
  readonly capacity: number;
  readonly #slotBytes: number;
  readonly #pages: Uint8Array[] = [];
  #size = 0;
  #expected = 0;

  constructor(slotBytes: number) {
    this.capacity = Math.min(MAX_ZEROS, Math.floor(MAX_BYTES / slotBytes));
    this.#slotBytes = slotBytes;
    wipeWhenDropped.register(this, this.#pages);
  }

  get size(): number {
    return this.#size;
  }

  /** Keeps room for `count` zeros while `make` runs, and adds the slots that it hands over. */
  async fill(
    count: number,
    make: (add: (slots: Uint8Array) => void) => Promise<unknown>,
  ): Promise<void> {
    if (this.#size + this.#expected + count > this.capacity) {
      const problem = `This key keeps ${this.capacity} precomputed zeros at most.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Use some first.');
    }
    let awaited = count;
    this.#expected += count;
    try {
      await make((slots) => {
        const added = Math.min(slots.length / this.#slotBytes, awaited); // none after a failure
        this.#pages.push(slots.slice(0, added * this.#slotBytes));
        this.#size += added;
        this.#expected -= added;
        awaited -= added;
      });
    } finally {
      this.#expected -= awaited;
      awaited = 0;
    }
  }

  /** Moves out the slots of `count` zeros, which must be there. The caller wipes them. */
  take(count: number): Bytes {
    const taken = new Uint8Array(count * this.#slotBytes);
    for (let filled = 0; filled < taken.length; ) {
      const page = this.#pages.pop() as Uint8Array;
      const moved = page.subarray(0, taken.length - filled);
      taken.set(moved, filled);
      moved.fill(0);
      filled += moved.length;
      if (moved.length < page.length) this.#pages.push(page.subarray(moved.length));
    }
    this.#size -= count;
    return taken;
  }
}
