import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, importSecretKey as importAnyKey, inspect, toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys, importPublicKey, importSecretKey } from 'blindsum/elgamal';
import { DecryptionWorker, openTable } from 'blindsum/node';
import { describe, expect, it } from 'vitest';
import {
  CLI,
  execute,
  fails,
  hex,
  inFreshNode,
  outputOf,
  ROOT,
  range,
  scratchFolder,
} from '../support/helpers.js';
import { MODP_GROUPS } from '../support/modp.js';
import { fromBigEndian, joined, toBigEndian, withFixedSeed } from '../support/oracle.js';

const FIXTURES = join(ROOT, 'tests/fixtures/v1');
const EDGES = [0n, 1n, -1n, 2n ** 63n, 2n ** 64n - 1n, 1n - 2n ** 64n, 2n ** 64n, -(2n ** 64n)];
const folder = scratchFolder();

/**
 * Whether the entry of step i is where docs/formats/tables.md puts it, in a table of up to 2^20
 * entries.
 */
function holds(file, i, hash) {
  const lines = (file.length - 64) / 64;
  const tag = Number((hash >> 32n) & 0xffffn) || 1;
  for (
    let line = Number(((hash & 0xffffffffn) * BigInt(lines)) >> 32n);
    ;
    line = (line + 1) % lines
  ) {
    const at = 64 + 64 * line;
    const matches = (slot) =>
      file.readUInt16LE(at + 2 * slot) === tag &&
      file.readUInt16LE(at + 36 + 2 * slot) === i % 65536;
    if (range(14).some(matches)) return true;
    if (file[at + 35] === 0) return false;
  }
}

