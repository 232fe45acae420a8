// HTTP between a client and its decryption service: heartbeats and retries.
import { readErrorRecord } from '../core/wire.js';
import type { BlindsumError } from '../runtime/errors.js';
import { exchange, foreignFailure, textOf, unexpectedAnswer } from './exchange.js';
import { EVENT_STREAM, parseObject, pathOf, type Reply } from './protocol.js';
import { askedWait, pause } from './retry.js';
import type { Body, KeyRoute, PostRoute, RequestBody, ResponseBody } from './schema.js';
import type { Transport } from './transport.js';

/** Half of the longest string that V8 can hold. */
const MAX_ANSWER_BYTES = 2 ** 28;

interface Received {
  status: number;
  headers: Headers;
  /** The parsed body, if it is a JSON object. */
  body: Record<string, unknown> | undefined;
}

/** The reply in the one event that follows the heartbeats. */
function replyInStream(url: string, text: string): Received {
  const event = parseObject(/^data: (.*)\n\n/m.exec(text)?.[1] ?? '');
  const { status, retryAfter, body } = (event ?? {}) as Partial<Reply>;
  if (typeof status !== 'number' || typeof body !== 'object' || body === null)
    throw unexpectedAnswer(url, 'a stream that ends without a reply');
  const headers = new Headers(
    typeof retryAfter === 'number' ? { 'retry-after': `${retryAfter}` } : {},
  );
  return { status, headers, body: body as Received['body'] };
}

/** A response's body, whose members are yet to be checked. */
type Unchecked<T> = { [Member in keyof T]?: unknown };

export class Connection {
  readonly #transport: Transport;
  readonly #key: string | undefined;
  /** How many POSTs have succeeded. */
  #served = 0;

  constructor(transport: Transport, key: string | undefined) {
    this.#key = key;
    this.#transport = transport;
  }

  /** Sends a request, and repeats it for as long as the service asks and `retrySeconds` allows. */
  async request<Route extends KeyRoute>(
    route: Route,
    signal: AbortSignal | undefined,
    body?: Route extends PostRoute ? RequestBody<Route> : never,
  ): Promise<Unchecked<ResponseBody<Route>>> {
    const path = pathOf(route, this.#key);
    let waited = 0;
    for (let served = this.#served; ; ) {
      const received = await this.#exchange(path, signal, body);
      if (received.status === 200 && body) this.#served++;
      // While this client's other requests get through the limit, this one's wait starts afresh.
      if (received.status === 429 && served !== this.#served) [waited, served] = [0, this.#served];
      const seconds = askedWait(received);
      waited += seconds;
      if (waited > this.#transport.retrySeconds)
        return this.#answerIn(received, body !== undefined);
      await pause(seconds, signal);
    }
  }

  async health(signal: AbortSignal | undefined): Promise<Unchecked<Body<'Health'>>> {
    return this.#answerIn(await this.#exchange('/healthz', signal), false);
  }

  unexpectedAnswer(what: string): BlindsumError {
    return unexpectedAnswer(this.#transport.url, what);
  }

  /** Sends a POST if there is a body, and otherwise a GET. Only a POST carries the token. */
  async #exchange(path: string, signal: AbortSignal | undefined, body?: object): Promise<Received> {
    const { url, token } = this.#transport;
    const sent = {
      'content-type': 'application/json',
      accept: `application/json, ${EVENT_STREAM}`,
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const init = body ? { method: 'POST', headers: sent, body: JSON.stringify(body) } : {};
    const incoming = await exchange(this.#transport, path, init, signal);
    const { status, headers } = incoming;
    const text = await textOf(url, incoming, MAX_ANSWER_BYTES);
    if (body && status === 200 && headers.get('content-type')?.startsWith(EVENT_STREAM))
      return replyInStream(url, text);
    return { status, headers, body: parseObject(text) };
  }

  #answerIn(received: Received, isPost: boolean): object {
    const { status, body } = received;
    if (status === 200 && body) return body;
    // No GET needs a token, so one that is asked for it has gone to the wrong path.
    const isWrongPath = !isPost && status === 401;
    throw (
      (!isWrongPath && readErrorRecord(body?.error)) || foreignFailure(this.#transport.url, status)
    );
  }
}
