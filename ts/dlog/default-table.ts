// What `decrypt` uses when it is given no table: 32 bits, one for each group, kept for the life of
// the process. It starts at 160 kB, so that a first value needs no wait, and is replaced by one of
// 10.5 MB once long searches have cost about as much as building that does. The command line and
// the service put a larger table behind it.
import { markConfirmed } from '../core/confirmed.js';
import type { Group } from '../core/groups.js';
import { withPoints } from '../core/points.js';
import type { SearchOptions, Solver } from '../core/search.js';
import { unlessAborted } from '../runtime/abort.js';
import { Activity } from '../runtime/activity.js';
import { BlindsumError, reindex } from '../runtime/errors.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { Bsgs } from './bsgs.js';
import type { TablePlan } from './layout.js';
import { planTable } from './plan.js';
import { elGamalSearchModule, type SearchModuleLoader } from './search-module.js';
import { type Interval, Searcher } from './searcher.js';
import { intervalOf, nearPart, searchAllVartime, throwOnMiss } from './solve.js';

export const DEFAULT_BITS = 32;
const EDGE = 2n ** BigInt(DEFAULT_BITS) - 1n;
const SMALL_BYTES = 160e3;
/** The small table finds values of this size as fast as the large one finds any. */
const NEAR = 2n ** 24n;
const FAR_SEARCHES_BEFORE_GROWING = 24;

/** A table for the values past 32 bits, which is opened only when one is met. */
export interface LargerTable {
  plan: TablePlan;
  open(): Promise<Searcher>;
}

export class DefaultTable implements Solver {
  readonly #larger: LargerTable | undefined;
  readonly #group: Group;
  readonly #sized: (maxBytes: number | undefined) => Promise<Bsgs>;
  readonly #built = new Map<number | undefined, Promise<Bsgs>>();
  #farSearches = 0;
  #small: Bsgs | undefined;
  #smallUsers = 0;

  static {
    markConfirmed(DefaultTable.prototype.solveMany);
  }

  constructor(group: Group, load: SearchModuleLoader = elGamalSearchModule, larger?: LargerTable) {
    this.#group = group;
    this.#larger = larger;
    // A build is shared by every call that waits for it, so it answers to none of their signals.
    this.#sized = memoizeAsync(async (maxBytes) => {
      const plan = planTable({ group: group.name, bits: DEFAULT_BITS, maxBytes });
      const table = await Activity.run({}, (activity) =>
        Searcher.create(load, Bsgs, plan, activity, (empty) => empty.build({ activity })),
      );
      if (maxBytes === SMALL_BYTES) this.#small = table;
      return table;
    }, this.#built);
  }

  /** The plan of the widest table that it searches. */
  get plan(): TablePlan {
    return this.#larger?.plan ?? planTable({ group: this.#group.name, bits: DEFAULT_BITS });
  }

  get bits(): number {
    return this.#larger?.plan.bits ?? DEFAULT_BITS;
  }

  get #hasGrown(): boolean {
    return this.#farSearches > FAR_SEARCHES_BEFORE_GROWING;
  }

  /** Runs a search on the table of the moment. The small one goes when its last search has ended. */
  async #withTable<T>({ signal }: SearchOptions, search: (table: Bsgs) => Promise<T>): Promise<T> {
    const isSmall = !this.#hasGrown;
    if (isSmall) this.#smallUsers++;
    const maxBytes = isSmall ? SMALL_BYTES : undefined;
    const building = this.#sized(maxBytes);
    let table: Bsgs | undefined;
    try {
      table = await unlessAborted(building, signal);
      return await search(table);
    } catch (error) {
      // A table that has failed its check makes way for a new one.
      if (error instanceof BlindsumError && error.code === 'INVALID_TABLE') {
        if (this.#built.get(maxBytes) === building) this.#built.delete(maxBytes);
        table?.close(error);
      }
      throw error;
    } finally {
      if (isSmall) this.#smallUsers--;
      if (this.#hasGrown && this.#smallUsers === 0) this.#small?.close();
    }
  }

  solveMany(points: Iterable<Uint8Array>, options: SearchOptions): Promise<bigint[]> {
    return withPoints(points, this.#group.name, (list) =>
      Activity.run(options, (activity) => this.#solve(list, options, activity)),
    );
  }

  async #solve(
    points: Uint8Array[],
    options: SearchOptions,
    activity: Activity,
  ): Promise<bigint[]> {
    const whole = intervalOf(this.bits, options);
    const values: (bigint | undefined)[] = points.map(() => undefined);
    const unsolved = (): number[] => [...values.keys()].filter((at) => values[at] === undefined);
    /** Searches for the points that are left. A miss in the `whole` interval is an error. */
    const pass = async (table: Searcher, interval: Interval): Promise<void> => {
      const left = unsolved();
      const isFinal = interval === whole;
      const found = await searchAllVartime(
        table,
        left.map((index) => points[index] as Uint8Array),
        interval,
        { activity, share: isFinal ? 1 : 0, isFinal },
        isFinal ? throwOnMiss(whole, table.plan.failureProbability) : (m) => m,
      ).catch((error) =>
        Promise.reject(reindex(error, (at) => (at === undefined ? at : left[at]))),
      );
      for (const [place, index] of left.entries()) values[index] = found[place];
    };

    // A search of fixed length is one pass, in a table that its bounds alone decide.
    const fits = whole.min >= -EDGE && whole.max <= EDGE;
    if (!this.#hasGrown && !whole.fixedLength)
      await this.#withTable(options, (table) => pass(table, nearPart(whole, NEAR)));
    if (unsolved().length > 0 && (fits || !whole.fixedLength)) {
      if (whole.max - whole.min > NEAR) this.#farSearches += unsolved().length;
      await this.#withTable(options, (table) => pass(table, fits ? whole : nearPart(whole, EDGE)));
    }
    if (unsolved().length > 0 && this.#larger)
      await pass(await unlessAborted(this.#larger.open(), options.signal), whole);
    return values as bigint[];
  }
}
