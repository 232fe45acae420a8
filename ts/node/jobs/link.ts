// The connections to Redis of a caller or a worker, which come back by themselves once made.
import type * as BullMq from 'bullmq';
import type { Redis } from 'ioredis';
import { unlessAborted } from '../../runtime/activity.js';
import { BlindsumError, describeCause } from '../../runtime/errors.js';
import type { Address } from './address.js';
import { PREFIX } from './protocol.js';

const RETRY_MS = 200;
/** A connection that owes an answer for this long is made afresh. */
const SILENCE_MS = 30_000;

interface Libraries {
  bullmq: typeof BullMq;
  ioredis: { Redis: typeof Redis };
}

/** The name is no literal, so that bundlers do not look for what may not be installed. */
async function load<Name extends keyof Libraries>(name: Name): Promise<Libraries[Name]> {
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
  } catch (cause) {
    const reason = `Work through Redis needs two optional packages, and ${name} did not load. Run "npm install bullmq ioredis".`;
    throw new BlindsumError('UNAVAILABLE', reason, { cause });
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
  channel: string;
  onMessage(text: string): void;
  seconds: number;
  signal: AbortSignal | undefined;
}

export class Link {
  readonly bullmq: typeof BullMq;
  readonly redis: Redis;
  readonly subscriber: Redis;
  readonly #address: Address;
  #retries = false;

  private constructor(address: Address, { bullmq, ioredis }: Libraries) {
    this.bullmq = bullmq;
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
    });
    // BullMQ stops listening to its copies before they stop retrying, and ioredis would print that.
    const duplicate = this.redis.duplicate.bind(this.redis);
    Object.assign(this.redis, {
      duplicate: (...args: Parameters<typeof duplicate>) =>
        duplicate(...args).on('error', () => {}),
    });
    this.subscriber = this.redis.duplicate();
  }

  /** The first attempt must succeed, so that a wrong address or password is told at once. */
  static async open(address: Address, opening: Opening): Promise<Link> {
    const link = new Link(address, {
      bullmq: await load('bullmq'),
      ioredis: await load('ioredis'),
    });
    const { channel, onMessage, seconds, signal } = opening;
    const { redis, subscriber } = link;
    const connected = new Promise((resolve, reject) => {
      for (const client of [redis, subscriber]) client.on('error', reject);
      subscriber.on('message', (_, text) => onMessage(text));
      Promise.all([redis.connect(), subscriber.connect()])
        .then(() => subscriber.subscribe(channel))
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

  /** BullMQ's check of the server prints advice on eviction, which loses no job here. */
  get queueOptions(): BullMq.QueueOptions {
    return { connection: this.redis, prefix: PREFIX, skipVersionCheck: true };
  }

  /** In milliseconds, on the one clock that all machines share. */
  async now(): Promise<number> {
    const [seconds, micros] = await this.redis.time();
    return 1000 * Number(seconds) + Math.floor(Number(micros) / 1000);
  }

  /** It does not keep the cause, which may hold the arguments of AUTH, or a job. */
  failure(cause: unknown): BlindsumError {
    const { password } = this.#address.login;
    const told = describeCause(cause) || String(Object(cause).code);
    // Redis quotes the arguments of a command that it does not know.
    const words = told.replace(/,? with args beginning with.*/s, '').replace(/\.$/, '');
    return new BlindsumError(
      'UNAVAILABLE',
      `Could not use Redis at ${this.name}: ${password ? words.replaceAll(password, '…') : words}. Check the server, its URL and its password.`,
    );
  }

  silence(seconds: number): BlindsumError {
    return this.failure(`it has not answered for ${seconds} s`);
  }

  /** Lets the process end, whether Redis is there or not. */
  unref(): void {
    for (const client of [this.redis, this.subscriber]) {
      client.on('connect', () => client.stream.unref()).stream.unref();
      // No public call reaches this timer, and retrying by hand would drop the waiting commands.
      // tests/large/workers.test.ts fails if ioredis renames it.
      client.on('reconnecting', () => Reflect.get(client, 'reconnectTimeout')?.unref());
    }
  }

  close(): void {
    this.#retries = false;
    this.redis.disconnect();
    this.subscriber.disconnect();
  }
}
