// The table that does a user's decryptions in the least time, building included.
import { type GroupName, hasKangaroos } from '../core/groups.js';
import { mostBuildSteps } from '../dlog/kangaroo-plan.js';
import type { TablePlan } from '../dlog/layout.js';
import { KANGAROO_HANDICAP, planTable, type TableOptions } from '../dlog/plan.js';
import { BlindsumError } from '../runtime/errors.js';
import type { CheckedNeeds } from './needs.js';

export interface TableChoice {
  /** `undefined` for the table that `decrypt` has built in. */
  options: TableOptions | undefined;
  plan: TablePlan;
  /** The time to build the table and to do all searches. */
  seconds: number;
  isQuick: boolean;
}

const QUICK_SEARCH_SECONDS = 1;
const QUICK_BUILD_SECONDS = 600;
/** A smaller table is worth this much more time. */
const SLACK = 1.2;

/** 1, 2, 5, 10, 20 and so on, times 10^first. */
function roundNumbers(first: number, decades: number): number[] {
  return Array.from({ length: decades }, (_, decade) =>
    [1, 2, 5].map((digit) => digit * 10 ** (first + decade)),
  ).flat();
}

function weigh(options: TableOptions, { decryptions, maxTableBytes }: CheckedNeeds): TableChoice[] {
  try {
    const plan = planTable(options);
    const { buildSeconds, searchSeconds, byteLength } = plan;
    const isQuick = searchSeconds <= QUICK_SEARCH_SECONDS && buildSeconds <= QUICK_BUILD_SECONDS;
    const seconds = buildSeconds + decryptions * searchSeconds;
    return byteLength <= maxTableBytes ? [{ options, plan, seconds, isQuick }] : [];
  } catch (error) {
    if (error instanceof BlindsumError) return []; // past the planner's limits
    throw error;
  }
}

function candidates(
  group: GroupName,
  { totalBits: bits, maxTableBytes }: CheckedNeeds,
): TableOptions[] {
  const sizes = [...roundNumbers(5, 6).filter((size) => size < maxTableBytes), maxTableBytes];
  const kangaroo = { group, bits, method: 'kangaroo' } as const;
  const most = mostBuildSteps({ group, bits, maxBytes: maxTableBytes });
  return [
    ...sizes.map((maxBytes) => ({ group, bits, method: 'bsgs', maxBytes }) as const),
    ...(hasKangaroos(group) ? roundNumbers(6, 6) : []).flatMap((buildSteps) => [
      { ...kangaroo, buildSteps },
      { ...kangaroo, buildSteps: Math.min(buildSteps, most), maxBytes: maxTableBytes },
    ]),
  ];
}

/** A quick table if there is one, and `undefined` if no table within the memory reaches the total. */
export function chooseTable(group: GroupName, needs: CheckedNeeds): TableChoice | undefined {
  const [builtIn] = weigh({ group }, needs);
  if (builtIn && needs.totalBits <= builtIn.plan.bits)
    return { ...builtIn, options: undefined, seconds: 0, isQuick: true };

  const all = candidates(group, needs).flatMap((options) => weigh(options, needs));
  const pool = all.some(({ isQuick }) => isQuick) ? all.filter(({ isQuick }) => isQuick) : all;
  const cost = ({ plan, seconds }: TableChoice): number =>
    seconds * (plan.method === 'kangaroo' ? KANGAROO_HANDICAP : 1);
  const least = Math.min(...pool.map(cost));
  return pool
    .filter((choice) => cost(choice) <= SLACK * least)
    .sort((a, b) => a.plan.byteLength - b.plan.byteLength || cost(a) - cost(b))[0];
}
