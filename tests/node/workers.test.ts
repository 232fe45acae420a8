// Each kind of job through a real Redis, with a worker in this process. The slow tests have crashes.
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { configure } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { connectWorkers, createService, startWorker, type Workers } from 'blindsum/node';
import { BallotBox, memoryLog, verifyElection } from 'blindsum/voting';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { readAddress, redisIn } from '../../dist/node/jobs/address.js';
import { Dispatcher } from '../../dist/node/jobs/dispatcher.js';
import { RemoteSearch, stretchesOf } from '../../dist/node/jobs/remote-search.js';
import { finishElection, openElection } from '../support/election.js';
import { execute, fails, flipped, ROOT, range, scratchFolder } from '../support/helpers.js';
import { frozenKey } from '../support/keys.js';
import { describeWith } from '../support/needs.js';
import {
  closedPort,
  JOB_KEYS,
  keptLog,
  redisServer,
  shows,
  tapped,
  WORKER_KEY,
} from '../support/redis.js';
import { ENDLESS, SLOW_TABLE, serving, until } from '../support/service.js';

configure({ threads: 1 });
const PASSWORD = 'pass/word@of#redis';
const { publicKey, secretKey } = await generateKeys();
const bare = scratchFolder();

it('cuts any interval into stretches that cover each value once', () => {
  for (const min of range(13, -6))
    for (const max of range(7 - min, min))
      for (const width of [1n, 2n, 5n, 20n]) {
        const cut = [...stretchesOf({ min: BigInt(min), max: BigInt(max) }, width)];
        const values = cut.flatMap((one) => range(Number(one.max - one.min) + 1, Number(one.min)));
        expect(values.sort((a, b) => a - b)).toEqual(range(max - min + 1, min));
      }
});

it('reads the URLs of Redis', () => {
  expect(readAddress('redis://me:a%40b@[::1]:7000/3')).toEqual({
    name: '[::1]:7000',
    place: { host: '::1', port: 7000 },
    login: { username: 'me', password: 'a@b', db: 3 },
  });
  expect(readAddress('rediss://cache.test').place).toEqual({
    host: 'cache.test',
    port: 6379,
    tls: { servername: 'cache.test' },
  });
  expect(readAddress('unix:///a%20b/socket').place).toEqual({ path: '/a b/socket' });
});

it.each([
  '',
  'redis://',
  'cache.test:6379',
  'http://:hunter2@cache.test',
  'redis://:hunter2@cache.test/zero',
  'redis://:hunter2%@cache.test',
  'redis://me:12/hunter2@cache.test',
  'redis://me:12#hunter2@cache.test',
  'redis://cache.test?password=hunter2',
  'unix://:hunter2@/socket',
  'rediss://:hunter2@cache.test?tls=off',
  'redis://:hunter2@cache.test?tls=no',
])('refuses the URL "%s", and does not repeat it', async (url) => {
  expect(inspect(await fails(() => readAddress(url), 'INVALID_ARGUMENT'))).not.toMatch(/hunter2/);
});

// These only read a URL, which connects to nothing and looks up no name.
it.each([
  'cache.test',
  '192.0.2.1:7000',
  '[2001:db8::1]',
  '0.0.0.0',
  'localhost.cache.test',
  '127.0.0.1.cache.test',
])('refuses Redis at %s without TLS, unless the URL asks for that', async (host) => {
  const redis = `redis://:hunter2@${host}`;
  for (const read of [() => readAddress(redis), () => redisIn({ redis })]) {
    const error = await fails(read, 'INVALID_ARGUMENT');
    expect(error.message).toMatch(/beyond loopback.*rediss:\/\/.*\?tls=off/);
    expect(inspect(error)).not.toMatch(/hunter2/);
  }
  expect(readAddress(`${redis}/2?tls=off`)).toMatchObject({ name: host, login: { db: 2 } });
  expect(readAddress(`${redis}?tls=off`).place.tls).toBeUndefined();
  expect(readAddress(`rediss://${host}`).place.tls).toBeDefined();
});

it.each(['localhost', 'LOCALHOST:7000', '127.0.0.1', '127.8.9.10', '[::1]'])(
  'needs no TLS for Redis at %s',
  (host) => expect(readAddress(`redis://${host}`).name).toBe(host),
);

