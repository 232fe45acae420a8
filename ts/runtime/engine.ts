// An instance of a module, as the layers above see it: named operations on batches of bytes.
import type { Activity } from './activity.js';
import type { Bytes } from './arguments.js';
import { BlindsumError, reindex } from './errors.js';
import { Block, Heap } from './heap.js';
import { type Call, Job, jobBytes, listOperations, type Operation, snapshot } from './job.js';
import { schedule, startThreads } from './scheduler.js';
import { Task } from './task.js';
import type { LoadedInstance, Pool } from './threads.js';

/** Further async calls wait their turn while this much is staged, however many are made at once. */
const MAX_STAGED_BYTES = 16 * 2 ** 20;

const NO_THREADS: Pool = { size: 0, async grow() {}, idleThread: () => undefined, close() {} };

/** The part that one async call plays in its activity. */
export interface Part {
  activity: Activity;
  /** The call's share of the activity's progress. Default: none. */
  share?: number;
  /** Whether the call is known to be long enough to go straight to threads. */
  long?: boolean;
}

/** Readers for {@link Call.read}. */
export const copied = (output: Uint8Array): Bytes => output.slice();
export const ignored = (): void => {};
export const asWords = (output: Uint8Array): Uint32Array => new Uint32Array(output.slice().buffer);

export class Engine {
  readonly heap: Heap;
  readonly #pool: Pool;
  readonly #operations: Map<string, Operation>;
  readonly #tasks = new Set<Task>();
  readonly #waiting = new Set<() => void>();
  #stagedBytes = 0;
  #closed: BlindsumError | undefined;

  constructor(instance: LoadedInstance) {
    this.heap = new Heap(instance);
    this.#pool = instance.createPool?.(this.heap) ?? NO_THREADS;
    this.#operations = listOperations(this.heap);
  }

  #operation(name: string): Operation {
    const operation = this.#operations.get(name);
    if (operation) return operation;
    const problem = `The module has no "${name}": it is of another release.`;
    throw new BlindsumError('UNAVAILABLE', problem);
  }

  /** Items in one chunk of an operation. */
  grain(name: string): number {
    return this.#operation(name).grain;
  }

  #stage<T>(call: Call<T>): Job<T> {
    if (this.#closed) throw this.#closed;
    return new Job(this.heap, this.#operation(call.operation), call);
  }

  /** Runs a short call on one item, on the calling thread. */
  call<T>(call: Call<T>): T {
    let job: Job<T> | undefined;
    try {
      job = this.#stage(call);
      while (job.step());
      return job.result();
    } catch (error) {
      throw reindex(error, () => undefined);
    } finally {
      job?.release();
    }
  }

  /**
   * Runs a call without holding up the event loop, on threads if it is long. Its inputs have been
   * read by the time this returns.
   */
  async run<T>(call: Call<T>, { activity, share = 0, long = false }: Part): Promise<T> {
    const mustWait = this.#stagedBytes >= MAX_STAGED_BYTES;
    const copies = mustWait ? call.inputs?.map(snapshot) : undefined;
    const blocks = [call.output, ...(call.inputs ?? [])].filter((part) => part instanceof Block);
    for (const block of blocks) block.retain();
    const bytes = jobBytes(call);
    if (mustWait) await this.#room(bytes);
    else this.#stagedBytes += bytes;

    let task: Task | undefined;
    try {
      activity.check();
      const job = this.#stage(copies ? { ...call, inputs: copies } : call);
      task = new Task(job, this.#pool, activity, share);
      if (this.#pool !== NO_THREADS) job.saveStart();
      this.#tasks.add(task);
      if (call.isHeavy && this.#pool.size === 0) await startThreads(this.#pool);
      schedule(task, long || call.isHeavy === true);
      await task.ended;
      return job.result();
    } finally {
      if (task) this.#tasks.delete(task);
      task?.job.release();
      for (const block of blocks) block.release();
      for (const copy of copies ?? []) if (copy instanceof Uint8Array) copy.fill(0);
      this.#stagedBytes -= bytes;
      this.#moveOn();
    }
  }

  /** Runs a call whose output stays in the module, in a new block that the caller releases. */
  make(call: Omit<Call<void>, 'output' | 'read'>, bytes: number, part: Part): Promise<Block> {
    return this.heap.allocateFor(bytes, async (output) => {
      await this.run({ ...call, output, read: ignored }, part);
      return output;
    });
  }

  #room(bytes: number): Promise<void> {
    return new Promise((enter) => {
      this.#waiting.add(() => {
        this.#stagedBytes += bytes;
        enter();
      });
    });
  }

  #moveOn(): void {
    for (const admit of this.#waiting) {
      if (this.#stagedBytes >= MAX_STAGED_BYTES) break;
      this.#waiting.delete(admit);
      admit();
    }
    if (this.#closed && this.#tasks.size === 0) this.#pool.close();
  }

  /** Starts the threads now, and resolves to what this instance really has. */
  async capabilities(): Promise<{ simd: boolean; threads: number }> {
    return { simd: this.heap.instance.simd, threads: await startThreads(this.#pool) };
  }

  /** Fails running and later calls with `error`, then ends the threads, which hold the memory. */
  close(error: BlindsumError): void {
    this.#closed = error;
    for (const task of this.#tasks) task.fail(error);
    this.#moveOn();
  }
}
