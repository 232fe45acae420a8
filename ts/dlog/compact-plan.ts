// The shape of a compact kangaroo table (docs/formats/tables.md), and that of the ready ones.
import type { GroupName } from '../core/groups.js';
import { kangarooPlanOf } from './kangaroo-plan.js';
import { LINE_BYTES, TABLE_HEADER_BYTES, type TablePlan, type TableShape } from './layout.js';

const CELL_BYTES = 3;
/** Wider cells would take baby steps longer to search than a walk takes. */
const MAX_CELL_WIDTH = 2 ** 30;
/** With more cells, most fingerprints would match one by chance. */
const MAX_CELLS = 2 ** 22;

/** The plan of this shape, or `undefined` if it is past the limits. */
export function compactPlanOf(shape: TableShape): TablePlan | undefined {
  const { bits, entries } = shape;
  const allowed =
    entries % LINE_BYTES === 0 && entries <= MAX_CELLS && 2 ** bits / entries <= MAX_CELL_WIDTH;
  const plan = allowed ? kangarooPlanOf(shape) : undefined;
  return plan && { ...plan, byteLength: TABLE_HEADER_BYTES + CELL_BYTES * entries };
}

/** The plan of the table that ships for a curve: as many cells as fit in 2.5 MB. */
export function readyPlan(group: GroupName): TablePlan {
  const size = { bits: 48, entries: 833_280, shards: 1, walkSteps: 3072 };
  return compactPlanOf({ group, method: 'kangaroo', ...size, isCompact: true }) as TablePlan;
}
