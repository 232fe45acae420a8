// This takes a few minutes, 5 GB of memory and 2.3 GB of disk.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { DlogTable } from 'blindsum/dlog';
import { openTable, saveTable } from 'blindsum/node';
import { expect, it } from 'vitest';
import { fails, range, scratchFolder } from '../support/helpers.js';
import { encode, nonceOf, times } from '../support/oracle.js';

const path = join(scratchFolder(), '48.table');

it('builds, saves and opens a table of over 2 GiB', { timeout: 900_000 }, async () => {
  const built = await DlogTable.create({ bits: 48, maxBytes: 2.3e9 });
  await saveTable(built, path);
  built.dispose();
  expect(statSync(path).size).toBeGreaterThan(2 ** 31);

  const table = await openTable(path);
  // The baby steps among these fall all over the table.
  const babies = range(3000).map((i) => nonceOf(i) % BigInt(table.entries));
  const values = [
    2n ** 48n - 1n,
    1n - 2n ** 48n,
    ...range(10).map((i) => BigInt.asIntN(48, nonceOf(i))),
    ...babies,
  ];
  expect(await table.solveMany(values.map((m) => encode(times(m))))).toEqual(values);
  await fails(table.solve(encode(times(2n ** 48n))), 'OUT_OF_RANGE');
});
