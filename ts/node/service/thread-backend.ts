// Where a service's jobs run: one thread with every key and table, which is replaced if it is lost.
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_KEY } from '../../client/protocol.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { ServiceLog } from '../../http/logger.js';
import type { Search } from '../../proofs/remote-decryptor.js';
import { type CallOptions, checkCallOptions } from '../../runtime/activity.js';
import { isBytes } from '../../runtime/arguments.js';
import { type BlindsumError, describeCause, unavailable } from '../../runtime/errors.js';
import { checkSurvivesOracle } from '../../schemes/key-leak.js';
import { KeyThread, type LoadedKey } from '../worker/key-thread.js';
import type { Setup } from '../worker/messages.js';
import { secretsOf, setupOf } from '../worker/setup.js';
import { needsProofs } from './needs-proofs.js';
import { inMember, type ServiceSettings } from './settings.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;

const inKey = (error: unknown, name: string): unknown =>
  name === DEFAULT_KEY ? error : inMember(error, ['keys', name]);

/** Only `stopped` is final: the backend has closed, or could not load at the start. */
type State = 'loading' | 'ready' | 'restarting' | 'stopped';

export class ThreadBackend {
  state: State = 'loading';
  /** How many times the thread was lost. */
  crashes = 0;
  /** Settles when every key and table has loaded for the first time, or one has failed to. */
  readonly ready: Promise<void>;
  /** What is public about each key. It is complete once the state has been `ready`. */
  readonly keys = new Map<string, LoadedKey>();
  readonly #sources: ServiceSettings['keys'];
  readonly #log: ServiceLog;
  readonly #closing = new AbortController();
  /**
   * What a new thread loads. Once a key has loaded, its bytes replace its path here, since its file
   * may have been a pipe, or may change.
   */
  readonly #setups = new Map<string, Setup>();
  #thread: KeyThread | undefined;
  #starting: Promise<void>;

  constructor(settings: ServiceSettings) {
    this.#sources = settings.keys;
    this.#log = settings.log;
    this.ready = this.#startFirst(settings);
    this.#starting = this.ready.catch(() => {});
  }

  search(name: string, job: Search, signal: AbortSignal): Promise<bigint[]> {
    return this.#withThread((thread) => thread.call('search', name, job, { signal }));
  }

  answer(name: string, message: Uint8Array, signal: AbortSignal): Promise<Uint8Array> {
    return this.#withThread((thread) => thread.call('answer', name, message, { signal }));
  }

  /** The error for a request that comes while the state is not `ready`. */
  unavailable(): BlindsumError {
    const hint = 'Try again shortly.';
    if (this.state === 'loading')
      return unavailable('The keys and tables are still loading.', hint);
    if (this.state === 'restarting')
      return unavailable('The worker was lost, and is being replaced.', hint);
    const problem = 'The service has closed, or could not load a key or a table.';
    return unavailable(problem, 'It needs restarting.');
  }

  /** Ends running jobs with `DISPOSED`, and wipes the keys. */
  async close(): Promise<void> {
    this.state = 'stopped';
    this.#closing.abort();
    await this.#starting;
    this.#wipe();
    await this.#thread?.close();
  }

  async #withThread<T>(call: (thread: KeyThread) => Promise<T>): Promise<T> {
    if (!this.#thread) throw this.unavailable();
    return call(this.#thread).catch((error) => {
      throw this.state === 'restarting' ? this.unavailable() : error;
    });
  }

  #wipe(): void {
    for (const setup of this.#setups.values()) wipeAll(secretsOf(setup));
    this.#setups.clear();
  }

  async #startFirst({ threads, redis, onProgress }: ServiceSettings): Promise<void> {
    try {
      checkCallOptions({ onProgress });
      // No await comes first, since the caller may dispose of its keys once it has the service.
      for (const [name, source] of this.#sources) {
        try {
          this.#setups.set(name, { ...setupOf(source, threads), redis });
        } catch (error) {
          throw inKey(error, name);
        }
      }
      await this.#start(onProgress);
    } catch (error) {
      this.state = 'stopped';
      this.#wipe();
      throw error;
    }
  }

  async #start(onProgress?: CallOptions['onProgress']): Promise<void> {
    const { signal } = this.#closing;
    const thread = new KeyThread(() => this.#lost());
    try {
      for (const [done, name] of [...this.#setups.keys()].entries()) {
        const report = (fraction: number): void =>
          onProgress?.((done + fraction) / this.#setups.size);
        await this.#load(thread, name, { signal, onProgress: report }).catch((error) =>
          Promise.reject(inKey(error, name)),
        );
      }
      checkCallOptions({ signal });
    } catch (error) {
      await thread.close();
      throw error;
    }
    this.#thread = thread;
    this.state = 'ready';
    this.#log.info({ keys: [...this.keys.keys()] }, 'ready');
  }

  async #load(thread: KeyThread, name: string, options: CallOptions): Promise<void> {
    const kept = this.#setups.get(name) as Setup;
    const sent = { ...kept, key: isBytes(kept.key) ? kept.key.slice() : kept.key };
    const loaded = await thread.load(name, sent, options).finally(() => wipeAll(secretsOf(sent)));
    const { publicKey } = loaded;
    if (publicKey && !needsProofs(publicKey) && !this.#sources.get(name)?.allowKeyLeak)
      checkSurvivesOracle(publicKey, 'The service', 'allowKeyLeak: true, or --allow-key-leak');
    const key = await thread.call('exportKey', name, undefined);
    wipeAll(secretsOf(kept));
    this.#setups.set(name, { ...kept, key, passphrase: undefined });
    this.keys.set(name, loaded);
  }

  /** Replaces a lost thread. One that is lost while it loads makes that load fail instead. */
  #lost(): void {
    if (this.state !== 'ready') return;
    this.state = 'restarting';
    this.#thread = undefined;
    this.crashes++;
    this.#log.error({}, 'worker lost');
    this.#starting = this.#replace();
  }

  async #replace(): Promise<void> {
    const { signal } = this.#closing;
    for (let ms = FIRST_PAUSE_MS; !signal.aborted; ms = Math.min(2 * ms, LONGEST_PAUSE_MS)) {
      try {
        return await this.#start();
      } catch (error) {
        if (!signal.aborted)
          this.#log.error({ reason: describeCause(error) }, 'worker not replaced');
      }
      await sleep(ms, undefined, { signal, ref: false }).catch(() => {});
    }
  }
}
