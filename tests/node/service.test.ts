import { inspect } from 'node:util';
import { toText } from 'blindsum';
import { createClient } from 'blindsum/client';
import { generateKeys } from 'blindsum/elgamal';
import { createService } from 'blindsum/node';
import { afterAll, afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { fails, flipped, inFreshNode, range } from '../support/helpers.js';
import { conforming } from '../support/openapi.js';

const { publicKey, secretKey } = await generateKeys();
const service = createService({ key: secretKey, table: { bits: 34, maxBytes: 1e6 } });
const url = await service.listen({ port: 0 });
await service.ready;
afterAll(() => service.close());

const fetch = conforming(globalThis.fetch);
const client = createClient({ url, token: service.token, fetch });
const one = toText(publicKey.encrypt(1));

async function post(path, body, headers = { authorization: `Bearer ${service.token}` }) {
  const isPlain = typeof body === 'string' || body instanceof ReadableStream;
  const response = await fetch(url + path, {
    method: 'POST',
    headers,
    body: isPlain ? body : JSON.stringify(body),
    duplex: 'half',
  });
  return [response.status, await response.json()];
}
const refusal = (status, code, index?) => [
  status,
  { error: expect.toSatisfy((error) => error.code === code && error.index === index) },
];

describe('the routes', () => {
  afterEach(async () =>
    expect(await post('/v1/decrypt', { ciphertexts: [one] })).toEqual([200, { plaintexts: ['1'] }]),
  );

  it('are on loopback, and give the key and the health without a token', async () => {
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const response = await fetch(`${url}/v1/public-key`);
    expect(await response.json()).toEqual({
      publicKey: toText(publicKey.toBytes()),
      scheme: 'elgamal',
      fingerprint: publicKey.fingerprint,
    });
    expect(response.headers.get('access-control-allow-origin')).toBeNull();
    expect((await fetch(`${url}/healthz`)).status).toBe(200);
  });

  it('pass over a guess, and promise no fixed length', async () => {
    const nine = publicKey.encrypt(9);
    expect(await client.decrypt(nine, { near: 7 })).toBe(9n);
    await fails(client.decrypt(nine, { min: 0, max: 9, fixedLength: true }), 'INVALID_ARGUMENT');
  });

  it('decrypt and solve', async () => {
    const ciphertexts = await publicKey.encryptMany([0, -7, 2 ** 34 - 1]);
    const texts = ['0', '-7', '17179869183'];
    expect(await post('/v1/decrypt', { ciphertexts: ciphertexts.map(toText) })).toEqual([
      200,
      { plaintexts: texts },
    ]);
    expect(
      await post('/v1/solve', {
        points: ciphertexts.map((c) => toText(secretKey.unmask(c))),
        min: '-7',
      }),
    ).toEqual([200, { values: texts }]);
    expect(await post('/v1/decrypt', { ciphertexts: [] })).toEqual([200, { plaintexts: [] }]);
  });

  it.each([
    undefined,
    'Bearer',
    'Bearer wrong',
    `Bearer ${service.token}x`,
    `Bearer ${service.token.slice(1)}`,
    service.token,
    `Basic ${service.token}`,
  ])('refuse a bad token (%#)', async (authorization) => {
    for (const path of ['/v1/decrypt', '/v1/solve', '/healthz', '/other']) {
      expect(
        await post(path, { ciphertexts: [one] }, authorization ? { authorization } : {}),
      ).toEqual(refusal(401, 'UNAUTHORIZED'));
    }
  });

  it('refuse a malformed body', async () => {
    const deep = `{"ciphertexts":[],"min":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    for (const body of [
      '',
      '{',
      'null',
      '[]',
      deep,
      {},
      { ciphertexts: one },
      { ciphertexts: [one], min: '1.5' },
      { ciphertexts: [one], mx: '1' },
      '{"ciphertexts":[],"__proto__":1}',
      { ciphertexts: [one], signed: 'no' },
      { ciphertexts: [one], proofs: [one], weights: [[1.5]] },
      { ciphertexts: [one], proofs: [one], weights: [1] },
    ]) {
      expect(await post('/v1/decrypt', body)).toEqual(refusal(400, 'INVALID_ARGUMENT'));
    }
    expect(await post('/v1/other', {})).toEqual(refusal(404, 'INVALID_ARGUMENT'));
  });

  it('take null for a missing option, and an exact number for an integer', async () => {
    const body = { ciphertexts: [one], min: 1, max: null, signed: null, proofs: null };
    const headers = { authorization: `Bearer ${service.token}` };
    const init = { method: 'POST', headers, body: JSON.stringify(body) };
    const response = await globalThis.fetch(`${url}/v1/decrypt`, init);
    expect(await response.json()).toEqual({ plaintexts: ['1'] });
  });

  it('give the path and the hint of a failure', async () => {
    const errorOf = async (body) => (await post('/v1/decrypt', body))[1].error;
    expect(await errorOf({ ciphertexts: [one], proofs: [one, 5] })).toEqual({
      code: 'INVALID_PROOF',
      message: 'proofs[1] must be a base64 string, but is a number.',
      path: ['proofs', 1],
      index: 1,
    });
    expect(await errorOf({ ciphertexts: [one], mx: '1' })).toMatchObject({
      path: ['mx'],
      hint: expect.stringContaining('min, max'),
    });
  });

  it('name the bad item', async () => {
    const foreign = (await generateKeys()).publicKey.encrypt(1);
    for (const [item, status, code] of [
      ['not base64', 400, 'INVALID_CIPHERTEXT'],
      [5, 400, 'INVALID_CIPHERTEXT'],
      [one.slice(0, 100), 400, 'INVALID_CIPHERTEXT'],
      [toText(flipped(publicKey.encrypt(1), -1)), 400, 'INVALID_CIPHERTEXT'],
      [toText(foreign), 400, 'KEY_MISMATCH'],
      [toText(publicKey.encrypt(2 ** 34)), 422, 'OUT_OF_RANGE'],
    ]) {
      expect(await post('/v1/decrypt', { ciphertexts: [one, one, item] })).toEqual(
        refusal(status, code, 2),
      );
    }
    expect(await post('/v1/solve', { points: [one] })).toEqual(refusal(400, 'INVALID_ARGUMENT', 0));
  });

  it('take 1,000 ciphertexts and no more', async () => {
    expect(await post('/v1/decrypt', { ciphertexts: range(1000).fill(one) })).toEqual([
      200,
      { plaintexts: range(1000).fill('1') },
    ]);
    expect(await post('/v1/decrypt', { ciphertexts: range(1001).fill(one) })).toEqual(
      refusal(413, 'LIMIT_EXCEEDED'),
    );
  });

  it.each([7e5, 2e7])('refuse %i bytes, and leave the connection usable', async (length) => {
    const long = '{"ciphertexts":[]}'.padEnd(length);
    for (const body of range(4).flatMap(() => [long, new Response(long).body])) {
      expect(await post('/v1/decrypt', body)).toEqual(refusal(413, 'LIMIT_EXCEEDED'));
      expect(await post('/v1/decrypt', long, {})).toEqual(refusal(401, 'UNAUTHORIZED'));
    }
  });
});

describe('the service', () => {
  const started = (options) => {
    const made = createService(options);
    onTestFinished(() => made.close());
    return {
      made,
      get: async (path) => (await made.fetch(new Request(`http://127.0.0.1${path}`))).status,
    };
  };

  it('is healthy only once it has loaded, and until it closes', async () => {
    const { made, get } = started({ key: secretKey, table: { bits: 16 } });
    expect([await get('/healthz'), await get('/v1/public-key')]).toEqual([503, 503]);
    await made.ready;
    expect(await get('/healthz')).toBe(200);
    await made.close();
    expect(await get('/healthz')).toBe(503);
  });

  it('is never healthy if its key does not load', async () => {
    const { made, get } = started({ key: publicKey.toBytes() });
    await fails(made.ready, 'INVALID_KEY');
    expect(await get('/healthz')).toBe(503);
  });

  it('ends a listen that close overtakes', async () => {
    const { made } = started({});
    const listening = fails(made.listen({ port: 0 }), 'DISPOSED');
    await made.close();
    await listening;
  });

  it('solves without a key', async () => {
    const { made, get } = started({ table: { bits: 16 }, token: 'chosen-by-its-owner' });
    await made.ready;
    const remote = createClient({ url, token: 'chosen-by-its-owner', fetch: made.fetch });
    expect(await secretKey.decrypt(publicKey.encrypt(-60_000), { table: remote })).toBe(-60_000n);
    expect(await get('/v1/public-key')).toBe(404);
  });

  it('refuses requests past 1,024 at once, and forgets those whose client left', async () => {
    const { made } = started({ key: secretKey, table: { bits: 44, maxBytes: 1e5 } });
    await made.ready;
    const remote = createClient({ url, token: made.token, fetch: made.fetch });
    const hasty = createClient({ url, token: made.token, fetch: made.fetch, retrySeconds: 0 });
    const controllers = range(1024).map(() => new AbortController());
    const endless = publicKey.encrypt(2n ** 50n);
    const running = controllers.map(({ signal }) =>
      fails(remote.decrypt(endless, { signal }), 'ABORTED'),
    );
    await fails(hasty.decrypt(endless), 'LIMIT_EXCEEDED');
    for (const controller of controllers) controller.abort();
    await Promise.all(running);
    expect(await remote.decrypt(publicKey.encrypt(9))).toBe(9n);
  });

  it('makes a fresh token, hides it from logs, and refuses an empty one or an empty host', async () => {
    const { made } = started({});
    expect([
      made.token.length,
      made.token === service.token,
      inspect(made).includes(made.token),
    ]).toEqual([43, false, false]);
    for (const token of ['', 'two words', 5])
      await fails(() => createService({ token }), 'INVALID_ARGUMENT');
    await fails(made.listen({ host: '' }), 'INVALID_ARGUMENT');
    await fails(made.listen({ port: Number(new URL(url).port) }), 'UNAVAILABLE');
  });
});

it('loads no schema library until a service is created', async () => {
  const program = `
    await import('blindsum/client');
    const { createService } = await import('blindsum/node');
    const isLoaded = () => '__zod_globalRegistry' in globalThis;
    const before = isLoaded();
    const service = createService();
    await service.fetch(new Request('http://127.0.0.1/healthz'));
    await service.close();
    console.log(JSON.stringify([before, isLoaded()]));`;
  expect(await inFreshNode(program)).toEqual([false, true]);
});

describe('the client', () => {
  it('fetches the key, and splits a long list over requests', async () => {
    const ciphertexts = await (await client.publicKey()).encryptMany(range(2300));
    expect(await client.decryptMany(ciphertexts)).toEqual(range(2300).map(BigInt));
    await fails(client.decryptMany(ciphertexts, { max: 2100 }), 'OUT_OF_RANGE', 2101);
    expect([await client.healthy(), await client.solve(secretKey.unmask(ciphertexts[8]))]).toEqual([
      true,
      8n,
    ]);
  });

  it('hangs up when it is aborted, even after a garbage collection', async () => {
    const program = `
      import { once } from 'node:events';
      import { createServer } from 'node:http';
      import { createClient } from 'blindsum/client';
      const silent = createServer().listen(0, '127.0.0.1');
      await once(silent, 'listening');
      const leaving = new AbortController();
      const call = createClient({ url: 'http://127.0.0.1:' + silent.address().port })
        .solve(Uint8Array.of(1), { signal: leaving.signal })
        .catch(({ code }) => code);
      const [, response] = await once(silent, 'request');
      gc();
      leaving.abort();
      await once(response, 'close');
      console.log(JSON.stringify(await call));
      silent.close().closeAllConnections();`;
    expect(await inFreshNode(program, ['--expose-gc'])).toBe('ABORTED');
  });

  it('turns every failure into a BlindsumError', async () => {
    const ciphertext = publicKey.encrypt(1);
    await fails(createClient({ url, token: 'wrong' }).decrypt(ciphertext), 'UNAUTHORIZED');
    await fails(client.decrypt('text'), 'INVALID_CIPHERTEXT');
    await fails(() => createClient({ url: 'localhost:8080' }), 'INVALID_ARGUMENT');
    await fails(client.healthy(null), 'INVALID_ARGUMENT');
    await fails(client.publicKey({ signal: 5 }), 'INVALID_ARGUMENT');
    await fails(createClient({ url: `${url}/v1` }).publicKey(), 'UNAVAILABLE');
    const answers = [
      () => Promise.reject(new Error('down')),
      () => new Response('<html>', { status: 502 }),
      () => Response.json({ plaintexts: [] }),
      () => Response.json({ plaintexts: [''] }),
    ];
    for (const answer of answers)
      await fails(createClient({ url, fetch: answer }).decrypt(ciphertext), 'UNAVAILABLE');
    expect(await createClient({ url, fetch: answers[0] }).healthy()).toBe(false);
  });
});
