// The connections to Redis of a caller or a worker, which come back by themselves once made.
import type * as BullMq from 'bullmq';
import type { Redis } from 'ioredis';
import { unlessAborted } from '../../runtime/abort.js';
import { BlindsumError, describeCause } from '../../runtime/errors.js';
import { type Address, type RedisOptions, readAddress } from './address.js';
import { Pool } from './pool.js';
import { workerKeyOf } from './worker-key.js';

const RETRY_MS = 200;
/** A connection that owes an answer for this long is made afresh. */
const SILENCE_MS = 30_000;
/** An answer to ioredis's `reconnectOnError`. */
const RECONNECT_AND_RESEND = 2;
/** How a replica refuses a write. */
const OF_A_REPLICA = /\b(?:READONLY|MASTERDOWN)\b/;

/** The fix for a failure, by its words. */
function adviceOn(words: string): string {
  if (/\bNOPERM\b|\bACL\b/.test(words))
    return 'Its user needs the channels as well as the keys: ACL SETUSER NAME ~blindsum:* &blindsum:* +@all -@dangerous +info';
  if (OF_A_REPLICA.test(words)) return 'Give a URL that leads to the primary.';
  return 'Check the server, its URL and its password.';
}

interface Libraries {
  bullmq: typeof BullMq;
  ioredis: { Redis: typeof Redis };
}

/** The name is no literal, so that bundlers do not look for what may not be installed. */
async function load<Name extends keyof Libraries>(name: Name): Promise<Libraries[Name]> {
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
  } catch (cause) {
    const problem = `Work through Redis needs two optional packages, and ${name} did not load.`;
    const hint = 'Run "npm install bullmq ioredis".';
    throw new BlindsumError('UNAVAILABLE', problem, { hint, cause });
  }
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

interface Opening {
  /** The one that it listens to. */
  channel(pool: Pool): string;
  onMessage(text: string, pool: Pool): void;
  seconds: number;
  signal: AbortSignal | undefined;
}

export class Link {
  readonly bullmq: typeof BullMq;
  readonly redis: Redis;
  readonly pool: Pool;
  readonly #subscriber: Redis;
  readonly #channel: string;
  readonly #address: Address;
  #retries = false;
  /** From a replica's refusal until the next write that succeeds. */
  #isDemoted = false;

  private constructor(
    address: Address,
    pool: Pool,
    channel: string,
    { bullmq, ioredis }: Libraries,
  ) {
    this.bullmq = bullmq;
    this.pool = pool;
    this.#channel = channel;
    this.#address = address;
    this.redis = new ioredis.Redis({
      ...address.place,
      ...address.login,
      protocol: 2,
      lazyConnect: true,
      maxRetriesPerRequest: null,
      socketTimeout: SILENCE_MS,
      disconnectTimeout: 0,
      retryStrategy: () => (this.#retries ? RETRY_MS : null),
      // After a failover, a new connection to the same address finds the new primary.
      reconnectOnError: ({ message }) => {
        if (!this.#retries || !OF_A_REPLICA.test(message)) return false;
        this.#isDemoted = true;
        return RECONNECT_AND_RESEND;
      },
    });
    // BullMQ stops listening to its copies before they stop retrying, and ioredis would print that.
    const duplicate = this.redis.duplicate.bind(this.redis);
    Object.assign(this.redis, {
      duplicate: (...args: Parameters<typeof duplicate>) =>
        duplicate(...args).on('error', () => {}),
    });
    this.#subscriber = this.redis.duplicate();
    // A replica refuses a subscriber nothing, so that connection has to follow this one.
    this.redis.on('ready', () => {
      if (this.#isDemoted && this.#subscriber.status !== 'reconnecting')
        this.#subscriber.disconnect(true);
    });
  }

  /** The first attempt must succeed, so that a wrong address, password or ACL is told at once. */
  static async open(options: RedisOptions, opening: Opening): Promise<Link> {
    const { channel, onMessage, seconds, signal } = opening;
    const address = readAddress(options.redis);
    const libraries = { bullmq: await load('bullmq'), ioredis: await load('ioredis') };
    const pool = new Pool(await workerKeyOf(options.workerKey), address.login.db);
    const link = new Link(address, pool, channel(pool), libraries);
    const clients = [link.redis, link.#subscriber];
    const connected = new Promise((resolve, reject) => {
      for (const client of clients) client.on('error', reject);
      link.#subscriber.on('message', (_, text) => onMessage(text, pool));
      Promise.all(clients.map((client) => client.connect()))
        .then(() => link.heartbeat())
        .then(resolve, reject);
    }).catch((cause) => Promise.reject(link.failure(cause)));
    try {
      const outcome = unlessAborted(connected, signal);
      if (!(await endsWithin(1000 * seconds, outcome))) throw link.silence(seconds);
      await outcome;
    } catch (error) {
      link.close();
      throw error;
    }
    link.#retries = true;
    return link;
  }

  get name(): string {
    return this.#address.name;
  }

  /** BullMQ's check of the server prints advice on eviction, but an evicted job is sent again. */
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

  /** It does not keep the cause, which may hold the arguments of AUTH, or a job. */
  failure(cause: unknown): BlindsumError {
    const { password } = this.#address.login;
    const told = describeCause(cause) || String(Object(cause).code);
    // Redis quotes the arguments of a command that it does not know.
    const words = told.replace(/,? with args beginning with.*/s, '').replace(/\.$/, '');
    return new BlindsumError(
      'UNAVAILABLE',
      `Could not use Redis at ${this.name}: ${password ? words.replaceAll(password, '…') : words}. ${adviceOn(words)}`,
    );
  }

  silence(seconds: number): BlindsumError {
    const fault = this.#isDemoted ? 'been a READONLY replica' : 'not answered';
    return this.failure(`it has ${fault} for ${seconds} s`);
  }

  /** Lets the process end, whether Redis is there or not. */
  unref(): void {
    for (const client of [this.redis, this.#subscriber]) {
      client.on('connect', () => client.stream.unref()).stream.unref();
      // No public call reaches this timer, and retrying by hand would drop the waiting commands.
      // tests/node/workers.slow.test.ts fails if ioredis renames it.
      client.on('reconnecting', () => Reflect.get(client, 'reconnectTimeout')?.unref());
    }
  }

  close(): void {
    this.#retries = false;
    this.redis.disconnect();
    this.#subscriber.disconnect();
  }
}
