// The calling end of a worker's thread: it starts the thread, and matches replies to calls.
import threads, { Worker } from 'node:worker_threads';
import type { AnyPublicKey } from '../../core/public-key.js';
import { aborted } from '../../runtime/abort.js';
import type { CallOptions } from '../../runtime/activity.js';
import { BlindsumError, describeCause } from '../../runtime/errors.js';
import { importPublicKey } from '../../schemes/import.js';
import type { FromWorker, Loaded, Request, Setup, ToWorker } from './messages.js';
import { secretsOf } from './requests.js';

export interface LoadedKey extends Omit<Loaded, 'publicKey'> {
  publicKey: AnyPublicKey | undefined;
}

function spawnWorker(): Worker {
  // Next.js has webpack look for a server's workers under a URL of the site. There the thread runs
  // the installed script, by a path that no bundler recognises.
  if (process.env.NEXT_RUNTIME && !process.env.TURBOPACK) {
    const script = import.meta.url.replace(/[^/]*$/, 'thread.js');
    return new threads.Worker(new URL(script), { execArgv: [] });
  }
  return new Worker(new URL('./thread.js', import.meta.url), { execArgv: [] });
}

/** It holds the process open only while a call is running. */
export class WorkerLink {
  readonly #thread = spawnWorker();
  readonly #listeners = new Map<number, (message: FromWorker) => void>();
  #nextId = 0;
  #failure: BlindsumError | undefined;
  #closing: Promise<void> | undefined;

  /** `onLost` hears, once, that the thread has ended without being closed. */
  constructor(onLost?: () => void) {
    this.#thread.on('message', (message: FromWorker) => this.#listeners.get(message.id)?.(message));
    const lost = (cause: unknown): void => {
      const wasRunning = this.running;
      this.#failAll(
        new BlindsumError(
          'UNAVAILABLE',
          `The worker's thread ended (${describeCause(cause)}).`,
          'Create a new worker.',
        ),
      );
      if (wasRunning) onLost?.();
    };
    this.#thread.on('error', lost).on('exit', lost);
  }

  get running(): boolean {
    return this.#failure === undefined;
  }

  /** Loads a key and its table under a name. The secrets are moved, so that no copy stays behind. */
  async load(name: string, setup: Setup, options: CallOptions): Promise<LoadedKey> {
    const moved = secretsOf(setup).map(({ buffer }) => buffer as ArrayBuffer);
    const loaded = (await this.call({ action: 'load', name, setup }, options, moved)) as Loaded;
    const importing = { insecure: setup.insecure, signal: options.signal };
    const publicKey =
      loaded.publicKey && (await importPublicKey<AnyPublicKey>(loaded.publicKey, importing));
    return { ...loaded, publicKey };
  }

  async call(request: Request, options: CallOptions, moved: ArrayBuffer[] = []): Promise<unknown> {
    if (this.#failure) throw this.#failure;
    if (options.signal?.aborted) throw aborted(options.signal);
    const result = await this.#send(request, options, moved);
    options.onProgress?.(1);
    return result;
  }

  /** Ends running calls with `DISPOSED`, wipes the keys, and ends the thread. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      const wasRunning = this.running;
      this.#failAll(new BlindsumError('DISPOSED', 'The worker was closed.', 'Create a new one.'));
      if (wasRunning) await this.#send({ action: 'close' }, {}, []).catch(() => {});
      this.#thread.ref();
      await this.#thread.terminate();
    })();
    return this.#closing;
  }

  #send(
    request: Request,
    { signal, onProgress }: CallOptions,
    moved: ArrayBuffer[],
  ): Promise<unknown> {
    const id = this.#nextId++;
    const post = (message: ToWorker, transfer?: ArrayBuffer[]): void =>
      this.#thread.postMessage(message, transfer);
    let onAbort: () => void;
    return new Promise((resolve, reject) => {
      const giveUp = (error: unknown): void => {
        post({ id, action: 'abort' });
        reject(error);
      };
      onAbort = () => giveUp(aborted(signal));
      signal?.addEventListener('abort', onAbort);
      this.#listeners.set(id, (message) => {
        try {
          if ('progress' in message) onProgress?.(message.progress);
          else if ('error' in message) reject(BlindsumError.fromJSON(message.error));
          else resolve(message.result);
        } catch (error) {
          giveUp(error);
        }
      });
      this.#thread.ref();
      post({ id, ...request }, moved);
    }).finally(() => {
      signal?.removeEventListener('abort', onAbort);
      this.#listeners.delete(id);
      if (this.#listeners.size === 0) this.#thread.unref();
    });
  }

  #failAll(failure: BlindsumError): void {
    this.#failure ??= failure;
    for (const [id, listener] of this.#listeners) listener({ id, error: failure.toJSON() });
  }
}
