// The parts of the service and the client that keep time, on a clock that the tests move.
import { createClient } from 'blindsum/client';
import { DlogTable } from 'blindsum/dlog';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { readyPlan } from '../../dist/dlog/compact-plan.js';
import { Admission } from '../../dist/http/admission.js';
import { Queue } from '../../dist/node/service/queue.js';
import { limitSearchWork } from '../../dist/node/service/search-work.js';
import { unlessAborted } from '../../dist/runtime/abort.js';
import { fails, inFreshNode, range } from '../support/helpers.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }));
afterEach(() => void vi.useRealTimers());
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

describe('the queue', () => {
  function submit(queue, owner = 'a') {
    const leaving = new AbortController();
    const job = { starts: 0, outcome: undefined, leave: () => leaving.abort() };
    const work = (signal) => {
      job.starts++;
      return unlessAborted(new Promise((finish) => Object.assign(job, { finish })), signal);
    };
    queue.run(owner, leaving.signal, work).then(
      (outcome) => Object.assign(job, { outcome }),
      (error) => Object.assign(job, { outcome: error.status ?? error.code }),
    );
    return job;
  }
  const sizes = ({ lanes }) =>
    Object.values(lanes).flatMap(({ running, waiting }) => [running.total, waiting.size]);

  it('keeps room for short jobs, however many long ones there are', async () => {
    const queue = new Queue(40);
    const long = range(24).map(() => submit(queue));
    await pass(0);
    expect(sizes(queue)).toEqual([4, 20, 0, 0]);
    await pass(3000);
    expect(sizes(queue)).toEqual([0, 0, 12, 8]);
    expect(long.map(({ outcome }) => outcome)).toEqual([...Array(20), 429, 429, 429, 429]);

    const short = submit(queue);
    await pass(0);
    short.finish('short');
    long[0].finish('long');
    await pass(0);
    expect([short.outcome, long[0].outcome]).toEqual(['short', 'long']);
    expect([11, 12, 13].map((i) => long[i].starts)).toEqual([1, 2, 1]);
    long[12].finish('afresh');
    await pass(0);
    expect(long[12].outcome).toBe('afresh');
  });

  it("starts another token's job at once, and lets it run on", async () => {
    const queue = new Queue(40);
    for (const _ of range(100)) submit(queue);
    await pass(5000);
    const other = submit(queue, 'b');
    await pass(0);
    expect(other.starts).toBe(1);
    await pass(5000);
    other.finish('done');
    await pass(0);
    expect([other.starts, other.outcome]).toEqual([1, 'done']);
  });

  it('forgets a job whose client leaves, wherever it is', async () => {
    const queue = new Queue(100);
    const jobs = range(30).map(() => submit(queue));
    await pass(2000);
    expect(sizes(queue)).toEqual([4, 10, 12, 4]);
    for (const job of jobs) job.leave();
    await pass(0);
    expect(jobs.map(({ outcome }) => outcome)).toEqual(range(30).fill('ABORTED'));
    expect([sizes(queue), jobs.at(-1).starts, vi.getTimerCount()]).toEqual([[0, 0, 0, 0], 0, 0]);
  });
});

it("bounds the bytes of all open requests together, but for each token's first", async () => {
  const admission = new Admission(10);
  const holding = (bytes, then?) =>
    admission.admit('a', async (hold) => {
      hold(bytes);
      return then?.();
    });
  const refusal = await holding(2 ** 28, () => fails(holding(2 ** 20), 'LIMIT_EXCEEDED'));
  expect([refusal.status, refusal.retryAfter, admission.bytes]).toEqual([429, 1, 0]);
  const another = () => admission.admit('b', async (hold) => hold(2 ** 20) ?? admission.bytes);
  expect(await holding(2 ** 28, another)).toBe(2 ** 28 + 2 ** 20);
});

it('counts one miss for a request to a kangaroo table, whatever its bounds', async () => {
  const plan = DlogTable.plan({ bits: 56, method: 'kangaroo' });
  const check = (count, seconds) => () =>
    limitSearchWork(
      { items: range(count), bounds: { min: 0n, max: 1n } },
      { table: plan },
      seconds,
    );
  const seconds = plan.missSeconds + 9.5 * plan.searchSeconds;
  expect(check(10, seconds)).not.toThrow();
  expect(check(11, seconds)).toThrow(/at most 10 items at a time\.$/);
  expect(check(1, 0.99 * plan.missSeconds)).toThrow(/Even one item/);
});

it("counts by the slower of a key's two tables, within the bounds", () => {
  const table = DlogTable.plan({ group: 'bls12-381-g1', bits: 16 });
  const otherTable = DlogTable.plan({ group: 'bls12-381-gt', bits: 32 });
  const check = (count, bounds) => () =>
    limitSearchWork({ items: range(count), bounds }, { table, otherTable }, otherTable.missSeconds);
  expect(check(2, {})).toThrow(/at most 1 items/);
  expect(check(4, { min: 2n ** 31n, max: 10n ** 400n })).not.toThrow();
  expect(check(5, { min: 2n ** 31n })).toThrow(/at most 4 items/);
});

