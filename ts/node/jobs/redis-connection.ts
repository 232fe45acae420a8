// The connections to Redis of a caller or a worker, which reconnect by themselves once made.
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import type * as BullMq from 'bullmq';
import type * as IoRedis from 'ioredis';
import { unlessAborted } from '../../runtime/abort.js';
import { type BlindsumError, describeCause, unavailable } from '../../runtime/errors.js';
import { importOnDemand } from '../on-demand.js';
import { type RedisAddress, type RedisOptions, readAddress } from './address.js';
import { Pool } from './pool.js';
import { workerKeyOf } from './worker-key.js';

const RETRY_MS = 200;
/** A connection that leaves a command unanswered for this long is made afresh. */
const SILENCE_MS = 30_000;
/** What ioredis's `reconnectOnError` returns to have the failed command sent again. */
const RECONNECT_AND_RESEND = 2;
/** How a replica refuses a write. */
const REPLICA_REFUSAL = /\b(?:READONLY|MASTERDOWN)\b/;

const USE_PRIMARY = 'Give a URL that leads to the primary.';

/** The fix for a failure, chosen by the words that Redis used. */
function hintFor(words: string): string {
  if (/\bNOPERM\b|\bACL\b/.test(words))
    return 'Its user needs the channels as well as the keys: ACL SETUSER NAME ~blindsum:* &blindsum:* +@all -@dangerous +info';
  if (REPLICA_REFUSAL.test(words)) return USE_PRIMARY;
  return 'Check the server, its URL and its password.';
}

interface Libraries {
  bullmq: typeof BullMq;
  ioredis: typeof IoRedis;
}

function load<Name extends keyof Libraries>(name: Name): Promise<Libraries[Name]> {
  const problem = `Work through Redis needs two optional packages, and ${name} did not load.`;
  return importOnDemand(name, problem, 'Run "npm install bullmq ioredis".');
}

/** Whether `work` has ended in time, well or badly. The wait holds the process open. */
export async function endsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  const ended = Promise.allSettled([work]).then(() => true);
  return Promise.race([ended, late]).finally(() => clearTimeout(timer));
}

/**
 * A connector that lets the process end, whether Redis is there or not. It pauses before each retry
 * itself, because a pause that `retryStrategy` asks for would hold the process open.
 */
function backgroundConnector(
  ioredis: typeof IoRedis,
  { place }: RedisAddress,
  mayRetry: () => boolean,
): new () => IoRedis.AbstractConnector {
  return class extends ioredis.AbstractConnector {
    constructor() {
      super(0);
    }

    override async connect(): Promise<Socket> {
      if (this.stream) {
        await sleep(RETRY_MS, undefined, { ref: false });
        if (!mayRetry()) throw new Error('Connection is closed.');
      }
      this.stream = 'tls' in place ? connectTls({ ...place, ...place.tls }) : connect(place);
      return this.stream.unref();
    }
  };
}

interface ConnectOptions {
  /** The channel to subscribe to. */
  channel(pool: Pool): string;
  onMessage(text: string, pool: Pool): void;
  /** Whether the process may end while the connection is open. */
  isBackground: boolean;
  /** How long Redis has to answer the first time. */
  seconds: number;
  signal: AbortSignal | undefined;
}

export class RedisConnection {
  readonly bullmq: typeof BullMq;
  readonly redis: IoRedis.Redis;
  readonly pool: Pool;
  readonly #subscriber: IoRedis.Redis;
  readonly #channel: string;
  readonly #address: RedisAddress;
  #retries = false;
  /** True from a replica's refusal until the next write that succeeds. */
  #isDemoted = false;

