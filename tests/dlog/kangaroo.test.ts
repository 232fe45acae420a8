import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ristretto255 } from '@noble/curves/ed25519.js';
import { configure, inspect } from 'blindsum';
import { cachedTable, DlogTable } from 'blindsum/dlog';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { integerWriter } from '../../dist/core/integers.js';
import { maxWalks } from '../../dist/dlog/kangaroo-plan.js';
import { Engine } from '../../dist/runtime/engine.js';
import { fails, flipped, hex, ROOT, range } from '../support/helpers.js';
import { encode, joined, ORDER, times, toBigEndian } from '../support/oracle.js';

const PIECE_BYTES = 65_600;
const frozen = (name) => new Uint8Array(readFileSync(join(ROOT, 'tests/fixtures/v1', name)));
const pointOf = (m) => encode(times(m), false);
const sha256 = (data) => createHash('sha256').update(data).digest();
const journalOf = (pieces = []) => ({
  pieces,
  read: () => [...pieces],
  append: (piece) => pieces.push(piece),
});

// Five pieces, the last of them short.
const OPTIONS = { bits: 30, method: 'kangaroo', maxBytes: 2e5, buildSteps: 2.25e6 };
const SMALL = { bits: 20, method: 'kangaroo' };
const whole = journalOf();
const table = await DlogTable.create({ ...OPTIONS, journal: whole });
const EDGE = 2 ** 30 - 1;

async function finds(searched, values) {
  expect(await searched.solveMany(values.map(pointOf))).toEqual(values.map(BigInt));
}

describe('a search', () => {
  it('finds the ends of the range, small values, and random ones', async () => {
    const value = fc.integer({ min: -EDGE, max: EDGE });
    await finds(table, [0, 1, -1, 2, 128, -129, EDGE, -EDGE, ...fc.sample(value, 200)]);
  });

  it('says how sure it is of a miss, and never gives a value outside the bounds', async () => {
    for (const m of [EDGE + 1, -EDGE - 1, 2 ** 31, ORDER / 2n]) {
      const { message } = await fails(table.solve(pointOf(m)), 'OUT_OF_RANGE');
      expect(message).toMatch(/probability below 2\^-40/);
    }
    await fails(table.solve(pointOf(-5), { signed: false }), 'OUT_OF_RANGE');
    await fails(table.solveMany([5, 6, 7].map(pointOf), { max: 6 }), 'OUT_OF_RANGE', 2);
    await fails(table.solveMany([pointOf(5), new Uint8Array(33).fill(9)]), 'INVALID_ARGUMENT', 1);
  });

  it('finds every value of a tiny range', async () => {
    await finds(await DlogTable.create({ ...SMALL, bits: 6 }), range(127, -63));
  });

  it('works on ristretto255, whose parts do not merge with those of secp256k1', async () => {
    const journal = journalOf();
    const other = await DlogTable.create({ ...SMALL, group: 'ristretto255', journal });
    const { BASE, ZERO } = ristretto255.Point;
    const values = [1n, 2n ** 20n - 1n, 777_777n];
    const points = [ZERO, ...values.flatMap((m) => [BASE.multiply(m), BASE.multiply(m).negate()])];
    expect(await other.solveMany(points.map((point) => point.toBytes()))).toEqual([
      0n,
      ...values.flatMap((m) => [m, -m]),
    ]);
    expect(hex(journal.pieces[0].subarray(32, 48))).toBe('ce2659727f9a03208093a5bbb4b92014'); // frozen, as format 1 is
    await fails(DlogTable.merge([frozen('20.kangaroo.part'), journal.pieces]), 'INVALID_TABLE');
    await fails(table.solveMany([BASE.toBytes()]), 'INVALID_ARGUMENT', 0);
  });

  // With a fortieth of its walks, the bound of 2^-40 becomes a half, which can be counted.
  it.each([
    ['crowded', { ...SMALL, bits: 24, buildSteps: 1.8e5, maxBytes: 82e3 }],
    ['sparse', { ...SMALL, bits: 26, buildSteps: 1.3e5 }],
  ])('gives up no more often than it says, in the least table that is %s', async (_, options) => {
    const least = await DlogTable.create(options);
    const { call } = Engine.prototype;
    const walks = integerWriter([BigInt(Math.ceil(maxWalks(least) / 40)), 16n], 8);
    const spy = vi.spyOn(Engine.prototype, 'call').mockImplementation(function (job) {
      const isOrder = job.operation === 'send_hunters';
      return call.call(this, isOrder ? { ...job, inputs: [job.inputs[0], walks] } : job);
    });
    configure({ threads: 1 });
    onTestFinished(() => {
      spy.mockRestore();
      configure({ threads: 2 });
    });
    // Baby steps find the values below 2^18 before any walk.
    for (const m of [2 ** 20, 1 - 2 ** options.bits, 12_345_678]) {
      const point = pointOf(m);
      let misses = 0;
      for (const _ of range(800)) await least.solve(point).catch(() => misses++);
      expect(misses).toBeGreaterThan(150);
      expect(misses).toBeLessThan(400);
    }
  });

  it('ends when its table is disposed of, or its signal fires', async () => {
    const slow = await DlogTable.create({ ...SMALL, bits: 46, buildSteps: 2 ** 16 });
    const controller = new AbortController();
    const watch = { signal: controller.signal, onProgress: () => controller.abort() };
    await fails(slow.solve(pointOf(ORDER / 2n), watch), 'ABORTED');
    await fails(slow.solve(pointOf(ORDER / 2n), { onProgress: () => slow.dispose() }), 'DISPOSED');
  });
});

