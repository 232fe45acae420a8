// Chooses the discrete-logarithm tables that suit a key.
import { isConfirmed, markConfirmed } from '../core/confirmed.js';
import { type Group, type GroupName, groupNamed } from '../core/groups.js';
import { checkGroup, type Solver } from '../core/search.js';
import type { AnySecretKey } from '../core/secret-key.js';
import { anySearchModule } from '../dlog/any-search-module.js';
import { readyPlan } from '../dlog/compact-plan.js';
import { DefaultTable, type LargerTable } from '../dlog/default-table.js';
import { DlogTable } from '../dlog/table.js';
import { inspect } from '../inspect.js';
import { inPartitions } from '../runtime/partitions.js';
import { hasReadyTable, readyTable } from '../tables/by-group.js';

/** The group in which a key's decryption searches, if it needs a table. */
export function searchedGroup(key: AnySecretKey | undefined): GroupName | undefined {
  return key?.usesTable ? inspect(key.publicKey.toBytes()).group : undefined;
}

const builtIns = new Map<GroupName, DefaultTable>();

function readyTableOf(group: GroupName): LargerTable | undefined {
  if (!hasReadyTable(group)) return undefined;
  const open = async () => DlogTable.searcherOf(await readyTable(group));
  return { plan: readyPlan(group), open };
}

/** The built-in table of a group: 32 bits, and on a curve the ready table for values past those. */
export function builtInOf(group: GroupName): DefaultTable {
  const table =
    builtIns.get(group) ??
    new DefaultTable(groupNamed(group), anySearchModule, readyTableOf(group));
  builtIns.set(group, table);
  return table;
}

/**
 * The built-in table of the key's group, or else of the default group. It costs nothing until its
 * first search.
 */
export function builtInTable(key: AnySecretKey | undefined): DefaultTable {
  return builtInOf(groupNamed(searchedGroup(key)).name);
}

/** The group of a key's products, if it has any. */
export function productGroup(key: AnySecretKey | undefined): GroupName | undefined {
  return key?.publicKey.scheme === 'bgn' ? 'bls12-381-gt' : undefined;
}

/** The group other than `group` in which a key searches, if it searches two. */
export function otherGroup(key: AnySecretKey | undefined, group: GroupName): Group | undefined {
  const products = productGroup(key);
  return products && groupNamed(group === products ? searchedGroup(key) : products);
}

/** Gives each point to a table of its group. A key with two groups uses the built-in table for the other. */
export function tablesFor(key: AnySecretKey | undefined, table: Solver, group: GroupName): Solver {
  const other = otherGroup(key, group);
  if (!other) return table;
  const builtIn = builtInOf(other.name);
  const tableOf = (point: Uint8Array): Solver =>
    other.pointBytes.includes(point.length) ? builtIn : table;
  const solveMany: Solver['solveMany'] = (points, options = {}) => {
    const list = [...points];
    return inPartitions(list, tableOf, options, (own, pick, call) =>
      own.solveMany(pick(list), { ...options, ...call }),
    );
  };
  if (isConfirmed(table.solveMany)) markConfirmed(solveMany);
  return { solveMany };
}

export function checkTableSuits(
  key: AnySecretKey | undefined,
  { group }: Pick<DlogTable, 'group'>,
): void {
  if (productGroup(key) !== group) checkGroup({ group }, searchedGroup(key));
}
