// Workers behind a Redis that evicts keys, fails over, has ACLs, or serves several databases.
import { setTimeout as sleep } from 'node:timers/promises';
import { configure } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import { connectWorkers, startWorker } from 'blindsum/node';
import { expect, it, onTestFinished } from 'vitest';
import { Pool } from '../../dist/node/jobs/pool.js';
import { fails, range } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import {
  closedPort,
  JOB_KEYS,
  keptLog,
  offerIdleWorker,
  pool,
  redisServer,
  tapped,
  WORKER_KEY,
} from '../support/redis.js';
import { until } from '../support/service.js';

configure({ threads: 1 });
const { publicKey, secretKey } = await generateKeys();

async function worker(redis) {
  const kept = keptLog();
  const started = await startWorker({ redis, log: kept.log });
  onTestFinished(() => started.close());
  return kept;
}

/** A function that has the workers decrypt a value. */
async function caller(redis, redisWaitSeconds = 150) {
  const workers = await connectWorkers({ redis, redisWaitSeconds });
  onTestFinished(() => workers.close());
  const table = await workers.table();
  return (value) => secretKey.decrypt(publicKey.encrypt(value), { table });
}

describeWith(['redis-server'], 'a Redis that evicts keys', () => {
  const values = range(30).map(BigInt);

  /** Queues 30 calls, lets `evict` take their keys, and only then starts a worker. */
  async function survives(flags, evict) {
    const server = await redisServer(onTestFinished, { flags });
    await offerIdleWorker(server);
    const all = Promise.all(values.map(await caller(server.url)));
    await until(async () => expect(await server.admin.keys(JOB_KEYS)).toHaveLength(30));
    await evict(server.admin);
    await worker(server.url);
    expect(await all).toEqual(values);
    return server;
  }

  it.each([
    ['the list of waiting jobs, and keeps their data', '*:prioritized'],
    ['the data of jobs, and keeps their list', JOB_KEYS],
    ["the queue's marker", '*:marker'],
    ["the queue's settings", '*:meta'],
  ])('loses no call when it drops %s', async (_, pattern) => {
    const server = await survives([], async (admin) => {
      expect(await admin.del(await admin.keys(pattern))).toBeGreaterThan(0);
    });
    await until(async () => expect(await server.admin.keys(JOB_KEYS)).toEqual([]));
  });

  it('loses no call under allkeys-lru, when a cache beside it fills the memory', () =>
    survives(['--maxmemory', '4mb', '--maxmemory-policy', 'allkeys-lru'], async (admin) => {
      const filler = 'x'.repeat(2000);
      const queued = await admin.keys(`${pool.prefix}:solve:*`);
      for (let round = 0; (await admin.exists(queued)) > queued.length / 2; round++)
        await Promise.all(range(20).map((at) => admin.set(`cache:${round}:${at}`, filler)));
      expect(await admin.info('stats')).toMatch(/evicted_keys:[1-9]/);
    }));

  it('ends every call while it evicts keys at random, from under a running worker', async () => {
    const flags = ['--maxmemory', '3mb', '--maxmemory-policy', 'allkeys-random'];
    const { url, admin } = await redisServer(onTestFinished, { flags });
    await worker(url);
    const decrypt = await caller(url, 5);
    let isFilling = true;
    const filling = (async () => {
      for (let at = 0; isFilling; at++)
        await Promise.all([admin.set(`cache:${at}`, 'x'.repeat(20_000)), sleep(2)]);
    })();
    await until(async () => expect(await admin.info('stats')).toMatch(/evicted_keys:[1-9]/));
    const outcomes = await Promise.all(
      values.map((value) => decrypt(value).catch(({ code }) => code)),
    );
    isFilling = false;
    await filling;
    expect(outcomes).toEqual(values.map((value) => expect.toBeOneOf([value, 'UNAVAILABLE'])));
    expect(await decrypt(30)).toBe(30n);
  });
});

