// `blindsum worker` processes and a real Redis, which are killed, frozen and restarted in mid-job.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { configure, toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { connectWorkers, saveTable } from 'blindsum/node';
import { BallotBox, memoryLog } from 'blindsum/voting';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { makeBallotBox } from '../../dist/node/cli/election/organiser.js';
import { killed } from '../../scripts/run.js';
import { finishElection, openElection } from '../support/election.js';
import {
  CLI,
  execute,
  fails,
  inFreshNode,
  outputOf,
  ROOT,
  range,
  scratchFolder,
  start,
} from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import {
  closedPort,
  JOB_KEYS,
  offerIdleWorker,
  pool,
  redisServer,
  shows,
  tapped,
  WORKER_KEY,
} from '../support/redis.js';
import { ENDLESS, SLOW_TABLE, serving, until } from '../support/service.js';

configure({ threads: 1 });
const cwd = scratchFolder();
const at = (name) => join(cwd, name);
const { publicKey, secretKey } = await generateKeys();
const blindsum = (args, options?) =>
  execute(process.execPath, [CLI, '--threads', '1', ...args], { cwd, ...options });
const run = (args, options?) =>
  outputOf(process.execPath, [CLI, '--threads', '1', ...args], { cwd, ...options });

async function worker(redis, options?) {
  const flags = ['--threads', '1', '--stall-seconds', '2', '--log-level', 'debug'];
  const args = [CLI, 'worker', '--redis', redis, '--table', at('slow.table'), ...flags];
  const started = start(process.execPath, args, options);
  onTestFinished(() => killed(started.child));
  await started.printed(/Ready/);
  return started;
}

async function connected(redis, redisWaitSeconds = 150) {
  const workers = await connectWorkers({ redis, redisWaitSeconds });
  onTestFinished(() => workers.close());
  return workers;
}

it('keeps a password out of the complaints of commands that take no URL', async () => {
  const url = `redis://:hunter2@127.0.0.1:${await closedPort()}`;
  for (const args of [
    ['inspect', `--redis=${url}`],
    ['inspect', url],
    ['worker', '--redis', url],
  ]) {
    const { status, stderr } = await blindsum(args);
    expect([status, stderr.includes('127.0.0.1'), stderr.includes('hunter2')]).toEqual([
      1,
      true,
      false,
    ]);
  }
});

