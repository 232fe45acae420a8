// Real workers that give wrong answers, and messages in Redis from someone without the worker key.

import { configure } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { connectWorkers, startWorker } from 'blindsum/node';
import { BallotBox } from 'blindsum/voting';
import { Queue } from 'bullmq';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { Performer } from '../../dist/node/jobs/performer.js';
import { Pool } from '../../dist/node/jobs/pool.js';
import { finishElection, openElection } from '../support/election.js';
import { fails, range } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { keptLog, pool, redisServer } from '../support/redis.js';
import { SLOW_TABLE, serving, until } from '../support/service.js';

configure({ threads: 1 });
const { publicKey, secretKey } = await generateKeys();
const questions = [{ type: 'single', title: 'Which?', options: ['a', 'b'] }];
const OTHER_KEY = 'the worker key of some other people';
const { perform } = Performer.prototype;
afterEach(() => void vi.restoreAllMocks());

/** From now on, workers in this process answer with what `change` makes of the true output. */
const answerWith = (change) =>
  vi.spyOn(Performer.prototype, 'perform').mockImplementation(async function (...job) {
    return change(await perform.apply(this, job).catch(() => undefined));
  });

async function oneWorker(tables = []) {
  const server = await redisServer(onTestFinished);
  const { log, logged } = keptLog();
  const worker = await startWorker({ redis: server.url, tables, log });
  onTestFinished(() => worker.close());
  const workers = await connectWorkers({ redis: server.url, redisWaitSeconds: 150 });
  onTestFinished(() => workers.close());
  return { server, workers, logged };
}

describeWith(['redis-server'], 'a worker that has the key and lies', () => {
  it('has no wrong value believed, by a key, a table or the service', async () => {
    const { server, workers } = await oneWorker();
    const table = await workers.table();
    const { service, ask } = await serving({ key: secretKey, redis: server.url }, onTestFinished);
    await service.ready;
    const [ciphertext, large] = await publicKey.encryptMany([42, 999_999]);

    answerWith(() => ['41']);
    const { message } = await fails(secretKey.decrypt(ciphertext, { table }), 'UNAVAILABLE');
    expect(message).toMatch(/wrong answer/);
    await fails(table.solve(secretKey.unmask(ciphertext)), 'UNAVAILABLE');
    const body = { ciphertexts: [Buffer.from(ciphertext).toString('base64')] };
    const reply = await ask('/v1/decrypt', { body });
    expect([reply.status, await reply.text()]).toEqual([503, expect.stringMatching(/UNAVAILABLE/)]);

    answerWith(() => ['999999']);
    for (const one of [ciphertext, large])
      await fails(secretKey.decrypt(one, { table, max: 100 }), 'UNAVAILABLE');

    vi.restoreAllMocks();
    expect(await secretKey.decrypt(ciphertext, { table })).toBe(42n);
  });

  it('gets an error, and no number, with a false miss or a false find in a long search', async () => {
    const { workers } = await oneWorker([await DlogTable.create(SLOW_TABLE)]);
    const bounds = { table: await workers.table(), min: 0, max: 2n ** 35n };
    const decrypt = () => secretKey.decrypt(publicKey.encrypt(42), bounds);
    answerWith(() => [null]);
    await fails(decrypt(), 'OUT_OF_RANGE');
    answerWith(() => ['41']);
    await fails(decrypt(), 'UNAVAILABLE');
  });

  it('cannot build a table that gives a wrong number', async () => {
    const { workers } = await oneWorker();
    // Each walk gets its neighbour's end, so that searches do meet the entries, at wrong distances.
    answerWith((text) => {
      const hashes = Buffer.from(text, 'base64');
      return Buffer.concat([hashes.subarray(8), hashes.subarray(0, 8)]).toString('base64');
    });
    const built = DlogTable.create({ bits: 28, buildSteps: 2 ** 19, workers });
    for (const value of range(4, 1).map((step) => BigInt(step) * 54_321_987n)) {
      const outcome = await built
        .then((table) => secretKey.decrypt(publicKey.encrypt(value), { table }))
        .catch(({ code }) => code);
      expect([value, 'INVALID_TABLE', 'OUT_OF_RANGE']).toContain(outcome);
    }
  });

  it('passes an overvote, and the box still closes on a record that trustees take', async () => {
    const { workers } = await oneWorker();
    const parties = await openElection({ questions });
    const box = await BallotBox.open(parties.election, parties.log, { workers });
    answerWith((findings) => findings.map(() => ({})));
    await box.cast(await parties.ballot(3, [[5, 0]], { unchecked: true }));
    for (const voter of range(3)) await box.cast(await parties.ballot(voter, [[0, 1]]));
    expect((await finishElection({ ...parties, box })).results[0].totals).toEqual([0, 3]);
  });
});

describeWith(['redis-server'], 'a writer to Redis without the worker key', () => {
  it('has no reply taken, whether it is plain, under another key, or an earlier one', async () => {
    const { server, workers } = await oneWorker();
    const { admin } = server;
    const { election, log, ballot } = await openElection({ questions });
    const box = await BallotBox.open(election, log, { workers });
    const seal = vi.spyOn(Pool.prototype, 'seal');
    await box.cast(await ballot(0, [[1, 0]]));
    const earlier = seal.mock.results[seal.mock.calls.findIndex(([one]) => one === 'reply')].value;
    expect(pool.open('reply', earlier).output).toEqual([{}]);

    const heard = [];
    answerWith(async (findings) => {
      const [, { id, caller }] = seal.mock.calls.findLast(([purpose]) => purpose === 'job');
      const pass = { id, output: [{}] };
      for (const text of [
        JSON.stringify(pass),
        new Pool(OTHER_KEY, 0).seal('reply', pass),
        earlier,
      ])
        heard.push(await admin.publish(pool.replyChannel(caller), text));
      return findings;
    });
    await fails(box.cast(await ballot(1, [[1, 1]], { unchecked: true })), 'INVALID_PROOF');
    expect(heard).toEqual([1, 1, 1]);
  });

  it('has no job done', async () => {
    const { server, logged } = await oneWorker();
    const performed = vi.spyOn(Performer.prototype, 'perform');
    const queue = new Queue('solve', { connection: server.admin, prefix: pool.prefix });
    const order = { id: 'one', caller: 'stranger', kind: 'solve', input: {} };
    const listener = server.admin.duplicate().on('error', () => {});
    onTestFinished(() => listener.disconnect());
    await listener.subscribe(pool.replyChannel(order.caller));
    for (const data of [order, JSON.stringify(order), new Pool(OTHER_KEY, 0).seal('job', order)])
      await queue.add('solve', data);
    await until(() => expect(logged('job unreadable')).toHaveLength(3));
    expect(performed).not.toHaveBeenCalled();
    await queue.add('solve', pool.seal('job', order));
    await until(() => expect(performed).toHaveBeenCalledOnce());
  });

  it('is not taken for a worker', async () => {
    const { url: redis, admin } = await redisServer(onTestFinished);
    const stranger = await startWorker({ redis, workerKey: OTHER_KEY });
    onTestFinished(() => stranger.close());
    const copied = await admin.zrange(new Pool(OTHER_KEY, 0).offersKey, 0, -1);
    expect(copied).toHaveLength(1);
    for (const offer of [...copied, JSON.stringify({ id: 'plain', slots: 1, tables: [] })])
      await admin.zadd(pool.offersKey, '+inf', offer);
    const { message } = await fails(connectWorkers({ redis, redisWaitSeconds: 1 }), 'UNAVAILABLE');
    expect(message).toMatch(/same BLINDSUM_WORKER_KEY/);
  });
});
