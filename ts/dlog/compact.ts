// A compact kangaroo table, which wasm/dlog/compact.h describes. scripts/tables builds the ready ones.
import { words } from '../core/integers.js';
import type { Activity } from '../runtime/activity.js';
import { asWords } from '../runtime/engine.js';
import type { Input } from '../runtime/job.js';
import type { Bsgs } from './bsgs.js';
import { KangarooSearcher } from './kangaroo-searcher.js';
import type { Depth } from './searcher.js';

/** Some tame walks of one pass over the range. */
export interface TameBatch {
  pass: number;
  first: number;
  count: number;
}

/** Where a tame walk ended, and after how many steps. A lost walk has the fingerprint 0. */
export interface TameEnd {
  cell: number;
  fingerprint: number;
  steps: number;
}

/** The words of a struct tame_end. */
const END_WORDS = 3;
const THOROUGH_WALKS = 128;

export class Compact extends KangarooSearcher {
  /** Runs some tame walks. */
  async trace({ pass, first, count }: TameBatch, activity: Activity): Promise<TameEnd[]> {
    const ends = this.engine.heap.allocate(4 * END_WORDS * count);
    const herd = this.allocate('herd');
    try {
      const call = {
        operation: 'trace_compact_vartime',
        inputs: [this.state, words(pass, first, count), ends, herd],
        updates: [herd],
        output: 4,
        read: asWords,
      };
      for (let done = 0; done < count; ) [done = 0] = await this.engine.run(call, { activity });
      const all = asWords(ends.view());
      return Array.from({ length: count }, (_, walk) => {
        const [cell = 0, fingerprint = 0, steps = 0] = all.subarray(END_WORDS * walk);
        return { cell, fingerprint, steps };
      });
    } finally {
      ends.release();
      herd.release();
    }
  }

  /** The places of a cell's three bytes, from the lowest. */
  #placesOf = (cell: number): number[] => [2 * cell, 2 * cell + 1, 2 * this.plan.entries + cell];

  fingerprintAt(cell: number): number {
    const bytes = this.shards[0].lines.view();
    return this.#placesOf(cell).reduceRight((high, at) => (high << 8) | (bytes[at] as number), 0);
  }

  store({ cell, fingerprint }: TameEnd): void {
    const bytes = this.shards[0].lines.view();
    for (const [byte, at] of this.#placesOf(cell).entries()) bytes[at] = fingerprint >> (8 * byte);
  }

  /**
   * A cell keeps only its longest walk, so the quick check has no short ones to look for. Of whole
   * walks, each must end in a cell that is taken, and about two in five are the one that took it.
   */
  protected async holdsWalks(depth: Depth, activity: Activity): Promise<boolean> {
    if (depth === 'spot') return true;
    const batch = { pass: 0, first: this.plan.entries / 2, count: THOROUGH_WALKS };
    const ends = (await this.trace(batch, activity)).filter(({ fingerprint }) => fingerprint !== 0);
    const held = ends.filter(({ cell, fingerprint }) => this.fingerprintAt(cell) === fingerprint);
    const isTaken = ({ cell }: TameEnd): boolean => this.fingerprintAt(cell) !== 0;
    return ends.every(isTaken) && held.length >= THOROUGH_WALKS / 5;
  }

  protected huntInputs(babies: Bsgs): Input[] {
    return [this.shards[0].lines, babies.state];
  }
}
