// Adding to a plaintext that is still a point: the step between `unmask` and a table's search at
// which the owner of a masked value takes the mask off.
import { asPlaintext } from '../../core/base-public-key.js';
import { COMPACT, type GroupOptions, groupNamed, WORKING } from '../../core/groups.js';
import { integerWriter } from '../../core/integers.js';
import { withPoints } from '../../core/points.js';
import { Activity, CALL_OPTIONS, type CallOptions, unlessAborted } from '../../runtime/activity.js';
import { asList, checkOptions, type Integer } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import { BlindsumError, eachItem, mapItems } from '../../runtime/errors.js';
import { inPages, pageItems } from '../../runtime/pages.js';
import { type ElGamalModule, loadModule } from './module.js';

/** The options of `addToPoints`: the group that the points are in. */
export interface PointOptions extends GroupOptions, CallOptions {}

/**
 * Turns each point m·G into (m + k)·G, for the plaintext k beside it. It needs no key.
 *
 * @example
 * const point = secretKey.unmask(publicKey.rerandomize(publicKey.addPlain(c, mask)));
 * const [m] = await table.solveMany(await addToPoints([point], [-mask]));
 */
export async function addToPoints(
  points: Iterable<Uint8Array>,
  plaintexts: Iterable<Integer>,
  options: PointOptions = {},
): Promise<Uint8Array[]> {
  checkOptions(options, ['group', 'security', ...CALL_OPTIONS]);
  const group = groupNamed(options.group, options.security);
  const [list, addends] = [asList(points, 'points'), asList(plaintexts, 'plaintexts')];
  if (list.length !== addends.length) {
    const reason = `There are ${list.length} points but ${addends.length} plaintexts. Give one plaintext for each.`;
    throw new BlindsumError('INVALID_ARGUMENT', reason);
  }
  return withPoints(list, group.name, (copies) =>
    Activity.run(options, async (activity) => {
      const module = await unlessAborted(loadModule(group.name), options.signal);
      const size = pageItems(2 * group.pointBytes[WORKING]);
      return inPages(copies, { activity, size }, (page, part, start) =>
        addToPage(module, page, addends.slice(start, start + page.length), part),
      );
    }),
  );
}

/** A point Q goes through `add_plain` as the ciphertext (Q, Q), whose second part becomes Q + k·G. */
async function addToPage(
  { engine, group, order, baseTable, integerBytes }: ElGamalModule,
  points: Uint8Array[],
  plaintexts: Integer[],
  part: Part,
): Promise<Uint8Array[]> {
  const width = group.pointBytes[WORKING];
  const slotBytes = 1 + 2 * width;
  const range = { min: -order / 2n, max: order / 2n };
  const addends = mapItems(plaintexts, (k) => asPlaintext(k, range));
  const reason = `This is not a point of ${group.name}. Pass the bytes that unmask gave, and the key's group.`;
  const write = (slots: Uint8Array): void =>
    eachItem(points, (point, index) => {
      slots[index * slotBytes] = point.length === width ? WORKING : COMPACT;
      slots.set(point, index * slotBytes + 1);
      slots.set(point, index * slotBytes + 1 + point.length);
    });
  const length = points.length * slotBytes;
  const [noKey, noKeyTable, untwisted] = [undefined, undefined, undefined];
  try {
    return await engine.run(
      {
        operation: 'add_plain',
        count: points.length,
        inputs: [
          baseTable,
          noKey,
          noKeyTable,
          untwisted,
          { length, write },
          integerWriter(addends, integerBytes),
        ],
        output: length,
        read: (slots) =>
          Array.from(points, (_, i) =>
            slots.slice((i + 1) * slotBytes - width, (i + 1) * slotBytes),
          ),
      },
      part,
    );
  } catch (error) {
    if (!(error instanceof BlindsumError) || error.code !== 'INVALID_CIPHERTEXT') throw error;
    throw new BlindsumError('INVALID_ARGUMENT', reason, { index: error.index });
  }
}
