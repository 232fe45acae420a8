import type { GroupName } from '../../core/groups.js';
import type { AnyPublicKey, PublicKey } from '../../core/public-key.js';
import { RemoteDecryptor } from '../../proofs/remote-decryptor.js';
import { isOfKind } from '../../protocols/keys.js';
import { CALL_OPTIONS, type CallOptions, checkCallOptions } from '../../runtime/activity.js';
import { asBytes, asFlag, type Bytes, checkOptions } from '../../runtime/arguments.js';
import { checkSurvivesOracle } from '../../schemes/key-leak.js';
import { KeyThread, type LoadedKey } from './key-thread.js';
import { transfer } from './rpc.js';
import { KEY_AND_TABLE_OPTIONS, type KeyAndTable, setupOf } from './setup.js';

/** The options of `DecryptionWorker.create`. */
export interface WorkerOptions extends KeyAndTable, CallOptions {
  /** How many threads search. Default: what `configure` has set on the calling thread. */
  threads?: number | undefined;
  /** Lets `answer` use a key that a cheating evaluator could work out from the answers. */
  allowKeyLeak?: boolean | undefined;
}

/** The name of the one key on a worker's thread. */
const KEY_NAME = 'only';

/**
 * Keeps a secret key and a table on a thread of their own. It holds the process open only while a
 * call is running. `Key` is the type of its `publicKey`: for one that may not add, give `AnyPublicKey`.
 *
 * @example
 * const worker = await DecryptionWorker.create({ key: 'k.key', table: '40.table' });
 * await worker.decrypt(total);
 */
export class DecryptionWorker<Key extends AnyPublicKey = PublicKey> extends RemoteDecryptor {
  readonly #thread: KeyThread;
  readonly #loaded: LoadedKey;
  readonly #allowKeyLeak: boolean;

  private constructor(thread: KeyThread, loaded: LoadedKey, allowKeyLeak: boolean) {
    super((search, options) => thread.call('search', KEY_NAME, search, options));
    this.#thread = thread;
    this.#loaded = loaded;
    this.#allowKeyLeak = allowKeyLeak;
  }

  /** Resolves once the key and the table are loaded. */
  static async create<Key extends AnyPublicKey = PublicKey>(
    options: WorkerOptions = {},
  ): Promise<DecryptionWorker<NoInfer<Key>>> {
    checkOptions(options, [...KEY_AND_TABLE_OPTIONS, 'threads', 'allowKeyLeak', ...CALL_OPTIONS]);
    checkCallOptions(options);
    const allowKeyLeak = asFlag(options.allowKeyLeak ?? false, 'allowKeyLeak');
    const setup = setupOf(options, options.threads);
    const thread = new KeyThread();
    try {
      const loaded = await thread.load(KEY_NAME, setup, options);
      return new DecryptionWorker<Key>(thread, loaded, allowKeyLeak);
    } catch (error) {
      await thread.close();
      throw error;
    }
  }

  /** The public key, or `undefined` if the worker has no key. */
  get publicKey(): Key | undefined {
    return this.#loaded.publicKey as Key | undefined;
  }

  /** The range of `decrypt` in bits: the table's, or the key's own if it uses no table. */
  get bits(): number {
    return this.#loaded.bits;
  }

  /** The range of `solve`, in bits. */
  get tableBits(): number {
    return this.#loaded.table.bits;
  }

  /** The group of the points that `solve` takes. */
  get group(): GroupName {
    return this.#loaded.table.group;
  }

  /** Whether the worker takes calls. It is false once it is closed, or its thread has ended. */
  get running(): boolean {
    return this.#thread.running;
  }

  /** The key holder's reply to one message of an evaluator (docs/guides/protocols.md). */
  async answer(request: Uint8Array, options: CallOptions = {}): Promise<Bytes> {
    checkOptions(options, CALL_OPTIONS);
    checkCallOptions(options);
    const { publicKey } = this.#loaded;
    if (publicKey && isOfKind(publicKey, 'values') && !this.#allowKeyLeak)
      checkSurvivesOracle(publicKey, 'The key holder', 'allowKeyLeak: true to the worker');
    const message = new Uint8Array(asBytes(request, 'The message', 'INVALID_MESSAGE'));
    return this.#thread.call('answer', KEY_NAME, transfer(message, [message]), options);
  }

  /** Ends running calls with `DISPOSED`, wipes the key, and ends the thread. */
  close(): Promise<void> {
    return this.#thread.close();
  }

  /** Closes the worker, under the name that keys and tables use. */
  dispose(): Promise<void> {
    return this.close();
  }

  /** Closes the worker, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
