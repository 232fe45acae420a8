// The backend of a service in one process: a worker's thread with every key and table, which is
// replaced if it is lost.
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_KEY } from '../../client/protocol.js';
import { located } from '../../core/failures.js';
import { wipeAll } from '../../core/secret-holder.js';
import { type CallOptions, checkCallOptions } from '../../runtime/activity.js';
import { isBytes } from '../../runtime/arguments.js';
import { describeCause } from '../../runtime/errors.js';
import { checkSurvivesOracle } from '../../schemes/key-leak.js';
import type { ServiceLog } from '../log.js';
import { type LoadedKey, WorkerLink } from '../worker/link.js';
import type { Answer, Request, Search, Setup } from '../worker/messages.js';
import { secretsOf, setupOf } from '../worker/requests.js';
import { type Backend, type BackendState, unavailable } from './backend.js';
import { needsProofs } from './needs-proofs.js';
import type { Settings } from './settings.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;

const ofKey = (error: unknown, name: string): unknown =>
  name === DEFAULT_KEY ? error : located(error, `keys.${name}`);

export class ThreadBackend implements Backend {
  state: BackendState = 'loading';
  crashes = 0;
  readonly ready: Promise<void>;
  readonly keys = new Map<string, LoadedKey>();
  readonly #sources: Settings['keys'];
  readonly #log: ServiceLog;
  readonly #closing = new AbortController();
  /**
   * What a new thread loads. Once a key has loaded, this has its own bytes: its file may have been
   * a pipe, or may have changed since.
   */
  readonly #setups = new Map<string, Setup>();
  #link: WorkerLink | undefined;
  #starting: Promise<void>;

  constructor({ keys, threads, redis, onProgress, log }: Settings) {
    this.#sources = keys;
    this.#log = log;
    this.ready = this.#startFirst({ threads, redis, onProgress });
    this.#starting = this.ready.catch(() => {});
  }

  search(name: string, job: Search, signal: AbortSignal): Promise<bigint[]> {
    return this.#call({ ...job, name }, signal) as Promise<bigint[]>;
  }

  answer(name: string, job: Answer, signal: AbortSignal): Promise<Uint8Array> {
    return this.#call({ ...job, name }, signal) as Promise<Uint8Array>;
  }

  async close(): Promise<void> {
    this.state = 'stopped';
    this.#closing.abort();
    await this.#starting;
    this.#wipe();
    await this.#link?.close();
  }

  async #call(request: Request, signal: AbortSignal): Promise<unknown> {
    if (!this.#link) throw unavailable(this.state);
    return this.#link.call(request, { signal }).catch((error) => {
      throw this.state === 'restarting' ? unavailable(this.state) : error;
    });
  }

  #wipe(): void {
    for (const setup of this.#setups.values()) wipeAll(secretsOf(setup));
    this.#setups.clear();
  }

  async #startFirst({
    threads,
    redis,
    onProgress,
  }: Pick<Settings, 'threads' | 'redis' | 'onProgress'>): Promise<void> {
    try {
      checkCallOptions({ onProgress });
      // Before any await, since the caller may dispose of its keys as soon as it has the service.
      for (const [name, source] of this.#sources) {
        try {
          this.#setups.set(name, { ...setupOf(source, threads), redis });
        } catch (error) {
          throw ofKey(error, name);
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
    const link = new WorkerLink(() => this.#lost());
    try {
      for (const [done, name] of [...this.#setups.keys()].entries()) {
        const report = (fraction: number): void =>
          onProgress?.((done + fraction) / this.#setups.size);
        await this.#load(link, name, { signal, onProgress: report }).catch((error) =>
          Promise.reject(ofKey(error, name)),
        );
      }
      checkCallOptions({ signal });
    } catch (error) {
      await link.close();
      throw error;
    }
    this.#link = link;
    this.state = 'ready';
    this.#log.info({ keys: [...this.keys.keys()] }, 'ready');
  }

  async #load(link: WorkerLink, name: string, options: CallOptions): Promise<void> {
    const kept = this.#setups.get(name) as Setup;
    const sent = { ...kept, key: isBytes(kept.key) ? kept.key.slice() : kept.key };
    const loaded = await link.load(name, sent, options).finally(() => {
      wipeAll(secretsOf(sent));
    });
    const { publicKey } = loaded;
    if (publicKey && !needsProofs(publicKey) && !this.#sources.get(name)?.allowKeyLeak)
      checkSurvivesOracle(publicKey, 'The service', 'allowKeyLeak: true, or --allow-key-leak');
    const key = (await link.call({ action: 'export', name }, {})) as Uint8Array | undefined;
    wipeAll(secretsOf(kept));
    this.#setups.set(name, { ...kept, key, passphrase: undefined });
    this.keys.set(name, loaded);
  }

  /** A thread that is lost while it loads fails that load instead. */
  #lost(): void {
    if (this.state !== 'ready') return;
    this.state = 'restarting';
    this.#link = undefined;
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
