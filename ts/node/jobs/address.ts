// Where Redis is. A URL may hold a password, so no message repeats one.
import { asCount, wrongType } from '../../runtime/arguments.js';
import { BlindsumError } from '../../runtime/errors.js';

/** How to reach Redis. */
export interface RedisOptions {
  /**
   * `redis://user:password@host:6379/0`, `rediss://…` for TLS, or `unix:///path`. The password's
   * default is `BLINDSUM_REDIS_PASSWORD`.
   */
  redis: string;
  /** How long a call waits for Redis to come back, or for a worker to come. Default: 15. */
  redisWaitSeconds?: number | undefined;
}

export const REDIS_OPTIONS = ['redis', 'redisWaitSeconds'] as const;

/** For what can do without Redis. */
export type MaybeRedis = { [Name in keyof RedisOptions]?: RedisOptions[Name] | undefined };

export interface Address {
  /** Fit to be shown. */
  name: string;
  place: { host: string; port: number; tls?: { servername?: string } } | { path: string };
  login: { username: string; password: string; db: number };
}

export const DEFAULT_WAIT_SECONDS = 15;
const MAX_SECONDS = 86_400;
const DEFAULT_PORT = 6379;

function parse(url: URL): Address | undefined {
  const { protocol, hostname, host, pathname, search, hash } = url;
  const login = {
    username: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password) || (process.env.BLINDSUM_REDIS_PASSWORD ?? ''),
    db: 0,
  };
  if (search || hash || pathname.includes('@')) return undefined;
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

export function readAddress(text: unknown): Address {
  if (typeof text !== 'string') throw wrongType('redis', 'a URL, as a string', text);
  try {
    const address = parse(new URL(text));
    if (address) return address;
  } catch {
    // Its error holds the whole URL.
  }
  throw new BlindsumError(
    'INVALID_ARGUMENT',
    'The URL of Redis must be like redis://host:6379/0, rediss://host or unix:///path. Write any of @ / ? # % in a password as %40 and so on, or put it in BLINDSUM_REDIS_PASSWORD.',
  );
}

export const asSeconds = (value: unknown, name: string): number =>
  asCount(value, name, 1, MAX_SECONDS);

export const waitSecondsOf = ({ redisWaitSeconds }: MaybeRedis): number =>
  asSeconds(redisWaitSeconds ?? DEFAULT_WAIT_SECONDS, 'redisWaitSeconds');

/** The options, checked, or nothing if they name no Redis. */
export function redisIn(options: MaybeRedis): RedisOptions | undefined {
  const { redis, redisWaitSeconds } = options;
  if (redis === undefined) {
    if (redisWaitSeconds === undefined) return undefined;
    throw new BlindsumError('INVALID_ARGUMENT', 'redisWaitSeconds needs the URL of Redis too.');
  }
  readAddress(redis);
  return { redis, redisWaitSeconds: waitSecondsOf(options) };
}
