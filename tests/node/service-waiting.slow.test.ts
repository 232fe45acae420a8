// Long jobs, silent peers and slow uploads.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { BlindsumError, toText } from 'blindsum';
import { createClient } from 'blindsum/client';
import { generateKeys } from 'blindsum/elgamal';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { ThreadBackend } from '../../dist/node/service/thread-backend.js';
import { fails, range } from '../support/helpers.js';
import { heldOpen, serving, until } from '../support/service.js';

const { publicKey, secretKey } = await generateKeys();
const nine = publicKey.encrypt(9);
const body = { ciphertexts: [toText(nine)] };
afterEach(() => void vi.restoreAllMocks());

async function ready(options?) {
  const served = await serving({ key: secretKey, table: { bits: 8 }, ...options }, onTestFinished);
  await served.service.ready;
  return served;
}

/** Makes every job wait for the returned function. */
function holdJobs() {
  let release: () => void;
  const released = new Promise((resolve) => (release = resolve));
  const { search } = ThreadBackend.prototype;
  vi.spyOn(ThreadBackend.prototype, 'search').mockImplementation(async function (...args) {
    await released;
    return search.apply(this, args);
  });
  return release;
}

describe('on a clock that the test moves', () => {
  beforeEach(
    () =>
      void vi.useFakeTimers({
        toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
      }),
  );
  afterEach(() => void vi.useRealTimers());
  const pass = (seconds) => vi.advanceTimersByTimeAsync(1000 * seconds);

  it('a job of an hour gives its result, or its failure', async () => {
    const { service, client, lines } = await ready();
    const patient = client({ fetch: service.fetch, timeoutSeconds: 2 });
    const release = holdJobs();
    const calls = [
      patient.decrypt(nine),
      fails(patient.decryptMany([nine, publicKey.encrypt(256)]), 'OUT_OF_RANGE', 1),
    ];
    await pass(3600);
    release();
    expect((await Promise.all(calls))[0]).toBe(9n);
    expect(lines.flatMap(({ status }) => status ?? []).sort()).toEqual([200, 422]);
    expect(vi.getTimerCount()).toBe(0);
  });

  it.each([
    ['before its headers', () => new Promise(() => {})],
    [
      'within its answer',
      () => new Response(new ReadableStream({ start: (to) => to.enqueue(Uint8Array.of(32)) })),
    ],
  ])('a service that stalls %s ends in a timeout', async (_, answer) => {
    let sent: Request;
    const fetch = (request) => {
      sent = request;
      return answer();
    };
    const call = fails(
      createClient({ url: 'http://127.0.0.1', fetch }).decrypt(nine),
      'UNAVAILABLE',
    );
    await pass(239);
    expect(sent.signal.aborted).toBe(false);
    await pass(1);
    expect((await call).message).toMatch(/timed out: nothing came .* for 240 s/);
    expect([sent.signal.aborted, vi.getTimerCount()]).toEqual([true, 0]);
  });

  it('an upload may be slow, but one that stalls gets 408 and frees its place', async () => {
    const { service } = await ready({ maxQueue: 1 });
    const { readable, writable } = new TransformStream();
    // No heartbeat may start the response while the upload goes on.
    const headers = { authorization: `Bearer ${service.token}`, accept: 'text/event-stream' };
    const init = { method: 'POST', headers, body: readable, duplex: 'half' };
    let response: Response;
    service
      .fetch(new Request('http://127.0.0.1/v1/decrypt', init))
      .then((given) => (response = given));
    const writer = writable.getWriter();
    for (const _ of range(10)) {
      await writer.write(Uint8Array.of(32));
      await pass(59);
    }
    expect(response).toBeUndefined();
    await pass(1);
    expect(response.status).toBe(408);
    expect((await response.json()).error.message).toMatch(/upload timed out/);
    expect(await heldOpen(service).finish(body)).toEqual({ plaintexts: ['9'] });
  });
});

