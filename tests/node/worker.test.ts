import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { DecryptionWorker, saveTable } from 'blindsum/node';
import { expect, it, onTestFinished } from 'vitest';
import { fails, flipped, inFreshNode, range, scratchFolder } from '../support/helpers.js';

const folder = scratchFolder();
const { publicKey, secretKey } = await generateKeys();
const [keyPath, tablePath] = [join(folder, 'k.key'), join(folder, '36.table')];
writeFileSync(keyPath, toText(secretKey.toBytes()));
await saveTable(await DlogTable.create({ bits: 36, maxBytes: 1e6 }), tablePath);

async function create(options) {
  const worker = await DecryptionWorker.create(options);
  onTestFinished(() => worker.close());
  return worker;
}

it.each([
  ['files', { key: keyPath, table: tablePath }, 36],
  ['bytes and a table to build', { key: secretKey.toBytes(), table: { bits: 20 }, threads: 1 }, 20],
  ['a key alone', { key: secretKey }, 48],
])('decrypts from %s', async (_, options, bits) => {
  const worker = await create(options);
  const values = [0n, -5n, 2n ** BigInt(bits) - 1n];
  const ciphertexts = await worker.publicKey.encryptMany(values);
  expect([worker.bits, await worker.decryptMany(ciphertexts)]).toEqual([bits, values]);
  await fails(worker.decrypt(publicKey.encrypt(2 ** bits)), 'OUT_OF_RANGE');
  await fails(worker.decryptMany(ciphertexts, { signed: false }), 'OUT_OF_RANGE', 1);
  for (const bad of [flipped(ciphertexts[0], -1), () => {}])
    await fails(worker.decryptMany([...ciphertexts, bad]), 'INVALID_CIPHERTEXT', 3);
  expect(await worker.decrypt(ciphertexts[1])).toBe(-5n);
});

it('takes a guess and a fixed length to its thread', async () => {
  const worker = await create({ key: secretKey });
  const balance = publicKey.encrypt(2e14);
  expect(await worker.decrypt(balance, { near: 2e14 - 7 })).toBe(200_000_000_000_000n);
  const fixed = { min: 2e14 - 1e9, max: 2e14, fixedLength: true };
  expect(await worker.decrypt(balance, fixed)).toBe(200_000_000_000_000n);
  await fails(worker.decrypt(balance, { ...fixed, max: 2e14 - 1 }), 'OUT_OF_RANGE');
});

it('holds the table for a key that is elsewhere', async () => {
  const worker = await create({ table: tablePath });
  const ciphertext = publicKey.encrypt(5e10);
  expect([
    await worker.solve(secretKey.unmask(ciphertext)),
    await secretKey.decrypt(ciphertext, { table: worker }),
  ]).toEqual([50_000_000_000n, 50_000_000_000n]);
  await fails(worker.decrypt(ciphertext), 'INVALID_ARGUMENT');
});

it('reports progress, aborts, and ends running calls when it closes', async () => {
  const worker = await create({ key: secretKey, table: { bits: 44, maxBytes: 1e5 } });
  const endless = publicKey.encrypt(2n ** 50n);
  const controller = new AbortController();
  await fails(
    worker.decrypt(endless, { signal: controller.signal, onProgress: () => controller.abort() }),
    'ABORTED',
  );
  expect(await Promise.all(range(50).map((m) => worker.decrypt(publicKey.encrypt(m))))).toEqual(
    range(50).map(BigInt),
  );
  await Promise.all([fails(worker.decrypt(endless), 'DISPOSED'), worker.close()]);
  await fails(worker.decrypt(endless), 'DISPOSED');
});

it('keeps the hint of an error from its thread', async () => {
  const worker = await create({ table: { bits: 16 } });
  const ciphertext = publicKey.encrypt(1);
  const { hint } = await fails(worker.decrypt(ciphertext), 'INVALID_ARGUMENT');
  expect(hint).toBe('Create one with a key.');
});

it('ends a call whose progress listener throws, and goes on', async () => {
  const worker = await create({ key: secretKey, table: { bits: 44, maxBytes: 1e5 } });
  const onProgress = () => {
    throw new RangeError('mine');
  };
  const call = worker.decrypt(publicKey.encrypt(2n ** 50n), { onProgress });
  await expect(call).rejects.toThrow('mine');
  expect(await worker.decrypt(publicKey.encrypt(3))).toBe(3n);
});

it('says why it cannot start', async () => {
  await fails(create({ key: join(folder, 'missing') }), 'INVALID_ARGUMENT');
  await fails(create({ key: tablePath }), 'INVALID_KEY');
  await fails(create({ key: publicKey.toBytes() }), 'INVALID_KEY');
  await fails(create({ key: keyPath, table: keyPath }), 'INVALID_TABLE');
  await fails(create({ table: await DlogTable.create({ bits: 8 }) }), 'INVALID_ARGUMENT');
  await fails(create({ table: { bits: 48 }, signal: AbortSignal.timeout(300) }), 'ABORTED');
  const text = toText(secretKey.toBytes());
  expect((await fails(create({ key: text }), 'INVALID_ARGUMENT')).message).not.toContain(
    text.slice(20, 40),
  );
});

it('lets Node exit without being closed', async () => {
  const value = await inFreshNode(`
    import { DecryptionWorker } from 'blindsum/node';
    const worker = await DecryptionWorker.create(${JSON.stringify({ key: keyPath, table: tablePath, threads: 2 })});
    console.log(Number(await worker.decrypt(worker.publicKey.encrypt(6e10))));`);
  expect(value).toBe(6e10);
});

it('gives each call its own answer in a program that has stubbed Math.random', async () => {
  const values = await inFreshNode(`
    Math.random = () => 0.5;
    const { DecryptionWorker } = await import('blindsum/node');
    const worker = await DecryptionWorker.create(${JSON.stringify({ key: keyPath })});
    const calls = [1, 2, 3].map((value) => worker.decrypt(worker.publicKey.encrypt(value)));
    console.log(JSON.stringify((await Promise.all(calls)).map(Number)));`);
  expect(values).toEqual([1, 2, 3]);
});
