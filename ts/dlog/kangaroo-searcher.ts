// The search of both kinds of kangaroo table. Baby steps try the values near the guess and near
// zero. Then hunters run wild walks from the target, in time slices of about 2 ms.
import { pieces } from '../core/bytes.js';
import { integerWriter, words } from '../core/integers.js';
import { Activity } from '../runtime/activity.js';
import { ignored, type Part } from '../runtime/engine.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import type { Block } from '../runtime/heap.js';
import type { Input } from '../runtime/job.js';
import { settings } from '../runtime/settings.js';
import { Bsgs } from './bsgs.js';
import { babyStepsFor, MAX_STEPS } from './bsgs-plan.js';
import { maxWalks, meanWalks, spanBits, widthFor } from './kangaroo-plan.js';
import { type Depth, type Interval, Searcher } from './searcher.js';
import { nearPart, originOf } from './solve.js';

// struct report, and enum hunt_state
const REPORT_BYTES = 32;
const FOUND = 1;
const GAVE_UP = 2;

/** A job is one time slice of each herd or hunter, so with this many its threads seldom wait. */
const SLICES_A_THREAD = 16;
const MAX_SLICES = 128;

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

/** Baby steps count in 64 bits, and need room to spare. */
const isWithinBabySteps = (m: bigint): boolean => m > -(2n ** 59n) && m < 2n ** 59n;

export abstract class KangarooSearcher extends Searcher {
  protected readonly engine = this.shards[0].engine;
  readonly #sizes = this.shards[0].sizes('kangaroo_sizes', 4);
  protected readonly state = this.allocate('kangaroo');
  readonly #babyPlan = babyStepsFor(this.plan);
  #babies: Promise<Bsgs> | undefined;

  protected allocate(name: 'kangaroo' | 'multiples' | 'herd' | 'hunter', count = 1): Block {
    const size = this.#sizes[['kangaroo', 'multiples', 'herd', 'hunter'].indexOf(name)] as number;
    return this.engine.heap.allocate(count * size);
  }

  prepare(activity: Activity): Promise<void> {
    const { bits, entries, walkSteps } = this.plan;
    const shape = words(spanBits(bits), entries, walkSteps);
    const inputs = [this.shards[0].lines, shape, this.allocate('multiples')];
    const call = { operation: 'prepare_kangaroo', inputs, output: this.state, read: ignored };
    return this.engine.run(call, { activity });
  }

  /** The baby steps, built on first need. Callers share the build, so no signal stops it. */
  protected babies(): Promise<Bsgs> {
    const plan = this.#babyPlan;
    this.#babies ??= Activity.run({}, (activity) => {
      const empty = new Bsgs(plan, [this.shards[0].beside(plan)]);
      return Searcher.complete(empty, activity, () => empty.build({ activity }));
    });
    return this.#babies;
  }

  /** Whether the table holds the ends of a sample of tame walks, which are run again. */
  protected abstract holdsWalks(depth: Depth, activity: Activity): Promise<boolean>;

  /** The inputs of `hunt_vartime` that follow the hunters. */
  protected abstract huntInputs(babies: Bsgs): Input[];

  async holdsSample(depth: Depth, activity: Activity): Promise<boolean> {
    if (!(await this.holdsWalks(depth, activity))) return false;
    return depth === 'spot' || (await this.babies()).holdsSample(depth, activity);
  }

  protected slicesAtOnce(): number {
    return settings.threads === 1 ? 1 : Math.min(SLICES_A_THREAD * settings.threads, MAX_SLICES);
  }

  pageSize(): number {
    return 1;
  }

  /** Whether baby steps are to search the whole interval, with no walks. */
  #suitsBabySteps({ min, max, fixedLength }: Interval): boolean {
    const stride = 2 * this.#babyPlan.entries - 1;
    const steps = Number(max - min) / stride;
    const most = fixedLength
      ? MAX_STEPS[this.plan.group]
      : meanWalks(this.plan) * this.plan.walkSteps;
    const suits = steps <= most && isWithinBabySteps(min) && isWithinBabySteps(max);
    if (suits || !fixedLength) return suits;
    const problem = 'A search of fixed length between these bounds could take hours.';
    const hint = phrase`Bring ${['min']} and ${['max']} closer together, and to zero.`;
    throw new BlindsumError('LIMIT_EXCEEDED', problem, hint);
  }

  async searchVartime(
    points: readonly Uint8Array[],
    interval: Interval,
    part: Part,
  ): Promise<(bigint | undefined)[]> {
    const { activity } = part;
    const suitsBabySteps = this.#suitsBabySteps(interval);
    const babies = await this.babies();
    return this.shards[0].withElements(points, activity, async (target) => {
      const scan = (stretch: Interval, own: Part) =>
        babies.searchElementsVartime(target, 1, stretch, own);
      if (suitsBabySteps) return scan(interval, part);

      const reach = 1n << BigInt(this.#babyPlan.bits);
      const origins = new Set([originOf(interval), originOf({ ...interval, near: 0n })]);
      for (const near of [...origins].filter(isWithinBabySteps)) {
        const [value] = await scan(nearPart({ ...interval, near }, reach), { activity });
        if (value !== undefined) return [value];
      }
      return [await this.#hunt(target, babies, part)];
    });
  }

  /** All hunters run on until the lucky walk ends, so a short search has as few as keep threads busy. */
  #hunterCount(inBatch: boolean): number {
    const least = Math.ceil(settings.threads / (inBatch ? 2 : 1));
    const affordable = Math.floor(meanWalks(this.plan) / (32 * widthFor(meanWalks(this.plan))));
    return Math.max(least, Math.min(affordable, this.slicesAtOnce()));
  }

  async #hunt(
    target: Uint8Array,
    babies: Bsgs,
    { activity, share = 0, long = false }: Part,
  ): Promise<bigint | undefined> {
    const count = this.#hunterCount(long);
    const walks = Math.ceil(maxWalks(this.plan) / count);
    const orders = integerWriter([walks, widthFor(meanWalks(this.plan) / count)].map(BigInt), 8);
    const hunters = this.allocate('hunter', count);
    try {
      const sending = { operation: 'send_hunters', inputs: [this.state, orders] };
      this.engine.call({ ...sending, output: hunters, read: ignored });
      const hunting = {
        operation: 'hunt_vartime',
        count,
        inputs: [this.state, target, hunters, ...this.huntInputs(babies)],
        updates: [hunters],
        output: count * REPORT_BYTES,
        read: (output: Uint8Array) => pieces(output, REPORT_BYTES).map(readReport),
      };
      for (let done = 0; ; ) {
        const reports = await this.engine.run(hunting, { activity, long: true });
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
