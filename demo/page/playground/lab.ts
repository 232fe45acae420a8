// The page's end of a worker. It runs one task at a time, and cancels one by ending the worker.
import pLimit from 'p-limit';
import type { Reply, Tasks } from './tasks.js';

interface Watch {
  signal?: AbortSignal;
  onStep?(step: string): void;
}

class Lab {
  #worker: Worker | undefined;
  readonly #oneAtATime = pLimit(1);

  run<Name extends keyof Tasks>(
    name: Name,
    input: Tasks[Name]['input'],
    watch: Watch = {},
  ): Promise<Tasks[Name]['output']> {
    const result = this.#oneAtATime(() => this.#start({ name, input }, watch));
    return result as Promise<Tasks[Name]['output']>;
  }

  #start(task: object, { signal, onStep }: Watch): Promise<unknown> {
    signal?.throwIfAborted();
    this.#worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    const worker = this.#worker;
    const listening = new AbortController();
    return new Promise((resolve, reject) => {
      const end = (reason: unknown): void => {
        worker.terminate();
        this.#worker = undefined;
        reject(reason);
      };
      signal?.addEventListener('abort', () => end(signal.reason), { signal: listening.signal });
      worker.onerror = () =>
        end(new Error('Part of this page did not load. Check your connection, and try again.'));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ('step' in data) onStep?.(data.step);
        else if ('output' in data) resolve(data.output);
        else reject(new Error(data.failure));
      };
      worker.postMessage(task);
    }).finally(() => listening.abort());
  }
}

/** The worker that works with keys, which may take long. */
export const lab = new Lab();

/**
 * The worker for quick questions. The page could ask the library itself, but the bundler would
 * then put `recommend` and every scheme's loader in the script that a voter downloads too.
 */
export const desk = new Lab();