describe.each(MODP_GROUPS)('$group', async (oracle) => {
  const { group, security, bytes, prime, power, encode, nonceOf } = oracle;
  const { publicKey, secretKey } = await generateKeys({ group: 'modp', security, modular: true });
  const key = fromBigEndian(publicKey.components().point);
  const half = prime / 4n;
  const raw = (ciphertext) => hex(publicKey.toRaw(ciphertext));
  const wanted = (m, r) => hex(oracle.raw(key, m, r));
  const made = (m, r) => publicKey.fromRaw(oracle.raw(key, m, r));
  const scalarBytes = Math.ceil(oracle.exponentBits / 8);
  const withScalar = (s) => importSecretKey({ group, scalar: toBigEndian(s, scalarBytes) });
  // As p is 3 modulo 4, the negative of a square is not a square.
  const outsiders = [0n, prime, prime - 1n, prime - 4n, prime + 4n, 2n ** BigInt(8 * bytes) - 1n];

  it('derives keys as BigInt does, and takes only short secrets', async () => {
    expect(inspect(publicKey.toBytes()).group).toBe(group);
    expect(key).toBe(power(fromBigEndian(secretKey.components().scalar)));
    expect(publicKey.plaintextRange).toEqual({ min: -half, max: half });
    const bound = 2n ** BigInt(oracle.exponentBits);
    for (const s of [1n, bound - 1n]) {
      const other = await withScalar(s);
      expect(other.publicKey.components()).toEqual({ group, point: encode(power(s)) });
      expect(other.unmask(other.publicKey.encrypt(-3))).toEqual(encode(power(-3)));
    }
    await fails(withScalar(0n), 'INVALID_KEY');
    if (oracle.exponentBits % 8 > 0) await fails(withScalar(bound), 'INVALID_KEY');
  });

  it('encrypts to the same bytes as BigInt', async () => {
    for (const m of EDGES) {
      expect(raw(await withFixedSeed(() => publicKey.encrypt(m)))).toBe(wanted(m, nonceOf(0)));
    }
    const batch = await withFixedSeed(() => publicKey.encryptMany(EDGES));
    expect(batch.map(raw)).toEqual(EDGES.map((m, i) => wanted(m, nonceOf(i))));
    await withFixedSeed(() => publicKey.precompute(2));
    const pooled = [publicKey.encrypt(-7), ...(await publicKey.encryptMany([-7]))];
    expect(pooled.map(raw).sort()).toEqual([0, 1].map((i) => wanted(-7, nonceOf(i))).sort());
    expect(raw(await withFixedSeed(() => publicKey.rerandomize(made(9, 4n))))).toBe(
      wanted(9, 4n + nonceOf(0)),
    );
  });

  it('wraps round at the ends of its range', async () => {
    const [top, bottom] = [publicKey.encrypt(half), publicKey.encrypt(-half)];
    expect(secretKey.isZero(publicKey.subtract(publicKey.addPlain(top, 1), bottom))).toBe(true);
    expect(await secretKey.decrypt(publicKey.scale(publicKey.encrypt(2), half))).toBe(-1n);
    expect(
      await secretKey.decrypt(await publicKey.dot([made(2, 3), made(4, 5)], [half, -half])),
    ).toBe(1n);
    await fails(() => publicKey.encrypt(half + 1n), 'OUT_OF_RANGE');
  });

  it('computes as BigInt does', async () => {
    const [a, b] = [made(5, 11), made(-8, 300)];
    expect(
      [
        publicKey.add(a, b),
        publicKey.subtract(a, b),
        publicKey.negate(a),
        publicKey.subtract(a, a),
      ].map(raw),
    ).toEqual([wanted(-3, 311), wanted(13, -289), wanted(-5, -11), wanted(0, 0)]);
    for (const k of EDGES.slice(0, -1)) {
      expect(raw(publicKey.scale(a, k))).toBe(wanted(5n * k, 11n * k));
      expect(raw(publicKey.addPlain(a, k))).toBe(wanted(5n + k, 11));
    }
    for (const count of [1, 8, 9, 16, 17, 40]) {
      const list = range(count).map((i) => made(i, 2 * i));
      const weights = range(count).map((i) => EDGES[(i + 2) % 6] as bigint);
      const total = weights.reduce((sum, k, i) => sum + k * BigInt(i), 0n);
      expect(raw(await publicKey.sum(list))).toBe(
        wanted((count * (count - 1)) / 2, count * (count - 1)),
      );
      expect(raw(await publicKey.dot(list, weights))).toBe(wanted(total, 2n * total));
    }
    expect([await publicKey.sum([]), made(0, 9), a].map((c) => secretKey.isZero(c))).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('decrypts 32 bits with no table', async () => {
    const values = [0n, 1n, -1n, 2n ** 24n + 1n, 2n ** 32n - 1n, 1n - 2n ** 32n];
    expect(await secretKey.decryptMany(await publicKey.encryptMany(values))).toEqual(values);
    await fails(secretKey.decrypt(publicKey.encrypt(2n ** 32n)), 'OUT_OF_RANGE');
  });

  it('finds every value of a small table', async () => {
    const table = await DlogTable.create({ group: 'modp', security, bits: 9, maxBytes: 256 });
    const values = range(1023, -511).map(BigInt);
    let x = power(-512);
    const points = values.map(() => {
      x = (2n * x) % prime;
      return encode(x);
    });
    expect(await table.solveMany(points)).toEqual(values);
    for (const m of [512, -512]) await fails(table.solve(encode(power(m))), 'OUT_OF_RANGE');
    table.dispose();
  });

  it('refuses what is not in the group', async () => {
    const table = await DlogTable.create({ group, bits: 8 });
    const good = made(1, 2);
    for (const x of outsiders) {
      await fails(importPublicKey({ group, point: encode(x) }), 'INVALID_KEY');
      await fails(table.solve(encode(x)), 'INVALID_ARGUMENT');
      for (const at of [good.length - 2 * bytes, good.length - bytes]) {
        const bad = good.slice();
        bad.set(encode(x), at);
        await fails(() => publicKey.validate(bad), 'INVALID_CIPHERTEXT');
        await fails(() => publicKey.addPlain(bad, 1), 'INVALID_CIPHERTEXT');
        await fails(secretKey.decrypt(bad), 'INVALID_CIPHERTEXT');
        await fails(
          publicKey.sum([...range(18).map(() => good), bad, good]),
          'INVALID_CIPHERTEXT',
          18,
        );
      }
    }
    await fails(importPublicKey({ group, point: encode(1n) }), 'INVALID_KEY');
    await fails(importPublicKey({ group, point: encode(4n).subarray(1) }), 'INVALID_KEY');
    await fails(importSecretKey({ group, scalar: toBigEndian(5n, bytes) }), 'INVALID_KEY');
    await fails(table.solve(encode(4n).subarray(1)), 'INVALID_ARGUMENT');
    await fails(() => publicKey.validate(good.subarray(0, -1)), 'INVALID_CIPHERTEXT');
    await fails(
      () => publicKey.fromRaw(joined([publicKey.toRaw(good), Buffer.of(0)])),
      'INVALID_CIPHERTEXT',
    );
    table.dispose();
  });

  it('opens its frozen files, and writes them the same way', async () => {
    const frozen = JSON.parse(readFileSync(join(FIXTURES, `${group}.json`), 'utf8'));
    const secret = await importAnyKey(frozen.secretKey);
    const known = await importPublicKey(frozen.publicKey);
    expect([secret, secret.publicKey].map((own) => toText(own.toBytes()))).toEqual([
      frozen.secretKey,
      frozen.publicKey,
    ]);
    const { point } = known.components();
    const digest = createHash('sha256').update(Buffer.of(1, oracle.id)).update(point).digest('hex');
    expect(hex(known.toBytes())).toBe(`b15d0101010${oracle.id}${digest.slice(0, 16)}${hex(point)}`);

    const table = await openTable(join(FIXTURES, `${group}.table`));
    expect([table.group, table.bits, table.entries]).toEqual([group, 12, 256]);
    for (const { plaintext, working } of frozen.ciphertexts) {
      const ciphertext = fromText(working);
      expect(await secret.decrypt(known.compress(ciphertext), { table })).toBe(BigInt(plaintext));
      expect(known.fromRaw(known.toRaw(ciphertext))).toEqual(ciphertext);
    }
    const file = Buffer.from(table.toBytes());
    expect(range(256).filter((i) => !holds(file, i, oracle.hash(i)))).toEqual([]);
    table.dispose();
  });

  it.each([true, false])('gives the same answers on one thread with simd: %s', async (simd) => {
    const { secretKey: frozen } = JSON.parse(readFileSync(join(FIXTURES, `${group}.json`), 'utf8'));
    const result = await inFreshNode(`
      import { configure } from 'blindsum';
      import { importSecretKey } from 'blindsum/elgamal';
      import { openTable } from 'blindsum/node';
      globalThis.SharedArrayBuffer = undefined;
      configure({ simd: ${simd} });
      crypto.getRandomValues = (array) => array.fill(0x07070707);
      const secretKey = await importSecretKey('${frozen}');
      const { publicKey } = secretKey;
      const c = await publicKey.dot(await publicKey.encryptMany([1000, 7]), [-3, 2]);
      const table = await openTable(${JSON.stringify(join(FIXTURES, `${group}.table`))});
      const values = [await secretKey.decrypt(c, { table }), await secretKey.decrypt(publicKey.scale(c, 1e5))];
      console.log(JSON.stringify([Buffer.from(publicKey.toRaw(c)).toString('hex'), ...values.map(Number)]));`);
    const point = power(fromBigEndian((await importSecretKey(frozen)).components().scalar));
    expect(result).toEqual([
      hex(oracle.raw(point, -2986, 2n * nonceOf(1) - 3n * nonceOf(0))),
      -2986,
      -2986e5,
    ]);
  });
});

it('has the primes that OpenSSL has', () => {
  const digest = ({ prime, encode }) => createHash('sha256').update(encode(prime)).digest('hex');
  expect(MODP_GROUPS.map(digest)).toEqual([
    '9cd3b7f336872f46c09428d1bbc19877a4d440512cda8d1c1cf0cd6e33698966',
    '0eaf67db3a839156d5013494a5318a772b5697d270d721f37f092efc69ea5a17',
    '770b14efaf6f049929c523113b3fa99a8d11dab1b18af3609590122075d19833',
  ]);
});

it('stores the right hash where the estimate is too close to call', async () => {
  // A step at which wasm/groups/modp/walk.c takes its exact path.
  const step = 89828;
  const [{ group, hash }] = MODP_GROUPS as [(typeof MODP_GROUPS)[0]];
  const table = await DlogTable.create({ group, bits: 26, maxBytes: 500e3 });
  const file = Buffer.from(table.toBytes());
  const middle = step - (step % 1025) + 512;
  for (const i of [step, 2 * middle - step]) expect(holds(file, i, hash(i))).toBe(true);
  table.dispose();
});

it('picks a group by its name or its security', async () => {
  const picked = (options) => DlogTable.plan(options).group;
  expect(
    [
      { group: 'modp' },
      { group: 'ffdhe2048' },
      { group: 'ffdhe8192', security: 112 },
      { security: 112 },
    ].map(picked),
  ).toEqual(['ffdhe3072', 'ffdhe2048', 'ffdhe8192', 'secp256k1']);
  for (const options of [
    { group: 'modp', security: 256 },
    { group: 'modp', security: '128' },
    { group: 'ffdhe2048', security: 128 },
    { group: 'ffdhe4096' },
    { security: 192 },
  ]) {
    await fails(generateKeys(options as object), 'INVALID_ARGUMENT');
    await fails(() => picked(options), 'INVALID_ARGUMENT');
  }
  const tooLong = await fails(
    () => picked({ group: 'ffdhe8192', bits: 60, shards: 1 }),
    'LIMIT_EXCEEDED',
  );
  expect(tooLong.message).toMatch(/with any table/);
});

it('names both groups when the table is for another', async () => {
  const { publicKey, secretKey } = await generateKeys({ group: 'modp' });
  for (const group of ['secp256k1', 'ffdhe2048'] as const) {
    const table = await DlogTable.create({ group, bits: 8 });
    const error = await fails(secretKey.decrypt(publicKey.encrypt(1), { table }), 'INVALID_TABLE');
    expect(error.message).toMatch(new RegExp(`table is for the group ${group}.*ffdhe3072`));
    table.dispose();
  }
});

it("gives a worker a table of its key's group", async () => {
  const { publicKey, secretKey } = await generateKeys({ group: 'ffdhe2048' });
  const ciphertext = publicKey.encrypt(-70000);
  for (const table of [undefined, { bits: 20 }]) {
    const worker = await DecryptionWorker.create({ key: secretKey, table });
    expect(await worker.decrypt(ciphertext)).toBe(-70000n);
    expect(await worker.solve(secretKey.unmask(ciphertext))).toBe(-70000n);
    await worker.close();
  }
});

it('builds a table from the command line', async () => {
  const out = join(folder, 'modp.table');
  const command = [CLI, 'table', '--out', out, '--bits', '20', '--group', 'modp', '--security'];
  expect((await execute(process.execPath, [...command, '256'])).stderr).toMatch(
    /security on modp must be/,
  );
  await outputOf(process.execPath, [...command, '112']);
  expect(inspect(readFileSync(out))).toMatchObject({ kind: 'table', group: 'ffdhe2048', bits: 20 });
});