it('ends its walks where the rules in docs/formats/tables.md do', () => {
  const { bits, entries, walkSteps } = table;
  const longest = 2n ** BigInt(bits - 6) / BigInt(Math.floor(Math.sqrt(walkSteps)));
  const jump = (j) => times(1n + (sha256(toBigEndian(j, 4)).readBigUInt64BE() % longest));
  const spacing = (17n * 2n ** BigInt(bits - 4)) / BigInt(entries);
  const word = (x, i) => Number(BigInt.asUintN(32, x >> BigInt(32 * i)));
  function endOf(n) {
    let [point, last] = [times(1n + BigInt(n + 1) * spacing), -1];
    while (word(point.x, 2) >= Math.floor((2 ** 32 - 1) / walkSteps)) {
      const move = 2 * (word(point.x, 3) % 512) + Number(point.y % 2n);
      last = move === (last ^ 1) ? move ^ 2 : move;
      point = last % 2 === 0 ? point.add(jump(last >> 1)) : point.subtract(jump(last >> 1));
    }
    return BigInt.asUintN(64, point.x);
  }
  for (const n of [0, 1, 127, 128, 8191, 8192, entries - 1]) {
    const piece = Buffer.from(whole.pieces[Math.floor(n / 8192)]);
    expect(piece.readBigUInt64LE(64 + 8 * (n % 8192))).toBe(endOf(n));
  }
});

