import type { GroupName } from '../../core/groups.js';
import type { Solver } from '../../core/search.js';
import type { Cancellable } from '../../runtime/activity.js';

/** The bits that the built-in table of discrete logarithms covers. */
const BUILT_IN_BITS = 32;
const TABLE_BYTES = 32e6;

/**
 * Runs a search for values up to `max`. Unless the caller has a table or the built-in one reaches
 * that far, one is built for the search, and dropped after it.
 */
export async function withTableUpTo<T>(
  group: GroupName,
  max: number,
  { table, signal }: Cancellable & { table?: Solver | undefined },
  search: (table: Solver | undefined) => Promise<T>,
): Promise<T> {
  const bits = max.toString(2).length;
  if (table || bits <= BUILT_IN_BITS) return search(table);
  const { DlogTable } = await import('../../dlog/entry.js');
  const own = await DlogTable.create({ group, bits, maxBytes: TABLE_BYTES, signal });
  try {
    return await search(own);
  } finally {
    own.dispose();
  }
}
