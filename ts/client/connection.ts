// HTTP between a client and its service: requests, retries, and failures as BlindsumErrors.
import { aborted, following } from '../runtime/activity.js';
import { BlindsumError, describeCause, ERROR_CODES } from '../runtime/errors.js';
import { type ErrorResponse, parseObject } from './protocol.js';
import { askedWait, pause } from './retry.js';

interface Settings {
  url: string;
  token: string | undefined;
  retrySeconds: number;
  fetch(request: Request): Response | Promise<Response>;
}

interface Exchange {
  response: Response;
  text: string;
  isPost: boolean;
}

export function parseUrl(url: string | URL): string {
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

export class Connection {
  readonly #url: string;
  readonly #token: string | undefined;
  readonly #retrySeconds: number;
  readonly #fetch: Settings['fetch'];
  /** POSTs that were served. */
  #served = 0;

  constructor({ url, token, retrySeconds, fetch: send }: Settings) {
    this.#url = url;
    this.#token = token;
    this.#retrySeconds = retrySeconds;
    this.#fetch = (request) => send(request); // browsers refuse a fetch that is called as a method
  }

  /** Asks, and asks again for as long as the service says to and `retrySeconds` allows. */
  async request(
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

  async requestOnce(
    path: string,
    signal: AbortSignal | undefined,
  ): Promise<Record<string, unknown>> {
    return this.#answerIn(await this.#exchange(path, signal));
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
    throw this.strangeAnswer(`status ${response.status}`);
  }

  strangeAnswer(what: string): BlindsumError {
    return new BlindsumError(
      'UNAVAILABLE',
      `${this.#url} answered with ${what}, unlike a blindsum service. Check the address.`,
    );
  }
}
