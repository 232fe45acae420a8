// What baby-step giant-step and the kangaroo method have in common.
import { concatenate } from '../core/bytes.js';
import type { Range } from '../core/plaintexts.js';
import { sha256 } from '../core/sha256.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Part } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import { Mutex } from '../runtime/mutex.js';
import { writeParameters } from './format.js';
import type { TablePlan } from './layout.js';
import type { SearchModuleLoader } from './search-module.js';
import { Shard } from './shard.js';

/** The values that a search covers, with both ends included, and the order in which it does. */
export interface Interval extends Range {
  near?: bigint;
  fixedLength?: true;
}

export type Shards = readonly [Shard, ...Shard[]];

/** A spot check costs a few percent of reading a table. A thorough one is for a table that missed. */
export type Depth = 'spot' | 'thorough';

export abstract class Searcher {
  readonly plan: TablePlan;
  /** The parts of the hash table. Their lines, in order, are all that a file holds after its header. */
  readonly shards: Shards;
  /** The SHA-256 of the parameters and the digests of the lines, once `seal` has run. */
  checksum: Bytes = new Uint8Array();
  #hasPassedThoroughCheck = false;
  readonly #checking = new Mutex();

  constructor(plan: TablePlan, shards: Shards) {
    this.plan = plan;
    this.shards = shards;
  }

  /**
   * Makes an empty table, has `fill` fill it, and spot-checks it. On failure its memory and threads
   * are let go.
   */
  static async create<T extends Searcher>(
    load: SearchModuleLoader,
    kind: new (plan: TablePlan, shards: Shards) => T,
    plan: TablePlan,
    activity: Activity,
    fill: (table: T) => Promise<void>,
  ): Promise<T> {
    const shards = (await Shard.createAll(load, plan)) as [Shard];
    return Searcher.complete(new kind(plan, shards), activity, fill);
  }

  /** Does the work of `create` for an empty table that has its shards already. */
  static async complete<T extends Searcher>(
    table: T,
    activity: Activity,
    fill: (table: T) => Promise<void>,
  ): Promise<T> {
    try {
      await table.prepare(activity);
      await fill(table);
      await table.#check('spot', activity);
      activity.check();
      return table;
    } catch (error) {
      table.close();
      throw error;
    }
  }

  /** Works out what searches and builds need beside the lines. */
  abstract prepare(activity: Activity): Promise<void>;

  /** Whether a search would find a sample of the entries, which are worked out again. */
  abstract holdsSample(depth: Depth, activity: Activity): Promise<boolean>;

  /** Recomputes a sample of entries. Unlike a checksum, that shows a fault of the building machine. */
  async #check(depth: Depth, activity: Activity): Promise<void> {
    if (await this.holdsSample(depth, activity)) return;
    const problem =
      'The table was built wrongly: it lacks entries, and so would miss values in its range.';
    const hint =
      'Build it afresh, with no journal or parts from before, and on another runtime if this happens again.';
    throw new BlindsumError('INVALID_TABLE', problem, hint);
  }

  /** Checks the table before its first miss is believed. Calls that miss at once take turns. */
  confirmMiss(activity: Activity): Promise<void> {
    return this.#checking.run(async () => {
      if (!this.#hasPassedThoroughCheck) await this.#check('thorough', activity);
      this.#hasPassedThoroughCheck = true;
    });
  }

  /** How many points to give `searchVartime` at once. */
  abstract pageSize(interval: Interval): number;

  /** The logarithm of each point, or `undefined`. One may lie a little outside the interval. */
  abstract searchVartime(
    points: readonly Uint8Array[],
    interval: Interval,
    part: Part,
  ): Promise<(bigint | undefined)[]>;

  /** Works out the checksum of a full table. */
  async seal({ activity, share = 0 }: Part): Promise<void> {
    const part = { activity, share: share / this.shards.length };
    const digests = await Promise.all(this.shards.map((shard) => shard.digests(part)));
    const message = concatenate(writeParameters(this.plan), ...digests);
    this.checksum = sha256(this.shards[0].engine, message);
  }

  close(error?: BlindsumError): void {
    for (const shard of this.shards) shard.close(error);
  }
}
