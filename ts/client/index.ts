/**
 * The client of the decryption service, for browsers and Node: `blindsum/client`.
 *
 * @module
 */
import type { AnyPublicKey, PublicKey } from '../core/public-key.js';
import { readBounds, SEARCH_OPTIONS, type SearchOptions, type Solver } from '../core/search.js';
import { decodeText, toText } from '../core/text.js';
import { type Evidence, readEvidence } from '../proofs/evidence.js';
import { type Channel, QueuedChannel } from '../protocols/channel.js';
import { Activity, checkCallOptions, following } from '../runtime/activity.js';
import {
  asBytes,
  asCount,
  asList,
  checkCallback,
  checkOptions,
  isBytes,
  MAX_BATCH,
} from '../runtime/arguments.js';
import { BlindsumError, mapItems, onlyItem } from '../runtime/errors.js';
import { inPages } from '../runtime/pages.js';
import { importPublicKey } from '../schemes/import.js';
import { type ImportOptions, readImportOptions } from '../schemes/import-options.js';
import { Connection, parseUrl } from './connection.js';
import {
  asName,
  DEFAULT_MAX_BATCH,
  isDecimal,
  isToken,
  pathOf,
  SEARCH_ROUTES,
  type SearchRoute,
  TOKEN_RULE,
} from './protocol.js';

/** The options of `createClient`. */
export interface ClientOptions {
  /** Where the service is mounted, such as `http://127.0.0.1:8080`. */
  url: string | URL;
  /** Needed to decrypt and to solve. Whoever has it can read any ciphertext: keep it out of pages. */
  token?: string | undefined;
  /** The name of one of the service's keys. Default: its default key. */
  key?: string | undefined;
  /** How long a request may wait in all, when told to by `Retry-After`. Default: 120. */
  retrySeconds?: number | undefined;
  /** Longer lists are split over requests. Default: 1000, as in the service. */
  maxBatch?: number | undefined;
  /** Sends each request. Default: the global `fetch`. */
  fetch?: ((request: Request) => Response | Promise<Response>) | undefined;
}

/** The option of a call that reports no progress. */
type Cancellable = Pick<SearchOptions, 'signal'>;

/** Of the items in one request, so that long ciphertexts go a few at a time. */
const REQUEST_BYTES = 2 ** 22;
const DEFAULT_RETRY_SECONDS = 120;
const MAX_RETRY_SECONDS = 86_400;

function signalOf(options: Cancellable): AbortSignal | undefined {
  checkOptions(options, ['signal']);
  checkCallOptions(options);
  return options.signal;
}

export class Client implements Solver {
  readonly #connection: Connection;
  readonly #key: string | undefined;
  readonly #maxBatch: number;

