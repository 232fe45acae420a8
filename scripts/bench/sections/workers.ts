// Two single-thread `blindsum worker` processes against one, behind a redis-server on this machine.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { connectWorkers, saveTable, type Workers } from 'blindsum/node';
import { BallotBox, memoryLog } from 'blindsum/voting';
import { RedisServer } from '../../redis.js';
import { killed, printedBy, ROOT } from '../../run.js';
import { printScaling, THREAD_HEADINGS } from '../comparison.js';
import { allBallots, openElection } from '../election.js';
import { printSkipped, printTable } from '../report.js';
import { expectSame, median, repeat, sized } from '../timing.js';

const ROUNDS = 3;
const BULK = { bits: 40, maxBytes: 11e6, values: 80 };
const LONG = { bits: 46, maxBytes: 11e6 };
const BUILD = { bits: 40, maxBytes: 2e6, buildSteps: 2 ** 24 };
const BALLOTS = 800;
const BOXES = 10;

type Trial = (workers: Workers) => Promise<void>;

async function trials(): Promise<Record<string, Trial>> {
  const { publicKey, secretKey } = await generateKeys();
  const values = repeat(sized(BULK.values, 4)).map(() => BigInt(randomInt(1 - 2 ** 40, 2 ** 40)));
  const ciphertexts = await publicKey.encryptMany(values);
  const far = 3n * 2n ** 43n + 12_345n;
  const parties = await openElection(sized(BALLOTS, 10));
  const ballots = await allBallots(parties);
  return {
    async [`decrypting ${BULK.values} values of ${BULK.bits} bits`](workers) {
      const table = await workers.table({ bits: BULK.bits });
      expectSame(String(await secretKey.decryptMany(ciphertexts, { table })), String(values));
    },
    async 'one search for a value of 45 bits'(workers) {
      const table = await workers.table({ bits: LONG.bits });
      expectSame(await secretKey.decrypt(publicKey.encrypt(far), { table }), far);
    },
    async [`casting ${BALLOTS} ballots in each of ${BOXES} boxes`](workers) {
      const fill = async (): Promise<void> => {
        const box = await BallotBox.open(parties.election, memoryLog(), { workers });
        await box.castMany(ballots);
        expectSame(box.size, ballots.length);
      };
      await Promise.all(repeat(BOXES).map(fill));
    },
    async 'building a kangaroo table in 2^24 steps'(workers) {
      const table = await DlogTable.create({ ...BUILD, workers });
      expectSame(await secretKey.decrypt(ciphertexts[0] as Uint8Array, { table }), values[0]);
      table.dispose();
    },
  };
}

async function compare(teams: Workers[]): Promise<void> {
  const all = await trials();
  printTable('Workers', THREAD_HEADINGS);
  for (const [name, trial] of Object.entries(all)) {
    const samples = teams.map((): number[] => []);
    for (const _ of repeat(sized(ROUNDS, 1))) {
      for (const [team, workers] of teams.entries()) {
        const start = performance.now();
        await trial(workers);
        samples[team]?.push(performance.now() - start);
      }
    }
    const [one = 0, two = 0] = samples.map(median);
    printScaling(name, one, two);
  }
}

export async function workers(): Promise<void> {
  if (spawnSync('redis-server', ['--version']).error)
    return printSkipped('Workers', 'redis-server is not on PATH');
  const folder = mkdtempSync(join(tmpdir(), 'blindsum-bench-'));
  const servers: RedisServer[] = [];
  const children: ChildProcess[] = [];
  const teams: Workers[] = [];
  const workerKey = randomBytes(32).toString('hex');
  try {
    const paths: string[] = [];
    for (const { bits, maxBytes } of [BULK, LONG]) {
      const table = await DlogTable.create({ bits, maxBytes });
      paths.push(join(folder, `${bits}.table`));
      await saveTable(table, paths.at(-1) as string);
      table.dispose();
    }
    // Each team has a Redis of its own, so that they can take turns.
    for (const size of [1, 2]) {
      const server = new RedisServer();
      servers.push(server);
      const { url } = await server.start();
      const args = [
        join(ROOT, 'dist/node/cli/main.js'),
        'worker',
        '--redis',
        url,
        '--threads',
        '1',
      ];
      for (const _ of repeat(size)) {
        const child = spawn(process.execPath, [...args, '--table', ...paths], {
          stdio: ['ignore', 'pipe', 'ignore'],
          env: { ...process.env, BLINDSUM_WORKER_KEY: workerKey },
        });
        children.push(child);
        await printedBy(child, /^Ready/);
      }
      teams.push(await connectWorkers({ redis: url, workerKey }));
    }
    await compare(teams);
  } finally {
    await Promise.all([...teams.map((team) => team.close()), ...children.map(killed)]);
    await Promise.all(servers.map((server) => server.close()));
    rmSync(folder, { recursive: true });
  }
}
