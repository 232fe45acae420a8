// The service's limits, and what it does when clients leave, its worker is lost, or it is to stop.
// Each test waits for a state, and never for a time.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { saveTable } from 'blindsum/node';
import { expect, it, onTestFinished, vi } from 'vitest';
import { fails, range, scratchFolder } from '../support/helpers.js';
import { ENDLESS, heldOpen, SLOW_TABLE, serving, until } from '../support/service.js';

const folder = scratchFolder();
const { publicKey, secretKey } = await generateKeys();
const [nine, endless] = [publicKey.encrypt(9), publicKey.encrypt(ENDLESS)];
const body = { ciphertexts: [toText(nine)] };
const OPEN = 'blindsum_open_requests';
const LONG = 'blindsum_jobs{lane="long",state="running"}';
const other = { token: 'the-other-callers-token', keys: ['*'], operations: ['decrypt'] };

async function ready(options) {
  const served = await serving({ key: secretKey, table: SLOW_TABLE, ...options }, onTestFinished);
  await served.service.ready;
  return served;
}

it('refuses too many bytes, too much to search, and too many requests', async () => {
  const { missSeconds } = DlogTable.plan({ ...SLOW_TABLE, method: 'bsgs' });
  const { service, ask, status, client, metric } = await ready({
    maxBodyBytes: 2000,
    maxSearchSeconds: 2.5 * missSeconds,
    maxQueue: 2,
    tokens: { other, slow: { ...other, token: 'the-slow-callers-token', maxRate: 2 } },
  });
  const many = (count, bounds?) => client().decryptMany(range(count).fill(nine), bounds);
  expect(await many(2)).toEqual([9n, 9n]);
  expect((await fails(many(3), 'LIMIT_EXCEEDED')).message).toMatch(/at most 2 items/);
  expect(await many(4, { signed: false })).toHaveLength(4);
  expect(await many(8, { min: 0, max: 99 })).toHaveLength(8);
  expect((await fails(many(11, { min: 0, max: 99 }), 'LIMIT_EXCEEDED')).message).toMatch(/2000 b/);

  const held = [heldOpen(service), heldOpen(service)];
  expect(await status('/v1/decrypt', { body })).toBe(429);
  expect(await status('/v1/decrypt', { body, token: 'the-other-callers-token' })).toBe(200);
  for (const request of held) expect(await request.finish(body)).toEqual({ plaintexts: ['9'] });
  expect([await metric(OPEN), await metric('blindsum_open_request_bytes')]).toEqual([0, 0]);

  const now = Math.ceil(performance.now());
  const clock = vi.spyOn(performance, 'now').mockReturnValue(now);
  onTestFinished(() => clock.mockRestore());
  const slowly = async (seconds) => {
    clock.mockReturnValue(now + 1000 * seconds);
    const response = await ask('/v1/decrypt', { body, token: 'the-slow-callers-token' });
    return [response.status, response.headers.get('retry-after')].join(' ').trim();
  };
  const answers = [];
  for (const seconds of [0, 0, 0, 20.5, 31, 31.5]) answers.push(await slowly(seconds));
  expect(answers).toEqual(['200', '200', '429 30', '429 10', '200', '429 29']);
});

it('answers short searches beside long ones, which end when their clients leave', async () => {
  const { client, reaches, metric } = await ready({});
  const leaving = new AbortController();
  const { signal } = leaving;
  const long = range(3).map(() => fails(client().decrypt(endless, { signal }), 'ABORTED'));
  await reaches(LONG, 3);
  expect(await client().decrypt(nine)).toBe(9n);
  expect(await metric(OPEN)).toBe(3);
  leaving.abort();
  await Promise.all(long);
  await reaches(OPEN, 0);
  const left = 'blindsum_requests_total{route="decrypt",key="default",client="main",status="499"}';
  await reaches(left, 3);
});

it('ends every pipelined request of a client that leaves', async () => {
  const { url, service, reaches } = await ready({});
  const text = JSON.stringify({ ciphertexts: [toText(endless)] });
  const headers = `host: test\r\nauthorization: Bearer ${service.token}\r\ncontent-length: ${text.length}`;
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  socket.write(`POST /v1/decrypt HTTP/1.1\r\n${headers}\r\n\r\n${text}`.repeat(3));
  await reaches(OPEN, 3);
  socket.destroy();
  await reaches(OPEN, 0);
  await service.drain();
});

it('replaces a lost worker, without its key file, and once its table is back', async () => {
  const [key, table] = [join(folder, 'k.key'), join(folder, 'slow.table')];
  writeFileSync(key, toText(secretKey.toBytes()));
  await saveTable(await DlogTable.create(SLOW_TABLE), table);
  const started = new Promise((resolve) => process.once('worker', resolve));
  const { ask, client, reaches, metric, lines } = await ready({ key, table });
  const cut = ask('/v1/decrypt', { body: { ciphertexts: [toText(endless)] } });
  await reaches(OPEN, 1);
  rmSync(key);
  renameSync(table, `${table}.away`);
  await (await started).terminate();

  for (const response of [await cut, await ask('/healthz')])
    expect([response.status, response.headers.get('retry-after')]).toEqual([503, '1']);
  const patient = client().decrypt(nine);
  await until(() => expect(lines.map(({ msg }) => msg)).toContain('worker not replaced'));
  expect(await client().healthy()).toBe(false);
  renameSync(`${table}.away`, table);
  expect(await patient).toBe(9n);
  expect(await metric('blindsum_worker_crashes_total')).toBe(1);
});

it('drains: it answers open requests and refuses new ones, until told to stop', async () => {
  const { service, ask, status, reaches } = await ready({});
  const held = heldOpen(service);
  const cut = ask('/v1/decrypt', { body: { ciphertexts: [toText(endless)] } });
  await reaches(LONG, 1);
  const deadline = new AbortController();
  const drained = service.drain({ signal: deadline.signal });
  const refused = await ask('/v1/decrypt', { body });
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
  expect(await status('/healthz')).toBe(503);
  expect(await held.finish(body)).toEqual({ plaintexts: ['9'] });
  deadline.abort();
  await drained;
  expect([(await cut).status, (await cut).headers.get('retry-after')]).toEqual([503, '1']);
});
