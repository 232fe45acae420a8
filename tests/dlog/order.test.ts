// `near`, `fixedLength`, and small values first: the order of a search, which never changes its result.
import { configure } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails } from '../support/helpers.js';
import { encode, times } from '../support/oracle.js';
import { chunksOf } from '../support/work.js';

configure({ threads: 1 });

const pointOf = (m) => encode(times(m), false);
const EDGE = 2 ** 30 - 1;
const TABLES = {
  'baby steps': await DlogTable.create({ bits: 30, maxBytes: 2e4 }),
  shards: await DlogTable.create({ bits: 30, maxBytes: 2e4, shards: 2 }),
  kangaroos: await DlogTable.create({ bits: 30, method: 'kangaroo' }),
};
const value = fc.integer({ min: -EDGE, max: EDGE });
const total = (chunks) => Object.values(chunks).reduce((sum, count) => sum + count);

describe.each(Object.entries(TABLES))('with %s', (_, table) => {
  it('finds a value whatever the guess, and only within the bounds', async () => {
    const guess = fc.oneof(value, fc.constantFrom(2n ** 200n, -(2n ** 64n), EDGE, -EDGE));
    const property = fc.asyncProperty(value, guess, value, async (m, near, min) => {
      const search = table.solve(pointOf(m), { near, min });
      if (m >= min) expect(await search).toBe(BigInt(m));
      else await fails(search, 'OUT_OF_RANGE');
    });
    await fc.assert(property, { numRuns: 25 });
  });

  it('finds a value beside the guess as soon as a small one, with no walk', async () => {
    await table.solve(pointOf(0));
    const small = await chunksOf(() => table.solve(pointOf(-250)));
    const guessed = await chunksOf(() => table.solve(pointOf(1e9 - 250), { near: 1e9 }));
    expect([small.search_vartime, guessed.search_vartime]).toEqual([1, 1]);
    expect([small.hunt_vartime, guessed.hunt_vartime]).toEqual([undefined, undefined]);
    expect(total(await chunksOf(() => table.solve(pointOf(1e9))))).toBeGreaterThan(total(guessed));
  });

  it('runs every round of a search of fixed length, and finds both ends', async () => {
    const options = { min: -1000, max: 2e8, fixedLength: true, near: 5 };
    const rounds = new Set();
    for (const m of [-1000, 0, 1, 1e8, 2e8, 2e8 + 1, -1001, 1e9]) {
      const { search_vartime, hunt_vartime } = await chunksOf(async () => {
        const search = table.solve(pointOf(m), options);
        if (m >= options.min && m <= options.max) expect(await search).toBe(BigInt(m));
        else await fails(search, 'OUT_OF_RANGE');
      });
      expect(hunt_vartime).toBeUndefined();
      rounds.add(search_vartime);
    }
    expect([...rounds]).toEqual([expect.toSatisfy((count) => count > 2)]);
  });

  it('finds every value of a batch in a search of fixed length, however narrow', async () => {
    const property = fc.asyncProperty(value, fc.nat(20_000), async (max, width) => {
      const min = Math.max(max - width, -EDGE);
      const found = await table.solveMany([min, max].map(pointOf), { min, max, fixedLength: true });
      expect(found).toEqual([min, max].map(BigInt));
    });
    await fc.assert(property, { numRuns: 50 });
  });
});

it('tries zero after a wrong guess, before any walk', async () => {
  const chunks = await chunksOf(() => TABLES.kangaroos.solve(pointOf(0), { near: 1e9 }));
  expect(chunks.hunt_vartime).toBeUndefined();
});

it('refuses a search of fixed length that would take hours', async () => {
  const wide = await DlogTable.create({ bits: 55, method: 'kangaroo', buildSteps: 5e6 });
  const options = { min: 0, max: 2n ** 55n, fixedLength: true };
  await fails(wide.solve(pointOf(1), options), 'LIMIT_EXCEEDED');
});

describe('decrypt', async () => {
  const { publicKey, secretKey } = await generateKeys();

  it('starts at the guess in the built-in table', async () => {
    await secretKey.decrypt(publicKey.encrypt(0));
    const chunks = await chunksOf(async () =>
      expect(await secretKey.decrypt(publicKey.encrypt(4e9), { near: 4e9 + 9 })).toBe(
        4_000_000_000n,
      ),
    );
    expect(chunks.search_vartime).toBe(1);
    expect(await secretKey.decrypt(publicKey.encrypt(-4e9), { near: 4e9 })).toBe(-4_000_000_000n);
  });

  it('takes as many rounds there for any value, with a fixed length', async () => {
    const options = { min: 0, max: 2 ** 32 - 1, fixedLength: true };
    const rounds = [];
    for (const m of [0, options.max]) {
      const chunks = await chunksOf(async () =>
        expect(await secretKey.decrypt(publicKey.encrypt(m), options)).toBe(BigInt(m)),
      );
      rounds.push(chunks.search_vartime);
    }
    expect(rounds).toEqual([rounds[1], expect.toSatisfy((count) => count > 2)]);
  });

  it.each([
    [{ near: 1.5 }, /near/],
    [{ near: '5' }, /near/],
    [{ fixedLength: 'yes', min: 0, max: 1 }, /fixedLength/],
    [{ fixedLength: true, min: 0 }, /needs both/],
    [{ fixedLength: true, max: 9 }, /needs both/],
  ])('refuses %o', async (options, message) => {
    const error = await fails(secretKey.decrypt(publicKey.encrypt(1), options), 'INVALID_ARGUMENT');
    expect(error.message).toMatch(message);
  });
});
