// The worker's end of every kind of job: it announces itself with an offer, takes jobs from BullMQ,
// and publishes each reply to its caller, so that Redis stores no result.
import { randomUUID } from 'node:crypto';
import type { Job, Worker } from 'bullmq';
import type { DlogTable } from '../../dlog/table.js';
import type { ServiceLog } from '../../http/logger.js';
import type { CallOptions } from '../../runtime/activity.js';
import { settings } from '../../runtime/settings.js';
import { DEFAULT_WAIT_SECONDS, type RedisOptions } from './address.js';
import { Performer } from './performer.js';
import {
  COMMON_QUEUES,
  isSearch,
  type JobMessage,
  type JobReply,
  type Offer,
  recordOf,
} from './protocol.js';
import { endsWithin, RedisConnection } from './redis-connection.js';

const LONGEST_BEAT_MS = 500;
const RETRY_MS = 200;
/** How long closing waits for running jobs to end, and then again for BullMQ to stop. */
const CLOSING_MS = 700;

interface RunningJob {
  id: string;
  channel: string;
  controller: AbortController;
}

export class Consumer {
  readonly #stallMs: number;
  readonly #log: ServiceLog;
  readonly #running = new Set<RunningJob>();
  #connection!: RedisConnection;
  #workers: Worker[] = [];
  #offer = '';
  #timer: NodeJS.Timeout | undefined;
  #isBeating = false;
  #isConnected = true;
  #isClosing = false;

  private constructor(stallMs: number, log: ServiceLog) {
    this.#stallMs = stallMs;
    this.#log = log;
  }

  static async open(
    options: RedisOptions & CallOptions,
    stallMs: number,
    log: ServiceLog,
  ): Promise<Consumer> {
    const own = new Consumer(stallMs, log);
    own.#connection = await RedisConnection.open(options, {
      channel: (pool) => pool.cancelChannel,
      onMessage(id) {
        for (const job of own.#running) if (job.id === id) job.controller.abort();
      },
      isBackground: false,
      seconds: DEFAULT_WAIT_SECONDS,
      signal: options.signal,
    });
    own.#connection.redis.on('close', () => own.#setConnected(false));
    return own;
  }

  /** Takes jobs from now on. */
  async start(tables: ReadonlyMap<string, DlogTable>): Promise<void> {
    const connection = this.#connection;
    const performer = new Performer(tables);
    // One more than the threads, so that they have work while a reply is under way.
    const offer: Offer = {
      id: randomUUID(),
      slots: settings.threads + 1,
      tables: [...tables.keys()],
    };
    const options = {
      ...connection.queueOptions,
      concurrency: offer.slots,
      lockDuration: this.#stallMs,
      stalledInterval: this.#stallMs / 2,
      runRetryDelay: RETRY_MS,
      // A job that Redis has evicted has lost its own options, which say the same.
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
    };
    const queues = [...COMMON_QUEUES, ...offer.tables];
    connection.redis.setMaxListeners(0); // each queue listens
    this.#workers = queues.map((name) =>
      new connection.bullmq.Worker(name, (job) => this.#process(job, performer), options)
        .on('error', (cause) => this.#warn(cause))
        .on('stalled', () => this.#log.warn({}, 'job taken over')),
    );
    this.#offer = connection.pool.seal('offer', offer);
    await connection.within(DEFAULT_WAIT_SECONDS, this.#beat());
    const beat = (): unknown => this.#beat().catch((cause) => this.#warn(cause));
    this.#timer = setInterval(beat, Math.min(this.#stallMs / 4, LONGEST_BEAT_MS));
  }

  /** Stops taking jobs. Those that do not end soon are dropped, and their callers send them again. */
  async close(): Promise<void> {
    this.#isClosing = true;
    clearInterval(this.#timer);
    const stopped = Promise.allSettled([
      this.#connection.redis.zrem(this.#connection.pool.offersKey, this.#offer),
      this.#connection.redis.del(this.#eventStreams),
      ...this.#workers.map((worker) => worker.close(!this.#isConnected)),
    ]);
    await endsWithin(CLOSING_MS, stopped);
    for (const { controller } of this.#running) controller.abort();
    await endsWithin(CLOSING_MS, stopped);
    this.#connection.close();
  }

  /** The keys of BullMQ's event streams. Nothing reads them, and their times betray values' sizes. */
  get #eventStreams(): string[] {
    return this.#workers.map((worker) => worker.toKey('events'));
  }

  #setConnected(isConnected: boolean): void {
    if (isConnected === this.#isConnected || this.#isClosing) return;
    this.#isConnected = isConnected;
    if (isConnected) this.#log.info({}, 'redis back');
    else this.#log.error({}, 'redis lost');
  }

  #warn(cause: unknown): void {
    if (this.#isConnected && !this.#isClosing)
      this.#log.warn({ reason: this.#connection.failure(cause).reason }, 'redis failed');
  }

  async #hasSubscriber(channel: string): Promise<boolean> {
    const [, listeners] = await this.#connection.redis.pubsub('NUMSUB', channel);
    return Number(listeners) > 0;
  }

  /** Renews the offer, forgets past jobs, and stops the jobs whose callers have gone. */
  async #beat(): Promise<void> {
    if (this.#isBeating) return;
    this.#isBeating = true;
    const { redis, pool } = this.#connection;
    try {
      const now = await this.#connection.heartbeat();
      this.#setConnected(true);
      if (this.#isClosing) return;
      await redis.zadd(pool.offersKey, now + this.#stallMs, this.#offer);
      await redis.del(this.#eventStreams);
      for (const { channel, controller } of [...this.#running])
        if (!(await this.#hasSubscriber(channel))) controller.abort();
    } finally {
      this.#isBeating = false;
    }
  }

  async #process({ data }: Job<unknown>, performer: Performer): Promise<void> {
    const { redis, pool } = this.#connection;
    const message = pool.open<JobMessage>('job', data);
    if (!message) return this.#log.warn({}, 'job unreadable');
    const { id, caller, kind, input } = message;
    const job = { id, channel: pool.replyChannel(caller), controller: new AbortController() };
    const { signal } = job.controller;
    this.#running.add(job);
    try {
      if (!(await this.#hasSubscriber(job.channel))) return this.#log.debug({}, 'job dropped');
      this.#log.debug({}, 'job started');
      const reply: JobReply = await performer.perform(kind, input, signal).then(
        (output) => ({ id, output }),
        (error) => ({ id, error: recordOf(error) }),
      );
      if (signal.aborted) return this.#log.debug({}, 'job dropped');
      // A search's values are shorter than its points, so padding to this length hides their digits.
      const length = isSearch(kind) ? JSON.stringify(message).length : 0;
      await redis.publish(job.channel, pool.seal('reply', reply, length));
      if ('error' in reply) this.#log.warn({ code: reply.error.code }, 'job failed');
      else this.#log.debug({ kind }, 'job done');
    } catch (cause) {
      this.#warn(cause);
    } finally {
      this.#running.delete(job);
    }
  }
}
