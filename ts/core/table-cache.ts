// The fixed-base tables of the public keys that were used last. They hold no secret. Public keys
// own no memory in a module, which is why nobody needs to free one.
import { defer } from '#platform';
import { Activity } from '../runtime/activity.js';
import { BoundedMap } from '../runtime/bounded-map.js';
import type { Block } from '../runtime/heap.js';

const MAX_BYTES = 16 * 2 ** 20;

// A table costs about as much as it saves in this many encryptions.
const MISSES_PER_REBUILD = 8;

/** One key's view of the cache. */
export interface KeyTable {
  /** The table, if it is there. Without it a call is slower, and as right. */
  get(): Block | undefined;
  /** Builds it unless it is there. */
  prepare(): Promise<void>;
}

export class TableCache {
  readonly #tables = new BoundedMap<string, Block>(
    MAX_BYTES,
    (table) => table.length,
    (table) => table.release(),
  );

  /** `key` is the whole public key. The cache takes over the block that `build` gives. */
  tableFor(key: string, build: (activity: Activity) => Promise<Block>): KeyTable {
    let building: Promise<void> | undefined;
    let misses = 0;
    // The build is shared by every call that waits for it, so it answers to none of their signals.
    const prepare = async (): Promise<void> => {
      if (this.#tables.get(key)) return;
      building ??= Activity.run({}, async (activity) =>
        this.#tables.set(key, await build(activity)),
      ).finally(() => {
        building = undefined;
      });
      await building;
    };
    const get = (): Block | undefined => {
      const table = this.#tables.get(key);
      if (!table && ++misses % MISSES_PER_REBUILD === 0) defer(() => prepare().catch(() => {}));
      return table;
    };
    return { get, prepare };
  }
}
