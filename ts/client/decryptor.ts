// The client of the decryption service.
import type { AnyPublicKey, PublicKey } from '../core/public-key.js';
import { readBounds, refuseFixedLength } from '../core/search.js';
import { decodeText, toText } from '../core/text.js';
import { DEFAULT_MAX_BATCH, isDecimal } from '../core/wire.js';
import { RemoteDecryptor, type Search } from '../proofs/remote-decryptor.js';
import { withLinkedAbort } from '../runtime/abort.js';
import {
  Activity,
  type CallOptions,
  type Cancellable,
  checkCallOptions,
} from '../runtime/activity.js';
import { asCount, checkOptions, MAX_BATCH } from '../runtime/arguments.js';
import { inPages } from '../runtime/pages.js';
import { importPublicKey } from '../schemes/import.js';
import { type ImportOptions, readImportOptions } from '../schemes/import-options.js';
import { type Channel, QueuedChannel } from '../two-party/channel.js';
import { Connection } from './connection.js';
import { asName } from './protocol.js';
import { readTransport, TRANSPORT_OPTIONS } from './transport.js';

/** The options of `createClient`. */
export interface ClientOptions {
  /** Where the service is mounted, such as `http://127.0.0.1:8080`. */
  url: string | URL;
  /** The token, needed to decrypt and solve. It can read any ciphertext: keep it out of pages. */
  token?: string | undefined;
  /** The name of one of the service's keys. Default: its default key. */
  key?: string | undefined;
  /** How many seconds a request may wait in all, when `Retry-After` asks it to. Default: 120. */
  retrySeconds?: number | undefined;
  /** How many seconds the service may be silent, which a busy one never is. At least 2. Default: 240. */
  timeoutSeconds?: number | undefined;
  /** Allows an `http://` address beyond loopback, on a network that you trust. */
  allowPlainHttp?: boolean | undefined;
  /** The most items in one request. Longer lists are split. Default: 1000, as in the service. */
  maxBatch?: number | undefined;
  /** Sends each request. Default: the global `fetch`. */
  fetch?: ((request: Request) => Response | Promise<Response>) | undefined;
}

/** About how many bytes of items one request holds, so that long ciphertexts go a few at a time. */
const REQUEST_BYTES = 2 ** 22;
/** The timeout is below the 300 s after which Node's `fetch` gives up by itself. */
const DEFAULT_WAITS = { retrySeconds: 120, timeoutSeconds: 240 };

/** Calls a decryption service over HTTP. To decrypt or solve, it needs a token. */
export class Client extends RemoteDecryptor {
  readonly #connection: Connection;
  readonly #maxBatch: number;