it('says at once that Redis cannot be reached', async () => {
  const port = await closedPort();
  const redis = `redis://:hunter2@127.0.0.1:${port}`;
  for (const connect of [connectWorkers, startWorker]) {
    const error = await fails(connect({ redis }), 'UNAVAILABLE');
    expect(error.message).toMatch(`Redis at 127.0.0.1:${port}: connect ECONNREFUSED`);
    expect(inspect(error)).not.toMatch(/hunter2/);
  }
});

it('names the packages to install, where they are absent', async () => {
  cpSync(join(ROOT, 'package.json'), join(bare, 'package.json'));
  symlinkSync(join(ROOT, 'dist'), join(bare, 'dist'));
  const program = `const { connectWorkers } = await import('./dist/node/jobs/workers.js');
    await connectWorkers({ redis: 'unix://${bare}/none' }).catch((e) => console.log(e.code, e.message));`;
  const args = ['--preserve-symlinks', '--input-type=module', '-e', program];
  const { stdout } = await execute(process.execPath, args, { cwd: bare, env: {} });
  expect(stdout).toMatch(/^UNAVAILABLE .*"npm install bullmq ioredis"/);
});

it('refuses workers that are none, and a wait without Redis', async () => {
  await fails(DlogTable.create({ bits: 8, workers: {} }), 'INVALID_ARGUMENT');
  await fails(verifyElection('', { workers: 'two' }), 'INVALID_ARGUMENT');
  await fails(() => createService({ key: secretKey, redisWaitSeconds: 1 }), 'INVALID_ARGUMENT');
});

it('needs no Redis to serve a key that does not search', async () => {
  const key = await frozenKey('paillier.128');
  const redis = `redis://127.0.0.1:${await closedPort()}`;
  const { service, ask } = await serving({ key, redis }, onTestFinished);
  await service.ready;
  expect((await ask('/healthz')).status).toBe(200);
});

it.each([[undefined], [[]], [[null]], [[7]], [['1.5']], [['100']]])(
  'takes no value from the reply %j',
  async (reply) => {
    const dispatcher = { concurrency: () => 1, run: async () => reply };
    const table = { plan: DlogTable.plan({}), name: undefined };
    const search = new RemoteSearch(dispatcher, table, [new Uint8Array(33)], {});
    await fails(search.solve({ min: 0n, max: 99n }), 'UNAVAILABLE');
  },
);

