// Pollard's kangaroo method with Bernstein and Lange's precomputation: the jobs of
// wasm/dlog/kangaroo_operations.c. A herd runs the tame walks that build a table, and a hunter runs
// wild walks from the target. Both work in time slices of about 2 ms.
import { pieces } from '../core/bytes.js';
import { integerWriter, words } from '../core/integers.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { asWords, ignored, type Part } from '../runtime/engine.js';
import type { Block } from '../runtime/heap.js';
import { yieldIfDue } from '../runtime/scheduler.js';
import { settings } from '../runtime/settings.js';
import { maxWalks, meanWalks, spanBits, widthFor } from './kangaroo-plan.js';
import { HASHES_BYTES, PIECE_WALKS, type Piece } from './pieces.js';
import { type Depth, type Interval, Searcher } from './searcher.js';

// struct report, and enum hunt_state
const REPORT_BYTES = 32;
const FOUND = 1;
const GAVE_UP = 2;

/** A job is one time slice of each herd or hunter, so with this many its threads seldom wait. */
const SLICES_A_THREAD = 16;
const MAX_SLICES = 128;
/** The walks in a block, as in wasm/dlog/herd.h. */
const BLOCK_WALKS = 128;
const THOROUGH_BLOCKS = 512;

interface Report {
  found: bigint | undefined;
  gaveUp: boolean;
  walksEnded: number;
}

function readReport(bytes: Uint8Array): Report {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const value = (view.getBigInt64(8, true) << 64n) + view.getBigUint64(0, true);
  const state = view.getUint32(24, true);
  return {
    found: state === FOUND ? value : undefined,
    gaveUp: state === GAVE_UP,
    walksEnded: Number(view.getBigUint64(16, true)),
  };
}

export class Kangaroo extends Searcher {
  readonly #engine = this.shards[0].engine;
  readonly #sizes = this.shards[0].sizes('kangaroo_sizes', 4);
  readonly #state = this.#allocate('kangaroo');

  #allocate(name: 'kangaroo' | 'multiples' | 'herd' | 'hunter', count = 1): Block {
    const size = this.#sizes[['kangaroo', 'multiples', 'herd', 'hunter'].indexOf(name)] as number;
    return this.#engine.heap.allocate(count * size);
  }

  prepare(activity: Activity): Promise<void> {
    const { bits, entries, walkSteps } = this.plan;
    const shape = words(spanBits(bits), entries, walkSteps);
    const inputs = [this.shards[0].lines, shape, this.#allocate('multiples')];
    const call = { operation: 'prepare_kangaroo', inputs, output: this.#state, read: ignored };
    return this.#engine.run(call, { activity });
  }

  /** Runs the tame walks of the pieces with these numbers. `share` is that of each piece. */
  async *trace(numbers: readonly number[], part: Part): AsyncGenerator<Piece> {
    for (let start = 0; start < numbers.length; ) {
      const batch = numbers.slice(start, start + this.#slicesAtOnce());
      const hashes = pieces(await this.#traceAll(batch, part), HASHES_BYTES);
      yield* batch.map((number, index) => ({ number, hashes: hashes[index] as Uint8Array }));
      start += batch.length;
    }
  }

  #slicesAtOnce(): number {
    return settings.threads === 1 ? 1 : Math.min(SLICES_A_THREAD * settings.threads, MAX_SLICES);
  }

  async #traceAll(numbers: number[], { activity, share = 0 }: Part): Promise<Bytes> {
    const count = numbers.length;
    const hashes = this.#engine.heap.allocate(count * HASHES_BYTES);
    let herds: Block | undefined;
    try {
      herds = this.#allocate('herd', count);
      const inputs = [this.#state, words(...numbers), hashes, herds];
      const call = {
        operation: 'trace_vartime',
        count,
        inputs,
        updates: [herds],
        output: 4 * count,
        read: asWords,
      };
      for (let done = 0; done < count * PIECE_WALKS; ) {
        const counts = await this.#engine.run(call, { activity, long: true });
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
    const inputs = [this.#state, words(number), hashes];
    this.#engine.call({ operation: 'store_pieces_vartime', inputs, output: 0, read: ignored });
  }

  protected holdsSample(depth: Depth, activity: Activity): Promise<boolean> {
    const blocks = Math.ceil(this.plan.entries / BLOCK_WALKS);
    const sampled = depth === 'spot' ? Math.min(blocks / 4096, 32) : THOROUGH_BLOCKS;
    return this.shards[0].holds('check_walks_vartime', this.#state, { blocks, sampled }, activity);
  }

  pageSize(): number {
    return 1;
  }

  /** The walks take as long whatever the interval. */
  searchVartime(
    points: readonly Uint8Array[],
    _interval: Interval,
    part: Part,
  ): Promise<(bigint | undefined)[]> {
    return this.shards[0].withElements(points, part.activity, async (target) => [
      await this.#hunt(target, part),
    ]);
  }

  /** All hunters run on until the lucky walk ends, so a short search has as few as keep threads busy. */
  #hunterCount(inBatch: boolean): number {
    const least = Math.ceil(settings.threads / (inBatch ? 2 : 1));
    const affordable = Math.floor(meanWalks(this.plan) / (32 * widthFor(meanWalks(this.plan))));
    return Math.max(least, Math.min(affordable, this.#slicesAtOnce()));
  }

  async #hunt(
    target: Uint8Array,
    { activity, share = 0, long = false }: Part,
  ): Promise<bigint | undefined> {
    const count = this.#hunterCount(long);
    const walks = Math.ceil(maxWalks(this.plan) / count);
    const orders = integerWriter([walks, widthFor(meanWalks(this.plan) / count)].map(BigInt), 8);
    const hunters = this.#allocate('hunter', count);
    try {
      const sending = { operation: 'send_hunters', inputs: [this.#state, orders] };
      this.#engine.call({ ...sending, output: hunters, read: ignored });
      const hunting = {
        operation: 'hunt_vartime',
        count,
        inputs: [this.#state, target, hunters],
        updates: [hunters],
        output: count * REPORT_BYTES,
        read: (output: Uint8Array) => pieces(output, REPORT_BYTES).map(readReport),
      };
      for (let done = 0; ; ) {
        const reports = await this.#engine.run(hunting, { activity, long: true });
        const found = reports.find((report) => report.found !== undefined)?.found;
        const isOver = found !== undefined || reports.every(({ gaveUp }) => gaveUp);
        const ended = reports.reduce((sum, { walksEnded }) => sum + walksEnded, 0);
        const now = isOver ? 1 : ended / (count * walks);
        activity.advance(share * (now - done));
        done = now;
        if (isOver) return found;
      }
    } finally {
      hunters.release();
    }
  }
}
