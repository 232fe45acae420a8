// A batch of searches, from the caller's bounds to values or an error.
import { type Bounds, readBounds, readOrder, type SearchOrder } from '../core/search.js';
import type { Activity } from '../runtime/activity.js';
import { BlindsumError, mapItems } from '../runtime/errors.js';
import { inPages } from '../runtime/pages.js';
import type { Interval, Searcher } from './searcher.js';

/** The part of a table's range that lies within bounds. */
export function intervalOf(bits: number, bounds: Bounds & SearchOrder): Interval {
  const edge = (1n << BigInt(bits)) - 1n;
  const { min = -edge, max = edge } = readBounds(bounds);
  if (min > edge || max < -edge) {
    const problem = `These bounds lie outside the table's ${bits} bits.`;
    throw new BlindsumError('OUT_OF_RANGE', problem, 'Use a table with more bits.');
  }
  return { min: min < -edge ? -edge : min, max: max > edge ? edge : max, ...readOrder(bounds) };
}

/** The value nearest to the guess or to zero, from which a search runs outward. */
export const originOf = ({ min, max, near = 0n }: Interval): bigint =>
  min > near ? min : max < near ? max : near;

/** The part of an interval that a search reaches first. */
export function nearPart({ min, max, near = 0n }: Interval, reach: bigint): Interval {
  const origin = originOf({ min, max, near });
  return {
    near: origin,
    min: min > origin - reach ? min : origin - reach,
    max: max < origin + reach ? max : origin + reach,
  };
}

/**
 * Searches for every point, and passes each outcome through `accept`, which may throw. A miss is
 * passed on only once the table has been checked, unless a wider search follows (`isFinal: false`).
 */
export function searchAllVartime<T>(
  table: Searcher,
  points: readonly Uint8Array[],
  interval: Interval,
  { isFinal = true, ...progress }: { activity: Activity; share?: number; isFinal?: boolean },
  accept: (value: bigint | undefined) => T,
): Promise<T[]> {
  const within = (m: bigint | undefined): T =>
    accept(m !== undefined && m >= interval.min && m <= interval.max ? m : undefined);
  return inPages(points, { ...progress, size: table.pageSize(interval) }, async (page, part) => {
    const values = await table.searchVartime(page, interval, part);
    if (isFinal && values.includes(undefined)) await table.confirmMiss(part.activity);
    return mapItems(values, within);
  });
}

/** The clause that qualifies a miss, if the search can give up on a value in range. */
export function caveat(failureProbability: number): string {
  if (failureProbability === 0) return '';
  return `, unless the search gave up on it, which has a probability below 2^${Math.log2(failureProbability)}`;
}

/** An `accept` for which a miss is an error. */
export function throwOnMiss(
  { min, max }: Interval,
  failureProbability = 0,
): (value: bigint | undefined) => bigint {
  return (value) => {
    if (value !== undefined) return value;
    const problem = `The plaintext is not between ${min} and ${max}${caveat(failureProbability)}.`;
    const hint = 'Use a table with more bits, or wider bounds.';
    throw new BlindsumError('OUT_OF_RANGE', problem, hint);
  };
}
