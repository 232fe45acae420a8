import { aborted } from './abort.js';
import { checkCallback, wrongType } from './arguments.js';

/** What every slow call accepts. */
export interface CallOptions {
  /** Ends the call early, with `ABORTED`. */
  signal?: AbortSignal | undefined;
  /** Hears how much is done, rising from 0 to exactly 1 on success. */
  onProgress?: ((fraction: number) => void) | undefined;
}

/** The option of a call that reports no progress. */
export type Cancellable = Pick<CallOptions, 'signal'>;

export const CALL_OPTIONS = ['signal', 'onProgress'] as const;

const REPORT_EVERY_MS = 30;

export function checkCallOptions({ signal, onProgress }: CallOptions): void {
  if (signal !== undefined && !(typeof signal?.aborted === 'boolean' && signal.addEventListener)) {
    throw wrongType('signal', 'an AbortSignal', signal);
  }
  checkCallback(onProgress, 'onProgress');
  if (signal?.aborted) throw aborted(signal);
}

/** One slow call, which may be made of many jobs: its signal and its progress. */
export class Activity {
  /** The scheduler's record of this activity's threads, by which it shares them fairly. */
  readonly turns = { running: 0, last: 0 };
  readonly #options: CallOptions;
  #done = 0;
  #reportedAt = 0;
  #over = false;

  private constructor(options: CallOptions) {
    this.#options = options;
  }

  /**
   * Runs `body`. Any of its jobs that are still running when it ends are stopped. A result that
   * does not reach the caller after all goes to `discard`.
   */
  static async run<T>(
    options: CallOptions,
    body: (activity: Activity) => Promise<T>,
    discard?: (result: T) => void,
  ): Promise<T> {
    checkCallOptions(options);
    const activity = new Activity(options);
    let made: { result: T } | undefined;
    try {
      made = { result: await body(activity) };
      activity.check();
      options.onProgress?.(1);
      return made.result;
    } catch (error) {
      if (made) discard?.(made.result);
      throw error;
    } finally {
      activity.#over = true;
    }
  }

  /** Throws if nobody wants the result any more. */
  check(): void {
    if (this.#over || this.#options.signal?.aborted) throw aborted(this.#options.signal);
  }

  /** Counts a further share of the whole as done. */
  advance(share: number): void {
    const { onProgress } = this.#options;
    this.#done += share;
    if (!onProgress || this.#over || share <= 0 || this.#done > 0.9999) return;
    if (performance.now() - this.#reportedAt < REPORT_EVERY_MS) return;
    this.#reportedAt = performance.now();
    onProgress(this.#done);
  }

  /** The options for an inner call that stands for a share of this one. */
  delegate(share: number): CallOptions {
    let last = 0;
    const onProgress = (fraction: number): void => {
      this.advance(share * (fraction - last));
      last = fraction;
    };
    return { signal: this.#options.signal, onProgress: this.#options.onProgress && onProgress };
  }
}
