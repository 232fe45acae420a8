// The owner's end of a worker's thread: it starts the thread, calls it, and ends it.
import threads, { Worker } from 'node:worker_threads';
import type { AnyPublicKey } from '../../core/public-key.js';
import { aborted, unlessAborted } from '../../runtime/abort.js';
import type { CallOptions } from '../../runtime/activity.js';
import { BlindsumError, describeCause, unavailable } from '../../runtime/errors.js';
import { importPublicKey } from '../../schemes/import.js';
import type {
  Input,
  Loaded,
  Operation,
  Output,
  OwnerFunctions,
  Setup,
  ThreadFunctions,
} from './messages.js';
import { openRpc, transfer } from './rpc.js';
import { secretsOf } from './setup.js';

export interface LoadedKey extends Omit<Loaded, 'publicKey'> {
  publicKey: AnyPublicKey | undefined;
}

interface PendingCall extends Pick<CallOptions, 'onProgress'> {
  resolve(output: unknown): void;
  reject(error: unknown): void;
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

/** A thread that holds keys and tables. It holds the process open only while a call is running. */
export class KeyThread {
  readonly #thread = spawnWorker();
  /**
   * Replies are matched by a counter of our own. birpc draws its ids from `Math.random`, and in a
   * program that has stubbed that, one call would get another's plaintext.
   */
  readonly #calls = new Map<number, PendingCall>();
  readonly #rpc = openRpc<ThreadFunctions>(this.#thread, {
    progress: (id, fraction) => {
      const call = this.#calls.get(id);
      try {
        call?.onProgress?.(fraction);
      } catch (error) {
        call?.reject(error);
      }
    },
    resolve: (id, output) => this.#calls.get(id)?.resolve(output),
    reject: (id, error) => this.#calls.get(id)?.reject(BlindsumError.fromCloneable(error)),
  } satisfies OwnerFunctions);
  #nextId = 0;
  #failure: BlindsumError | undefined;
  #closing: Promise<void> | undefined;

  /** `onLost` is called once if the thread ends without being closed. */
  constructor(onLost?: () => void) {
    const lost = (cause: unknown): void => {
      const wasRunning = this.running;
      const problem = `The worker's thread ended (${describeCause(cause)}).`;
      this.#failAll(unavailable(problem, 'Create a new worker.'));
      if (wasRunning) onLost?.();
    };
    this.#thread.on('error', lost).on('exit', lost);
  }

  get running(): boolean {
    return this.#failure === undefined;
  }

  /** Loads a key and its table under a name. The secrets are moved, so that no copy stays behind. */
  async load(name: string, setup: Setup, options: CallOptions): Promise<LoadedKey> {
    const loaded = await this.call('load', name, transfer(setup, secretsOf(setup)), options);
    const importing = { insecure: setup.insecure, signal: options.signal };
    const publicKey =
      loaded.publicKey && (await importPublicKey<AnyPublicKey>(loaded.publicKey, importing));
    return { ...loaded, publicKey };
  }

  async call<K extends Operation>(
    operation: K,
    keyName: string,
    input: Input<K>,
    { signal, onProgress }: CallOptions = {},
  ): Promise<Output<K>> {
    if (this.#failure) throw this.#failure;
    if (signal?.aborted) throw aborted(signal);
    const id = this.#nextId++;
    this.#thread.ref();
    try {
      const reply = new Promise((resolve, reject) => {
        this.#calls.set(id, { resolve, reject, onProgress });
        this.#rpc.run.asEvent(id, operation, keyName, input).catch(reject);
      });
      const output = await unlessAborted(reply, signal);
      onProgress?.(1);
      return output as Output<K>;
    } catch (error) {
      this.#rpc.abort.asEvent(id);
      throw error;
    } finally {
      this.#calls.delete(id);
      if (this.#calls.size === 0 && this.running) this.#thread.unref();
    }
  }

  /** Ends running calls with `DISPOSED`, wipes the keys, and ends the thread. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      const wasRunning = this.running;
      this.#failAll(new BlindsumError('DISPOSED', 'The worker was closed.', 'Create a new one.'));
      this.#thread.ref();
      if (wasRunning) await this.#rpc.close().catch(() => {});
      await this.#thread.terminate();
    })();
    return this.#closing;
  }

  #failAll(failure: BlindsumError): void {
    this.#failure ??= failure;
    for (const { reject } of this.#calls.values()) reject(failure);
    this.#rpc.$rejectPendingCalls(({ reject }) => reject(failure));
  }
}