describeWith(['redis-server'], 'a primary that is demoted', () => {
  /** Two servers, and one address that leads to the first, as a managed Redis has. */
  async function primaryAndStandby() {
    const port = await closedPort();
    const flags = ['--port', String(port), '--bind', '127.0.0.1'];
    const standby = await redisServer(onTestFinished, { flags });
    const primary = await redisServer(onTestFinished);
    const address = await tapped(primary.socket, onTestFinished);
    return {
      redis: `redis://127.0.0.1:${address.port}`,
      primary,
      demote: () => primary.admin.replicaof('127.0.0.1', port),
      moveAddress: () => address.leadTo(standby.socket),
    };
  }

  it('is left for the new one, by a worker and by a call in progress', async () => {
    const { redis, primary, demote, moveAddress } = await primaryAndStandby();
    const { logged } = await worker(redis);
    const decrypt = await caller(redis);
    expect(await decrypt(1)).toBe(1n);
    await demote();
    const waiting = decrypt(2);
    await until(() => expect(logged('redis lost')).toHaveLength(1));
    moveAddress();
    expect([await waiting, await decrypt(3)]).toEqual([2n, 3n]);
    await until(() => expect(logged('redis back')).toHaveLength(1));
    expect(await primary.admin.pubsub('CHANNELS', 'blindsum:*')).toEqual([]);
  });

  it('is left by a caller that was idle meanwhile', async () => {
    const { redis, demote, moveAddress } = await primaryAndStandby();
    const { logged } = await worker(redis);
    const decrypt = await caller(redis);
    moveAddress();
    await demote();
    await until(() => expect(logged('redis back')).toHaveLength(1));
    expect(await decrypt(4)).toBe(4n);
  });

  it('is named as a replica while the address leads to it, and serves once promoted', async () => {
    const { redis, primary, demote } = await primaryAndStandby();
    await worker(redis);
    const decrypt = await caller(redis, 2);
    await demote();
    for (const call of [() => decrypt(5), () => connectWorkers({ redis }), () => worker(redis)])
      expect((await fails(call, 'UNAVAILABLE')).message).toMatch(/READONLY.*leads to the primary/);
    await primary.admin.replicaof('NO', 'ONE');
    await until(async () => expect(await decrypt(6)).toBe(6n));
  });
});

describeWith(['redis-server'], 'a Redis with ACLs', () => {
  it('has the missing permission for channels named, with a rule that is enough', async () => {
    const { socket, admin } = await redisServer(onTestFinished);
    const redis = `redis://app:hunter2@127.0.0.1:${(await tapped(socket, onTestFinished)).port}`;
    await admin.acl('SETUSER', 'app', 'on', '>hunter2', '~*', '+@all', 'resetchannels');
    const refusals = await Promise.all(
      [connectWorkers, startWorker].map((connect) => fails(connect({ redis }), 'UNAVAILABLE')),
    );
    for (const { message } of refusals) expect(message).toMatch(/NOPERM.*channels.*&blindsum:\*/);

    const [, rule] = /ACL SETUSER NAME (.*)$/.exec(refusals[0].message);
    await admin.acl('SETUSER', 'app', 'reset', 'on', '>hunter2', ...rule.split(' '));
    await admin.acl('LOG', 'RESET');
    await worker(redis);
    expect(await (await caller(redis))(7)).toBe(7n);
    expect(await admin.acl('LOG')).toEqual([]);
  });

  it('has that permission named when it is taken away in mid-run', async () => {
    const { socket, admin } = await redisServer(onTestFinished);
    const redis = `redis://app:hunter2@127.0.0.1:${(await tapped(socket, onTestFinished)).port}`;
    await admin.acl('SETUSER', 'app', 'on', '>hunter2', '~*', '&*', '+@all');
    await worker(redis);
    const decrypt = await caller(redis);
    await admin.acl('SETUSER', 'app', 'resetchannels');
    expect((await fails(decrypt(8), 'UNAVAILABLE')).message).toMatch(/&blindsum:\*/);
    await admin.acl('SETUSER', 'app', '&blindsum:*');
    await until(async () => expect(await decrypt(9)).toBe(9n));
  });
});

describeWith(['redis-server'], 'two databases of one Redis', () => {
  it('share no job, reply or channel, even under one worker key', async () => {
    const { socket, admin } = await redisServer(onTestFinished);
    const { port } = await tapped(socket, onTestFinished);
    const urls = [0, 1].map((database) => `redis://127.0.0.1:${port}/${database}`);
    const logs = await Promise.all(urls.map(worker));
    const [first, second] = await Promise.all(urls.map((url) => caller(url)));
    expect(await Promise.all([first(10), second(11), second(12)])).toEqual([10n, 11n, 12n]);
    await until(() => expect(logs.map(({ logged }) => logged('job done').length)).toEqual([1, 2]));

    // Each has a channel for its caller's replies and one for its worker, with one listener each.
    const channels = await admin.pubsub('CHANNELS');
    for (const database of [0, 1]) {
      const { prefix } = new Pool(WORKER_KEY, database);
      expect(channels.filter((name) => name.startsWith(`${prefix}:`))).toHaveLength(2);
    }
    expect(await admin.pubsub('NUMSUB', ...channels)).toEqual(channels.flatMap((one) => [one, 1]));
  });
});
