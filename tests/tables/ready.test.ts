// The tables that ship. Their walks are run again in the module, and some also with noble.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { configure } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readyPlan } from '../../dist/dlog/compact-plan.js';
import { DlogTable } from '../../dist/dlog/table.js';
import { Activity } from '../../dist/runtime/activity.js';
import { PASSES, READY_GROUPS, readyPath } from '../../scripts/tables/compact.js';
import { fails, flipped, inFreshNode, range } from '../support/helpers.js';
import { times, toBigEndian } from '../support/oracle.js';
import { chunksOf } from '../support/work.js';

const EDGE = 2n ** 48n - 1n;
const SAMPLED_WALKS = 256;

/** Tame walks from a random place of a pass. */
function sampleOf(table, pass, count) {
  const [first] = fc.sample(fc.noBias(fc.nat(table.entries - count)), 1);
  const searcher = DlogTable.searcherOf(table);
  const trace = (activity) => searcher.trace({ pass, first, count }, activity);
  return Activity.run({}, trace).then((ends) => ({ first, ends }));
}

describe.each(READY_GROUPS)('on %s', async (group) => {
  const { loadTable } = await import(`../../dist/tables/${group}.js`);
  const { publicKey, secretKey } = await generateKeys({ group });
  const decrypt = async (m, options = {}) =>
    secretKey.decrypt(publicKey.encrypt(m), { table: await loadTable(), ...options });

  it('has the planned shape, within 2.5 MB', async () => {
    const table = await loadTable();
    expect(DlogTable.searcherOf(table).plan).toEqual(readyPlan(group));
    expect([table.bits, table.byteLength]).toEqual([48, readFileSync(readyPath(group)).length]);
    expect(table.byteLength).toBeLessThanOrEqual(2.5e6);
  });

  it('has as many cells taken in each part of its range as its passes should fill', async () => {
    const searcher = DlogTable.searcherOf(await loadTable());
    const size = searcher.plan.entries / 64;
    // The last part is past the range, and some of its walks leave it.
    for (const part of range(63)) {
      const taken = range(size, part * size).filter((cell) => searcher.fingerprintAt(cell) !== 0);
      expect(Math.abs(taken.length / size - (1 - Math.exp(-PASSES)))).toBeLessThan(0.025);
    }
  });

  it.each(range(PASSES))('holds a sample of the walks of pass %i', async (pass) => {
    const table = await loadTable();
    const searcher = DlogTable.searcherOf(table);
    const ends = (await sampleOf(table, pass, SAMPLED_WALKS)).ends.filter((end) => end.fingerprint);
    const isHeld = ({ cell, fingerprint }) => searcher.fingerprintAt(cell) === fingerprint;
    expect(ends.filter(({ cell }) => searcher.fingerprintAt(cell) === 0)).toEqual([]);
    // A walk is held unless one of the others in its cell is longer.
    const chances = ends.map(({ steps }) => Math.exp(-PASSES * Math.exp(-steps / table.walkSteps)));
    const expected = chances.reduce((sum, chance) => sum + chance, 0);
    expect(Math.abs(ends.filter(isHeld).length - expected)).toBeLessThan(45);
  });

  it('finds the ends of its range, a value of each length, and random ones', async () => {
    const sized = range(13).map((i) => (-2n) ** BigInt(4 * i) / 3n);
    const random = fc.sample(fc.noBias(fc.bigInt(-EDGE, EDGE)), 12);
    const values = [EDGE, -EDGE, 2n ** 32n, 2n ** 33n + 1n, ...sized, ...random];
    const ciphertexts = await publicKey.encryptMany(values);
    expect(await secretKey.decryptMany(ciphertexts, { table: await loadTable() })).toEqual(values);
    await fails(decrypt(EDGE + 1n), 'OUT_OF_RANGE');
  });

  it('needs no walk for 32 bits, for as much from a guess, or within narrow bounds', async () => {
    configure({ threads: 1 });
    onTestFinished(() => configure({ threads: 2 }));
    const chunks = await chunksOf(async () => {
      expect(await decrypt(-(2n ** 32n))).toBe(-(2n ** 32n));
      expect(await decrypt(EDGE - 2n ** 32n, { near: EDGE })).toBe(EDGE - 2n ** 32n);
      expect(await decrypt(2n ** 36n, { min: 0, max: 2 ** 36 })).toBe(2n ** 36n);
    });
    expect(chunks).not.toHaveProperty('hunt_vartime');
  });

  it('searches a given range in a fixed length', async () => {
    const options = { min: EDGE - 2n ** 33n, max: EDGE, fixedLength: true };
    for (const m of [options.min, options.max]) expect(await decrypt(m, options)).toBe(m);
  });

  it('is one table for all callers, until one disposes of it', async () => {
    const [table, same] = await Promise.all([loadTable(), loadTable()]);
    expect(same).toBe(table);
    table.dispose();
    await fails(loadTable({ signal: AbortSignal.abort() }), 'ABORTED');
    await fails(loadTable({ bits: 40 }), 'INVALID_ARGUMENT');
    const [again, twin] = await Promise.all([loadTable(), loadTable()]);
    expect([again === table, again === twin]).toEqual([false, true]);
    expect(await decrypt(2e14)).toBe(200_000_000_000_000n);
  });

  it('says that its file is damaged or missing, and loads it on the next call', async () => {
    (await loadTable()).dispose();
    onTestFinished(() => configure({ loadWasm: undefined }));
    configure({ loadWasm: (url) => flipped(readFileSync(url), 1e6) });
    expect((await fails(loadTable(), 'UNAVAILABLE')).message).toMatch(/\.table: .*checksum/);
    configure({ loadWasm: () => Promise.reject(new Error('offline')) });
    expect((await fails(loadTable(), 'UNAVAILABLE')).message).toMatch(/\.table: offline/);
    configure({ loadWasm: (url) => new Uint8Array(readFileSync(url)).buffer });
    expect((await loadTable()).group).toBe(group);
  });
});