  private constructor(
    address: RedisAddress,
    pool: Pool,
    { channel, isBackground }: ConnectOptions,
    { bullmq, ioredis }: Libraries,
  ) {
    this.bullmq = bullmq;
    this.pool = pool;
    this.#channel = channel(pool);
    this.#address = address;
    // BullMQ stops listening to its copies before they stop retrying, and ioredis would print that.
    class Client extends ioredis.Redis {
      override duplicate(...options: Parameters<IoRedis.Redis['duplicate']>) {
        return super.duplicate(...options).on('error', () => {});
      }
    }
    this.redis = new Client({
      ...address.place,
      ...address.login,
      protocol: 2,
      lazyConnect: true,
      maxRetriesPerRequest: null,
      socketTimeout: SILENCE_MS,
      disconnectTimeout: 0,
      ...(isBackground && {
        Connector: backgroundConnector(ioredis, address, () => this.#retries),
      }),
      retryStrategy: () => (this.#retries ? (isBackground ? 0 : RETRY_MS) : null),
      // After a failover, a new connection to the same address finds the new primary.
      reconnectOnError: ({ message }) => {
        if (!this.#retries || !REPLICA_REFUSAL.test(message)) return false;
        this.#isDemoted = true;
        return RECONNECT_AND_RESEND;
      },
    });
    this.#subscriber = this.redis.duplicate();
    // A replica refuses a subscriber nothing, so that connection has to follow this one.
    this.redis.on('ready', () => {
      if (this.#isDemoted && this.#subscriber.status !== 'reconnecting')
        this.#subscriber.disconnect(true);
    });
  }

  /** Connects without retrying, so that a wrong address, password or ACL is reported at once. */
  static async open(options: RedisOptions, opening: ConnectOptions): Promise<RedisConnection> {
    const { onMessage, seconds, signal } = opening;
    const address = readAddress(options.redis);
    const libraries = { bullmq: await load('bullmq'), ioredis: await load('ioredis') };
    const pool = new Pool(await workerKeyOf(options.workerKey), address.login.db);
    const connection = new RedisConnection(address, pool, opening, libraries);
    const clients = [connection.redis, connection.#subscriber];
    const connected = new Promise((resolve, reject) => {
      for (const client of clients) client.on('error', reject);
      connection.#subscriber.on('message', (_, text) => onMessage(text, pool));
      Promise.all(clients.map((client) => client.connect()))
        .then(() => connection.heartbeat())
        .then(resolve, reject);
    });
    try {
      await connection.within(seconds, connected, signal);
    } catch (error) {
      connection.close();
      throw error;
    }
    connection.#retries = true;
    return connection;
  }

  get name(): string {
    return this.#address.name;
  }

  /** BullMQ's check of the server is off: it warns of eviction, but evicted jobs are resent. */
  get queueOptions(): BullMq.QueueOptions {
    return { connection: this.redis, prefix: this.pool.prefix, skipVersionCheck: true };
  }

  /**
   * Drops the offers that have lapsed, and so ends only once Redis takes writes and the channel is
   * heard. It gives the time in milliseconds, on the one clock that all machines share.
   */
  async heartbeat(): Promise<number> {
    const [[seconds, micros]] = await Promise.all([
      this.redis.time(),
      this.#subscriber.subscribe(this.#channel),
    ]);
    const now = 1000 * Number(seconds) + Math.floor(Number(micros) / 1000);
    await this.redis.zremrangebyscore(this.pool.offersKey, '-inf', now);
    this.#isDemoted = false;
    return now;
  }

  /** Waits for work on Redis. It throws if Redis fails, or takes longer than `seconds`. */
  async within(seconds: number, work: Promise<unknown>, signal?: AbortSignal): Promise<void> {
    const outcome = unlessAborted(work.catch(this.rethrow), signal);
    if (!(await endsWithin(1000 * seconds, outcome))) throw this.silence(seconds);
    await outcome;
  }

  readonly rethrow = (cause: unknown): never => {
    throw this.failure(cause);
  };

  /** The error for a failure of Redis. It drops the cause, which may quote a password or a job. */
  failure(cause: unknown, hint?: string): BlindsumError {
    const { password } = this.#address.login;
    const told = describeCause(cause) || String(Object(cause).code);
    // Redis quotes the arguments of a command that it does not know.
    const words = told.replace(/,? with args beginning with.*/s, '').replace(/\.$/, '');
    const problem = `Could not use Redis at ${this.name}: ${password ? words.replaceAll(password, '…') : words}.`;
    return unavailable(problem, hint ?? hintFor(words));
  }

  /** The error for a Redis that has not served for this long. */
  silence(seconds: number): BlindsumError {
    return this.#isDemoted
      ? this.failure(`it has been a READONLY replica for ${seconds} s`, USE_PRIMARY)
      : this.failure(`it has not answered for ${seconds} s`);
  }

  close(): void {
    this.#retries = false;
    this.redis.disconnect();
    this.#subscriber.disconnect();
  }
}
