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
import { Activity, aborted, checkCallOptions, following } from '../runtime/activity.js';
import {
  asBytes,
  asCount,
  asList,
  checkCallback,
  checkOptions,
  isBytes,
  MAX_BATCH,
} from '../runtime/arguments.js';
import {
  BlindsumError,
  describeCause,
  ERROR_CODES,
  mapItems,
  onlyItem,
} from '../runtime/errors.js';
import { inPages } from '../runtime/pages.js';
import { importPublicKey } from '../schemes/import.js';
import { type ImportOptions, readImportOptions } from '../schemes/import-options.js';
import {
  asName,
  DEFAULT_MAX_BATCH,
  type ErrorResponse,
  isDecimal,
  isToken,
  parseObject,
  pathOf,
  SEARCH_ROUTES,
  type SearchRoute,
  TOKEN_RULE,
} from './protocol.js';
import { askedWait, pause } from './retry.js';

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

interface Exchange {
  response: Response;
  text: string;
  isPost: boolean;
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

function parseUrl(url: string | URL): string {
  try {
    const { protocol, origin, pathname } = new URL(url, globalThis.location?.href);
    if (url && /^https?:$/.test(protocol)) return origin + pathname.replace(/\/$/, '');
  } catch {
    // Reported below.
  }
  throw new BlindsumError(
    'INVALID_ARGUMENT',
    'url must be an address that starts with http:// or https://.',
  );
}

export class Client implements Solver {
  readonly #url: string;
  readonly #token: string | undefined;
  readonly #key: string | undefined;
  readonly #maxBatch: number;
  readonly #retrySeconds: number;
  readonly #fetch: (request: Request) => Response | Promise<Response>;
  /** POSTs that were served. */
  #served = 0;

  /** The same as `createClient`. */
  constructor(options: ClientOptions) {
    checkOptions(options, ['url', 'token', 'key', 'maxBatch', 'retrySeconds', 'fetch']);
    checkCallback(options.fetch, 'fetch');
    if (options.token !== undefined && !isToken(options.token))
      throw new BlindsumError('INVALID_ARGUMENT', TOKEN_RULE);
    this.#url = parseUrl(options.url);
    this.#token = options.token;
    this.#maxBatch = asCount(options.maxBatch ?? DEFAULT_MAX_BATCH, 'maxBatch', 1, MAX_BATCH);
    this.#key = options.key === undefined ? undefined : asName(options.key, 'key');
    const { retrySeconds = DEFAULT_RETRY_SECONDS } = options;
    this.#retrySeconds = asCount(retrySeconds, 'retrySeconds', 0, MAX_RETRY_SECONDS);
    const send = options.fetch ?? fetch;
    this.#fetch = (request) => send(request); // browsers refuse a fetch that is called as a method
  }

  /** Whether the service answers, and has loaded its key and table. */
  async healthy(options: Cancellable = {}): Promise<boolean> {
    const signal = signalOf(options);
    try {
      this.#answerIn(await this.#exchange('/healthz', signal));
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
    const { publicKey } = await this.#request(pathOf('public-key', this.#key), options.signal);
    if (typeof publicKey !== 'string') throw this.#strangeAnswer('no key');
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
        const { message } = await this.#request(path, closing.signal, body);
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
      const values = (await this.#request(path, signal, body))[route.output];
      const count = (weights ?? page).length;
      if (Array.isArray(values) && values.length === count && values.every(isDecimal))
        return values.map(BigInt);
      throw this.#strangeAnswer(`the wrong ${route.output}`);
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

  /** Asks, and asks again for as long as the service says to and `retrySeconds` allows. */
  async #request(
    path: string,
    signal: AbortSignal | undefined,
    body?: object,
  ): Promise<Record<string, unknown>> {
    let waited = 0;
    for (let served = this.#served; ; ) {
      const exchange = await this.#exchange(path, signal, body);
      const { response } = exchange;
      if (response.ok && body) this.#served++;
      // While others of this client get through a limit, this one's turn will come.
      if (response.status === 429 && served !== this.#served) [waited, served] = [0, this.#served];
      const seconds = askedWait(response);
      waited += seconds;
      if (waited > this.#retrySeconds) return this.#answerIn(exchange);
      await pause(seconds, signal);
    }
  }

  /** A GET, or with a body a POST, which alone carries the token. */
  async #exchange(path: string, signal: AbortSignal | undefined, body?: object): Promise<Exchange> {
    const headers = {
      'content-type': 'application/json',
      ...(this.#token && { authorization: `Bearer ${this.#token}` }),
    };
    const post = body && { method: 'POST', headers, body: JSON.stringify(body) };
    try {
      // A Request listens to its signal until it is collected, so each gets one of its own. And it
      // passes an abort on only while it lives, so it is kept until the answer is in.
      return await following(signal, async (own) => {
        const init = { ...post, signal: own.signal, redirect: 'error' } as const;
        const request = new Request(this.#url + path, init);
        const response = await this.#fetch(request);
        return { response, text: await response.text(), isPost: request.method === 'POST' };
      });
    } catch (cause) {
      if (signal?.aborted) throw aborted(signal);
      throw new BlindsumError(
        'UNAVAILABLE',
        `Could not reach ${this.#url}: ${describeCause(cause)}. Check that the service is running.`,
        { cause },
      );
    }
  }

  #answerIn({ response, text, isPost }: Exchange): Record<string, unknown> {
    const answer = parseObject(text);
    if (response.ok && answer) return answer;
    const { error } = (answer ?? {}) as Partial<ErrorResponse>;
    // No GET needs a token, so one that is asked for it has gone to the wrong path.
    const isAstray = !isPost && response.status === 401;
    if (error && ERROR_CODES.includes(error.code) && !isAstray) throw BlindsumError.fromJSON(error);
    throw this.#strangeAnswer(`status ${response.status}`);
  }

  #strangeAnswer(what: string): BlindsumError {
    return new BlindsumError(
      'UNAVAILABLE',
      `${this.#url} answered with ${what}, unlike a blindsum service. Check the address.`,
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
