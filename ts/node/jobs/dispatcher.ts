// The calling end of every kind of job.
//
// A job has no effect but its reply, and the caller keeps it until the first reply has come. So
// Redis need remember nothing: a job that it no longer has, and that was not answered, is sent
// again, and a second reply finds nobody waiting. BullMQ hands on the jobs of a worker that died.
import { randomUUID } from 'node:crypto';
import type { Queue } from 'bullmq';
import { aborted, unlessAborted } from '../../runtime/abort.js';
import { BlindsumError, unavailable } from '../../runtime/errors.js';
import { type RedisOptions, waitSecondsOf } from './address.js';
import {
  errorOf,
  type JobKind,
  type JobMessage,
  type JobReply,
  type Jobs,
  type Offer,
  queueOf,
  readOffer,
  takesFrom,
} from './protocol.js';
import { endsWithin, RedisConnection } from './redis-connection.js';

const BEAT_MS = 250;
/** Unanswered heartbeats before Redis counts as down. */
const SILENT_BEATS = 3;
/** A job counts as lost when it is missing twice. The first time, its reply may be on its way. */
const ABSENCES_OF_A_LOST_JOB = 2;
/** The most times that a job is sent, so that one that kills its workers comes to an end. */
const MAX_SENDS = 8;
/** BullMQ's states of a job that a worker has, or will take. */
const LIVE_STATES = ['prioritized', 'waiting', 'active'];
const MAX_CONCURRENCY = 128;
const LOWEST_PRIORITY = 2 ** 20;
const CLOSING_MS = 500;

/** Which worker is missing, and how to get one. */
interface MissingWorker {
  problem: string;
  hint: string;
}

/** A call's wait for a worker, or for a job. */
interface Wait {
  /** Is called with each new list of offers, and says whether one of them can serve this wait. */
  isServed(offers: readonly Offer[]): boolean;
  /** What to report if no worker comes in time. */
  missing: MissingWorker;
  /** Heartbeats are counted, not timed, so that a pause of this process is not blamed on Redis. */
  beatsUnserved: number;
  fail(error: unknown): void;
}

interface PendingJob {
  id: string;
  kind: JobKind;
  queue: Queue;
  /** A sealed `JobMessage`. */
  data: string;
  priority: number;
  sends: number;
  absences: number;
  sending?: Promise<void> | undefined;
  onReply?: (reply: JobReply) => void;
}

interface SendOptions {
  signal: AbortSignal | undefined;
  /** How many jobs its call has sent before. Low ranks go first, so short calls pass long ones. */
  rank: number;
}

export const NO_WORKER: MissingWorker = {
  problem: 'No worker with this worker key is there.',
  hint: 'Start one with "blindsum worker --redis URL", and give every machine the same BLINDSUM_WORKER_KEY and release of blindsum.',
};

const WORKERS_GONE: MissingWorker = {
  problem: 'The workers that can do this have gone.',
  hint: 'Start one, and try again.',
};

/** The id of the latest send. Each has its own, since BullMQ ignores an id that it has seen. */
const jobIdOf = ({ id, sends }: PendingJob): string => `${id}-${sends}`;

const closed = (): BlindsumError =>
  new BlindsumError('DISPOSED', 'The connection to the workers was closed.', 'Make a new one.');

export class Dispatcher {
  readonly #id = randomUUID();
  readonly #waitSeconds: number;
  readonly #queues = new Map<string, Queue>();
  readonly #waits = new Set<Wait>();
  readonly #pending = new Map<string, PendingJob>();
  readonly #withdrawals = new Set<Promise<unknown>>();
  #connection!: RedisConnection;
  #offers: readonly Offer[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** How many heartbeats the pending read of the offers has lasted, if one is pending. */
  #unansweredBeats: number | undefined;
  #sent = 0;
  #closing: Promise<void> | undefined;

  private constructor(waitSeconds: number) {
    this.#waitSeconds = waitSeconds;
  }

