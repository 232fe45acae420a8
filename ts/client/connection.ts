// HTTP between a client and its service: retries, and failures as BlindsumErrors.
import { readErrorRecord } from '../core/wire.js';
import { aborted } from '../runtime/abort.js';
import { BlindsumError, describeCause, unavailable } from '../runtime/errors.js';
import { exchange, type Received, type Transport, unexpectedAnswer } from './exchange.js';
import { pathOf } from './protocol.js';
import { askedWait, pause } from './retry.js';
import type { Body, KeyRoute, PostRoute, RequestBody, ResponseBody } from './schema.js';

/** Node's `fetch` says only "fetch failed", and has the reason in its `cause`. */
const reasonOf = (error: unknown): string =>
  (error instanceof Error && error.cause instanceof Error && error.cause.message) ||
  describeCause(error);

/** A response's body, whose members are yet to be checked. */
type Unchecked<T> = { [Member in keyof T]?: unknown };

export class Connection {
  readonly #transport: Transport;
  /** How many POSTs have succeeded. */
  #served = 0;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Sends a request, and repeats it for as long as the service asks and `retrySeconds` allows. */
  async request<Route extends KeyRoute>(
    route: Route,
    signal: AbortSignal | undefined,
    body?: Route extends PostRoute ? RequestBody<Route> : never,
  ): Promise<Unchecked<ResponseBody<Route>>> {
    const path = pathOf(route, this.#transport.key);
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

  #exchange(path: string, signal: AbortSignal | undefined, body?: object): Promise<Received> {
    return exchange(this.#transport, path, signal, body).catch((cause) => {
      if (signal?.aborted) throw aborted(signal);
      if (cause instanceof BlindsumError) throw cause;
      const problem = `Could not reach ${this.#transport.url}: ${reasonOf(cause)}.`;
      throw unavailable(problem, 'Check that the service is running.', cause);
    });
  }

  #answerIn(received: Received, isPost: boolean): object {
    const { status, body } = received;
    if (status === 200 && body) return body;
    // No GET needs a token, so one that is asked for it has gone to the wrong path.
    const isWrongPath = !isPost && status === 401;
    throw (!isWrongPath && readErrorRecord(body?.error)) || this.#foreignFailure(status);
  }

  /** The failure for an answer that is not the service's own, such as a proxy's. */
  #foreignFailure(status: number): BlindsumError {
    const { url } = this.#transport;
    // A browser hides a redirect behind the status 0.
    if (status === 0 || (status >= 300 && status < 400)) {
      const problem = `${url} answered with a redirect, which a client never follows.`;
      return unavailable(problem, 'Give it the final address.');
    }
    if (status === 408 || status === 504) {
      const problem = `The request timed out on its way to ${url} (status ${status}).`;
      return unavailable(problem, 'Check the service, the network and the timeouts of any proxy.');
    }
    if (status === 413 || status === 429) {
      const problem = `A proxy in front of ${url} refused the request (status ${status}).`;
      const hint = 'Send less at a time, or raise its limit.';
      return new BlindsumError('LIMIT_EXCEEDED', problem, hint);
    }
    return this.unexpectedAnswer(`status ${status}`);
  }
}
