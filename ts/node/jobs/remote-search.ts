// One call's searches, cut into jobs of a fraction of a second.
//
// Short searches go many to a job. A long one with baby steps is cut into stretches of its
// interval, which run on several workers at once, outward from zero as a single search does.
import { isDecimal } from '../../core/wire.js';
import type { TablePlan } from '../../dlog/layout.js';
import type { Interval } from '../../dlog/searcher.js';
import { nearPart, originOf, throwOnMiss } from '../../dlog/solve.js';
import type { Activity } from '../../runtime/activity.js';
import { reindex } from '../../runtime/errors.js';
import type { Dispatcher } from './dispatcher.js';
import { inOrder } from './in-order.js';
import { encode, MAX_JOB_POINTS, malformedReply, queueOf } from './protocol.js';

// These times are what a table's plan predicts for one thread.
/** How long a job should last. */
const JOB_SECONDS = 0.1;
/** The time for each point in a first pass near zero, where most totals lie. */
const FIRST_PASS_SECONDS = 1e-4;
/** A search that is shorter than this gains nothing from a first pass. */
const QUICK_SECONDS = 2e-3;
/** The shortest job worth sending, since sending one costs about a millisecond. */
const MIN_JOB_SECONDS = 0.01;

export interface OfferedTable {
  plan: TablePlan;
  /** The table's name, or `undefined` for the built-in table. */
  name: string | undefined;
}

/** Stretches of this width that cover an interval, those nearer to zero first. */
export function* stretchesOf({ min, max }: Interval, width: bigint): Generator<Interval> {
  let [above, below] = [originOf({ min, max }), originOf({ min, max }) - 1n];
  for (; above <= max || below >= min; above += width, below -= width) {
    if (above <= max) yield { min: above, max: above + width > max ? max : above + width - 1n };
    if (below >= min) yield { min: below - width < min ? min : below - width + 1n, max: below };
  }
}

export class RemoteSearch {
  readonly #dispatcher: Dispatcher;
  readonly #table: OfferedTable;
  readonly #points: readonly Uint8Array[];
  readonly #activity: Activity;
  readonly #values: (bigint | undefined)[];
  #jobs = 0;

  constructor(
    dispatcher: Dispatcher,
    table: OfferedTable,
    points: readonly Uint8Array[],
    activity: Activity,
  ) {
    this.#dispatcher = dispatcher;
    this.#table = table;
    this.#points = points;
    this.#activity = activity;
    this.#values = points.map(() => undefined);
  }

  async solve(interval: Interval, signal: AbortSignal | undefined): Promise<bigint[]> {
    const { plan, name } = this.#table;
    const isBsgs = plan.method === 'bsgs';
    const canScan = isBsgs && name !== undefined;
    const seconds = isBsgs
      ? (plan.missSeconds * Number(interval.max - interval.min + 1n)) / 2 ** (plan.bits + 1)
      : plan.searchSeconds;
    if (canScan && seconds > QUICK_SECONDS) {
      const near = nearPart(interval, this.#widthFor(FIRST_PASS_SECONDS / 2));
      await this.#inPages('scan', near, FIRST_PASS_SECONDS, signal);
    }
    if (canScan && seconds > JOB_SECONDS) await this.#inStretches(interval, signal);
    else await this.#inPages('solve', interval, seconds, signal);
    return this.#values as bigint[];
  }

  #concurrency(): number {
    return this.#dispatcher.concurrency(queueOf('solve', { table: this.#table.name }));
  }

  /** How many values baby steps search in this time. */
  #widthFor(seconds: number): bigint {
    const { bits, missSeconds } = this.#table.plan;
    return BigInt(Math.ceil((2 ** (bits + 1) * seconds) / missSeconds));
  }

  #unsolved(): number[] {
    return [...this.#values.keys()].filter((index) => this.#values[index] === undefined);
  }

  async #inPages(
    kind: 'solve' | 'scan',
    interval: Interval,
    secondsEach: number,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    const left = this.#unsolved();
    const even = Math.max(left.length / this.#concurrency(), MIN_JOB_SECONDS / secondsEach);
    const size = Math.ceil(Math.min(even, JOB_SECONDS / secondsEach, MAX_JOB_POINTS));
    const pages = Array.from({ length: Math.ceil(left.length / size) }, (_, page) =>
      left.slice(page * size, (page + 1) * size),
    );
    await this.#forEach(pages, signal, (page, own) => this.#run(kind, page, interval, own));
  }

  /** Searches each point in stretches. The points that are still unsolved share the workers evenly. */
  async #inStretches(interval: Interval, signal: AbortSignal | undefined): Promise<void> {
    const left = this.#unsolved();
    let open = left.length;
    await this.#forEach(left, signal, async (index, own) => {
      const jobs = inOrder(
        stretchesOf(interval, this.#widthFor(JOB_SECONDS)),
        { concurrency: () => Math.ceil(this.#concurrency() / open), signal: own },
        (stretch, inner) => this.#run('scan', [index], stretch, inner),
      );
      for await (const _ of jobs) if (this.#values[index] !== undefined) break;
      open--;
      try {
        throwOnMiss(interval)(this.#values[index]);
      } catch (error) {
        throw reindex(error, () => index);
      }
    });
  }

  /** Works on as many items at once as keeps the workers busy. */
  async #forEach<Item>(
    items: Item[],
    signal: AbortSignal | undefined,
    work: (item: Item, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const flow = { concurrency: () => this.#concurrency(), signal };
    for await (const _ of inOrder(items, flow, work)) this.#activity.check();
  }

  /** Runs one job on the points at these places, and keeps what it finds. */
  async #run(
    kind: 'solve' | 'scan',
    places: number[],
    { min, max }: Interval,
    signal: AbortSignal,
  ): Promise<void> {
    const job = {
      group: this.#table.plan.group,
      table: this.#table.name,
      points: places.map((index) => encode(this.#points[index] as Uint8Array)),
      min: String(min),
      max: String(max),
    };
    const texts = await this.#dispatcher
      .run(kind, job, { signal, rank: this.#jobs++ })
      .catch((error) =>
        Promise.reject(reindex(error, (at) => (at === undefined ? at : places[at]))),
      );
    if (!Array.isArray(texts) || texts.length !== places.length) throw malformedReply();
    for (const [at, text] of texts.entries()) {
      if (text === null && kind === 'scan') continue;
      if (!isDecimal(text) || BigInt(text) < min || BigInt(text) > max) throw malformedReply();
      this.#values[places[at] as number] = BigInt(text);
      this.#activity.advance(1 / this.#points.length);
    }
  }
}
