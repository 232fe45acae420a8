/**
 * The client of the decryption service, for browsers and Node: `blindsum/client`.
 *
 * @module
 */
import type { AnyPublicKey, PublicKey } from '../core/public-key.js';
import { readBounds, SEARCH_OPTIONS, type SearchOptions, type Solver } from '../core/search.js';
import { decodeText, toText } from '../core/text.js';
import { DEFAULT_MAX_BATCH, isDecimal, SEARCH_ITEMS, type SearchAction } from '../core/wire.js';
import { EVIDENCE_OPTIONS, type Evidence, readEvidence } from '../proofs/evidence.js';
import { withLinkedAbort } from '../runtime/abort.js';
import { Activity, checkCallOptions } from '../runtime/activity.js';
import {
  asBytes,
  asChoice,
  asCount,
  asList,
  checkCallback,
  checkOptions,
  isBytes,
  MAX_BATCH,
} from '../runtime/arguments.js';
import { mapItems, onlyItem } from '../runtime/errors.js';
import { inPages } from '../runtime/pages.js';
import { phrase } from '../runtime/phrase.js';
import { importPublicKey } from '../schemes/import.js';
import { type ImportOptions, readImportOptions } from '../schemes/import-options.js';
import { type Channel, QueuedChannel } from '../two-party/channel.js';
import { checkConfidential, parseUrl } from './address.js';
import { Connection } from './connection.js';
import { asName, badToken, isToken } from './protocol.js';

/** The options of `createClient`. */
export interface ClientOptions {
  /** Where the service is mounted, such as `http://127.0.0.1:8080`. */
  url: string | URL;
  /** The token that decrypting and solving need. It can read any ciphertext: keep it out of pages. */
  token?: string | undefined;
  /** The name of one of the service's keys. Default: its default key. */
  key?: string | undefined;
  /** How many seconds a request may wait in all, when `Retry-After` asks it to. Default: 120. */
  retrySeconds?: number | undefined;
  /** How many seconds the service may be silent; a busy one sends heartbeats. At least 2. Default: 240. */
  timeoutSeconds?: number | undefined;
  /** Allows an `http://` address beyond loopback, on a network that you trust. */
  allowPlainHttp?: boolean | undefined;
  /** The most items in one request. Longer lists are split. Default: 1000, as in the service. */
  maxBatch?: number | undefined;
  /** Sends each request. Default: the global `fetch`. */
  fetch?: ((request: Request) => Response | Promise<Response>) | undefined;
}

/** The option of a call that reports no progress. */
type Cancellable = Pick<SearchOptions, 'signal'>;

/** About how many bytes of items one request holds, so that long ciphertexts go a few at a time. */
const REQUEST_BYTES = 2 ** 22;
const DEFAULT_RETRY_SECONDS = 120;
/** The default is below the 300 s after which Node's `fetch` gives up by itself. */
const DEFAULT_TIMEOUT_SECONDS = 240;
/** A timeout must be longer than the pause between a service's heartbeats. */
const MIN_TIMEOUT_SECONDS = 2;
const MAX_SECONDS = 86_400;

function signalOf(options: Cancellable): AbortSignal | undefined {
  checkOptions(options, ['signal']);
  checkCallOptions(options);
  return options.signal;
}

export class Client implements Solver {
  readonly #connection: Connection;
  readonly #key: string | undefined;
  readonly #maxBatch: number;

