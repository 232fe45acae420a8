import { compactPlanOf } from '../../dist/dlog/compact-plan.js';

/** A compact table of 28 bits, which is built in a fraction of a second. */
export function smallCompactPlan(group) {
  const size = { bits: 28, entries: 16_384, shards: 1, walkSteps: 24 };
  return compactPlanOf({ group, method: 'kangaroo', ...size, isCompact: true });
}