describe('over a socket', () => {
  it('only a caller that accepts them gets heartbeats, which pages may read', async () => {
    const origin = 'https://vote.example';
    const { service, url, ask, reaches } = await ready({ origins: [origin] });
    const release = holdJobs();
    const plain = ask('/v1/decrypt', { body: { ...body, max: '8' } });
    await reaches('blindsum_open_requests', 1);
    const headers = {
      authorization: `Bearer ${service.token}`,
      accept: 'text/event-stream',
      origin,
    };
    const beating = await fetch(`${url}/v1/decrypt`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    expect(beating.headers.get('access-control-allow-origin')).toBe(origin);
    release();
    expect(await beating.text()).toMatch(
      /^(:\n\n)+data: {"status":200,"body":{"plaintexts":\["9"\]}}\n\n$/,
    );
    expect((await plain).status).toBe(422);
  });

  it('a client retries after a refusal that follows heartbeats', async () => {
    const { client } = await ready();
    let refuse: (error: unknown) => void;
    const refused = new Promise((_, reject) => (refuse = reject));
    vi.spyOn(ThreadBackend.prototype, 'search').mockReturnValueOnce(refused);
    const types = [];
    const watching = async (request) => {
      const response = await fetch(request);
      types.push(response.headers.get('content-type'));
      refuse(new BlindsumError('UNAVAILABLE', 'The worker was lost.'));
      return response;
    };
    expect(await client({ fetch: watching }).decrypt(nine)).toBe(9n);
    expect([types.length, types[0]]).toEqual([2, 'text/event-stream']);
  });

  /** Starts an upload, and resolves once it has been refused. */
  async function refusedUpload(url, token, length, connection) {
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    onTestFinished(() => void socket.destroy());
    const heard = { text: '', hasEnded: false };
    socket.on('data', (bytes) => (heard.text += bytes)).on('close', () => (heard.hasEnded = true));
    const headers = `host: test\r\nauthorization: Bearer ${token}\r\nconnection: ${connection}`;
    socket.write(`POST /v1/decrypt HTTP/1.1\r\n${headers}\r\ncontent-length: ${length}\r\n\r\n `);
    await until(() => expect(heard.text).toMatch(/}}$/));
    return { socket, heard };
  }

  it.each(['keep-alive', 'close'])(
    'a refusal comes at once, and a slow upload may still finish (%s)',
    async (connection) => {
      const { service, url, status } = await ready({ maxRate: 1 });
      vi.spyOn(performance, 'now').mockReturnValue(performance.now());
      expect(await status('/v1/decrypt', { body })).toBe(200);
      const upload = async (token) => {
        const { socket, heard } = await refusedUpload(url, token, 16, connection);
        // For longer than the half second that Hono's adapter would allow.
        for (const _ of range(15)) {
          await sleep(100);
          expect(heard.hasEnded).toBe(false);
          socket.write(' ');
        }
        if (connection === 'close') await once(socket, 'close');
        else {
          socket.write('GET /healthz HTTP/1.1\r\nhost: test\r\n\r\n');
          await until(() => expect(heard.text).toMatch(/"status":"ok"/));
        }
        return heard.text.slice(9, 12);
      };
      expect(await Promise.all([service.token, 'wrong'].map(upload))).toEqual(['429', '401']);
    },
  );

  it('a client hears the 429 that comes during its slow upload', async () => {
    const { client, status } = await ready({ maxRate: 1 });
    vi.spyOn(performance, 'now').mockReturnValue(performance.now());
    expect(await status('/v1/decrypt', { body })).toBe(200);
    const leaving = new AbortController();
    onTestFinished(() => leaving.abort());
    const slowly = ({ url, method, headers }) => {
      const pull = async (to) => {
        to.enqueue(new Uint8Array(1000).fill(32));
        await sleep(50);
      };
      const signal = leaving.signal;
      return fetch(url, {
        method,
        headers,
        signal,
        body: new ReadableStream({ pull }),
        duplex: 'half',
      });
    };
    const call = client({ fetch: slowly, retrySeconds: 0 }).decrypt(nine);
    expect((await fails(call, 'LIMIT_EXCEEDED')).message).toMatch(/1 requests a minute/);
  });

  it("a stranger's refused upload does not hold up a drain", async () => {
    const { service, url } = await ready();
    const { socket, heard } = await refusedUpload(url, 'wrong', 1e6, 'keep-alive');
    const trickle = setInterval(() => socket.write(' '), 100);
    onTestFinished(() => clearInterval(trickle));
    socket.on('error', () => {});
    await service.drain();
    await until(() => expect(heard.hasEnded).toBe(true));
  });
});
