import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DlogTable } from 'blindsum/dlog';
import { openTable } from 'blindsum/node';
import { expect, it, vi } from 'vitest';
import { Shard } from '../../dist/dlog/shard.js';
import {
  CLI,
  execute,
  inFreshNode,
  outputOf,
  range,
  scratchFolder,
  start,
} from '../support/helpers.js';
import { chacha, encode, fromLittleEndian, SEED, times, withFixedSeed } from '../support/oracle.js';

const PIECE_BYTES = 65_600;
const cwd = scratchFolder();
const at = (name) => join(cwd, name);
const command = (line) => [process.execPath, [CLI, 'table', ...line.split(' ')], { cwd }];
const run = (line) => outputOf(...command(line));

async function refuses(line, pattern) {
  const { status, stderr } = await execute(...command(line));
  expect([status, stderr]).toEqual([1, expect.stringMatching(pattern)]);
}

async function finds(table, values) {
  expect(await table.solveMany(values.map((m) => encode(times(m))))).toEqual(values);
  table.dispose();
}

it('prints a plan', async () => {
  expect(JSON.parse(await run('--plan --bits 48 --max-bytes 32MB'))).toMatchObject({
    method: 'kangaroo',
    byteLength: 32e6,
    buildSeconds: expect.any(Number),
    searchSeconds: expect.any(Number),
  });
});

it('goes on after a kill, from a file that ends within a piece', async () => {
  // Over 2^20 walks, so that a hint names two.
  const line = '--bits 42 --method kangaroo --max-bytes 9MB --build-steps 70000000 --out 42.table';
  const work = at('42.table.work');
  const { child, ended } = start(...command(line));
  await vi.waitFor(() => expect(statSync(work).size).toBeGreaterThan(2 * PIECE_BYTES), 120_000);
  await refuses(line, /in use by process/);
  child.kill('SIGKILL');
  await ended;
  expect(existsSync(at('42.table'))).toBe(false);
  truncateSync(work, statSync(work).size - 1000);
  await refuses(line.replace('42', '41'), /42\.table\.work: Some pieces are of another table/);

  // The same run as a part of one keeps its file, in which no piece may be there twice.
  await run(line.replace('--out 42.table', '--part 1/1 --out 42.table.work'));
  expect(statSync(work).size).toBe(Math.ceil(70e6 / 64 / 8192) * PIECE_BYTES);
  await run(line);
  expect(existsSync(work)).toBe(false);
  await finds(await openTable(at('42.table')), [2n ** 42n - 1n, -(3n ** 26n), 0n, 5n ** 17n]);
});

it('merges the parts of several processes, and names what is wrong', async () => {
  await Promise.all([1, 2].map((i) => run(`--bits 32 --part ${i}/2 --out ${i}.part`)));
  writeFileSync(at('notes.txt'), 'keep this');
  await refuses('--bits 32 --part 1/2 --out notes.txt', /notes\.txt: This is no part/);
  expect(readFileSync(at('notes.txt'), 'utf8')).toBe('keep this');
  await refuses('--part 1/2 --method bsgs --out 3.part', /must be "kangaroo"/);
  await refuses('--merge 1.part --out 32.table', /INVALID_TABLE: 2 of the table's 4 pieces/);
  await refuses('--merge 1.part notes.txt --out 32.table', /notes\.txt: This is no part/);
  await refuses('--merge 1.part 3.part --out 32.table', /3\.part: there is no such file/);
  await run('--merge 2.part 1.part --out 32.table');
  await finds(await openTable(at('32.table')), [2n ** 32n - 1n, -123n]);
});

it('builds the same pieces without SIMD', async () => {
  const part = await inFreshNode(`
    import { configure, toText } from 'blindsum';
    import { DlogTable } from 'blindsum/dlog';
    configure({ simd: false });
    const append = (piece) => console.log(JSON.stringify(toText(piece)));
    await DlogTable.buildPart({ bits: 20, part: 1, parts: 2, journal: { read: () => [], append } });`);
  expect(part).toBe(readFileSync('tests/fixtures/v1/20.kangaroo.part', 'base64'));
});

it('finds values past 2^63', async () => {
  // A whole table would take a quarter of an hour. Here one piece is real and the rest are empty,
  // and the values are those from which the first wild walk starts on a tame one, or its mirror image.
  const options = { bits: 64, method: 'kangaroo' };
  const { entries } = DlogTable.plan(options);
  const [parts, real] = [entries / 8192, 900];
  let piece = Buffer.alloc(0);
  const append = (bytes) => {
    piece = Buffer.from(bytes);
  };
  await DlogTable.buildPart({
    ...options,
    part: real + 1,
    parts,
    journal: { read: () => [], append },
  });
  const empty = (number) => {
    const bytes = Buffer.concat([piece.subarray(0, 32), Buffer.alloc(PIECE_BYTES - 32)]);
    bytes.writeUInt32LE(number, 28);
    createHash('sha256')
      .update(bytes.subarray(0, 32))
      .update(bytes.subarray(64))
      .digest()
      .copy(bytes, 32);
    return bytes;
  };
  // The spot check would refuse a table with only one true piece.
  vi.spyOn(Shard.prototype, 'holds').mockResolvedValueOnce(true);
  const table = await DlogTable.merge(range(parts).map((n) => (n === real ? piece : empty(n))));

  const start = 1n + BigInt(real * 8192 + 1) * ((17n << 60n) / BigInt(entries));
  const offset = BigInt.asIntN(64, fromLittleEndian(chacha(SEED, 0, 8))) >> 6n;
  const values = [start - offset - 1n, -start - offset - 1n];
  expect(values.every((m) => m * m > 2n ** 126n)).toBe(true);
  await withFixedSeed(() => finds(table, values));
});