describeWith(['redis-server'], 'worker processes', () => {
  const shape = { bits: 36, buildSteps: 2 ** 22, method: 'kangaroo' };
  const values = [7n, 2n ** 35n, -(2n ** 34n), 0n, 2n ** 33n + 1n];
  const ballots = [];
  let table: DlogTable;
  let ciphertexts: Uint8Array[];
  let parties: Awaited<ReturnType<typeof openElection>>;

  beforeAll(async () => {
    await saveTable(await DlogTable.create(SLOW_TABLE), at('slow.table'));
    table = await DlogTable.create(shape);
    ciphertexts = await publicKey.encryptMany(values);
    const questions = [{ type: 'approval', title: 'Which?', options: range(60).map(String) }];
    parties = await openElection({ questions, voters: 100 });
    for (const voter of range(100))
      ballots.push(
        await parties.ballot(voter, [range(60).map((option) => Number(option >= voter))]),
      );
  });

  /** Starts every kind of job, calls `mishap` in their midst, and checks that each counted once. */
  async function survives(server, mishap) {
    const workers = await connected(server.url);
    const pieces = [];
    const journal = { read: () => [], append: (piece) => void pieces.push(piece) };
    const log = memoryLog();
    const box = await BallotBox.open(parties.election, log, { workers });
    const remote = await workers.table();
    const all = Promise.all([
      secretKey.decryptMany(ciphertexts, { table: remote }),
      DlogTable.create({ ...shape, journal, workers }),
      box.castMany(ballots),
    ]);
    const active = async (queue) => server.admin.llen(`${pool.prefix}:${queue}:active`);
    await until(async () =>
      expect((await active('piece')) * (await active('ballots'))).toBeGreaterThan(0),
    );
    await mishap();

    const [decrypted, built, receipts] = await all;
    expect(decrypted).toEqual(values);
    expect(Buffer.compare(built.toBytes(), table.toBytes())).toBe(0);
    expect(pieces).toHaveLength(Math.ceil(table.entries / 8192));
    expect(receipts.map(({ voter }) => voter)).toEqual(range(100));
    let stored = 0;
    for await (const _ of log.read()) stored++;
    expect(stored).toBe(100);
  }

  it('lose and double nothing when one is killed', async () => {
    const server = await redisServer(onTestFinished);
    const first = await worker(server.url);
    await survives(server, async () => {
      await killed(first.child);
      await (await worker(server.url)).printed(/job taken over/);
    });
  });

  it('lose and double nothing when one is frozen, and answers late', async () => {
    const server = await redisServer(onTestFinished);
    const first = await worker(server.url);
    await survives(server, async () => {
      first.child.kill('SIGSTOP');
      await (await worker(server.url)).printed(/job taken over/);
      first.child.kill('SIGCONT');
    });
  });

  it.each([
    ['has forgotten everything', []],
    ['goes back to a snapshot', ['save']],
  ])('lose and double nothing when Redis restarts and %s', async (_, commands) => {
    const server = await redisServer(onTestFinished);
    const only = await worker(server.url);
    await survives(server, async () => {
      for (const command of commands) await server.admin.call(command);
      await server.kill();
      await only.printed(/redis lost/);
      await server.start();
    });
    await only.printed(/redis back/);
  });

  it('give a coded error when they, or Redis, stay away, and serve again afterwards', async () => {
    const server = await redisServer(onTestFinished);
    const first = await worker(server.url);
    const workers = await connected(server.url, 2);
    const table = await workers.table();
    const search = () => secretKey.decrypt(publicKey.encrypt(ENDLESS), { table });
    const [lacking, left] = [
      fails(workers.table({ bits: 50 }), 'UNAVAILABLE'),
      fails(search(), 'UNAVAILABLE'),
    ];
    await first.printed(/job started/);
    first.child.kill('SIGTERM');
    expect((await first.ended).status).toBe(0);
    expect((await left).message).toMatch(/workers that can do this have gone/);
    expect((await lacking).message).toMatch(/No worker has a table of 50 bits on secp256k1/);

    const second = await worker(server.url);
    server.process.kill('SIGSTOP');
    const frozen = [search(), connectWorkers({ redis: server.url, redisWaitSeconds: 2 })];
    for (const error of await Promise.all(frozen.map((call) => fails(call, 'UNAVAILABLE'))))
      expect(error.message).toMatch(/not answered for 2 s/);
    server.process.kill('SIGCONT');
    await until(async () => expect(await secretKey.decrypt(ciphertexts[0], { table })).toBe(7n));

    await server.kill();
    await second.printed(/redis lost/);
    // A call that joins an outage ends with the one that met it first.
    const ended = [];
    const call = (name) => fails(search(), 'UNAVAILABLE').then(() => ended.push(name));
    await call('first');
    await Promise.all([call('late'), sleep(1900).then(() => ended.push('a whole wait'))]);
    expect(ended).toEqual(['first', 'late', 'a whole wait']);

    await sleep(5000); // by when BullMQ has given up its blocking reads
    second.child.kill('SIGTERM');
    const { status, stderr } = await second.ended;
    expect([status, stderr]).toEqual([0, expect.not.stringMatching(/ioredis/)]);
  });

  it('drop the jobs of a caller that died, and hold no idle caller open', async () => {
    const server = await redisServer(onTestFinished);
    const only = await worker(server.url);
    const program = (value) => `
      import { generateKeys } from 'blindsum/elgamal';
      import { connectWorkers } from 'blindsum/node';
      const { publicKey, secretKey } = await generateKeys();
      const table = await (await connectWorkers({ redis: '${server.url}', redisWaitSeconds: 5 })).table();
      console.log(String(await secretKey.decrypt(publicKey.encrypt(${value}n), { table })));`;
    const caller = start(process.execPath, ['--input-type=module', '-e', program(ENDLESS)]);
    await only.printed(/(job started.*){3}/s);
    await killed(caller.child);
    await only.printed(/job dropped/);
    await until(async () => expect(await server.admin.keys(JOB_KEYS)).toEqual([]));
    expect(await inFreshNode(program(42))).toBe(42);

    const lingering = `${program(43)} await table.solve(secretKey.unmask(publicKey.encrypt(${ENDLESS}n))).catch(() => {});`;
    const last = start(process.execPath, ['--input-type=module', '-e', lingering]);
    onTestFinished(() => killed(last.child));
    await last.printed(/43/);
    await server.kill();
    expect((await last.ended).status).toBe(0);
  });

  it('leave the service up while Redis is away, with a 503 that a client outlasts', async () => {
    const server = await redisServer(onTestFinished);
    await worker(server.url);
    const options = {
      key: secretKey,
      table: at('slow.table'),
      redis: server.url,
      redisWaitSeconds: 2,
    };
    const { service, ask, client } = await serving(options, onTestFinished);
    await service.ready;
    await server.kill();
    const refused = await ask('/v1/decrypt', { body: { ciphertexts: [toText(ciphertexts[0])] } });
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
    const patient = client().decrypt(ciphertexts[0]);
    await server.start();
    expect(await patient).toBe(7n);
  });

  it('are not sent a job for ever, if it is always lost', async () => {
    const server = await redisServer(onTestFinished);
    await offerIdleWorker(server);
    const table = await (await connected(server.url)).table();
    const losing = setInterval(async () => {
      for (const key of await server.admin.keys(JOB_KEYS)) await server.admin.del(key);
    }, 100);
    const error = await fails(secretKey.decrypt(ciphertexts[0], { table }), 'UNAVAILABLE');
    clearInterval(losing);
    expect(error.message).toMatch(/lost 8 times/);
  });

  it('stop a cast when they have gone, which is no fault of its ballots', async () => {
    const server = await redisServer(onTestFinished);
    await offerIdleWorker(server);
    await makeBallotBox(at('idle'), parties.election);
    const redis = ['--redis', server.url, '--redis-wait-seconds', '2'];
    const input = ballots.slice(0, 2).map(toText).join('\n');
    const casting = blindsum(['election', 'cast', '--box', 'idle', ...redis], { input });
    await until(async () => expect(await server.admin.keys('*:ballots:*-*')).not.toEqual([]));
    await server.admin.del(pool.offersKey);
    const { status, stderr } = await casting;
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^blindsum: UNAVAILABLE: .*\n$/)]);
  });

  it("run the manual's example", async () => {
    const { url } = await redisServer(onTestFinished);
    const [, code] = /^```ts\n(.*?)^```/ms.exec(
      readFileSync(join(ROOT, 'docs/guides/workers.md'), 'utf8'),
    );
    const options = { env: { ...process.env, REDIS_URL: url } };
    const printed = await outputOf(process.execPath, ['--input-type=module', '-e', code], options);
    expect(printed.trimEnd().split('\n')).toEqual(code.match(/(?<=^console.*; \/\/ ).*/gm));
  });

  it('work for every command that takes --redis, and show Redis no key or value', async () => {
    const server = await redisServer(onTestFinished, { password: 'hunter2' });
    const tap = await tapped(server.socket, onTestFinished);
    const options = { env: { ...process.env, BLINDSUM_REDIS_PASSWORD: 'hunter2' } };
    const redis = ['--redis', `redis://127.0.0.1:${tap.port}`];
    const only = await worker(`redis://:hunter2@127.0.0.1:${tap.port}`);

    writeFileSync(at('k.key'), toText(secretKey.toBytes()));
    writeFileSync(at('k.pub'), toText(publicKey.toBytes()));
    const csv = 'n\n5000000000\n-3\n';
    await run(['encrypt', '--key', 'k.pub', '--out', 'box'], { input: csv });
    expect(await run(['decrypt', '--key', 'k.key', ...redis, 'box'], options)).toBe(csv);
    const decrypting = ['decrypt', '--key', 'k.key', '--table', 'slow.table', '--min', '0'];
    const miss = await blindsum([...decrypting, '--max', '99', ...redis, 'box'], options);
    expect(miss.stderr).toMatch(/OUT_OF_RANGE.*to the workers as --table/);

    await run(
      ['table', '--bits', '36', '--build-steps', String(2 ** 22), '--out', 't', ...redis],
      options,
    );
    expect(Buffer.compare(readFileSync(at('t')), table.toBytes())).toBe(0);
    await only.printed(/"kind":"piece"/);

    await makeBallotBox(at('urn'), parties.election);
    writeFileSync(at('ballot'), toText(ballots[0]));
    expect(await run(['election', 'cast', '--box', 'urn', 'ballot', ...redis], options)).toMatch(
      /ballot,cast/,
    );
    await parties.box.castMany(ballots.slice(0, 3));
    const { closed, shares, record } = await finishElection(parties);
    writeFileSync(at('closed'), closed);
    writeFileSync(at('shares'), shares.map(toText).join('\n'));
    await run(['election', 'tally', 'closed', 'shares', '--out', 'record', ...redis], options);
    expect(readFileSync(at('record'), 'utf8')).toBe(record);
    const verified = JSON.parse(
      await run(['election', 'verify', 'record', '--json', ...redis], options),
    );
    expect(verified.questions[0].totals.slice(0, 4)).toEqual([1, 2, 3, 3]);
    await only.printed(/("kind":"ballots".*){3}/s);

    const config = { key: 'k.key', redis: { env: 'URL' }, workerKey: { env: 'SHARED' } };
    writeFileSync(at('config'), JSON.stringify(config));
    const env = { ...options.env, URL: redis[1], SHARED: WORKER_KEY, BLINDSUM_WORKER_KEY: '' };
    expect(await run(['serve', '--config', 'config', '--check'], { env })).toMatch(
      /elgamal, 46 bits/,
    );

    expect(shows(tap.received(), secretKey.unmask(publicKey.encrypt(5e9)).subarray(1))).toBe(false);
    expect(shows(tap.received(), 'hunter2')).toBe(true);
    expect(shows(tap.received(), secretKey.components().scalar)).toBe(false);
    only.child.kill('SIGTERM');
    expect(JSON.stringify(await only.ended)).not.toMatch(/hunter2|5000000000/);
  });
});
