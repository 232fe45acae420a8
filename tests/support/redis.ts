import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Redis } from 'ioredis';
import { Pool } from '../../dist/node/jobs/pool.js';
import { RedisServer } from '../../scripts/redis.js';

export const WORKER_KEY = 'the key of the workers in these tests';
// For this process and its children, so that no test makes a key in the user's home folder.
process.env.BLINDSUM_WORKER_KEY = WORKER_KEY;
/** The names and the sealing of that key, in database 0. */
export const pool = new Pool(WORKER_KEY, 0);
/** Matches the keys of jobs and of their locks. */
export const JOB_KEYS = `${pool.prefix}:*-*-*-*-*`;

/** Has callers see a worker that never takes a job. */
export const offerIdleWorker = ({ admin }) =>
  admin.zadd(pool.offersKey, '+inf', pool.seal('offer', { id: 'idle', slots: 1, tables: [] }));

/** A log for `startWorker`, and the lines that it has taken. */
export function keptLog() {
  const lines = [];
  const note = (fields, msg) => lines.push({ msg, ...fields });
  const logged = (wanted) => lines.filter(({ msg }) => msg === wanted);
  return { log: { debug: note, info: note, warn: note, error: note }, lines, logged };
}

/** `later` is told how to stop it. `admin` is a client that comes back after a restart. */
export async function redisServer(later, { password, flags = [] } = {}) {
  const server = new RedisServer();
  later(() => server.close());
  await server.start(...flags, ...(password ? ['--requirepass', password] : []));
  const admin = new Redis({ path: server.socket, password, protocol: 2, retryStrategy: () => 50 });
  admin.on('error', () => {});
  later(() => admin.disconnect());
  return Object.assign(server, { admin });
}

/**
 * A port on loopback in front of a socket, which keeps every byte that is sent through it. After
 * `leadTo`, new connections go to another socket, and old ones stay where they are.
 */
export async function tapped(socket, later) {
  const connections = [];
  let target = socket;
  const proxy = createServer({ noDelay: true }, (client) => {
    const [server, chunks] = [connect(target), []];
    connections.push(chunks);
    client.on('data', (chunk) => chunks.push(chunk));
    client.pipe(server).pipe(client);
    for (const end of [client, server])
      end.on('error', () => {}).on('close', () => [client, server].map((one) => one.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  later(() => void proxy.close());
  return {
    port: proxy.address().port,
    received: () => Buffer.concat(connections.flat()),
    leadTo(next) {
      target = next;
    },
  };
}

/** One that was ours a moment ago. */
export async function closedPort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Whether bytes are in a stream: as they are, in hex, in decimal, or at any offset in base64. */
export function shows(stream, secret) {
  const bytes = Buffer.from(secret);
  const base64 = [0, 1, 2].map((skip) => bytes.subarray(skip).toString('base64').slice(0, -4));
  const decimal = String(BigInt(`0x${bytes.toString('hex')}`));
  return [bytes, bytes.toString('hex'), decimal, bytes.join(), ...base64].some((form) =>
    stream.includes(form),
  );
}
