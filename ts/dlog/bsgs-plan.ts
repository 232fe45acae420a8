// The size of a baby-step giant-step table, and the work that it leaves to each search.
import { type GroupName, MAX_TABLE_BITS } from '../core/groups.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import { kangarooAdvice } from './kangaroo-plan.js';
import {
  bytesFor,
  DEFAULT_MAX_BYTES,
  entriesWithin,
  type TablePlan,
  type TableRequest,
  type TableShape,
} from './layout.js';

export const MAX_SHARDS = 16;
const MAX_SHARD_BYTES = 4e9; // WebAssembly's memory ends at 4 GiB
const LONGEST_SEARCH_SECONDS = 1800;
/** The giant steps that one thread takes in about that time. */
export const MAX_STEPS: Record<GroupName, number> = {
  secp256k1: 2 ** 34,
  ristretto255: 2 ** 34,
  ffdhe2048: 2 ** 32,
  ffdhe3072: 2 ** 31,
  ffdhe8192: 2 ** 29,
  'bls12-381-g1': 2 ** 32,
  'bls12-381-gt': 2 ** 32,
};
// Beside the arithmetic, most of which a giant step and a baby step share.
const INSERT_SECONDS = 150e-9;
const SHARD_LOOKUP_SECONDS = 70e-9;

/** The plan of this shape, or `undefined` if it is past the limits. */
export function bsgsPlanOf(shape: TableShape): TablePlan | undefined {
  const { group, bits, entries, shards, walkSteps } = shape;
  const maxSteps = Math.ceil(2 ** (bits + 1) / (2 * entries - 1));
  const allowed =
    bits >= 1 &&
    bits <= MAX_TABLE_BITS.bsgs &&
    entries >= 1 &&
    shards <= MAX_SHARDS &&
    entries % shards === 0 &&
    bytesFor(entries / shards) <= MAX_SHARD_BYTES &&
    walkSteps === 0 &&
    maxSteps <= MAX_STEPS[group];
  if (!allowed) return undefined;
  const stepSeconds = LONGEST_SEARCH_SECONDS / MAX_STEPS[group];
  const missSeconds = maxSteps * (stepSeconds + (shards - 1) * SHARD_LOOKUP_SECONDS);
  return {
    ...shape,
    byteLength: bytesFor(entries, shards),
    maxSteps,
    buildSeconds: entries * (stepSeconds + INSERT_SECONDS),
    searchSeconds: missSeconds / 2,
    missSeconds,
    failureProbability: 0,
  };
}

/**
 * The baby steps that a kangaroo table tries first. They cover two thirds of its bits, up to 32, in
 * a few percent of its mean search.
 */
export function babyStepsFor({ group, bits: all }: TableShape): TablePlan {
  const bits = Math.min(Math.ceil((2 * all) / 3), 32);
  const entries = Math.ceil(2 ** ((19 / 32) * bits));
  return bsgsPlanOf({ group, method: 'bsgs', bits, entries, shards: 1, walkSteps: 0 }) as TablePlan;
}

export function planBsgs({ group, bits, maxBytes, shards: asked }: TableRequest): TablePlan {
  // With 2^bits / 512 entries a search is a few hundred steps, and more would gain nothing.
  const useful = Math.max(2 ** (bits - 9), Math.min(2 ** bits, 256));
  const wanted = maxBytes === undefined ? Math.min(useful, Math.ceil(2 ** (bits / 2 + 5))) : useful;
  const room = Math.min(maxBytes ?? DEFAULT_MAX_BYTES, bytesFor(wanted));
  const shards = asked ?? Math.min(Math.ceil(room / MAX_SHARD_BYTES), MAX_SHARDS);
  const each = Math.min(
    Math.ceil(wanted / shards),
    entriesWithin(maxBytes ?? DEFAULT_MAX_BYTES, shards),
    entriesWithin(MAX_SHARD_BYTES),
  );
  const entries = each * shards;
  const plan = bsgsPlanOf({ group, method: 'bsgs', bits, entries, shards, walkSteps: 0 });
  if (plan) return plan;

  const needed = bytesFor(shards * Math.ceil((2 ** bits / MAX_STEPS[group] + 1) / shards), shards);
  const [table, fix] =
    bits > MAX_TABLE_BITS.bsgs || needed > (asked ?? MAX_SHARDS) * MAX_SHARD_BYTES
      ? [`on ${group} could take hours with any table of baby steps`, 'Lower']
      : [
          'with so small a table could take hours',
          phrase`Raise ${['maxBytes']} to at least ${needed}, or lower`,
        ];
  const hint = phrase`${fix} ${['bits']}${kangarooAdvice(group)}.`;
  throw new BlindsumError('LIMIT_EXCEEDED', `A search of ${bits} bits ${table}.`, hint);
}