describe('a build', () => {
  const [first, second, ...rest] = whole.pieces;

  it('goes on from its journal, and mends a damaged piece', async () => {
    const journal = journalOf([first, flipped(second, 500), ...rest.slice(1), first]);
    const progress = [];
    const resumed = await DlogTable.create({
      ...OPTIONS,
      journal,
      onProgress: (done) => progress.push(done),
    });
    expect(joined(journal.pieces.slice(5))).toEqual(joined([second, rest[0]]));
    expect([progress.at(-1), progress]).toEqual([1, progress.toSorted((a, b) => a - b)]);
    await finds(resumed, [EDGE, 3e8, 5e8, -7e8, 4]);
  });

  it('goes on from a journal whose very first bytes are damaged', async () => {
    const journal = journalOf([flipped(first, 0), second, ...rest]);
    await DlogTable.create({ ...OPTIONS, journal });
    expect(joined(journal.pieces.slice(5))).toEqual(first);
  });

  it('adds nothing to a file of another kind, even one that opens with zeros', async () => {
    for (const size of [9, 5 * PIECE_BYTES]) {
      const journal = journalOf([new Uint8Array(PIECE_BYTES), new Uint8Array(size).fill(7)]);
      await fails(DlogTable.create({ ...SMALL, journal }), 'INVALID_TABLE');
      expect(journal.pieces.length).toBe(2);
    }
  });

  it('outlives a stream that fails before its turn, and closes those that get none', async () => {
    const [absent, unread] = ['absent', 'package.json'].map((name) =>
      createReadStream(join(ROOT, name)),
    );
    async function* slow() {
      await new Promise((resolve) => absent.on('close', resolve));
      yield first;
    }
    const { message } = await fails(DlogTable.merge([slow(), absent, unread]), 'UNAVAILABLE');
    expect([message, unread.destroyed]).toEqual([expect.stringMatching(/ENOENT/), true]);
  });

  it('keeps what it finished when it is aborted, or its journal fails', async () => {
    const [journal, controller] = [journalOf(), new AbortController()];
    const append = (piece) => controller.abort(journal.append(piece));
    const aborting = { ...SMALL, journal: { ...journal, append }, signal: controller.signal };
    await fails(DlogTable.create(aborting), 'ABORTED');
    expect(journal.pieces.length).toBe(1);
    const full = { ...journal, append: () => Promise.reject(new Error('disk full')) };
    const { message } = await fails(DlogTable.create({ ...SMALL, journal: full }), 'UNAVAILABLE');
    expect(message).toMatch(/disk full/);
    await DlogTable.create({ ...SMALL, journal });
    expect(journal.pieces.length).toBe(2);
  });

  it('splits into parts that merge in any order', async () => {
    const journals = [journalOf(), journalOf(), journalOf()];
    for (const part of [1, 2, 3])
      await DlogTable.buildPart({ ...SMALL, part, parts: 3, journal: journals[part - 1] });
    expect(joined(journals[0].pieces)).toEqual(frozen('20.kangaroo.part'));
    const parts = [joined(journals[1].pieces), journals[2].pieces, frozen('20.kangaroo.part')];
    await finds(await DlogTable.merge(parts), [2 ** 20 - 1, -77]);
    await finds(await DlogTable.merge([rest.toReversed(), whole.pieces]), [EDGE, -6e8, 0]);
  });

  it('refuses to merge what is missing, cut, damaged or of another table', async () => {
    const refuses = async (parts, pattern, index?) =>
      expect((await fails(DlogTable.merge(parts), 'INVALID_TABLE', index)).message).toMatch(
        pattern,
      );
    await refuses([first, rest], /1 of the table's 5 pieces/);
    await refuses([joined(whole.pieces).subarray(0, 3 * PIECE_BYTES + 99)], /2 of the table's 5/);
    for (const place of [...range(64), 64, -1])
      await refuses([[first, flipped(second, place), ...rest]], /1 of the table's 5/);
    await refuses([whole.pieces, frozen('20.kangaroo.part')], /another table: 20 bits/);
    await refuses([whole.pieces, table.toBytes()], /no part/, 1);
    await refuses([], /no piece/);
    await fails(DlogTable.create({ ...SMALL, journal: whole }), 'INVALID_TABLE');
    expect((await fails(DlogTable.fromBytes(first), 'INVALID_TABLE')).message).toMatch(/merge/);
    expect(whole.pieces.length).toBe(5);
  });

  it('refuses options that make no sense', async () => {
    const journal = journalOf();
    for (const options of [{ group: 'modp' }, { shards: 2 }, { journal: {} }, { buildSteps: 0 }])
      await fails(DlogTable.create({ ...SMALL, ...options }), 'INVALID_ARGUMENT');
    await fails(DlogTable.create({ buildSteps: 1e6 }), 'INVALID_ARGUMENT');
    for (const options of [{ part: 0 }, { journal: undefined }, { method: 'bsgs' }])
      await fails(
        DlogTable.buildPart({ part: 1, parts: 2, journal, ...options }),
        'INVALID_ARGUMENT',
      );
    await fails(DlogTable.buildPart({ part: 3, parts: 2, journal }), 'LIMIT_EXCEEDED');
    await fails(DlogTable.create({ ...SMALL, bits: 65 }), 'LIMIT_EXCEEDED');
  });
});

describe('a file', () => {
  const bytes = frozen('20.kangaroo.table');

  it('of format 1 opens', async () => {
    expect(inspect(bytes)).toMatchObject({ method: 'kangaroo', bits: 20, byteLength: 81_984 });
    expect(inspect(frozen('20.kangaroo.part'))).toMatchObject({ method: 'kangaroo', piece: 0 });
    await finds(await DlogTable.fromBytes(bytes), [0, 999_999, 1 - 2 ** 20]);
    await finds(await DlogTable.fromBytes(table.toBytes()), [EDGE, -1e9]);
  });

  it('is refused when damaged', async () => {
    for (const place of [...range(20, 14), 64, -1])
      await fails(DlogTable.fromBytes(flipped(bytes, place)), 'INVALID_TABLE');
  });
});

describe('a cached table', () => {
  it('is built again if the cache has a damaged table and damaged pieces', async () => {
    const huge = await DlogTable.create({ bits: 8 }).then((small) => small.toBytes());
    huge.set([0, 0, 0, 0, 2, 0, 15], 16); // 43 GB
    const [piece] = whole.pieces;
    const kept = [
      'damaged',
      piece.subarray(0, 999),
      new Uint8Array(PIECE_BYTES).fill(7),
      ...whole.pieces,
    ];
    const put = vi.fn();
    const cache = {
      keys: () => kept,
      put,
      match: (key) => new Response(kept.includes(key) ? key : huge),
    };
    vi.stubGlobal('caches', { open: () => cache });
    onTestFinished(() => vi.unstubAllGlobals());
    await finds(await cachedTable(OPTIONS), [EDGE]);
    expect(put).toHaveBeenCalledOnce();
  });

  it('starts no download that nobody waits for', async () => {
    const fetch = vi.spyOn(globalThis, 'fetch');
    onTestFinished(() => fetch.mockRestore());
    const controller = new AbortController();
    const opening = cachedTable({ url: 'data:,', signal: controller.signal });
    controller.abort();
    await fails(opening, 'ABORTED');
    expect(fetch).not.toHaveBeenCalled();
  });
});

describe('a plan', () => {
  it('chooses kangaroos where baby steps would be slow', () => {
    const methodOf = ([bits, maxBytes, group]) => DlogTable.plan({ bits, maxBytes, group }).method;
    const slow = [[40, 1e6], [48, 32e6], [54, 256e6], [64]];
    const quick = [[32], [40], [48, 720e6], [44, 1e4], [40, 1e6, 'modp']];
    expect(new Set(slow.map(methodOf))).toEqual(new Set(['kangaroo']));
    expect(new Set(quick.map(methodOf))).toEqual(new Set(['bsgs']));
  });

  it('refuses buildSteps that do not fit, and says what would', async () => {
    const options = { bits: 48, maxBytes: 1e6 };
    for (const buildSteps of range(5, 31).map((power) => 2 ** power)) {
      const { message } = await fails(
        () => DlogTable.plan({ ...options, buildSteps }),
        'LIMIT_EXCEEDED',
      );
      const [, most, least] = /at most (\d+), or raise maxBytes to at least (\d+)/.exec(message);
      const lowered = DlogTable.plan({ ...options, buildSteps: Number(most) });
      expect(lowered.entries * lowered.walkSteps).toBe(Number(most));
      const raised = DlogTable.plan({ ...options, buildSteps, maxBytes: Number(least) });
      expect(raised.entries * raised.walkSteps).toBeGreaterThanOrEqual(buildSteps);
    }
  });

  it('keeps within maxBytes and takes its buildSteps, or gives advice that works', () => {
    const size = (bits) =>
      fc.double({ min: 8, max: bits, noNaN: true }).map((e) => Math.ceil(2 ** e));
    const request = fc.record({
      bits: fc.integer({ min: 1, max: 64 }),
      maxBytes: fc.option(size(36), { nil: undefined }),
      buildSteps: fc.option(size(45), { nil: undefined }),
    });
    const planned = (options, tries = 3) => {
      try {
        const plan = DlogTable.plan({ ...options, method: 'kangaroo' });
        const steps = plan.entries * plan.walkSteps;
        const { maxBytes = 720e6, buildSteps = steps } = options;
        const isHonoured = steps >= buildSteps && steps <= 1.25 * buildSteps;
        return isHonoured && plan.byteLength <= maxBytes && plan.missSeconds > plan.searchSeconds;
      } catch ({ message }) {
        const [, name, limit] = /(?:Raise|Lower) (\w+) to at \w+ (\d+)/.exec(message);
        return tries > 0 && planned({ ...options, [name]: Number(limit) }, tries - 1);
      }
    };
    fc.assert(
      fc.property(request, (options) => planned(options)),
      { numRuns: 3000 },
    );
  });
});
