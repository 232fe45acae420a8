import type { Activity } from './activity.js';
import type { Job } from './job.js';
import type { Pool } from './threads.js';

/** After this many restarts a job stays on the calling thread. */
const MAX_RESTARTS = 3;

/** A job in the scheduler's hands. */
export class Task {
  readonly job: Job;
  readonly pool: Pool;
  readonly activity: Activity;
  /** Settles when no thread is on the job, and none will be again. */
  readonly ended: Promise<void>;
  /** Threads that are on the job now. */
  threads = 0;
  readonly #share: number;
  #reported = 0;
  #restarts = 0;
  #hasCrashed = false;
  #failure: { error: unknown } | undefined;
  #settle!: () => void;

  /** `share` is the job's part in the progress of its activity. */
  constructor(job: Job, pool: Pool, activity: Activity, share: number) {
    this.job = job;
    this.pool = pool;
    this.activity = activity;
    this.#share = share;
    this.ended = new Promise((resolve, reject) => {
      this.#settle = () => (this.#failure ? reject(this.#failure.error) : resolve());
    });
  }

  fail(error: unknown): void {
    this.#failure ??= { error };
    this.job.stop();
  }

  get mayUseThreads(): boolean {
    return this.#restarts < MAX_RESTARTS;
  }

  /** Stops a job that has lost a thread, and with it a chunk. */
  noteCrash(): void {
    this.#hasCrashed = true;
    this.job.stop();
  }

  /** Restarts such a job once its other threads have left it, and tells whether it did. */
  tryToRestart(): boolean {
    if (!this.#hasCrashed || this.threads > 0 || this.#failure) return false;
    this.#hasCrashed = false;
    this.#restarts++;
    this.job.restart();
    return true;
  }

  /** Passes on progress, and stops the job if its caller has aborted or its callback throws. */
  poll(fraction = this.job.fractionDone): void {
    try {
      const gain = Math.max(fraction - this.#reported, 0); // none while a restarted job catches up
      this.#reported += gain;
      this.activity.advance(this.#share * gain);
      this.activity.check();
    } catch (error) {
      this.fail(error);
    }
  }

  /** Ends the task if nothing is left to do or to wait for, and tells whether it did. */
  tryToEnd(): boolean {
    if (this.threads > 0 || this.job.hasWork) return false;
    if (!this.#failure) this.poll(1);
    this.#settle();
    return true;
  }
}
