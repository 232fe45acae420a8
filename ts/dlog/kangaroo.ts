// Pollard's kangaroo method with Bernstein and Lange's precomputation: the jobs of
// wasm/dlog/kangaroo_operations.c. A herd runs the tame walks that build a table, in time slices of
// about 2 ms.
import { pieces } from '../core/bytes.js';
import { words } from '../core/integers.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { asWords, ignored, type Part } from '../runtime/engine.js';
import type { Block } from '../runtime/heap.js';
import type { Input } from '../runtime/job.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { KangarooSearcher } from './kangaroo-searcher.js';
import { HASHES_BYTES, PIECE_WALKS, type Piece } from './pieces.js';
import type { Depth } from './searcher.js';

/** The walks in a block, as in wasm/dlog/herd.h. */
const BLOCK_WALKS = 128;
const THOROUGH_BLOCKS = 512;

export class Kangaroo extends KangarooSearcher {
  /** Runs the tame walks of the pieces with these numbers. `share` is that of each piece. */
  async *trace(numbers: readonly number[], part: Part): AsyncGenerator<Piece> {
    for (let start = 0; start < numbers.length; ) {
      const batch = numbers.slice(start, start + this.slicesAtOnce());
      const hashes = pieces(await this.#traceAll(batch, part), HASHES_BYTES);
      yield* batch.map((number, index) => ({ number, hashes: hashes[index] as Uint8Array }));
      start += batch.length;
    }
  }

  async #traceAll(numbers: number[], { activity, share = 0 }: Part): Promise<Bytes> {
    const count = numbers.length;
    const hashes = this.engine.heap.allocate(count * HASHES_BYTES);
    let herds: Block | undefined;
    try {
      herds = this.allocate('herd', count);
      const inputs = [this.state, words(...numbers), hashes, herds];
      const call = {
        operation: 'trace_vartime',
        count,
        inputs,
        updates: [herds],
        output: 4 * count,
        read: asWords,
      };
      for (let done = 0; done < count * PIECE_WALKS; ) {
        const counts = await this.engine.run(call, { activity, long: true });
        const now = counts.reduce((sum, walks) => sum + walks);
        activity.advance((share * (now - done)) / PIECE_WALKS);
        done = now;
      }
      return hashes.view().slice();
    } finally {
      hashes.release();
      herds?.release();
    }
  }

  /** On the calling thread, since what a crashed thread had inserted could not be taken out. */
  async store({ number, hashes }: Piece, activity: Activity): Promise<void> {
    await yieldIfDue();
    activity.check();
    const inputs = [this.state, words(number), hashes];
    this.engine.call({ operation: 'store_pieces_vartime', inputs, output: 0, read: ignored });
  }

  protected holdsWalks(depth: Depth, activity: Activity): Promise<boolean> {
    const blocks = Math.ceil(this.plan.entries / BLOCK_WALKS);
    const sampled = depth === 'spot' ? Math.min(blocks / 4096, 32) : THOROUGH_BLOCKS;
    return this.shards[0].holds('check_walks_vartime', this.state, { blocks, sampled }, activity);
  }

  protected huntInputs(): Input[] {
    return [];
  }
}
