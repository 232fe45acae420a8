// The server of boards. Every exchange here is checked against its OpenAPI document.
import { Validator } from '@seriousme/openapi-schema-validator';
import { BlindsumError, toText } from 'blindsum';
import {
  checkReceipt,
  closeBoard,
  fetchMembership,
  memoryStorage,
  publish,
  send,
} from 'blindsum/board';
import { connectBoard, connectHost } from 'blindsum/client';
import { createBoard } from 'blindsum/server';
import { Hono } from 'hono';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { briefly, held } from '../support/auction.js';
import { draftElection, electionOn, listen } from '../support/board-server.js';
import { fails, flipped, range } from '../support/helpers.js';
import { conforming, paths, seen } from './contract.js';

const ORIGIN = 'https://boards.example';
const TOKEN = 'a token of enough characters'.replaceAll(' ', '-');
const NO_ID = '0'.repeat(64);

function serverWith({ storage = memoryStorage(), ...options } = {}) {
  const server = createBoard({ storage, mayCreate: true, ...options });
  onTestFinished(server.close);
  const fetch = conforming(server.fetch);
  const hostWith = (more = {}) => connectHost(ORIGIN, { fetch, retrySeconds: 0, ...more });
  const request = (path, init?) => fetch(new Request(`${ORIGIN}/v1/boards${path}`, init));
  return { server, host: hostWith(), hostWith, request };
}

async function refusalOf(answer) {
  const response = await answer;
  return [response.status, (await response.json()).error.code];
}

/** A storage whose calls fail while `fault.when` says so. */
function faultyStorage() {
  const [storage, fault] = [memoryStorage(), { when: (_call) => false }];
  const check = (call) => {
    if (fault.when(call)) throw new BlindsumError('UNAVAILABLE', 'Could not use /srv/boards.');
  };
  const log = (id) => ({
    lookup: (keys) => storage.log(id).lookup(keys),
    async append(...change) {
      check('append');
      return storage.log(id).append(...change);
    },
    async *read(from, to) {
      for await (const entry of storage.log(id).read(from, to)) {
        check('read');
        yield entry;
      }
    },
  });
  return { storage: { ...storage, log }, fault };
}

it('holds an election, through every route of a valid OpenAPI document', async () => {
  const { host, request } = serverWith();
  const { link, ballot, voters, finish } = await electionOn(host, { voters: 300 });
  expect(await link.state()).toMatchObject({ stage: 'open', pages: 2, count: 0 });
  const receipts = await Promise.all(
    [0, 1, 4, 299].map(async (at) => send(link, await ballot(at))),
  );
  expect(receipts.map(({ position }) => position).sort()).toEqual([0, 1, 2, 3]);
  expect(await fetchMembership(link, voters[299].publicCredential)).toMatchObject({
    number: 299,
    code: receipts[3].trackingCode,
  });
  expect(await link.lookup(NO_ID)).toBeUndefined();
  expect(await link.turn(NO_ID, 1, 0)).toBeUndefined();
  expect(await link.complaints()).toEqual([]);
  expect(await finish(link, receipts)).toEqual([1, 2, 1]);
  expect(await checkReceipt(link, receipts[0])).toEqual({ status: 'counted', isFinal: true });

  const document = await (await request('/openapi.json')).json();
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  const operations = Object.values(paths).flatMap(({ get, post }) => [get, post].filter(Boolean));
  expect(operations.filter(({ operationId }) => !seen.has(`${operationId} 200`))).toEqual([]);
});

it('holds an auction, whose trustees take turns through it', async () => {
  const { host } = serverWith();
  const outcome = await held({}, [3, 6, 5], { host, seats: 2 });
  expect(briefly(outcome)).toEqual({ winners: [1], price: 5 });
});

