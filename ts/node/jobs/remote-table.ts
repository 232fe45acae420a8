// Which of the workers' tables a call uses.
import { markConfirmed } from '../../core/confirmed.js';
import { type GroupName, groupNamed } from '../../core/groups.js';
import { withPoints } from '../../core/points.js';
import {
  refuseFixedLength,
  SEARCH_OPTIONS,
  type SearchOptions,
  type Solver,
} from '../../core/search.js';
import { DEFAULT_BITS } from '../../dlog/default-table.js';
import type { TablePlan } from '../../dlog/layout.js';
import { planTable } from '../../dlog/plan.js';
import { intervalOf } from '../../dlog/solve.js';
import { Activity } from '../../runtime/activity.js';
import { checkOptions } from '../../runtime/arguments.js';
import { onlyItem } from '../../runtime/errors.js';
import { BGN_SOLVING } from '../../schemes/bgn/solver.js';
import { ELGAMAL_SOLVING } from '../../schemes/elgamal/solver.js';
import { checkAnswers } from '../../schemes/elgamal/solver-check.js';
import { type Dispatcher, NO_WORKER } from './dispatcher.js';
import { type Offer, planNamed } from './protocol.js';
import { type OfferedTable, RemoteSearch } from './remote-search.js';

/** A table that the workers hold. They learn every value, and each of their answers is checked. */
export interface RemoteTable extends Solver {
  /** The table's group. It serves every key of that group. */
  readonly group: GroupName;
  /** The table finds every m with |m| < 2^bits. */
  readonly bits: number;
  /** The plan of the table that was chosen first. Later calls may use another as large. */
  readonly plan: TablePlan;
  /** The m of a point from `secretKey.unmask`. */
  solve(point: Uint8Array, options?: SearchOptions): Promise<bigint>;
}

/** The smallest table with enough bits, or without `bits` the largest. Ties go to the quickest. */
function choose(
  offers: readonly Offer[],
  group: GroupName,
  bits?: number,
): OfferedTable | undefined {
  if (offers.length === 0) return undefined;
  const builtIn = { plan: planTable({ group, bits: DEFAULT_BITS }), name: undefined };
  const loaded = offers.flatMap(({ tables }) =>
    tables.map((name) => ({ plan: planNamed(name), name })),
  );
  const order = bits === undefined ? -1 : 1;
  return [...loaded, builtIn]
    .filter(({ plan }) => plan.group === group && plan.bits >= (bits ?? 0))
    .sort(
      ({ plan: a }, { plan: b }) => order * (a.bits - b.bits) || a.searchSeconds - b.searchSeconds,
    )[0];
}

export async function remoteTable(
  dispatcher: Dispatcher,
  group: GroupName,
  wantedBits: number | undefined,
  signal: AbortSignal | undefined,
): Promise<RemoteTable> {
  const find = (bits: number | undefined, own: AbortSignal | undefined): Promise<OfferedTable> => {
    const missing =
      bits === undefined || bits <= DEFAULT_BITS
        ? NO_WORKER
        : {
            problem: `No worker has a table of ${bits} bits on ${group}.`,
            hint: 'Start one with "blindsum worker --redis URL --table FILE".',
          };
    return dispatcher.find((offers) => choose(offers, group, bits), missing, own);
  };
  const { plan } = await find(wantedBits, signal);
  const bits = wantedBits ?? plan.bits;

  // The range stays as it is now, but each call chooses afresh, since workers come and go.
  async function solveMany(
    points: Iterable<Uint8Array>,
    options: SearchOptions = {},
  ): Promise<bigint[]> {
    checkOptions(options, SEARCH_OPTIONS);
    refuseFixedLength(options);
    const interval = intervalOf(bits, options);
    return withPoints(points, group, (list) =>
      Activity.run(options, async (activity) => {
        if (list.length === 0) return [];
        const { signal } = options;
        const search = new RemoteSearch(dispatcher, await find(bits, signal), list, activity);
        const answers = await search.solve(interval, signal);
        const searched = groupNamed(group);
        const { arithmeticOf } = searched.family === 'bls12-381' ? BGN_SOLVING : ELGAMAL_SOLVING;
        return checkAnswers(arithmeticOf, searched, list, answers, { ...interval, signal });
      }),
    );
  }
  markConfirmed(solveMany);
  const solve: RemoteTable['solve'] = (point, options) => onlyItem(solveMany([point], options));
  return { group, bits, plan, solve, solveMany };
}