it('ends its walks where the rules in docs/formats/tables.md do', async () => {
  const table = await (await import('blindsum/tables/secp256k1')).loadTable();
  const { entries, walkSteps } = table;
  const longest = 2n ** 42n / BigInt(Math.floor(Math.sqrt(walkSteps)));
  const digest = (j) => createHash('sha256').update(toBigEndian(j, 4)).digest();
  const jumps = range(512).map((j) => 1n + (digest(j).readBigUInt64BE() % longest));
  const width = (17n * 2n ** 44n) / BigInt(entries);
  const word = (x, i) => Number(BigInt.asUintN(32, x >> BigInt(32 * i)));
  function endOf(pass, walk) {
    let [value, last] = [1n + BigInt(pass) + BigInt(walk + 1) * width, -1];
    for (let steps = 0; ; steps++) {
      const { x, y } = times(value).toAffine();
      if (word(x, 2) < Math.floor((2 ** 32 - 1) / walkSteps)) {
        const cell = Number((value < 0n ? -value : value) / width);
        return { cell, fingerprint: word(x, 0) % 2 ** 24 || 1, steps };
      }
      const move = 2 * (word(x, 3) % 512) + Number(y % 2n);
      last = move === (last ^ 1) ? move ^ 2 : move;
      value += last % 2 === 0 ? jumps[last >> 1] : -jumps[last >> 1];
    }
  }
  const { first, ends } = await sampleOf(table, 1, 64);
  const shortest = ends.filter((end) => end.fingerprint).sort((a, b) => a.steps - b.steps)[0];
  expect(endOf(1, first + ends.indexOf(shortest))).toEqual(shortest);
});

it('is read by no one who does not ask for it', async () => {
  const printed = await inFreshNode(`
    import { readFileSync } from 'node:fs';
    import { configure } from 'blindsum';
    import { generateKeys } from 'blindsum/elgamal';
    import 'blindsum/tables/ristretto255';
    import { loadTable } from 'blindsum/tables/secp256k1';
    const read = [];
    configure({ loadWasm: (url) => (read.push(url.href.split('/').at(-1)), readFileSync(url)) });
    const { publicKey, secretKey } = await generateKeys();
    await secretKey.decrypt(publicKey.encrypt(5));
    read.push('asked');
    await loadTable();
    console.log(JSON.stringify(read.filter((name) => !name.endsWith('.wasm'))));
  `);
  expect(printed).toEqual(['asked', 'secp256k1.table']);
});