it('gives each refusal its status and its code, and loses nothing by them', async () => {
  const { host, request } = serverWith();
  const { link, ballot, finish } = await electionOn(host, { replace: false });
  const other = await electionOn(host);
  const post = (route, body) => request(`/${link.id}/${route}`, { method: 'POST', body });
  const cast = await ballot(0);
  await send(link, cast);
  const cases = [
    [request(`/${NO_ID}`), 404, 'INVALID_ARGUMENT'],
    [request('/no/such/route'), 404, 'INVALID_ARGUMENT'],
    [request(`/${link.id.slice(1)}`), 400, 'INVALID_ARGUMENT'],
    [request(`/${link.id}/state?after=-1`), 400, 'INVALID_ARGUMENT'],
    [request(`/${link.id}/state?after=1&seconds=NaN`), 400, 'INVALID_ARGUMENT'],
    [request(`/${link.id}/membership`), 400, 'INVALID_ARGUMENT'],
    [request(`/${link.id}/membership?credential=AAAA`), 400, 'INVALID_KEY'],
    [request(`/${link.id}/entries/%00`), 400, 'INVALID_ARGUMENT'],
    [request(`/${link.id}/roll/1`), 409, 'WRONG_STATE'],
    [request(`/${link.id}/record`), 409, 'WRONG_STATE'],
    [post('entries', await ballot(0)), 409, 'DUPLICATE_BALLOT'],
    [post('entries', flipped(await ballot(1), -1)), 400, 'INVALID_BALLOT'],
    [post('entries', await other.ballot(1)), 400, 'INVALID_BALLOT'],
    [post('entries', ''), 400, 'INVALID_BALLOT'],
    [post('entries', new Uint8Array(100_000)), 413, 'LIMIT_EXCEEDED'],
    [post('messages', new Uint8Array(2 ** 20 + 1)), 413, 'LIMIT_EXCEEDED'],
  ];
  expect(await Promise.all(cases.map(([answer]) => refusalOf(answer)))).toEqual(
    cases.map(([, ...refusal]) => refusal),
  );
  for (const body of ['', '{}', cast]) expect((await post('messages', body)).status).toBe(400);
  expect(await finish()).toEqual([1, 0, 0]);
});

describe('starting a board', () => {
  it('is for the operator alone, by default', async () => {
    const { host, server } = serverWith({ mayCreate: undefined });
    const { manifest } = await draftElection(host);
    expect((await fails(publish(host, manifest), 'UNAUTHORIZED')).hint).toMatch(/mayCreate/);
    const { id } = await publish(server, manifest);
    expect((await host.board(id).state()).stage).toBe('key');
  });

  it('takes the token, or the word of mayCreate', async () => {
    const mayCreate = (_, { title }) => title === 'Allowed' || 'not true';
    const { host, hostWith } = serverWith({ token: TOKEN, mayCreate });
    const { manifest } = await draftElection(host);
    for (const token of [undefined, `${TOKEN}x`])
      await fails(publish(hostWith({ token }), manifest), 'UNAUTHORIZED');
    await publish(hostWith({ token: TOKEN }), manifest);
    await publish(host, (await draftElection(host, { title: 'Allowed' })).manifest);
  });

  it("refuses a form's post, a malformed or deep body, and another server's terms", async () => {
    const { host, request } = serverWith();
    const { manifest } = await draftElection(serverWith().host);
    await fails(publish(host, manifest), 'KEY_MISMATCH');
    const headers = { 'content-type': 'application/json' };
    const deep = `${'['.repeat(200_000)}${']'.repeat(200_000)}`;
    const withDeep = (field) =>
      JSON.stringify({ terms: { ...manifest, [field]: 'DEEP' } }).replace('"DEEP"', deep);
    for (const body of ['', '[]', '{"terms":null}', deep, ...['questions', 'x'].map(withDeep)])
      expect((await request('', { method: 'POST', headers, body })).status).toBe(400);
    const body = JSON.stringify({ terms: (await draftElection(host)).manifest });
    expect((await request('', { method: 'POST', body })).status).toBe(400);
  });

  it('is limited in the size of a roll, and in rate', async () => {
    const { host } = serverWith({ maxMembers: 4, maxCreations: 2 });
    const start = async (voters) => publish(host, (await draftElection(host, { voters })).manifest);
    await fails(start(5), 'LIMIT_EXCEEDED');
    await Promise.all([start(4), start(4)]);
    expect((await fails(start(4), 'UNAVAILABLE')).message).toMatch(/2 boards a minute/);
  });
});

