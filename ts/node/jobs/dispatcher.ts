// The calling end of every kind of job.
//
// A job has no effect but its reply, and the caller keeps it until the first reply has come. So
// Redis need remember nothing: a job that it no longer has, and that was not answered, is sent
// again, and a second reply finds nobody waiting. BullMQ hands on the jobs of a worker that died.
import { randomUUID } from 'node:crypto';
import type { Queue } from 'bullmq';
import { aborted } from '../../runtime/abort.js';
import { BlindsumError } from '../../runtime/errors.js';
import { type RedisOptions, waitSecondsOf } from './address.js';
import {
  errorOf,
  type Jobs,
  type Kind,
  type Offer,
  type Order,
  queueOf,
  type Reply,
  readOffer,
  takesFrom,
} from './protocol.js';
import { endsWithin, RedisConnection } from './redis-connection.js';

const BEAT_MS = 250;
/** Unanswered heartbeats before Redis counts as down. */
const SILENT_BEATS = 3;
/** A job leaves Redis just after its reply does, which may be under way for a moment more. */
const ABSENCES_OF_A_LOST_JOB = 2;
/** So that a job that kills its workers comes to an end. */
const MAX_SENDS = 8;
/** BullMQ's states of a job that a worker has, or will come to. */
const LIVE_STATES = ['prioritized', 'waiting', 'active'];
const MAX_WIDTH = 128;
const LOWEST_PRIORITY = 2 ** 20;
const CLOSING_MS = 500;

/** A call's wait for a worker, or for a job. */
interface Wait {
  /** Hears each new list of offers, and says whether a worker is there for it. */
  isServed(offers: readonly Offer[]): boolean;
  /** What it lacks otherwise, and the fix. */
  lack: string;
  /** Counted, and not timed, so that a pause of this process is not taken for one of Redis. */
  beatsUnserved: number;
  fail(error: unknown): void;
}

interface Ticket {
  id: string;
  kind: Kind;
  queue: Queue;
  /** A sealed `Order`. */
  data: string;
  priority: number;
  sends: number;
  absences: number;
  sending?: Promise<void> | undefined;
  onReply?: (reply: Reply) => void;
}

export interface Sending {
  signal: AbortSignal | undefined;
  /** How many jobs its call has sent before. Low ranks go first, so short calls pass long ones. */
  rank: number;
}

export const NO_WORKER =
  'No worker with this worker key is there. Start one with "blindsum worker --redis URL", and give every machine the same BLINDSUM_WORKER_KEY and release of blindsum.';

/** Of the last send. Each has its own, since BullMQ ignores a job whose id it has a trace of. */
const jobIdOf = ({ id, sends }: Ticket): string => `${id}-${sends}`;

const closed = (): BlindsumError =>
  new BlindsumError('DISPOSED', 'The connection to the workers was closed.', 'Make a new one.');