  /** Makes a client, as `createClient` does. */
  constructor(options: ClientOptions) {
    checkOptions(options, [
      'url',
      'token',
      'key',
      'maxBatch',
      'retrySeconds',
      'timeoutSeconds',
      'allowPlainHttp',
      'fetch',
    ]);
    checkCallback(options.fetch, 'fetch');
    if (options.token !== undefined && !isToken(options.token)) throw badToken();
    const url = parseUrl(options.url);
    // A caller's own fetch may reach the service in any way, such as within this process.
    if (
      !asChoice(options.allowPlainHttp ?? Boolean(options.fetch), 'allowPlainHttp', [true, false])
    )
      checkConfidential(url, options.token !== undefined);
    this.#maxBatch = asCount(options.maxBatch ?? DEFAULT_MAX_BATCH, 'maxBatch', 1, MAX_BATCH);
    this.#key = options.key === undefined ? undefined : asName(options.key, 'key');
    const { retrySeconds = DEFAULT_RETRY_SECONDS, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } =
      options;
    const transport = {
      url: url.origin + url.pathname.replace(/\/$/, ''),
      token: options.token,
      timeoutSeconds: asCount(timeoutSeconds, 'timeoutSeconds', MIN_TIMEOUT_SECONDS, MAX_SECONDS),
      fetch: options.fetch ?? fetch,
    };
    this.#connection = new Connection(
      transport,
      asCount(retrySeconds, 'retrySeconds', 0, MAX_SECONDS),
    );
  }

  /** Whether the service answers, and has loaded its key and table. */
  async healthy(options: Cancellable = {}): Promise<boolean> {
    const signal = signalOf(options);
    try {
      return (await this.#connection.health(signal)).status === 'ok';
    } catch (error) {
      if (signal?.aborted) throw error;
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
    const { publicKey, fingerprint } = await this.#connection.request(
      'public-key',
      this.#key,
      options.signal,
    );
    if (typeof publicKey !== 'string') throw this.#connection.unexpectedAnswer('no key');
    const key = await importPublicKey<Key>(publicKey, options);
    if (key.fingerprint === fingerprint) return key;
    throw this.#connection.unexpectedAnswer('a key that does not match its fingerprint');
  }

  /** The plaintext, under the service's key. It needs the token. */
  decrypt(ciphertext: Uint8Array, options: SearchOptions & Evidence = {}): Promise<bigint> {
    return onlyItem(this.decryptMany([ciphertext], options));
  }

  /** Decrypts a list. A `cl` key needs `proofs`. With `weights`, the list goes in one request. */
  decryptMany(
    ciphertexts: Iterable<Uint8Array>,
    options: SearchOptions & Evidence = {},
  ): Promise<bigint[]> {
    return this.#search('decrypt', ciphertexts, options);
  }

  /** The value of a point from `secretKey.unmask`. The service learns it. */
  solve(point: Uint8Array, options: SearchOptions = {}): Promise<bigint> {
    return onlyItem(this.solveMany([point], options));
  }

  /** Solves each point. This lets a client be the `table` of `decrypt`. */
  solveMany(points: Iterable<Uint8Array>, options: SearchOptions = {}): Promise<bigint[]> {
    return this.#search('solve', points, options);
  }

  /** A channel for `runEvaluator`, with the service as key holder. It needs the token. */
  keyHolder(): Channel {
    const closing = new AbortController();
    const channel: QueuedChannel = new QueuedChannel({
      send: async (request) => {
        const body = { message: toText(request) };
        const { message } = await this.#connection.request(
          'key-holder',
          this.#key,
          closing.signal,
          body,
        );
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

  async #search(
    route: SearchAction,
    items: Iterable<Uint8Array>,
    options: SearchOptions & Evidence,
  ): Promise<bigint[]> {
    checkOptions(options, [...SEARCH_OPTIONS, ...(route === 'decrypt' ? EVIDENCE_OPTIONS : [])]);
    const { member, code } = SEARCH_ITEMS[route];
    const list = asList(items, member);
    const evidence = readEvidence(options, list.length);
    const weights = evidence?.weights?.map((row) => row.map(String));
    const { min, max } = readBounds(options);
    const { signed, modular } = options;
    const bounds = { min: min?.toString(), max: max?.toString(), signed, modular };
    const longest = list.reduce((most, item) => Math.max(most, isBytes(item) ? item.length : 0), 1);
    const size = Math.min(this.#maxBatch, Math.ceil(REQUEST_BYTES / longest));
    const ask = async (
      page: Uint8Array[],
      start: number,
      signal: AbortSignal,
    ): Promise<bigint[]> => {
      const texts = mapItems(page, (item) =>
        toText(asBytes(item, phrase`Each of ${[member]}`, code)),
      );
      const [proofs, contexts] = [evidence?.proofs, evidence?.contexts].map((all) =>
        all?.slice(start, start + page.length).map(toText),
      );
      const answer =
        route === 'decrypt'
          ? (
              await this.#connection.request(route, this.#key, signal, {
                ciphertexts: texts,
                proofs,
                contexts,
                weights,
                ...bounds,
              })
            ).plaintexts
          : (await this.#connection.request(route, this.#key, signal, { points: texts, ...bounds }))
              .values;
      return this.#valuesIn(answer, (weights ?? page).length, { min, max });
    };
    const askAll = (activity: Activity, signal: AbortSignal): Promise<bigint[]> =>
      weights
        ? ask(list, 0, signal)
        : inPages(list, { activity, size }, async (page, { share = 0 }, start) => {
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