describe('limits', () => {
  it('count each caller apart', async () => {
    const callerOf = (request) => request.headers.get('x-real-ip') ?? undefined;
    const { request } = serverWith({ callerOf, maxRate: 2 });
    const statuses = [];
    for (const caller of 'aaab')
      statuses.push((await request('', { headers: { 'x-real-ip': caller } })).status);
    expect(statuses).toEqual([200, 200, 429, 200]);
  });

  it('leave room for ballots when waits fill theirs, and free the room of one who left', async () => {
    const { host, request } = serverWith({ maxQueue: 1 });
    const { link, ballot } = await electionOn(host);
    const { length } = await link.state();
    const leaving = new AbortController();
    const wait = (query, init?) => request(`/${link.id}/state?${query}`, init);
    const held = wait(`after=${length + 1}`, { signal: leaving.signal });
    await vi.waitFor(async () => expect((await wait('after=0')).status).toBe(429));
    await send(link, await ballot(0));
    leaving.abort();
    await held;
    expect((await wait('after=0')).status).toBe(200);
  });

  it('refuse an endless upload as soon as it is too long', async () => {
    const { host, server } = serverWith();
    const { link } = await electionOn(host);
    const body = new ReadableStream({ pull: (to) => to.enqueue(new Uint8Array(2 ** 16)) });
    const init = { method: 'POST', body, duplex: 'half' };
    expect((await server.fetch(new Request(`${link.url}/entries`, init))).status).toBe(413);
  });

  it.each([
    {},
    { storage: Promise.resolve(memoryStorage()) },
    ...[
      { token: 'short' },
      { mayCreate: 'yes' },
      { maxRate: 5 },
      { origins: ['*'] },
      { port: 1 },
    ].map((option) => ({ storage: memoryStorage(), ...option })),
  ])('are refused among the options %j', (options) =>
    fails(() => createBoard(options), 'INVALID_ARGUMENT'),
  );
});

describe('a wait', () => {
  it('ends with a ballot that another server took, or at its time', async () => {
    const storage = memoryStorage();
    const [first, second] = [serverWith({ storage }), serverWith({ storage })];
    const { link, ballot } = await electionOn(first.host);
    const { length } = await link.state({ after: 10 ** 6, seconds: 0.01 });
    const waits = [link, second.host.board(link.id)].map((one) => one.state({ after: length }));
    await send(link, await ballot(0));
    expect(await Promise.all(waits)).toMatchObject([{ count: 1 }, { count: 1 }]);
  });

  it('costs the storage no more reads when many hold one', async () => {
    const storage = memoryStorage();
    const lookup = vi.fn((id, keys) => storage.log(id).lookup(keys));
    const log = (id) => ({ ...storage.log(id), lookup: (keys) => lookup(id, keys) });
    const { server } = serverWith({ storage: { ...storage, log } });
    const { link, ballot } = await electionOn(server);
    const [cast, { length }] = [await ballot(0), await link.state()];
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const waits = range(500).map(() => link.state({ after: length }));
    await vi.advanceTimersByTimeAsync(50);
    lookup.mockClear();
    await vi.advanceTimersByTimeAsync(1000);
    expect(lookup).toHaveBeenCalledTimes(10);
    await send(link, cast);
    expect((await Promise.all(waits)).map(({ count }) => count)).toEqual(waits.map(() => 1));
  });

  it('ends when the server closes, which still answers the ballots that it has', async () => {
    const { server, host } = serverWith();
    const { link, ballot } = await electionOn(host);
    const waiting = fails(link.state({ after: 10 ** 6 }), 'UNAVAILABLE');
    const { readable, writable } = new TransformStream();
    const init = { method: 'POST', body: readable, duplex: 'half' };
    const sending = server.fetch(new Request(`${link.url}/entries`, init));
    const writer = writable.getWriter();
    await writer.write(await ballot(0));
    const closed = server.close();
    await writer.close();
    expect(await (await sending).json()).toMatchObject({ status: 'counted' });
    await Promise.all([waiting, closed, fails(link.state(), 'UNAVAILABLE')]);
    await fails(server.find(link.id), 'DISPOSED');
  });
});

