// The client of a board, against a network that loses things and a server that lies.
import { toText } from 'blindsum';
import { checkReceipt, fetchMembership, memoryStorage, publish, send } from 'blindsum/board';
import { connectBoard, connectHost } from 'blindsum/client';
import { createBoard } from 'blindsum/server';
import { Election } from 'blindsum/voting';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { draftElection, electionOn } from '../support/board-server.js';
import { fails } from '../support/helpers.js';

const ORIGIN = 'https://boards.example';
const server = createBoard({ storage: memoryStorage(), mayCreate: true });
afterAll(server.close);
const host = connectHost(ORIGIN, { fetch: server.fetch });
const [honest, other] = [await electionOn(host, { voters: 9 }), await electionOn(host)];

const linkThrough = (fetch, options = {}, { link } = honest) =>
  connectBoard(link.url, { fetch, retrySeconds: 0, ...options });
const page = (status) => new Response('<html><h1>Bad Gateway</h1></html>', { status });
const hangUp = () => Promise.reject(new TypeError('Failed to fetch'));

/** Runs a call with its pauses skipped. */
async function inFastTime(call) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  onTestFinished(() => void vi.useRealTimers());
  let hasEnded = false;
  const outcome = call().finally(() => {
    hasEnded = true;
  });
  outcome.catch(() => {});
  while (!hasEnded) await vi.advanceTimersByTimeAsync(50);
  vi.useRealTimers();
  return outcome;
}

describe('a lost reply', () => {
  it.each([
    ['a dropped connection', hangUp],
    ["a proxy's 502", () => page(502)],
    ["a proxy's 504", () => page(504)],
    ["a hotel's login page", () => page(200)],
    ['half of the JSON', () => new Response('{"version":1,"bo')],
  ])('behind %s is asked for again, and the ballot counts once', async (_, loss) => {
    const parties = await electionOn(host);
    let posts = 0;
    const lossy = async (request) => {
      const response = await server.fetch(request);
      return request.method === 'POST' && ++posts === 1 ? loss() : response;
    };
    const link = linkThrough(lossy, { retrySeconds: 600 }, parties);
    expect(await send(link, await parties.ballot(0))).toMatchObject({ position: 0 });
    expect(posts).toBe(2);
    expect(await parties.finish()).toEqual([1, 0, 0]);
  });

  it('is settled by the same bytes, even after the close', async () => {
    const parties = await electionOn(host);
    const ballot = await parties.ballot(1);
    const deaf = linkThrough((request) => server.fetch(request).then(hangUp), {}, parties);
    expect((await fails(deaf.submit(ballot), 'UNAVAILABLE')).hint).toMatch(/may or may not/);
    expect(await parties.finish()).toEqual([0, 1, 0]);
    expect(await send(parties.link, ballot)).toMatchObject({ position: 0, status: 'counted' });
    await fails(send(parties.link, await parties.ballot(2)), 'WRONG_STATE');
  });

  it('never turns into a final refusal on the word of a proxy or a rate limit', async () => {
    const limited = { error: { code: 'LIMIT_EXCEEDED', message: 'Too many.' } };
    const refusals = [301, 403, 404, 413, 429].map((status) => () => page(status));
    for (const refusal of [...refusals, () => Response.json(limited, { status: 429 })])
      await fails(linkThrough(refusal).submit(new Uint8Array(9)), 'UNAVAILABLE');
  });
});

describe('retries', () => {
  async function timesOfRequests(answer, options) {
    const times = [];
    const link = linkThrough(() => times.push(Date.now()) && answer(), options);
    const error = await inFastTime(() => fails(link.state(), 'UNAVAILABLE'));
    return { error, gaps: times.slice(1).map((time, at) => (time - times[at]) / 1000) };
  }

  it('back off, and end in time with a plain sentence', async () => {
    const { error, gaps } = await timesOfRequests(() => page(502), { retrySeconds: 30 });
    expect(error.message).not.toContain('<');
    expect(gaps.length).toBeGreaterThan(5);
    for (const [at, gap] of gaps.entries())
      expect(gap).toBeGreaterThanOrEqual(Math.min(8, 2 ** at / 4));
    expect(gaps.reduce((sum, gap) => sum + gap)).toBeLessThan(33);
  });

  it('wait as long as they are asked to', async () => {
    const busy = () => new Response('', { status: 429, headers: { 'retry-after': '20' } });
    const { gaps } = await timesOfRequests(busy, { retrySeconds: 30 });
    expect(gaps).toHaveLength(1);
    expect(gaps[0]).toBeGreaterThanOrEqual(20);
  });

  it('follow a silence', async () => {
    const options = { retrySeconds: 1, timeoutSeconds: 5 };
    const { error, gaps } = await timesOfRequests(() => new Promise(() => {}), options);
    expect(error.message).toMatch(/timed out/);
    expect(gaps).toHaveLength(1);
  });

  it('end with an abort, and do not follow a refusal', async () => {
    const leaving = new AbortController();
    const fetch = vi.fn(() => leaving.abort() ?? hangUp());
    const { signal } = leaving;
    await fails(linkThrough(fetch, { retrySeconds: 600 }).state({ signal }), 'ABORTED');
    fetch.mockImplementation(server.fetch);
    await fails(linkThrough(fetch, { retrySeconds: 600 }).rollPage(7), 'WRONG_STATE');
    expect(fetch).toHaveBeenCalledTimes(2);
  });
});