  /** Makes a client, as `createClient` does. */
  constructor(options: ClientOptions) {
    super((search, call) => this.#search(search, call));
    checkOptions(options, ['url', 'key', 'maxBatch', ...TRANSPORT_OPTIONS]);
    const transport = readTransport(options, DEFAULT_WAITS);
    this.#maxBatch = asCount(options.maxBatch ?? DEFAULT_MAX_BATCH, 'maxBatch', 1, MAX_BATCH);
    const key = options.key === undefined ? undefined : asName(options.key, 'key');
    this.#connection = new Connection(transport, key);
  }

  /** Whether the service answers, and has loaded its key and table. */
  async healthy(options: Cancellable = {}): Promise<boolean> {
    checkOptions(options, ['signal']);
    checkCallOptions(options);
    try {
      return (await this.#connection.health(options.signal)).status === 'ok';
    } catch (error) {
      if (options.signal?.aborted) throw error;
      return false;
    }
  }

  /**
   * Fetches the service's public key. It is typed as a key that adds, as most do. For any other, ask
   * for `AnyPublicKey` and look at its `operation`.
   */
  async publicKey<Key extends AnyPublicKey = PublicKey>(
    options: Pick<ImportOptions, 'signal' | 'insecure'> = {},
  ): Promise<NoInfer<Key>> {
    checkOptions(options, ['signal', 'insecure']);
    readImportOptions(options);
    const { publicKey, fingerprint } = await this.#connection.request('public-key', options.signal);
    if (typeof publicKey !== 'string') throw this.#connection.unexpectedAnswer('no key');
    const key = await importPublicKey<Key>(publicKey, options);
    if (key.fingerprint === fingerprint) return key;
    throw this.#connection.unexpectedAnswer('a key that does not match its fingerprint');
  }

  /** A channel for `runEvaluator`, with the service as key holder. It needs the token. */
  keyHolder(): Channel {
    const closing = new AbortController();
    const channel: QueuedChannel = new QueuedChannel({
      send: async (request) => {
        const body = { message: toText(request) };
        const { message } = await this.#connection.request('key-holder', closing.signal, body);
        channel.deliver(decodeText(message, "The service's message", 'INVALID_MESSAGE'));
      },
      close: () => closing.abort(),
    });
    return channel;
  }

  /** Refuses an answer that is not `count` integers within the bounds. */
  #valuesIn(answer: unknown, count: number, { min, max }: ReturnType<typeof readBounds>): bigint[] {
    if (!Array.isArray(answer) || answer.length !== count)
      throw this.#connection.unexpectedAnswer('the wrong number of values');
    if (!answer.every(isDecimal))
      throw this.#connection.unexpectedAnswer('a value that is not a decimal string');
    const values = answer.map(BigInt);
    if (values.some((value) => value < (min ?? value) || value > (max ?? value)))
      throw this.#connection.unexpectedAnswer('a value outside the bounds that were asked for');
    return values;
  }

  /** Sends a search in pages. With weights it is one request, since each sum takes every item. */
  #search(
    { action, items, bounds, order, evidence }: Search,
    options: CallOptions,
  ): Promise<bigint[]> {
    refuseFixedLength(order);
    const weights = evidence?.weights?.map((row) => row.map(String));
    const { min, max } = readBounds(bounds);
    const sentBounds = { ...bounds, min: min?.toString(), max: max?.toString() };
    const longest = items.reduce((most, { length }) => Math.max(most, length), 1);
    const size = Math.min(this.#maxBatch, Math.ceil(REQUEST_BYTES / longest));
    const ask = async (page: Uint8Array[], start: number, signal: AbortSignal) => {
      const texts = page.map(toText);
      if (action === 'solve') {
        const body = { points: texts, ...sentBounds };
        const { values } = await this.#connection.request(action, signal, body);
        return this.#valuesIn(values, page.length, { min, max });
      }
      const [proofs, contexts] = [evidence?.proofs, evidence?.contexts].map((all) =>
        all?.slice(start, start + page.length).map(toText),
      );
      const body = { ciphertexts: texts, proofs, contexts, weights, ...sentBounds };
      const { plaintexts } = await this.#connection.request(action, signal, body);
      return this.#valuesIn(plaintexts, (weights ?? page).length, { min, max });
    };
    const askAll = (activity: Activity, signal: AbortSignal): Promise<bigint[]> =>
      weights
        ? ask(items, 0, signal)
        : inPages(items, { activity, size }, async (page, { share = 0 }, start) => {
            const values = await ask(page, start, signal);
            activity.advance(share);
            return values;
          });
    // A failure ends the call's other requests too, which may be searching or waiting to retry.
    return Activity.run(options, (activity) =>
      withLinkedAbort(options.signal, (own) =>
        askAll(activity, own.signal).finally(() => own.abort()),
      ),
    );
  }
}

/**
 * A client of the decryption service at a URL. It sends nothing until its first call.
 *
 * @example
 * const client = createClient({ url: 'http://127.0.0.1:8080', token });
 * await client.decrypt(total);
 */
export function createClient(options: ClientOptions): Client {
  return new Client(options);
}
