// The limit on what one request may search, judged before any of it is done.
import { readBounds } from '../../core/search.js';
import type { TablePlan } from '../../dlog/layout.js';
import type { Search } from '../../proofs/remote-decryptor.js';
import { BlindsumError } from '../../runtime/errors.js';
import type { Loaded } from '../worker/messages.js';

/** The most items whose searches fit in the time. It depends on nothing secret. */
function itemsWithin(seconds: number, plan: TablePlan, { bounds }: Search): number {
  // Kangaroos take no notice of bounds or of a value's size, and the first miss ends the request.
  if (plan.method === 'kangaroo') return (seconds - plan.missSeconds) / plan.searchSeconds + 1;
  // Baby steps take as long for a value at the edge as for a miss.
  const edge = 2 ** plan.bits;
  const { min = -edge, max = edge } = readBounds(bounds);
  const width = Math.max(1, Math.min(Number(max), edge) - Math.max(Number(min), -edge));
  return seconds / ((plan.missSeconds * width) / (2 * edge));
}

/** Refuses a search that could take too long. With two tables, the slower counts for every item. */
export function checkSearchWork(
  search: Search,
  { table: plan, otherTable = plan }: Pick<Loaded, 'table' | 'otherTable'>,
  maxSeconds: number,
): void {
  const fitting = [plan, otherTable].map((each) => itemsWithin(maxSeconds, each, search));
  const most = Math.max(0, Math.floor(Math.min(...fitting)));
  if ((search.evidence?.weights ?? search.items).length <= most) return;
  const fixes = [
    ...(most > 0 ? [`Send at most ${most} items at a time.`] : []),
    ...(plan.method === 'bsgs' ? ['Narrower bounds in min and max need less.'] : []),
  ];
  const hint = fixes.join(' ') || 'Even one item could: the limit is too low for this table.';
  const problem = `The request could search for more than the limit of ${maxSeconds} s.`;
  throw new BlindsumError('LIMIT_EXCEEDED', problem, hint);
}