describe('a lying server', () => {
  /** Changes the JSON of the answers whose path matches. */
  const lying = (path, change) => async (request) => {
    const response = await server.fetch(request);
    if (!path.test(new URL(request.url).pathname)) return response;
    return Response.json(await change(await response.json()));
  };

  it('cannot give other terms, another key, or another board for new terms', async () => {
    const opening = await other.link.opening();
    const { terms, ...key } = opening;
    for (const change of [
      () => opening,
      (own) => ({ ...own, terms: { ...own.terms, title: 'Another' } }),
      (own) => ({ ...own, ...key }),
    ])
      await expect(Election.fetch(linkThrough(lying(/[0-9a-f]$/, change)))).rejects.toMatchObject({
        name: 'BlindsumError',
      });
    const fetch = lying(/boards$/, () => ({ id: other.link.id }));
    const { manifest } = await draftElection(host);
    await fails(publish(connectHost(ORIGIN, { fetch }), manifest), 'INVALID_MESSAGE');
  });

  it("cannot change a voter's weight, or give another voter's place", async () => {
    const [own, theirs] = honest.voters.map(({ publicCredential }) => toText(publicCredential));
    for (const change of [
      ({ membership }) => ({
        membership: { ...membership, member: { credential: own, weight: 2 } },
      }),
      async () => ({ membership: await honest.link.membership(theirs) }),
    ])
      await fails(
        fetchMembership(linkThrough(lying(/membership$/, change)), own),
        'INVALID_MESSAGE',
      );
  });

  it('cannot give a false receipt, or deny a true one unseen', async () => {
    const first = await send(honest.link, await honest.ballot(0));
    const ballot = await honest.ballot(1);
    for (const change of [
      () => first,
      (receipt) => ({ ...receipt, position: 0 }),
      (receipt) => ({ ...receipt, signature: null }),
    ])
      await fails(send(linkThrough(lying(/entries$/, change)), ballot), 'INVALID_MESSAGE');
    const denying = linkThrough(lying(/entries\//, () => ({ inclusion: null })));
    expect((await checkReceipt(denying, first)).status).toBe('broken');
  });

  it('gets a plain error for JSON of any other form, on every call', async () => {
    const [id, credential] = [honest.link.id, toText(honest.voters[0].publicCredential)];
    const state = await honest.link.state();
    for (const body of [null, [], {}, { ...state, trustees: [null], complaints: [1] }]) {
      const link = linkThrough(() => Response.json(body));
      for (const call of [
        link.opening(),
        link.state(),
        link.rollPage(0),
        link.membership(credential),
        link.submit(new Uint8Array(1)),
        link.lookup(id),
        link.post(new Uint8Array(1)),
        link.complaints(),
        link.turn(id, 1, 0),
        link.record().next(),
      ].map((call) => fails(call, 'UNAVAILABLE')))
        await call;
    }
  });

  it('cannot fill the memory with an answer that has no end', async () => {
    const chunk = new Uint8Array(2 ** 20);
    const endless = () => new Response(new ReadableStream({ pull: (to) => to.enqueue(chunk) }));
    expect((await fails(linkThrough(endless).state(), 'UNAVAILABLE')).message).toMatch(/over/);
  });
});

it('sends its token only with new terms, and never a secret credential', async () => {
  const fetch = vi.fn(server.fetch);
  const { link, voters } = await electionOn(connectHost(ORIGIN, { fetch, token: 'x'.repeat(16) }));
  const withToken = fetch.mock.calls.filter(([{ headers }]) => headers.has('authorization'));
  expect(withToken.map(([{ url }]) => url)).toEqual([`${ORIGIN}/v1/boards`]);
  fetch.mockClear();
  await fails(link.membership(toText(voters[0].toBytes())), 'INVALID_KEY');
  expect(fetch).not.toHaveBeenCalled();
});

it('takes an address as people paste it, and refuses a cut or an unsafe one', async () => {
  const { id, url } = honest.link;
  for (const pasted of [
    ` ${url}\n`,
    `${url}/`,
    `${url}?from=mail#top`,
    url.replace(id, id.toUpperCase()),
  ])
    expect(connectBoard(pasted).url).toBe(url);
  expect(connectHost(`${ORIGIN}/v1/boards/`).board(id).url).toBe(url);
  for (const bad of [url.slice(0, -1), ORIGIN, id, url.replace('https', 'http'), undefined])
    await fails(() => connectBoard(bad), 'INVALID_ARGUMENT');
});
