// What `decrypt` uses when it is given no table: 32 bits, one for each group, kept for the life of
// the process. It starts at 160 kB, so that a first value needs no wait, and is replaced by one of
// 10.5 MB once long searches have cost about as much as building that does.
import type { Group } from '../core/groups.js';
import { withPoints } from '../core/points.js';
import type { SearchOptions, Solver } from '../core/search.js';
import { unlessAborted } from '../runtime/abort.js';
import { Activity } from '../runtime/activity.js';
import { BlindsumError, reindex } from '../runtime/errors.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { Bsgs } from './bsgs.js';
import { planTable } from './plan.js';
import { elGamalSearchModule, type SearchModuleLoader } from './search-module.js';
import { Searcher } from './searcher.js';
import { intervalOf, nearPart, searchAllVartime, throwOnMiss } from './solve.js';

const DEFAULT_BITS = 32;
const SMALL_BYTES = 160e3;
/** The small table finds values of this size as fast as the large one finds any. */
const NEAR = 2n ** 24n;
const FAR_SEARCHES_BEFORE_GROWING = 24;

export class DefaultTable implements Solver {
  readonly bits = DEFAULT_BITS;
  readonly #group: Group;
  readonly #sized: (maxBytes: number | undefined) => Promise<Bsgs>;
  readonly #built = new Map<number | undefined, Promise<Bsgs>>();
  #farSearches = 0;
  #small: Bsgs | undefined;
  #smallUsers = 0;

  constructor(group: Group, load: SearchModuleLoader = elGamalSearchModule) {
    this.#group = group;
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
    const interval = intervalOf(DEFAULT_BITS, options);
    const values = this.#hasGrown
      ? []
      : await this.#withTable(options, (table) =>
          searchAllVartime(
            table,
            points,
            nearPart(interval, NEAR),
            { activity, share: 0, isFinal: false },
            (m) => m,
          ),
        );

    const far = [...points.keys()].filter((index) => values[index] === undefined);
    if (far.length === 0) return values as bigint[];
    this.#farSearches += far.length;
    const farPoints = far.map((index) => points[index] as Uint8Array);
    try {
      const found = await this.#withTable(options, (table) =>
        searchAllVartime(table, farPoints, interval, { activity }, throwOnMiss(interval)),
      );
      for (const [place, index] of far.entries()) values[index] = found[place];
      return values as bigint[];
    } catch (error) {
      throw reindex(error, (place) => (place === undefined ? place : far[place]));
    }
  }
}
