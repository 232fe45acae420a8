// From a user's options to the plan of a table.
import { type GroupOptions, groupNamed, hasKangaroos, MAX_TABLE_BITS } from '../core/groups.js';
import { asChoice, asCount } from '../runtime/arguments.js';
import { BlindsumError, invalid, optionSetTo, phrase } from '../runtime/errors.js';
import { bsgsPlanOf, MAX_SHARDS, planBsgs } from './bsgs-plan.js';
import { compactPlanOf } from './compact-plan.js';
import { kangarooPlanOf, planKangaroo } from './kangaroo-plan.js';
import type { Method, TablePlan, TableRequest, TableShape } from './layout.js';

/** Which table to plan or build. */
export interface TableOptions extends GroupOptions {
  /** The table finds every m with |m| < 2^bits. Default: 32. */
  bits?: number | undefined;
  /** The most that `byteLength` may be. */
  maxBytes?: number | undefined;
  /**
   * How to search. Default: `'auto'` for `plan`, and `'bsgs'` for `create`, as kangaroos can take
   * minutes to build.
   */
  method?: Method | 'auto' | undefined;
  /** The number of instances that hold a `'bsgs'` table. Default: one for every 4 GB. */
  shards?: number | undefined;
  /**
   * The work of a `'kangaroo'` build. Twice the steps double the build, and halve a search. A number
   * that no table within `maxBytes` can take is refused. Default: by `bits`.
   */
  buildSteps?: number | undefined;
}

export const TABLE_OPTIONS = [
  'group',
  'security',
  'bits',
  'maxBytes',
  'method',
  'shards',
  'buildSteps',
] as const;

export const MAX_BITS = Math.max(...Object.values(MAX_TABLE_BITS));
const MIN_BYTES = 256;
const QUICK_SECONDS = 0.1;
const TYPICAL_SEARCHES = 1000;
/** Baby steps never fail and find small values at once, so kangaroos have to be twice as good. */
export const KANGAROO_HANDICAP = 2;

export function planOf(shape: TableShape): TablePlan | undefined {
  if (shape.isCompact) return compactPlanOf(shape);
  return shape.method === 'bsgs' ? bsgsPlanOf(shape) : kangarooPlanOf(shape);
}

function unlessPastLimits(plan: () => TablePlan): TablePlan | undefined {
  try {
    return plan();
  } catch (error) {
    if (error instanceof BlindsumError && error.code === 'LIMIT_EXCEEDED') return undefined;
    throw error;
  }
}

function choose(request: TableRequest): TablePlan {
  if (request.buildSteps !== undefined) return planKangaroo(request);
  if (request.shards !== undefined || !hasKangaroos(request.group)) return planBsgs(request);
  const bsgs = unlessPastLimits(() => planBsgs(request));
  if (!bsgs) return planKangaroo(request);
  if (bsgs.searchSeconds <= QUICK_SECONDS) return bsgs;
  const kangaroo = unlessPastLimits(() => planKangaroo(request));
  const cost = (plan: TablePlan): number =>
    plan.buildSeconds + TYPICAL_SEARCHES * plan.searchSeconds;
  return kangaroo && KANGAROO_HANDICAP * cost(kangaroo) < cost(bsgs) ? kangaroo : bsgs;
}

export function planTable(options: TableOptions, usual: Method | 'auto' = 'bsgs'): TablePlan {
  const optional = (
    name: 'maxBytes' | 'shards' | 'buildSteps',
    min: number,
    max: number,
  ): number | undefined =>
    options[name] === undefined ? undefined : asCount(options[name], name, min, max);
  const request = {
    group: groupNamed(options.group, options.security).name,
    bits: asCount(options.bits ?? 32, 'bits', 1, MAX_BITS),
    maxBytes: optional('maxBytes', MIN_BYTES, Number.MAX_SAFE_INTEGER),
    shards: optional('shards', 1, MAX_SHARDS),
    buildSteps: optional('buildSteps', 1, Number.MAX_SAFE_INTEGER),
  };
  const method = asChoice(options.method ?? usual, 'method', ['auto', 'bsgs', 'kangaroo']);
  if (method === 'bsgs' && request.buildSteps !== undefined)
    throw invalid(phrase`${['buildSteps']} needs ${optionSetTo('method', 'kangaroo')}.`);
  return { auto: choose, bsgs: planBsgs, kangaroo: planKangaroo }[method](request);
}