it('keeps a request to 32 bits if it has no time for the ready table', () => {
  const [table, firstTable] = [readyPlan('secp256k1'), DlogTable.plan({ bits: 32 })];
  const limit = (count, bounds = {}) =>
    limitSearchWork({ items: range(count), bounds }, { table, firstTable }, table.missSeconds)
      .bounds;
  expect(limit(1)).toEqual({});
  expect(limit(2)).toEqual({ min: 1n - 2n ** 32n, max: 2n ** 32n - 1n });
  expect(limit(2, { min: 5n, max: 2n ** 40n })).toEqual({ min: 5n, max: 2n ** 32n - 1n });
  expect(() => limit(2, { min: 2n ** 32n })).toThrow(/at most 1 items/);
  expect(() => limit(1e6)).toThrow(/at most \d{3,} items/);
});

describe('the client', () => {
  const item = Uint8Array.of(1);
  const refusal = (status, wait?, code = 'LIMIT_EXCEEDED') =>
    Response.json(
      { error: { code, message: 'No.' } },
      { status, headers: wait === undefined ? {} : { 'retry-after': wait } },
    );
  const answer = () => Response.json({ plaintexts: ['5'] });
  /** The outcome of a call, with the seconds at which it made its requests. */
  async function against(reply, call = (client) => client.decrypt(item), options = {}) {
    vi.setSystemTime(0);
    const times = [];
    const fetch = () => reply(times.push(Date.now() / 1000) - 1);
    let outcome: unknown;
    call(createClient({ url: 'http://127.0.0.1', fetch, ...options })).then(
      (value) => (outcome = value),
      (error) => (outcome = error.code),
    );
    while (outcome === undefined) {
      await new Promise(setImmediate);
      await vi.advanceTimersToNextTimerAsync();
    }
    return { outcome, times };
  }

  it.each(
    [
      [429, '8'],
      [503, '8'],
      [429, '2.5', 2.5],
      [429, 'Thu, 01 Jan 1970 00:00:08 GMT'],
      [429, 'Thursday, 01-Jan-70 00:00:08 GMT'],
      [429, 'Thu Jan  1 00:00:08 1970'],
      [429, '0', 1],
      [429, 'Wed, 31 Dec 1969 00:00:00 GMT', 1],
    ].map(([status, wait, seconds = 8]) => [status, wait, seconds]),
  )('waits as a %i with Retry-After: %s asks', async (status, wait, seconds) => {
    const { outcome, times } = await against((n) => (n === 0 ? refusal(status, wait) : answer()));
    expect([outcome, times.length]).toEqual([5n, 2]);
    expect([times[1] >= seconds, times[1] <= 1.25 * seconds]).toEqual([true, true]);
  });

  it("reads a date as GMT in any zone, and by the sender's clock", async () => {
    const program = `
      import { askedWait } from './dist/client/retry.js';
      process.env.TZ = 'Asia/Tokyo';
      const headers = { date: 'Sun, 06 Nov 1994 08:49:30 GMT', 'retry-after': 'Sun Nov  6 08:49:37 1994' };
      console.log([new Date(0).getHours(), askedWait(new Response('', { status: 429, headers }))]);`;
    expect(await inFreshNode(program)).toEqual([9, 7]);
  });

  it.each([
    [429, '50', 3],
    [429, '121', 1],
    [429, 'soon', 1],
    [429, '-5', 1],
    [429, '1, 2', 1],
    [503, undefined, 1],
    [413, '1', 1],
  ])('gives up on a %i with Retry-After: %s', async (status, wait, requests) => {
    const { outcome, times } = await against(() => refusal(status, wait));
    expect([outcome, times.length]).toEqual(['LIMIT_EXCEEDED', requests]);
  });

  it('outlasts retrySeconds while its other requests get through', async () => {
    const { outcome, times } = await against(
      (n) => (n % 4 === 3 ? answer() : refusal(429, '1')),
      (client) => client.decryptMany(range(40).fill(item)),
      { maxBatch: 1, retrySeconds: 4 },
    );
    expect([outcome, times.length]).toEqual([range(40).fill(5n), 160]);
  });

  it('stops waiting when it is aborted, or another of its requests fails', async () => {
    const leaving = new AbortController();
    setTimeout(() => leaving.abort(), 1000);
    const aborted = (client) => client.decrypt(item, { signal: leaving.signal });
    expect((await against(() => refusal(429, '50'), aborted)).outcome).toBe('ABORTED');
    const { outcome } = await against(
      (n) => (n === 0 ? refusal(422, undefined, 'OUT_OF_RANGE') : refusal(429, '50')),
      (client) => client.decryptMany([item, item, item]),
      { maxBatch: 1 },
    );
    await pass(0);
    expect([outcome, vi.getTimerCount()]).toEqual(['OUT_OF_RANGE', 0]);
  });
});
