// Ids of eight bytes, with no object for each: a total may have millions.
import { PART_BYTES } from './format.js';

export class IdList {
  #ids = new BigUint64Array(64);
  length = 0;

  /** Appends any number of ids, which follow one another in `bytes`. */
  add(bytes: Uint8Array): void {
    const length = this.length + bytes.length / PART_BYTES;
    if (length > this.#ids.length) {
      const longer = new BigUint64Array(2 * length);
      longer.set(this.#ids);
      this.#ids = longer;
    }
    new Uint8Array(this.#ids.buffer).set(bytes, PART_BYTES * this.length);
    this.length = length;
  }

  /** Two indexes that hold the same id, or none if all ids differ. */
  findRepeat(): number[] {
    const sorted = this.#ids.slice(0, this.length).sort();
    const id = sorted.find((value, at) => value === sorted[at + 1]);
    if (id === undefined) return [];
    const first = this.#ids.indexOf(id);
    return [first, this.#ids.indexOf(id, first + 1)];
  }

  toBytes(): Uint8Array {
    return new Uint8Array(this.#ids.buffer, 0, PART_BYTES * this.length);
  }
}