describeWith(['redis-server'], 'workers behind Redis', () => {
  const cleanups = [];
  const later = (cleanup) => cleanups.unshift(cleanup);
  const { log, lines, logged } = keptLog();
  let server: Awaited<ReturnType<typeof redisServer>>;
  let tap: Awaited<ReturnType<typeof tapped>>;
  let redis: string;
  let workers: Workers;

  beforeAll(async () => {
    server = await redisServer(later, { password: PASSWORD });
    tap = await tapped(server.socket, later);
    redis = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${tap.port}`;
    const worker = await startWorker({ redis, tables: [await DlogTable.create(SLOW_TABLE)], log });
    later(() => worker.close());
    workers = await connectWorkers({ redis, redisWaitSeconds: 150 });
    later(() => workers.close());
  });
  afterAll(async () => {
    for (const cleanup of cleanups) await cleanup();
  });

  it('decrypt in bulk, and name the item at fault', async () => {
    const table = await workers.table({ bits: 32 });
    expect([table.group, table.bits]).toEqual(['secp256k1', 32]);
    const values = [...range(300, -150).map(BigInt), 2n ** 32n - 1n, 1n - 2n ** 32n];
    const ciphertexts = await publicKey.encryptMany(values);
    expect(await secretKey.decryptMany(ciphertexts, { table })).toEqual(values);
    expect(await table.solveMany([])).toEqual([]);
    await fails(secretKey.decryptMany(ciphertexts, { table, max: 99 }), 'OUT_OF_RANGE', 250);
    const points = ciphertexts.slice(0, 200).map((one) => secretKey.unmask(one));
    points[170][0] = 9;
    await fails(table.solveMany(points), 'INVALID_ARGUMENT', 170);
  });

  it('keep to the range that was asked for, on a larger table', async () => {
    const table = await workers.table({ bits: 33 });
    expect([table.bits, table.plan.bits]).toEqual([33, SLOW_TABLE.bits]);
    const [last, beyond] = await publicKey.encryptMany([2n ** 33n - 1n, 2n ** 33n + 5n]);
    expect(await secretKey.decrypt(last, { table })).toBe(2n ** 33n - 1n);
    await fails(secretKey.decrypt(beyond, { table }), 'OUT_OF_RANGE');
    const { service, ask } = await serving(
      { key: secretKey, table: { bits: 33 }, redis },
      onTestFinished,
    );
    await service.ready;
    expect(await (await ask('/healthz')).json()).toMatchObject({ bits: 33, tableBits: 33 });
  });

  it('leave no history of their jobs', async () => {
    await secretKey.decrypt(publicKey.encrypt(2n ** 34n), { table: await workers.table() });
    await until(async () => expect(await server.admin.keys('*:events')).toEqual([]));
  });

  it('search on any group', async () => {
    const keys = await generateKeys({ group: 'ristretto255' });
    const table = await workers.table({ group: 'ristretto255' });
    expect(await keys.secretKey.decrypt(keys.publicKey.encrypt(-7), { table })).toBe(-7n);
    await fails(secretKey.decrypt(publicKey.encrypt(1), { table }), 'INVALID_TABLE');
  });

  it('share a long search in stretches, to its very edge and no further', async () => {
    const table = await workers.table();
    expect(table.bits).toBe(SLOW_TABLE.bits);
    const bounds = { table, min: -9, max: 2n ** 35n + 2n ** 33n };
    const before = logged('job done').length;
    const values = [5n, bounds.max, -9n];
    expect(await secretKey.decryptMany(await publicKey.encryptMany(values), bounds)).toEqual(
      values,
    );
    await until(() => expect(logged('job done').length - before).toBeGreaterThan(2));
    const beyond = await publicKey.encryptMany([5n, bounds.max + 1n]);
    await fails(secretKey.decryptMany(beyond, bounds), 'OUT_OF_RANGE', 1);
  });

  it('answer a short search beside a long one, which leaves nothing behind when aborted', async () => {
    const table = await workers.table();
    const leaving = new AbortController();
    const { signal } = leaving;
    const before = logged('job dropped').length;
    const long = fails(secretKey.decrypt(publicKey.encrypt(ENDLESS), { table, signal }), 'ABORTED');
    const jobs = () => server.admin.keys(JOB_KEYS);
    await until(async () => expect((await jobs()).length).toBeGreaterThan(3));
    expect(await secretKey.decrypt(publicKey.encrypt(9), { table })).toBe(9n);
    leaving.abort();
    await long;
    await until(async () => expect(await jobs()).toEqual([]));
    expect(logged('job dropped').length).toBeGreaterThan(before);
  });

  it('build the same table as one process, and only the pieces that a journal lacks', async () => {
    const shape = { bits: 32, buildSteps: 2 ** 20, method: 'kangaroo' };
    const pieces = [];
    const journal = { read: () => [...pieces], append: (piece) => void pieces.push(piece) };
    await DlogTable.buildPart({ ...shape, part: 1, parts: 2, journal });
    const built = await DlogTable.create({ ...shape, journal, workers });
    expect(Buffer.compare(built.toBytes(), (await DlogTable.create(shape)).toBytes())).toBe(0);
    expect(pieces).toHaveLength(2);
    await until(() => expect(lines.filter(({ kind }) => kind === 'piece')).toHaveLength(1));
    await fails(DlogTable.create({ bits: 8, method: 'bsgs', workers }), 'INVALID_ARGUMENT');
  });

  it('check ballots as the box and the verifier do by themselves', async () => {
    const questions = [{ type: 'single', title: 'Which?', options: ['a', 'b'] }];
    const parties = await openElection({ questions, weights: [1, 10, 100] });
    const { election, ballot } = parties;
    const good = [await ballot(0, [[1, 0]]), await ballot(1, [[0, 1]]), await ballot(2, [[1, 0]])];
    const bad = [
      flipped(await ballot(3, [[1, 0]]), -1),
      await ballot(4, [[1, 1]], { unchecked: true }),
    ];
    const ballots = [good[0], bad[0], good[1], bad[1], good[2], good[0]];
    const box = await BallotBox.open(election, memoryLog(), { workers });
    const outcomes = await box.castMany(ballots);
    expect(outcomes.map(({ code }) => code ?? 'cast').join(' ')).toBe(
      'cast INVALID_BALLOT cast INVALID_PROOF cast cast',
    );
    expect(JSON.stringify(outcomes)).toBe(JSON.stringify(await parties.box.castMany(ballots)));

    const { record } = await finishElection({ ...parties, box });
    const checked = () => lines.filter(({ kind }) => kind === 'ballots').length;
    const before = checked();
    expect((await verifyElection(record, { workers })).results[0].totals).toEqual([101, 10]);
    await until(() => expect(checked()).toBe(before + 1));
  });

  it('search for the service, which loads no table', async () => {
    const options = { key: secretKey, table: { ...SLOW_TABLE, method: 'bsgs' }, redis };
    const { service, client, ask, metric } = await serving(options, onTestFinished);
    await service.ready;
    expect(await (await ask('/healthz')).json()).toMatchObject({ bits: SLOW_TABLE.bits });
    expect(await client().decrypt(publicKey.encrypt(2n ** 32n + 5n))).toBe(2n ** 32n + 5n);
    expect(await metric('blindsum_table_bytes')).toBe(0);
  });

  it('show Redis neither a point nor a key', async () => {
    const ciphertext = publicKey.encrypt(123_456);
    await secretKey.decrypt(ciphertext, { table: await workers.table() });
    const { scalar } = secretKey.components();
    const received = tap.received();
    expect(shows(received, secretKey.unmask(ciphertext).subarray(1))).toBe(false);
    expect(shows(received, PASSWORD)).toBe(true);
    expect(shows(received, WORKER_KEY)).toBe(false);
    expect(shows(received, scalar)).toBe(false);
    expect(shows(received, scalar.toReversed())).toBe(false);
    expect(shows(Buffer.from(Buffer.from(secretKey.toBytes()).toString('base64')), scalar)).toBe(
      true,
    );
    expect(JSON.stringify(lines)).not.toMatch(/123456|word/);
  });

  it('do the frozen jobs, refuse malformed ones, and go on', async () => {
    const dispatcher = await Dispatcher.open({ redis, redisWaitSeconds: 150 });
    onTestFinished(() => dispatcher.close());
    const run = (kind, input) => dispatcher.run(kind, input, { rank: 0 });
    const frozen = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/v1/jobs.json'), 'utf8'));
    const { hint } = await fails(run('solve', {}), 'INVALID_MESSAGE');
    const { path } = await fails(run('solve', { min: '0', max: '1' }), 'INVALID_ARGUMENT');
    expect([hint, path]).toEqual(['Send jobs only through blindsum.', ['points']]);
    await fails(run('piece', { ...frozen.piece.input, number: 1e6 }), 'LIMIT_EXCEEDED');
    await fails(run('piece', { table: '00', number: 0 }), 'INVALID_TABLE');
    await fails(
      run('ballots', { election: { ...frozen.ballots.input.election, questions: 3 } }),
      'INVALID_ARGUMENT',
    );
    for (const kind of ['solve', 'scan', 'ballots'])
      expect(await run(kind, frozen[kind].input), kind).toEqual(frozen[kind].output);
    expect((await run('piece', frozen.piece.input)).slice(0, 64)).toBe(frozen.piece.outputStart);
  });

  it('are not reached with a wrong password, or in another database', async () => {
    const wrong = await fails(
      connectWorkers({ redis: redis.replace('pass', 'not') }),
      'UNAVAILABLE',
    );
    expect(wrong.message).toMatch(/WRONGPASS/);
    expect(inspect(wrong, { depth: 9 })).not.toMatch(/of(#|%23)redis/);
    const none = connectWorkers({ redis: `${redis}/1`, redisWaitSeconds: 2 });
    expect((await fails(none, 'UNAVAILABLE')).message).toMatch(/"blindsum worker --redis URL"/);
  });

  it('end calls when the connection is closed', async () => {
    const own = await connectWorkers({ redis });
    const waiting = fails(own.table({ bits: 60 }), 'DISPOSED');
    await own.close();
    await waiting;
    await fails(own.table(), 'DISPOSED');
  });
});
