// The limit on what one request may search, judged before any of it is done.
import { readBounds } from '../../core/search.js';
import type { TablePlan } from '../../dlog/layout.js';
import { intervalOf } from '../../dlog/solve.js';
import type { Search } from '../../proofs/remote-decryptor.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Loaded } from '../worker/messages.js';

/** The most items whose searches fit in the time. It depends on nothing secret. */
function itemsWithin(seconds: number, plan: TablePlan, { bounds }: Search): number {
  // Any value may need a kangaroo's walks, and the first miss ends the request.
  if (plan.method === 'kangaroo') return (seconds - plan.missSeconds) / plan.searchSeconds + 1;
  // Baby steps take as long for a value at the edge as for a miss.
  const edge = 2 ** plan.bits;
  const { min = -edge, max = edge } = readBounds(bounds);
  const width = Math.max(1, Math.min(Number(max), edge) - Math.max(Number(min), -edge));
  return seconds / ((plan.missSeconds * width) / (2 * edge));
}

/** The search within a table's bits, or `undefined` if its bounds lie outside them. */
function cutTo({ bits }: TablePlan, search: Search): Search | undefined {
  const edge = 2n ** BigInt(bits) - 1n;
  const { min = -edge, max = edge } = readBounds(search.bounds);
  if (min > edge || max < -edge) return undefined;
  return { ...search, bounds: { ...search.bounds, ...intervalOf(bits, search.bounds) } };
}

/**
 * Refuses a search that could take too long. With two groups, the slower table counts for every
 * item. A search that has no time for the ready table is kept to the built-in one before it.
 */
export function limitSearchWork(
  search: Search,
  {
    table: plan,
    firstTable,
    otherTable = plan,
  }: Pick<Loaded, 'table' | 'firstTable' | 'otherTable'>,
  maxSeconds: number,
): Search {
  const fitting = [plan, otherTable].map((each) => itemsWithin(maxSeconds, each, search));
  const most = Math.max(0, Math.floor(Math.min(...fitting)));
  if ((search.evidence?.weights ?? search.items).length <= most) return search;
  const cut = firstTable && cutTo(firstTable, search);
  if (cut)
    return limitSearchWork(
      cut,
      { table: firstTable, firstTable: undefined, otherTable: undefined },
      maxSeconds,
    );
  const fixes = [
    ...(most > 0 ? [`Send at most ${most} items at a time.`] : []),
    ...(plan.method === 'bsgs' ? ['Narrower bounds in min and max need less.'] : []),
  ];
  const hint = fixes.join(' ') || 'Even one item could: the limit is too low for this table.';
  const problem = `The request could search for more than the limit of ${maxSeconds} s.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, hint);
}
