import { createHash } from 'node:crypto';
import { inspect } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildCompact } from '../../scripts/tables/compact.js';
import { smallCompactPlan } from '../support/compact.js';
import { fixture } from '../support/fixtures.js';
import { fails, flipped } from '../support/helpers.js';
import { encode, ORDER, times } from '../support/oracle.js';

const plan = smallCompactPlan('secp256k1');
const file = new Uint8Array(await buildCompact(plan));
const table = await DlogTable.fromBytes(file);
const pointOf = (m) => encode(times(m), false);
const sha256 = (data) => createHash('sha256').update(data).digest();
const EDGE = 2 ** 28 - 1;

/** A file with these cells, under a checksum that fits. */
function forged(cells, header = file.subarray(0, 32)) {
  return Buffer.concat([header, sha256(Buffer.concat([header, sha256(cells)])), cells]);
}

it('is built as the frozen sample was, and written as it was read', () => {
  expect(file).toEqual(new Uint8Array(fixture('28.compact.table')));
  expect(table.toBytes()).toEqual(file);
  expect(new Uint8Array(forged(file.subarray(64)))).toEqual(file);
  expect(inspect(file)).toMatchObject({ kind: 'table', group: 'secp256k1' });
});

it('finds the ends of its range, and random values', async () => {
  const values = [EDGE, -EDGE, 0, ...fc.sample(fc.integer({ min: -EDGE, max: EDGE }), 300)];
  expect(await table.solveMany(values.map(pointOf))).toEqual(values.map(BigInt));
});

it('gives no value past its range', async () => {
  for (const m of [EDGE + 1, -EDGE - 1, 2 ** 29, ORDER / 2n])
    await fails(table.solve(pointOf(m)), 'OUT_OF_RANGE');
});

it('refuses a damaged file, and a shape that it could not search', async () => {
  await fails(DlogTable.fromBytes(flipped(file, 5000)), 'INVALID_TABLE');
  await fails(DlogTable.fromBytes(file.subarray(0, -1)), 'INVALID_TABLE');
  for (const [place, byte] of [
    [15, 60], // bits, for cells too wide
    [16, 1], // cells that fill no whole line
  ]) {
    const { message } = await fails(
      DlogTable.fromBytes(forged(file.subarray(64), file.subarray(0, 32).with(place, byte))),
      'INVALID_TABLE',
    );
    expect(message).toMatch(/damaged header/);
  }
});

it.each([
  ['empty', (cells) => cells.fill(0)],
  ['all alike', (cells) => cells.fill(7)],
  ['shifted by one', (cells) => cells.copyWithin(2, 0)],
])(
  'says that it was built wrongly, and not that a value is too large, if its cells are %s',
  async (_, spoil) => {
    const wrong = await DlogTable.fromBytes(forged(spoil(file.slice(64))));
    await fails(wrong.solve(pointOf(2 ** 40)), 'INVALID_TABLE');
  },
);
