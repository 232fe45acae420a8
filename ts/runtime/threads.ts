// The pthreads of one instance (wasm/base/thread.h). They start on first need, never keep a process
// alive, and are awaited rather than joined.
import type { Instance, ThreadExports, WorkerRegistry } from './exports.js';
import type { Heap } from './heap.js';
import type { Job } from './job.js';

const STARTING = 0;
const BUSY = 2;
const START_DEADLINE_MS = 5000;
// A wait is renewed this often, so that none pins the memory for long after its thread has gone.
const WAIT_MS = 250;
// Crashed threads keep their memory, so only this many are replaced.
const MAX_CRASHES = 64;

export class Thread {
  readonly #heap: Heap;
  readonly #exports: ThreadExports;
  readonly #pointer: number;
  #lost = false;

  constructor(heap: Heap, exports: ThreadExports, pointer: number) {
    this.#heap = heap;
    this.#exports = exports;
    this.#pointer = pointer;
  }

  get lost(): boolean {
    return this.#lost;
  }

  /** Gives up on the thread, and wakes whoever awaits it. */
  abandon(): void {
    this.#lost = true;
    Atomics.notify(this.#heap.words(), this.#pointer >>> 2);
  }

  /** Resolves when the thread leaves a state, or is lost. */
  async leaves(state: number, deadline = Number.POSITIVE_INFINITY): Promise<void> {
    const index = this.#pointer >>> 2;
    while (!this.#lost && Atomics.load(this.#heap.words(), index) === state) {
      if (performance.now() > deadline) this.#lost = true;
      else if (typeof Atomics.waitAsync !== 'function')
        await new Promise((go) => setTimeout(go, 1));
      else await Atomics.waitAsync(this.#heap.words(), index, state, WAIT_MS).value;
    }
  }

  /** Works on a job until no chunk is left, or until recalled. False if the thread is lost. */
  async work(job: Job): Promise<boolean> {
    this.#exports.thread_assign(this.#pointer, job.pointer);
    await this.leaves(BUSY);
    return !this.#lost;
  }

  recall(): void {
    this.#exports.thread_recall(this.#pointer);
  }
}

export interface Pool {
  /** Threads that have started and still run. */
  readonly size: number;
  /** Starts threads until there are `size`. Resolves when each has started or failed to. */
  grow(size: number): Promise<void>;
  idleThread(busy: ReadonlySet<Thread>): Thread | undefined;
  close(): void;
}

/** An instance as the loader gives it. Only that of a threaded build can create a pool. */
export interface LoadedInstance extends Instance {
  createPool?(heap: Heap): Pool;
}

export class ThreadPool implements Pool {
  readonly #heap: Heap;
  readonly #exports: ThreadExports;
  readonly #workers: WorkerRegistry;
  readonly #starting = new Map<Thread, Promise<void>>();
  #ready: Thread[] = [];
  /** After one thread fails to start, no more are tried. */
  #canGrow = true;
  #crashes = 0;
  readonly #growMemoryFully: () => void;

  constructor(
    heap: Heap,
    exports: ThreadExports,
    workers: WorkerRegistry,
    growMemoryFully: () => void,
  ) {
    this.#heap = heap;
    this.#exports = exports;
    this.#workers = workers;
    this.#growMemoryFully = growMemoryFully;
  }

  get size(): number {
    this.#ready = this.#ready.filter((thread) => !thread.lost);
    return this.#ready.length;
  }

  async grow(size: number): Promise<void> {
    while (this.#canGrow && this.size + this.#starting.size < size) this.#startOne();
    await Promise.all(this.#starting.values());
  }

  #startOne(): void {
    let pointer = 0;
    try {
      pointer = this.#exports.thread_start() >>> 0;
    } catch {
      // A content security policy, or Node's permission model, may forbid workers.
    }
    const worker = this.#workers.runningWorkers.at(-1);
    if (!worker || pointer === 0) {
      this.#canGrow = false;
      return;
    }
    const thread = new Thread(this.#heap, this.#exports, pointer);
    worker.onerror = (error) => {
      error?.preventDefault?.(); // or a browser reports it as the page's own
      worker.terminate();
      this.#exports.thread_wipe(pointer);
      if (!this.#starting.has(thread)) this.#afterCrash();
      thread.abandon();
    };
    const started = thread.leaves(STARTING, performance.now() + START_DEADLINE_MS).then(() => {
      this.#starting.delete(thread);
      if (thread.lost) this.#canGrow = false;
      else this.#ready.push(thread);
    });
    this.#starting.set(thread, started);
  }

  /**
   * In some versions of JavaScriptCore (WebKit bug 303387) a thread checks its copies against the
   * size that the memory had when it started, and so traps after the memory has grown. Threads that
   * start on a full-grown memory cannot. Its pages are not resident until they are used.
   */
  #afterCrash(): void {
    if (++this.#crashes >= MAX_CRASHES) this.#canGrow = false;
    try {
      this.#growMemoryFully();
    } catch {
      // The host has no more to give, and jobs end on the calling thread if they must.
    }
  }

  idleThread(busy: ReadonlySet<Thread>): Thread | undefined {
    return this.#ready.find((thread) => !thread.lost && !busy.has(thread));
  }

  close(): void {
    this.#canGrow = false;
    for (const thread of [...this.#starting.keys(), ...this.#ready]) thread.abandon();
    this.#workers.terminateAllThreads();
  }
}
