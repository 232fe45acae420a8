// How a compact kangaroo table is made from its tame walks (docs/formats/tables.md).
import { join } from 'node:path';
import { anySearchModule } from '../../dist/dlog/any-search-module.js';
import { Compact, type TameBatch, type TameEnd } from '../../dist/dlog/compact.js';
import { writeParameters } from '../../dist/dlog/format.js';
import type { TablePlan } from '../../dist/dlog/layout.js';
import { Searcher } from '../../dist/dlog/searcher.js';
import { Activity } from '../../dist/runtime/activity.js';
import { ROOT } from '../run.js';

export const READY_GROUPS = ['secp256k1', 'ristretto255'] as const;
export const readyPath = (group: string): string => join(ROOT, 'tables', `${group}.table`);

/** A second pass takes the filled cells from 63% to 86%, and gives them longer walks. */
export const PASSES = 2;
const BATCH_WALKS = 16_384;

/** Gives the ends of a batch of walks, from `trace` or from an earlier run. */
export type Tracer = (batch: TameBatch, trace: () => Promise<TameEnd[]>) => Promise<TameEnd[]>;

/** Gives each cell the longest walk that ends in it, and of equally long ones the first. */
async function fill(table: Compact, tracer: Tracer, activity: Activity): Promise<void> {
  const { entries } = table.plan;
  const longest = new Int32Array(entries).fill(-1);
  for (let pass = 0; pass < PASSES; pass++) {
    for (let first = 0; first < entries; first += BATCH_WALKS) {
      const batch = { pass, first, count: Math.min(BATCH_WALKS, entries - first) };
      for (const end of await tracer(batch, () => table.trace(batch, activity))) {
        if (end.fingerprint === 0 || end.steps <= (longest[end.cell] as number)) continue;
        longest[end.cell] = end.steps;
        table.store(end);
      }
    }
  }
}

/** The file of a compact table. */
export function buildCompact(
  plan: TablePlan,
  tracer: Tracer = (_, trace) => trace(),
): Promise<Buffer> {
  return Activity.run({}, async (activity) => {
    const table = await Searcher.create(anySearchModule, Compact, plan, activity, (empty) =>
      fill(empty, tracer, activity),
    );
    await table.seal({ activity });
    const file = Buffer.concat([
      writeParameters(plan),
      table.checksum,
      table.shards[0].lines.view(),
    ]);
    table.close();
    return file;
  });
}
