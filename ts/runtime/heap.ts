// An instance's memory. Pointers stay within heap.ts, job.ts and threads.ts. Each is made unsigned
// as it arrives, since memory passes 2 GiB, and no view outlives a call that could grow the memory.
import { BlindsumError } from './errors.js';
import type { Instance } from './exports.js';

export class Heap {
  readonly instance: Instance;
  #bytes: Uint8Array;
  #words: Int32Array;

  constructor(instance: Instance) {
    this.instance = instance;
    this.#bytes = new Uint8Array(instance.memory.buffer);
    this.#words = new Int32Array(instance.memory.buffer);
  }

  #refresh(): void {
    const { buffer } = this.instance.memory;
    if (buffer !== this.#bytes.buffer) {
      this.#bytes = new Uint8Array(buffer);
      this.#words = new Int32Array(buffer);
    }
  }

  view(pointer: number, length: number): Uint8Array {
    this.#refresh();
    return this.#bytes.subarray(pointer, pointer + length);
  }

  /** The whole memory, to be indexed by `pointer >>> 2`. */
  words(): Int32Array {
    this.#refresh();
    return this.#words;
  }

  /** Zeroed memory, which is wiped and freed when its last holder releases it. */
  allocate(length: number): Block {
    return new Block(this, allocated(this.instance.exports.allocate(length), length), length);
  }

  /** Allocates a block for a result that takes it over. If `make` fails, the block is released. */
  async allocateFor<T>(length: number, make: (block: Block) => Promise<T>): Promise<T> {
    const block = this.allocate(length);
    try {
      return await make(block);
    } catch (error) {
      block.release();
      throw error;
    }
  }

  /** Zeroed memory of any size, which lasts as long as the instance and is never released. */
  reserve(length: number): Block {
    return new Block(this, allocated(this.instance.exports.reserve(length), length), length);
  }
}

function allocated(pointer: number, length: number): number {
  if (pointer !== 0) return pointer >>> 0;
  const hint = 'Dispose of unused keys and tables, or use a smaller table.';
  throw new BlindsumError('OUT_OF_MEMORY', `There is no room for ${length} more bytes.`, hint);
}

/** Bytes in a heap. Holders are counted, so that a running job keeps what its owner has dropped. */
export class Block {
  readonly #heap: Heap;
  readonly pointer: number;
  readonly length: number;
  #holders = 1;

  constructor(heap: Heap, pointer: number, length: number) {
    this.#heap = heap;
    this.pointer = pointer;
    this.length = length;
  }

  /** A window on the bytes, good until the next call into the module. */
  view(start = 0, end = this.length): Uint8Array {
    return this.#heap.view(this.pointer + start, end - start);
  }

  retain(): void {
    this.#holders++;
  }

  release(): void {
    if (--this.#holders === 0) this.#heap.instance.exports.release(this.pointer, this.length);
  }
}
