// What a job needs in order to start again after one of its threads has crashed: a copy of each
// block that it changes. The copies may hold secrets.
import type { Block } from './heap.js';

export class Checkpoint {
  readonly #copies: Map<Block, Uint8Array>;

  constructor(blocks: readonly Block[]) {
    this.#copies = new Map(blocks.map((block) => [block, block.view().slice()]));
  }

  /** Leaves a block out of `restore`. */
  drop(block: Block): void {
    this.#copies.get(block)?.fill(0);
    this.#copies.delete(block);
  }

  restore(): void {
    for (const [block, copy] of this.#copies) block.view().set(copy);
  }

  wipe(): void {
    for (const copy of this.#copies.values()) copy.fill(0);
  }
}