it('closes by the clock, and then gives a receipt only for what it had', async () => {
  const closesAt = new Date(Date.now() + 3_600_000).toISOString();
  const { link, ballot, finish } = await electionOn(serverWith().host, { closesAt });
  const [early, late] = [await ballot(0), await ballot(1)];
  const receipt = await send(link, early);
  vi.setSystemTime(Date.parse(closesAt) + 1);
  onTestFinished(() => void vi.useRealTimers());
  await fails(send(link, late), 'WRONG_STATE');
  expect((await link.state()).stage).toBe('closed');
  expect((await send(link, early)).root).toBe(receipt.root);
  expect(await finish()).toEqual([1, 0, 0]);
});

describe('when its storage fails', () => {
  it('gives no receipt, tells only its log why, and takes the ballot later', async () => {
    const { storage, fault } = faultyStorage();
    const log = { debug() {}, info() {}, warn() {}, error: vi.fn() };
    const { link, ballot, finish } = await electionOn(serverWith({ storage, log }).host);
    const cast = await ballot(1);
    fault.when = (call) => call === 'append';
    expect((await fails(send(link, cast), 'UNAVAILABLE')).message).not.toContain('/srv');
    expect(log.error.mock.calls).toMatchObject([[{ reason: /\/srv/ }, 'request failed']]);
    fault.when = () => false;
    await send(link, cast);
    expect(await finish()).toEqual([0, 1, 0]);
  });

  it('breaks a record off, so that a part is not taken for the whole', async () => {
    const { storage, fault } = faultyStorage();
    const { server } = serverWith({ storage });
    const { link, ballot, organiser } = await electionOn(server, { voters: 2000 });
    await send(link, await ballot(0));
    await closeBoard(link, organiser);
    let isUnderWay = false;
    fault.when = () => isUnderWay;
    const response = await server.fetch(new Request(`${ORIGIN}/v1/boards/${link.id}/record`));
    isUnderWay = true;
    expect(response.status).toBe(200);
    await expect(response.text()).rejects.toThrow();
  });
});

it('lets the pages of its origins call it, and no others', async () => {
  const { server } = serverWith({ origins: ['https://club.example'] });
  const allowed = async (origin, method, path) =>
    (await server.fetch(new Request(ORIGIN + path, { method, headers: { origin } }))).headers.get(
      'access-control-allow-origin',
    );
  for (const call of [
    ['OPTIONS', `/v1/boards/${NO_ID}/entries`],
    ['GET', '/v1/boards'],
    ['GET', `/v1/boards/${NO_ID}`],
  ]) {
    expect(await allowed('https://club.example', ...call)).toBe('https://club.example');
    expect(await allowed('https://other.example', ...call)).toBeNull();
  }
});

it('serves under any prefix, whether or not the router strips it', async () => {
  const { server } = serverWith();
  const app = new Hono()
    .mount('/stripped', server.fetch)
    .all('/kept/v1/boards/deep/*', (c) => server.fetch(c.req.raw));
  const { url, stop } = await listen(app.fetch);
  onTestFinished(stop);
  const { link, ballot, finish } = await electionOn(connectHost(`${url}/stripped/`));
  await send(link, await ballot(2));
  const kept = `${url}/kept/v1/boards/deep/v1/boards`;
  expect(await finish(connectBoard(`${kept}/${link.id}`))).toEqual([0, 0, 1]);
  const { servers } = await (await fetch(`${kept}/openapi.json`)).json();
  expect(servers).toEqual([{ url: '/kept/v1/boards/deep' }]);
});

it('serves more boards than it keeps open', async () => {
  const { host } = serverWith({ maxCreations: 100 });
  const { link, ballot, finish, voters } = await electionOn(host);
  for (const _ of range(70))
    await publish(host, (await draftElection(host, { voters: 1 })).manifest);
  expect(await link.membership(toText(voters[1].publicCredential))).toMatchObject({ number: 1 });
  await send(link, await ballot(1));
  expect(await finish()).toEqual([0, 1, 0]);
});