  /** The same as `createClient`. */
  constructor(options: ClientOptions) {
    checkOptions(options, ['url', 'token', 'key', 'maxBatch', 'retrySeconds', 'fetch']);
    checkCallback(options.fetch, 'fetch');
    if (options.token !== undefined && !isToken(options.token))
      throw new BlindsumError('INVALID_ARGUMENT', TOKEN_RULE);
    const url = parseUrl(options.url);
    this.#maxBatch = asCount(options.maxBatch ?? DEFAULT_MAX_BATCH, 'maxBatch', 1, MAX_BATCH);
    this.#key = options.key === undefined ? undefined : asName(options.key, 'key');
    const { retrySeconds = DEFAULT_RETRY_SECONDS } = options;
    this.#connection = new Connection({
      url,
      token: options.token,
      retrySeconds: asCount(retrySeconds, 'retrySeconds', 0, MAX_RETRY_SECONDS),
      fetch: options.fetch ?? fetch,
    });
  }

  /** Whether the service answers, and has loaded its key and table. */
  async healthy(options: Cancellable = {}): Promise<boolean> {
    const signal = signalOf(options);
    try {
      await this.#connection.requestOnce('/healthz', signal);
      return true;
    } catch (error) {
      if (signal?.aborted) throw error;
      return false;
    }
  }

  /**
   * Its type is that of a key that adds, as most do. For any other, ask for `AnyPublicKey` and look
   * at its `operation`.
   */
  async publicKey<Key extends AnyPublicKey = PublicKey>(
    options: Pick<ImportOptions, 'signal' | 'insecure'> = {},
  ): Promise<NoInfer<Key>> {
    checkOptions(options, ['signal', 'insecure']);
    readImportOptions(options);
    const { publicKey } = await this.#connection.request(
      pathOf('public-key', this.#key),
      options.signal,
    );
    if (typeof publicKey !== 'string') throw this.#connection.strangeAnswer('no key');
    return importPublicKey<Key>(publicKey, options);
  }

  /** The plaintext, under the service's key. It needs the token. */
  decrypt(ciphertext: Uint8Array, options: SearchOptions & Evidence = {}): Promise<bigint> {
    return onlyItem(this.decryptMany([ciphertext], options));
  }

  /** A key of `cl` needs `proofs`. With `weights`, all ciphertexts go in one request. */
  decryptMany(
    ciphertexts: Iterable<Uint8Array>,
    options: SearchOptions & Evidence = {},
  ): Promise<bigint[]> {
    return this.#search(SEARCH_ROUTES.decrypt, ciphertexts, options);
  }

  /** The value of a point from `secretKey.unmask`. The service learns it. */
  solve(point: Uint8Array, options: SearchOptions = {}): Promise<bigint> {
    return onlyItem(this.solveMany([point], options));
  }

  /** `solve` for each point. With this, a client can be the `table` of `decrypt`. */
  solveMany(points: Iterable<Uint8Array>, options: SearchOptions = {}): Promise<bigint[]> {
    return this.#search(SEARCH_ROUTES.solve, points, options);
  }

  /** A channel for `runEvaluator`, with the service as key holder. It needs the token. */
  keyHolder(): Channel {
    const closing = new AbortController();
    const channel: QueuedChannel = new QueuedChannel({
      send: async (request) => {
        const body = { message: toText(request) };
        const path = pathOf('key-holder', this.#key);
        const { message } = await this.#connection.request(path, closing.signal, body);
        channel.deliver(decodeText(message, "The service's message", 'INVALID_MESSAGE'));
      },
      close: () => closing.abort(),
    });
    return channel;
  }

  async #search(
    route: SearchRoute,
    items: Iterable<Uint8Array>,
    options: SearchOptions & Evidence,
  ): Promise<bigint[]> {
    checkOptions(options, [...SEARCH_OPTIONS, ...route.evidence]);
    const list = asList(items, route.input);
    const evidence = readEvidence(options, list.length);
    const weights = evidence?.weights?.map((row) => row.map(String));
    const { min, max } = readBounds(options);
    const bounds = { min: min?.toString(), max: max?.toString(), signed: options.signed };
    const longest = list.reduce((most, item) => Math.max(most, isBytes(item) ? item.length : 0), 1);
    const size = Math.min(this.#maxBatch, Math.ceil(REQUEST_BYTES / longest));
    const path = pathOf(route.operation, this.#key);
    const ask = async (
      page: Uint8Array[],
      start: number,
      signal: AbortSignal,
    ): Promise<bigint[]> => {
      const texts = mapItems(page, (item) =>
        toText(asBytes(item, `Each of ${route.input}`, route.badItem)),
      );
      const [proofs, contexts] = [evidence?.proofs, evidence?.contexts].map((all) =>
        all?.slice(start, start + page.length).map(toText),
      );
      const body = { [route.input]: texts, proofs, contexts, weights, ...bounds };
      const values = (await this.#connection.request(path, signal, body))[route.output];
      const count = (weights ?? page).length;
      if (Array.isArray(values) && values.length === count && values.every(isDecimal))
        return values.map(BigInt);
      throw this.#connection.strangeAnswer(`the wrong ${route.output}`);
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
      following(options.signal, (own) => askAll(activity, own.signal).finally(() => own.abort())),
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
