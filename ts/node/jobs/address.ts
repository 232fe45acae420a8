// Where Redis is. A URL may hold a password, so no message repeats one.
import { isLoopback } from '../../core/loopback.js';
import { asCount, wrongType } from '../../runtime/arguments.js';
import { invalid, phrase } from '../../runtime/errors.js';
import { asWorkerKey } from './worker-key.js';

/** How to reach Redis. */
export interface RedisOptions {
  /**
   * The URL of Redis: `rediss://user:password@host:6379/0`, or `unix:///path`. `redis://…` has no
   * TLS, so beyond loopback it must end in `?tls=off`. The password's default is
   * `BLINDSUM_REDIS_PASSWORD`.
   */
  redis: string;
  /**
   * A secret of 32 characters or more, the same for callers and their workers, that encrypts and
   * authenticates their messages. Default: `BLINDSUM_WORKER_KEY`, or else the key in
   * `~/.blindsum-worker-key`, which is made on first use.
   */
  workerKey?: string | undefined;
  /** How many seconds a call waits for Redis to come back, or for a worker to come. Default: 15. */
  redisWaitSeconds?: number | undefined;
}

export const REDIS_OPTIONS = ['redis', 'workerKey', 'redisWaitSeconds'] as const;

/** The options of Redis, for a call that can also do without it. */
export type MaybeRedis = { [Name in keyof RedisOptions]?: RedisOptions[Name] | undefined };

export interface RedisAddress {
  /** The host or the socket's path, without the password, for messages. */
  name: string;
  place: { host: string; port: number; tls?: { servername?: string } } | { path: string };
  login: { username: string; password: string; db: number };
}

export const DEFAULT_WAIT_SECONDS = 15;
const MAX_SECONDS = 86_400;
const DEFAULT_PORT = 6379;
const NO_TLS = '?tls=off';

/** The address in a URL, or `undefined` for a URL of another form. It may also throw. */
function parse(text: string): RedisAddress | undefined {
  const url = new URL(text);
  const { protocol, hostname, host, pathname, search, hash } = url;
  const login = {
    username: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password) || (process.env.BLINDSUM_REDIS_PASSWORD ?? ''),
    db: 0,
  };
  if (hash || pathname.includes('@')) return undefined;
  if (search && (search !== NO_TLS || protocol !== 'redis:')) return undefined;
  if (protocol === 'unix:') {
    const path = decodeURIComponent(pathname);
    return !host && path.startsWith('/') ? { name: path, place: { path }, login } : undefined;
  }
  if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d{0,9})?$/.test(pathname))
    return undefined;
  const isName = /^(?!\[|[\d.]+$)/.test(hostname);
  const place = {
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || DEFAULT_PORT),
    ...(protocol === 'rediss:' && { tls: isName ? { servername: hostname } : {} }),
  };
  return { name: host, place, login: { ...login, db: Number(pathname.slice(1)) } };
}

/** Parses and checks a URL of Redis, without connecting or looking up a name. */
export function readAddress(text: unknown): RedisAddress {
  if (typeof text !== 'string') throw wrongType('redis', 'a URL, as a string', text);
  let address: RedisAddress | undefined;
  try {
    address = parse(text);
  } catch {
    // That error is dropped, since it quotes the whole URL.
  }
  if (!address)
    throw invalid(
      'The URL of Redis must be like rediss://host:6379/0, redis://localhost or unix:///path.',
      'Write any of @ / ? # % in a password as %40 and so on, or put it in BLINDSUM_REDIS_PASSWORD.',
    );
  const { name, place } = address;
  if ('path' in place || place.tls || new URL(text).search === NO_TLS || isLoopback(place.host))
    return address;
  const problem = `Redis at ${name} is beyond loopback, and redis:// would send its password unencrypted.`;
  const hint = `Use rediss:// for TLS, or on a network that you trust, end the URL with ${NO_TLS}.`;
  throw invalid(problem, hint);
}

export const asSeconds = (value: unknown, name: string): number =>
  asCount(value, name, 1, MAX_SECONDS);

export const waitSecondsOf = ({ redisWaitSeconds }: MaybeRedis): number =>
  asSeconds(redisWaitSeconds ?? DEFAULT_WAIT_SECONDS, 'redisWaitSeconds');

/** The checked options of Redis, or `undefined` if they give no URL. */
export function redisIn(options: MaybeRedis): RedisOptions | undefined {
  const { redis, workerKey } = options;
  if (redis === undefined) {
    const stray = REDIS_OPTIONS.find((name) => options[name] !== undefined);
    if (!stray) return undefined;
    throw invalid(phrase`${[stray]} needs the URL of Redis too.`);
  }
  readAddress(redis);
  if (workerKey !== undefined) asWorkerKey(workerKey, 'workerKey');
  return { redis, workerKey, redisWaitSeconds: waitSecondsOf(options) };
}