export class Dispatcher {
  readonly #id = randomUUID();
  readonly #waitSeconds: number;
  readonly #queues = new Map<string, Queue>();
  readonly #waits = new Set<Wait>();
  readonly #tickets = new Map<string, Ticket>();
  readonly #withdrawals = new Set<Promise<unknown>>();
  #connection!: RedisConnection;
  #offers: readonly Offer[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** The beats for which Redis has owed the offers, if it does. */
  #owedBeats: number | undefined;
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
        const reply = pool.open<Reply>('reply', text);
        if (reply) own.#tickets.get(reply.id)?.onReply?.(reply);
      },
      isBackground: true, // only the timer holds the process open, and only while a call waits
      seconds,
      signal,
    });
    return own;
  }

  /** How many jobs a call should have under way, so that no worker of the queue idles. */
  width(queue: string): number {
    const able = this.#offers.filter((offer) => takesFrom(offer, queue));
    return Math.min(2 * able.reduce((sum, { slots }) => sum + slots, 0) || 1, MAX_WIDTH);
  }

  /** Waits until `pick` finds what it wants among the workers that are there now. */
  find<T>(
    pick: (offers: readonly Offer[]) => T | undefined,
    lack: string,
    signal: AbortSignal | undefined,
  ): Promise<T> {
    return this.#wait<T>(lack, signal, (resolve) => {
      this.#look();
      return (offers) => {
        const found = pick(offers);
        if (found !== undefined) resolve(found);
        return found !== undefined;
      };
    });
  }

  /** The output of one job, which its caller is yet to check. */
  async run<K extends Kind>(kind: K, input: Jobs[K]['input'], sending: Sending): Promise<unknown> {
    if (this.#closing) throw closed();
    const name = queueOf(kind, input);
    const order: Order = { id: `${this.#id}-${this.#sent++}`, caller: this.#id, kind, input };
    const ticket: Ticket = {
      id: order.id,
      kind,
      queue: this.#queue(name),
      data: this.#connection.pool.seal('job', order),
      priority: Math.min(1 + sending.rank, LOWEST_PRIORITY),
      sends: 0,
      absences: 0,
    };
    const lack = 'The workers that can do this have gone. Start one, and try again.';
    let isAnswered = false;
    this.#tickets.set(ticket.id, ticket);
    try {
      return await this.#wait(lack, sending.signal, (resolve, reject) => {
        ticket.onReply = (reply) => {
          isAnswered = true;
          if ('error' in reply) reject(errorOf(reply.error));
          else resolve(reply.output);
        };
        const keepSent = (): void => {
          ticket.sending ??= this.#sendIfAbsent(ticket)
            .catch(reject)
            .finally(() => {
              ticket.sending = undefined;
            });
        };
        // What is sent to an absent Redis would pile up in memory.
        if (!this.#isAway) keepSent();
        return (offers) => {
          keepSent();
          return offers.some((offer) => takesFrom(offer, name));
        };
      });
    } finally {
      this.#tickets.delete(ticket.id);
      if (!isAnswered && ticket.sends > 0) this.#withdraw(ticket);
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

  get #isAway(): boolean {
    return this.#connection.redis.status !== 'ready' || (this.#owedBeats ?? 0) >= SILENT_BEATS;
  }

  #queue(name: string): Queue {
    const { bullmq, queueOptions } = this.#connection;
    const queue =
      this.#queues.get(name) ?? new bullmq.Queue(name, queueOptions).on('error', () => {});
    this.#queues.set(name, queue);
    return queue;
  }

  async #wait<T>(
    lack: string,
    signal: AbortSignal | undefined,
    start: (resolve: (value: T) => void, reject: Wait['fail']) => Wait['isServed'],
  ): Promise<T> {
    if (this.#closing) throw closed();
    if (signal?.aborted) throw aborted(signal);
    let wait!: Wait;
    const giveUp = (): void => wait.fail(aborted(signal));
    try {
      return await new Promise<T>((resolve, fail) => {
        wait = { lack, beatsUnserved: 0, fail, isServed: start(resolve, fail) };
        this.#waits.add(wait);
        this.#timer ??= setInterval(() => this.#beat(), BEAT_MS);
        signal?.addEventListener('abort', giveUp);
      });
    } finally {
      signal?.removeEventListener('abort', giveUp);
      this.#waits.delete(wait);
      if (this.#waits.size === 0) {
        clearInterval(this.#timer);
        this.#timer = undefined;
      }
    }
  }

  #beat(): void {
    const [connection, seconds] = [this.#connection, this.#waitSeconds];
    if (this.#owedBeats !== undefined) this.#owedBeats++;
    for (const wait of this.#waits) {
      // Calls that come late in an outage do not each wait afresh.
      const beats = Math.max(++wait.beatsUnserved, this.#owedBeats ?? 0);
      if (beats * BEAT_MS <= 1000 * seconds) continue;
      const reason = `Waited ${seconds} s on Redis at ${connection.name}. ${wait.lack}`;
      wait.fail(
        this.#isAway ? connection.silence(seconds) : new BlindsumError('UNAVAILABLE', reason),
      );
    }
    this.#look();
  }

  /** Reads the offers, once replies are known to get through too, and tells every wait. */
  async #look(): Promise<void> {
    if (this.#owedBeats !== undefined) return;
    this.#owedBeats = 0;
    const connection = this.#connection;
    try {
      await connection.heartbeat();
      const sealed = await connection.redis.zrangebyscore(
        connection.pool.offersKey,
        '-inf',
        '+inf',
      );
      this.#offers = sealed.flatMap((text) =>
        readOffer(connection.pool.open<Offer>('offer', text)),
      );
      for (const wait of this.#waits) if (wait.isServed(this.#offers)) wait.beatsUnserved = 0;
    } catch (cause) {
      for (const { fail } of this.#waits) fail(connection.failure(cause));
    } finally {
      this.#owedBeats = undefined;
    }
  }

  /** Redis may evict a job's data or the queue that lists it, and it takes both to be run. */
  async #isQueued(queue: Queue, jobId: string): Promise<boolean> {
    const [hasData, state] = await Promise.all([
      this.#connection.redis.exists(queue.toKey(jobId)),
      queue.getJobState(jobId),
    ]);
    return hasData > 0 && LIVE_STATES.includes(state);
  }

  async #sendIfAbsent(ticket: Ticket): Promise<void> {
    const { id, kind, queue, data, priority } = ticket;
    const failure = (cause: unknown): Promise<never> =>
      Promise.reject(this.#connection.failure(cause));
    if (ticket.sends > 0) {
      const isThere = await this.#isQueued(queue, jobIdOf(ticket)).catch(failure);
      ticket.absences = isThere ? 0 : ticket.absences + 1;
      if (ticket.absences < ABSENCES_OF_A_LOST_JOB || !this.#tickets.has(id)) return;
      await queue.remove(jobIdOf(ticket)).catch(failure); // whatever is left of it
    }
    if (ticket.sends === MAX_SENDS) {
      const hint =
        'See why the workers or Redis keep stopping, and whether Redis is at its maxmemory.';
      throw new BlindsumError('UNAVAILABLE', `A job was lost ${MAX_SENDS} times.`, hint);
    }
    ticket.sends++;
    ticket.absences = 0;
    const jobId = jobIdOf(ticket);
    await queue
      .add(kind, data, { jobId, priority, removeOnComplete: true, removeOnFail: true })
      .catch(failure);
  }

  /** Takes a job out of its queue, or stops the worker that has it. */
  #withdraw(ticket: Ticket): void {
    const { id, queue, sending } = ticket;
    const { redis, pool } = this.#connection;
    const done = Promise.resolve(sending)
      .then(
        async () => (await queue.remove(jobIdOf(ticket))) || redis.publish(pool.cancelChannel, id),
      )
      .catch(() => {}) // it is then run in vain, or dropped once this caller has gone
      .finally(() => this.#withdrawals.delete(done));
    this.#withdrawals.add(done);
  }
}
