// The built-in tables of BGN's two groups, and the arithmetic that checks answers in them.
import { type Group, type PointEncoding, WORKING } from '../../core/groups.js';
import { integerWriter } from '../../core/integers.js';
import { memoizeAsync } from '../../runtime/memoize.js';
import { type Arithmetic, formOf, identityOf, notAPoint } from '../elgamal/points.js';
import type { Solving } from '../elgamal/solver.js';
import { G1, G2_POINT_BYTES, loadModule, ON_PRODUCTS, ORDER } from './module.js';

const FRESH_PAGE_ITEMS = 256;

/** A point goes through `add_plain` in a ciphertext whose other parts are the identity. */
async function arithmeticOf(group: Group): Promise<Arithmetic> {
  const { engine, baseTables, targetTable, integerBytes } = await loadModule();
  const isFresh = group === G1;
  const parts = isFresh
    ? [G1.pointBytes, G1.pointBytes, G2_POINT_BYTES, G2_POINT_BYTES]
    : [group.pointBytes, group.pointBytes, group.pointBytes, group.pointBytes];
  /** The part that holds m. */
  const holder = isFresh ? 1 : 3;
  const startOf = (part: number, form: PointEncoding): number =>
    parts.slice(0, part).reduce((sum, bytes) => sum + bytes[form], 1);
  const slotBytes = startOf(parts.length, WORKING);

  function writeSlot(slot: Uint8Array, point: Uint8Array): void {
    const form = formOf(group, point);
    slot.fill(0);
    slot[0] = form;
    // The identity of G2 is that of G1, and then more zeros.
    for (const part of parts.keys()) slot.set(identityOf(group, form), startOf(part, form));
    slot.set(point, startOf(holder, form));
  }

  return {
    order: ORDER,
    pageSize: isFresh ? FRESH_PAGE_ITEMS : 1, // `add_plain` takes one product at a time
    subtract(points, values, part) {
      const length = points.length * slotBytes;
      const slotOf = (slots: Uint8Array, at: number): Uint8Array =>
        slots.subarray(at * slotBytes, (at + 1) * slotBytes);
      const write = (slots: Uint8Array): void => {
        for (const [at, point] of points.entries()) writeSlot(slotOf(slots, at), point);
      };
      const negated = values.map((m) => -m);
      const [noKey, noKeyTables] = [undefined, undefined];
      const call = {
        operation: 'add_plain',
        count: points.length,
        inputs: [
          isFresh ? baseTables : targetTable,
          noKey,
          noKeyTables,
          isFresh ? undefined : ON_PRODUCTS,
          { length, write },
          integerWriter(negated, integerBytes),
        ],
        output: length,
        read: (slots: Uint8Array) =>
          points.map((_, at) =>
            slotOf(slots, at).slice(startOf(holder, WORKING), startOf(holder + 1, WORKING)),
          ),
      };
      return engine.run(call, part).catch((error) => Promise.reject(notAPoint(group, error)));
    },
  };
}

export const BGN_SOLVING: Solving = {
  defaultTable: memoizeAsync(async (group: Group) => {
    const { DefaultTable } = await import('../../dlog/default-table.js');
    return new DefaultTable(group, () => import('../../dlog/bls12-381.js'));
  }),
  arithmeticOf,
};
