// Baby-step giant-step: the jobs of wasm/dlog/operations.c.
import { integerWriter } from '../core/integers.js';
import type { Activity } from '../runtime/activity.js';
import { asWords, ignored, type Part } from '../runtime/engine.js';
import type { Block } from '../runtime/heap.js';
import type { Input } from '../runtime/job.js';
import { settings } from '../runtime/settings.js';
import { type Depth, type Interval, Searcher } from './searcher.js';
import type { Shard } from './shard.js';
import { originOf } from './solve.js';

// struct answer_sheet
const ANSWERS_AT = 8;
const ANSWER_BYTES = 16;
/** ROUND_HASHES of 8 bytes. */
const ROUND_BYTES = 8 * 1025 * 8;
/** The most rounds whose hashes pass between shards at once. */
const MAX_RELAY_ROUNDS = 64;

/** WALK_MAX_HASHES. */
const BLOCK_STEPS = 1025;
/** The blocks that a thorough check samples: all of a table of 21 MB, and so of every built-in one. */
const THOROUGH_BLOCKS = 4096;

const integers = (...values: (number | bigint)[]): Input => integerWriter(values.map(BigInt), 8);

/** Writes a struct interval. */
const intervalWriter = (interval: Interval): Input =>
  integers(interval.min, interval.max, originOf(interval), interval.fixedLength ? 1 : 0);

function readAnswers(sheet: Uint8Array): (bigint | undefined)[] {
  const view = new DataView(sheet.buffer, sheet.byteOffset, sheet.length);
  const answers: (bigint | undefined)[] = [];
  for (let at = ANSWERS_AT; at < sheet.length; at += ANSWER_BYTES)
    answers.push(view.getUint32(at + 8, true) === 0 ? undefined : view.getBigInt64(at, true));
  return answers;
}

/** Some rounds of a search, for each of some elements. */
interface Stretch {
  elements: Uint8Array;
  count: number;
  interval: Interval;
  first: number;
  rounds: number;
}

export class Bsgs extends Searcher {
  readonly #states = new Map<Shard, Block>();
  #lastAsked: (Interval & { rounds: number }) | undefined;

  /** The first shard's struct bsgs. */
  get state(): Block | undefined {
    return this.#states.get(this.shards[0]);
  }

  get #stepsEach(): number {
    return this.plan.entries / this.plan.shards;
  }

  async prepare(activity: Activity): Promise<void> {
    for (const [index, shard] of this.shards.entries()) {
      const output = shard.engine.heap.allocate(shard.sizes('sizes', 2)[0] as number);
      this.#states.set(shard, output);
      const steps = integers(index * this.#stepsEach, this.#stepsEach, this.plan.entries);
      const call = { operation: 'prepare', inputs: [shard.lines, steps], output, read: ignored };
      await shard.engine.run(call, { activity });
    }
  }

  /** Computes the baby steps. */
  async build({ activity, share = 0 }: Part): Promise<void> {
    for (const [{ engine, lines }, state] of this.#states) {
      const call = { operation: 'fill_vartime', count: this.#stepsEach, inputs: [state] };
      await engine.run(
        { ...call, output: 0, fills: lines, read: ignored },
        { activity, share: share / this.shards.length },
      );
    }
  }

  async holdsSample(depth: Depth, activity: Activity): Promise<boolean> {
    const blocks = Math.ceil(this.#stepsEach / BLOCK_STEPS);
    const sampled =
      depth === 'spot' ? Math.min(blocks / 512, 32) : THOROUGH_BLOCKS / this.shards.length;
    for (const [shard, state] of this.#states)
      if (!(await shard.holds('check_steps_vartime', state, { blocks, sampled }, activity)))
        return false;
    return true;
  }

  /** How many chunks it takes to search a whole interval for one point. */
  #rounds(interval: Interval): number {
    const last = this.#lastAsked;
    if (last?.min === interval.min && last.max === interval.max && last.near === interval.near)
      return last.rounds;
    const inputs = [this.state, intervalWriter(interval)];
    const call = { operation: 'count_rounds', inputs, output: 4, read: asWords };
    this.#lastAsked = { ...interval, rounds: this.shards[0].engine.call(call)[0] as number };
    return this.#lastAsked.rounds;
  }

  /** A page ends with its slowest point, so long searches get short pages: a miss is then told soon. */
  pageSize(interval: Interval): number {
    return this.shards.length > 1 ? 1 : Math.max(8, Math.floor(512 / this.#rounds(interval)));
  }

  searchVartime(
    points: readonly Uint8Array[],
    interval: Interval,
    part: Part,
  ): Promise<(bigint | undefined)[]> {
    return this.shards[0].withElements(points, part.activity, (elements) =>
      this.searchElementsVartime(elements, points.length, interval, part),
    );
  }

  /** `searchVartime` for points that the first shard's instance has decoded. */
  async searchElementsVartime(
    elements: Uint8Array,
    count: number,
    wanted: Interval,
    part: Part,
  ): Promise<(bigint | undefined)[]> {
    const interval = wanted.fixedLength ? this.#shiftedAtRandom(wanted) : wanted;
    const whole = { elements, count, interval, first: 0, rounds: this.#rounds(interval) };
    return this.shards.length === 1
      ? this.#search(this.shards[0], whole, undefined, part)
      : [await this.#relay(whole, part)];
  }

  /**
   * An interval one giant step wider, whose steps lie anywhere. A value on a giant step takes a
   * slower formula, and a false match takes time to refute. Both are then as likely for any value.
   */
  #shiftedAtRandom({ min, max }: Interval): Interval {
    const stride = BigInt(2 * this.plan.entries - 1);
    const shift = (crypto.getRandomValues(new BigUint64Array(1))[0] as bigint) % stride;
    const [low, high] = [min - shift, max - shift + stride];
    return { min: low, max: high, near: low + (high - low) / 2n, fixedLength: true };
  }

  #search(
    shard: Shard,
    { elements, count, interval, first, rounds }: Stretch,
    hashes: Input,
    part: Part,
  ): Promise<(bigint | undefined)[]> {
    const call = {
      operation: 'search_vartime',
      count: count * rounds,
      inputs: [
        this.#states.get(shard),
        intervalWriter(interval),
        elements,
        integers(first),
        hashes,
      ],
      output: ANSWERS_AT + count * ANSWER_BYTES,
      read: readAnswers,
    };
    return shard.engine.run(call, part);
  }

  /** One point's search over shards: the first takes the giant steps, and the rest only look up. */
  async #relay(whole: Stretch, { activity, share = 0 }: Part): Promise<bigint | undefined> {
    const [leader, ...others] = this.shards;
    const longest = Math.min(16 * settings.threads, MAX_RELAY_ROUNDS);
    const stopsEarly = !whole.interval.fixedLength;
    let found: bigint | undefined;
    for (let first = 0; first < whole.rounds; ) {
      const rounds = Math.min(first + 1, longest, whole.rounds - first);
      const stretch = { ...whole, first, rounds };
      const part = { activity, share: (share * rounds) / whole.rounds, long: first > 0 };
      const hashes = leader.engine.heap.allocate(rounds * ROUND_BYTES);
      try {
        const [own] = await this.#search(leader, stretch, hashes, part);
        if (own !== undefined && stopsEarly) return own;
        const answers = await Promise.all(
          others.map((shard) => this.#search(shard, stretch, hashes.view(), { ...part, share: 0 })),
        );
        found ??= own ?? answers.flat().find((value) => value !== undefined);
        if (found !== undefined && stopsEarly) return found;
      } finally {
        hashes.release();
      }
      first += rounds;
    }
    return found;
  }
}
