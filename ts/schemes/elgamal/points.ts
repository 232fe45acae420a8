// Plaintexts that are still points m·G, between `unmask` and a table's search. Here the owner of a
// masked value takes the mask off.
import {
  COMPACT,
  type Group,
  type GroupOptions,
  groupNamed,
  type PointEncoding,
  WORKING,
} from '../../core/groups.js';
import { integerWriter } from '../../core/integers.js';
import { asPlaintext } from '../../core/plaintexts.js';
import { withPoints } from '../../core/points.js';
import { type ElGamalModule, loadModule } from '../../group/module.js';
import { unlessAborted } from '../../runtime/abort.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../../runtime/activity.js';
import { asPairedLists, type Bytes, checkOptions, type Integer } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import { BlindsumError, eachItem, invalid, mapItems } from '../../runtime/errors.js';
import type { Writer } from '../../runtime/job.js';
import { inPages, pageItems } from '../../runtime/pages.js';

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
): Promise<Bytes[]> {
  checkOptions(options, ['group', 'security', ...CALL_OPTIONS]);
  const group = groupNamed(options.group, options.security);
  const [list, addends] = asPairedLists(points, plaintexts, ['points', 'plaintexts']);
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

/** Writes each point Q as the ciphertext (Q, Q), for the operations that take ciphertexts. */
export function writePairs(group: Group, points: readonly Uint8Array[]): Writer {
  const slotBytes = 1 + 2 * group.pointBytes[WORKING];
  const write = (slots: Uint8Array): void =>
    eachItem(points, (point, index) => {
      slots[index * slotBytes] = formOf(group, point);
      slots.set(point, index * slotBytes + 1);
      slots.set(point, index * slotBytes + 1 + point.length);
    });
  return { length: points.length * slotBytes, write };
}

/** A copy of the second part of each ciphertext. */
export function readPairs({ pointBytes }: Group, slots: Uint8Array, form: PointEncoding): Bytes[] {
  const slotBytes = 1 + 2 * pointBytes[WORKING];
  return Array.from({ length: slots.length / slotBytes }, (_, index) => {
    const start = index * slotBytes + 1 + pointBytes[form];
    return slots.slice(start, start + pointBytes[form]);
  });
}

/** The failure of an operation that was given points as ciphertexts. */
export function notAPoint(group: Group, error: unknown): unknown {
  if (!(error instanceof BlindsumError) || error.code !== 'INVALID_CIPHERTEXT') return error;
  const problem = `This is not a point of ${group.name}.`;
  const hint = "Pass the bytes that unmask gave, and the key's group.";
  return invalid(problem, { hint, index: error.index });
}

/** `add_plain` turns the second part of (Q, Q) into Q + k·G. */
export async function addToPage(
  { engine, group, order, baseTable, integerBytes }: ElGamalModule,
  points: Uint8Array[],
  plaintexts: Integer[],
  part: Part,
): Promise<Bytes[]> {
  const range = { min: -order / 2n, max: order / 2n };
  const addends = mapItems(plaintexts, (k) => asPlaintext(k, range));
  const slots = writePairs(group, points);
  const [noKey, noKeyTable, untwisted] = [undefined, undefined, undefined];
  const call = {
    operation: 'add_plain',
    count: points.length,
    inputs: [baseTable, noKey, noKeyTable, untwisted, slots, integerWriter(addends, integerBytes)],
    output: slots.length,
    read: (output: Uint8Array) => readPairs(group, output, WORKING),
  };
  return engine.run(call, part).catch((error) => Promise.reject(notAPoint(group, error)));
}

/** The encoding of the identity (docs/formats/keys.md). */
export function identityOf({ family, name, pointBytes }: Group, form: PointEncoding): Bytes {
  const bytes = new Uint8Array(pointBytes[form]);
  if (family === 'modp') bytes[bytes.length - 1] = 1;
  if (name === 'bls12-381-g1') bytes[0] = form === COMPACT ? 0xc0 : 0x40;
  if (name === 'bls12-381-gt' && form === WORKING) bytes[bytes.length / 12 - 1] = 1;
  return bytes;
}

export const formOf = ({ pointBytes }: Group, { length }: Uint8Array): PointEncoding =>
  length === pointBytes[WORKING] ? WORKING : COMPACT;

/** 1 for the identity, and else 0. It wipes the point, which on ristretto255 must be compact. */
export function identityFlag(group: Group, point: Uint8Array): number {
  const identity = identityOf(group, formOf(group, point));
  const bits = point.reduce((some, byte, at) => some | (byte ^ (identity[at] as number)), 0);
  point.fill(0);
  return (bits - 1) >>> 31;
}

/** The arithmetic in a group that it takes to check a solver's answers. */
export interface Arithmetic {
  order: bigint;
  pageSize: number;
  /** Q − m·G for each point Q and its value m, in a form that has one encoding of the identity. */
  subtract(points: Uint8Array[], values: bigint[], part: Part): Promise<Bytes[]>;
}
