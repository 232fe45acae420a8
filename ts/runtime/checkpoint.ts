// What a job needs in order to start again after one of its threads has crashed: a copy of each
// block that it changes. The copies may hold secrets.
import type { Block } from './heap.js';

/** The checkpoints of the unfinished jobs that change each block. */
const writers = new WeakMap<Block, Set<Checkpoint>>();

export class Checkpoint {
  readonly #blocks: readonly Block[];
  readonly #copies = new Map<Block, Uint8Array>();

  constructor(blocks: readonly Block[]) {
    this.#blocks = blocks;
    for (const block of blocks) {
      const others = writers.get(block) ?? new Set();
      // To put back a block that another job writes too would undo that job's work.
      if (others.size === 0) this.#copies.set(block, block.view().slice());
      for (const other of others) other.#drop(block);
      writers.set(block, others.add(this));
    }
  }

  #drop(block: Block): void {
    this.#copies.get(block)?.fill(0);
    this.#copies.delete(block);
  }

  restore(): void {
    for (const [block, copy] of this.#copies) block.view().set(copy);
  }

  /** Wipes the copies. */
  release(): void {
    for (const block of this.#blocks) {
      this.#drop(block);
      writers.get(block)?.delete(this);
    }
  }
}