  static async open(options: RedisOptions, signal: AbortSignal | undefined): Promise<Dispatcher> {
    const seconds = waitSecondsOf(options);
    const own = new Dispatcher(seconds);
    own.#connection = await RedisConnection.open(options, {
      channel: (pool) => pool.replyChannel(own.#id),
      onMessage(text, pool) {
        const reply = pool.open<JobReply>('reply', text);
        if (reply) own.#pending.get(reply.id)?.onReply?.(reply);
      },
      isBackground: true, // only the timer holds the process open, and only while a call waits
      seconds,
      signal,
    });
    return own;
  }

  /** How many jobs a call should have under way, so that no worker of the queue idles. */
  concurrency(queue: string): number {
    const able = this.#offers.filter((offer) => takesFrom(offer, queue));
    return Math.min(2 * able.reduce((sum, { slots }) => sum + slots, 0) || 1, MAX_CONCURRENCY);
  }

  /** Waits until `pick` finds what it wants among the workers that are there now. */
  find<T>(
    pick: (offers: readonly Offer[]) => T | undefined,
    missing: MissingWorker,
    signal: AbortSignal | undefined,
  ): Promise<T> {
    return this.#wait<T>(missing, signal, (resolve) => {
      this.#readOffers();
      return (offers) => {
        const found = pick(offers);
        if (found !== undefined) resolve(found);
        return found !== undefined;
      };
    });
  }

  /** Runs one job, and gives its output unchecked. */
  async run<K extends JobKind>(
    kind: K,
    input: Jobs[K]['input'],
    { signal, rank }: SendOptions,
  ): Promise<unknown> {
    if (this.#closing) throw closed();
    const name = queueOf(kind, input);
    const id = `${this.#id}-${this.#sent++}`;
    const message: JobMessage = { id, caller: this.#id, kind, input };
    const job: PendingJob = {
      id,
      kind,
      queue: this.#queue(name),
      data: this.#connection.pool.seal('job', message),
      priority: Math.min(1 + rank, LOWEST_PRIORITY),
      sends: 0,
      absences: 0,
    };
    let isAnswered = false;
    this.#pending.set(job.id, job);
    try {
      return await this.#wait(WORKERS_GONE, signal, (resolve, reject) => {
        job.onReply = (reply) => {
          isAnswered = true;
          if ('error' in reply) reject(errorOf(reply.error));
          else resolve(reply.output);
        };
        const keepSent = (): void => {
          job.sending ??= this.#sendIfAbsent(job)
            .catch(reject)
            .finally(() => {
              job.sending = undefined;
            });
        };
        // What is sent to an absent Redis would pile up in memory.
        if (!this.#isDown) keepSent();
        return (offers) => {
          keepSent();
          return offers.some((offer) => takesFrom(offer, name));
        };
      });
    } finally {
      this.#pending.delete(job.id);
      if (!isAnswered && job.sends > 0) this.#withdraw(job);
    }
  }

  /** Ends waiting calls with `DISPOSED`, and takes their jobs back. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      for (const { fail } of this.#waits) fail(closed());
      await new Promise(setImmediate); // for their withdrawals to start
      await endsWithin(CLOSING_MS, Promise.allSettled(this.#withdrawals));
      this.#connection.close();
    })();
    return this.#closing;
  }

  get #isDown(): boolean {
    return (
      this.#connection.redis.status !== 'ready' || (this.#unansweredBeats ?? 0) >= SILENT_BEATS
    );
  }

  #queue(name: string): Queue {
    const { bullmq, queueOptions } = this.#connection;
    const queue =
      this.#queues.get(name) ?? new bullmq.Queue(name, queueOptions).on('error', () => {});
    this.#queues.set(name, queue);
    return queue;
  }

  async #wait<T>(
    missing: MissingWorker,
    signal: AbortSignal | undefined,
    start: (resolve: (value: T) => void, reject: Wait['fail']) => Wait['isServed'],
  ): Promise<T> {
    if (this.#closing) throw closed();
    if (signal?.aborted) throw aborted(signal);
    let wait!: Wait;
    try {
      const outcome = new Promise<T>((resolve, fail) => {
        wait = { missing, beatsUnserved: 0, fail, isServed: start(resolve, fail) };
        this.#waits.add(wait);
        this.#timer ??= setInterval(() => this.#beat(), BEAT_MS);
      });
      return await unlessAborted(outcome, signal);
    } finally {
      this.#waits.delete(wait);
      if (this.#waits.size === 0) {
        clearInterval(this.#timer);
        this.#timer = undefined;
      }
    }
  }

  #beat(): void {
    const [connection, seconds] = [this.#connection, this.#waitSeconds];
    if (this.#unansweredBeats !== undefined) this.#unansweredBeats++;
    for (const wait of this.#waits) {
      // Calls that come late in an outage do not each wait afresh.
      const beats = Math.max(++wait.beatsUnserved, this.#unansweredBeats ?? 0);
      if (beats * BEAT_MS <= 1000 * seconds) continue;
      const problem = `Waited ${seconds} s on Redis at ${connection.name}. ${wait.missing.problem}`;
      wait.fail(
        this.#isDown ? connection.silence(seconds) : unavailable(problem, wait.missing.hint),
      );
    }
    this.#readOffers();
  }

  /** Checks that replies can get through, reads the offers, and passes them to every wait. */
  async #readOffers(): Promise<void> {
    if (this.#unansweredBeats !== undefined) return;
    this.#unansweredBeats = 0;
    const connection = this.#connection;
    try {
      await connection.heartbeat();
      const { redis, pool } = connection;
      const sealed = await redis.zrangebyscore(pool.offersKey, '-inf', '+inf');
      this.#offers = sealed.flatMap((text) => readOffer(pool.open<Offer>('offer', text)));
      for (const wait of this.#waits) if (wait.isServed(this.#offers)) wait.beatsUnserved = 0;
    } catch (cause) {
      for (const { fail } of this.#waits) fail(connection.failure(cause));
    } finally {
      this.#unansweredBeats = undefined;
    }
  }

  /** Whether Redis still has a job's data and its queue's entry. It may evict either. */
  async #isQueued(queue: Queue, jobId: string): Promise<boolean> {
    const [hasData, state] = await Promise.all([
      this.#connection.redis.exists(queue.toKey(jobId)),
      queue.getJobState(jobId),
    ]);
    return hasData > 0 && LIVE_STATES.includes(state);
  }

  async #sendIfAbsent(job: PendingJob): Promise<void> {
    const { id, kind, queue, data, priority } = job;
    const { rethrow } = this.#connection;
    if (job.sends > 0) {
      const isThere = await this.#isQueued(queue, jobIdOf(job)).catch(rethrow);
      job.absences = isThere ? 0 : job.absences + 1;
      if (job.absences < ABSENCES_OF_A_LOST_JOB || !this.#pending.has(id)) return;
      await queue.remove(jobIdOf(job)).catch(rethrow); // whatever is left of it
    }
    if (job.sends === MAX_SENDS) {
      const hint =
        'See why the workers or Redis keep stopping, and whether Redis is at its maxmemory.';
      throw unavailable(`A job was lost ${MAX_SENDS} times.`, hint);
    }
    job.sends++;
    job.absences = 0;
    const jobId = jobIdOf(job);
    await queue
      .add(kind, data, { jobId, priority, removeOnComplete: true, removeOnFail: true })
      .catch(rethrow);
  }

  /** Takes a job out of its queue, or stops the worker that has it. */
  #withdraw(job: PendingJob): void {
    const { id, queue, sending } = job;
    const { redis, pool } = this.#connection;
    const done = Promise.resolve(sending)
      .then(async () => (await queue.remove(jobIdOf(job))) || redis.publish(pool.cancelChannel, id))
      .catch(() => {}) // it is then run in vain, or dropped once this caller has gone
      .finally(() => this.#withdrawals.delete(done));
    this.#withdrawals.add(done);
  }
}
