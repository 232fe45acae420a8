// From a Request to an answer and back: parameters, limits, and the statuses of failures.
import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import { getPath } from 'hono/utils/url';
import { BOARDS_PATH, OCTETS, RECORD_TYPE, type Reply } from '../client/protocol.js';
import { Admission } from '../http/admission.js';
import { corsFor } from '../http/origins.js';
import { Rate } from '../http/rate.js';
import { failureReply, notFound, Refusal } from '../http/refusal.js';
import { send } from '../http/replies.js';
import { type ReserveBytes, readBytes } from '../http/upload.js';
import { withLinkedAbort } from '../runtime/abort.js';
import { BoundedMap } from '../runtime/bounded-map.js';
import {
  BlindsumError,
  describeCause,
  type ErrorCode,
  invalid,
  phrase,
} from '../runtime/errors.js';
import type { Answers, Asked } from './answers.js';
import { recordStream } from './record-stream.js';
import {
  namesInPath,
  PARAMETERS,
  type ParameterName,
  ROUTES,
  type Route,
  type RouteName,
} from './schema.js';
import type { Settings } from './settings.js';

type Env = { Bindings: { caller: string | undefined } };

/** How many callers' rates are remembered. The longest silent are forgotten first. */
const MAX_CALLERS = 100_000;

const EVERY_ANSWER = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

/** Where a board's statuses differ from those of the decryption service. */
const STATUSES: Partial<Record<ErrorCode, number>> = {
  UNAUTHORIZED: 403,
  WRONG_STATE: 409,
  DUPLICATE_BALLOT: 409,
  DUPLICATE_BID: 409,
  DUPLICATE_REPORT: 409,
  OUT_OF_RANGE: 400,
};

function replyTo(error: unknown): Reply {
  const reply = failureReply(error, true);
  if (error instanceof Refusal) return reply;
  // What a storage says of its files and hosts is for the operator's log alone.
  if (reply.status === 503) {
    const problem = 'The server cannot serve this board just now.';
    return failureReply(new Refusal(503, 'UNAVAILABLE', problem, 'Try again shortly.', 1), true);
  }
  return { ...reply, status: STATUSES[reply.body.error.code] ?? reply.status };
}

/** The path from `/v1/boards` on, whatever prefix the server is mounted under. */
function ownPath(request: Request): string {
  const path = getPath(request);
  return path.slice(Math.max(0, path.lastIndexOf(BOARDS_PATH))).replace(/(.)\/$/, '$1');
}

function checked(name: ParameterName, value: string | undefined): [string, string | undefined] {
  const [issue] = PARAMETERS[name].safeParse(value).error?.issues ?? [];
  if (issue) throw invalid(phrase`${[name]} must be ${issue.message}.`);
  return [name, value];
}

/** The headers are a plain object, which Node's adapter writes without building a `Headers`. */
const respond = (body: BodyInit, type: string): Response =>
  new Response(body, { headers: { ...EVERY_ANSWER, 'content-type': type } });

async function responseOf({ gives }: Route, answer: unknown): Promise<Response> {
  if (gives === 'octets') return respond(answer as Uint8Array<ArrayBuffer>, OCTETS);
  if (gives !== 'record') return respond(JSON.stringify(answer), 'application/json');
  const stream = await recordStream(answer as AsyncIterable<string>);
  return respond(stream, `${RECORD_TYPE}; charset=utf-8`);
}

export class Routes {
  readonly #app = new Hono<Env>({ getPath: ownPath });
  readonly #settings: Settings;
  readonly #rates = new BoundedMap<string, Rate>(
    MAX_CALLERS,
    () => 1,
    () => {},
  );
  // Waits have their own room, so that they cannot keep ballots out.
  readonly #uploads: Admission;
  readonly #waits: Admission;
  readonly #held = new Set<AbortController>();

  constructor(settings: Settings, answers: Answers) {
    this.#settings = settings;
    this.#uploads = new Admission(settings.maxQueue);
    this.#waits = new Admission(settings.maxQueue);
    if (settings.origins.length > 0) this.#app.use(cors(corsFor(settings.origins)));
    for (const [name, route] of Object.entries<Route>(ROUTES)) {
      const serve = this.#handlerOf(route, answers[name as RouteName]);
      this.#app.on(route.takes ? 'POST' : 'GET', BOARDS_PATH + route.path, (c) =>
        serve(c).catch((error) => this.#refuse(c, name, error)),
      );
    }
    const hint = `GET ${BOARDS_PATH}/openapi.json lists them.`;
    this.#app.notFound((c) => this.#refuse(c, 'other', notFound('There is no such route.', hint)));
  }

  async fetch(request: Request, context: unknown): Promise<Response> {
    return this.#app.fetch(request, { caller: this.#settings.callerOf?.(request, context) });
  }

  /** Takes no more requests, ends the waits, and resolves once every upload has its answer. */
  async drain(): Promise<void> {
    const drained = [this.#uploads.drain(), this.#waits.drain()];
    for (const wait of this.#held) wait.abort();
    await Promise.all(drained);
  }

  #countRequest(caller: string): void {
    const known = this.#rates.get(caller);
    const rate = known ?? new Rate(this.#settings.maxRate);
    if (!known) this.#rates.set(caller, rate);
    rate.take((most) => `A caller may make ${most} requests a minute.`);
  }

  #hold<T>(owner: string, request: Request, wait: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.#waits.admit(owner, () =>
      withLinkedAbort(request.signal, (own) => {
        this.#held.add(own);
        return wait(own.signal).finally(() => this.#held.delete(own));
      }),
    );
  }

  #handlerOf(
    route: Route,
    answer: (asked: Asked) => Promise<unknown>,
  ): (c: Context<Env>) => Promise<Response> {
    const [inPath, inQuery] = [namesInPath(route), route.query ?? []];
    return async (c) => {
      const [request, { caller }] = [c.req.raw, c.env];
      this.#uploads.checkNotDraining();
      if (caller !== undefined) this.#countRequest(caller);
      const parameters = Object.fromEntries([
        ...inPath.map((name) => checked(name, c.req.param(name))),
        ...inQuery.map((name) => checked(name, c.req.query(name))),
      ]);
      const ask = (reserve: ReserveBytes): Promise<unknown> =>
        answer({
          request,
          parameters,
          body: (most = route.takes?.[1] ?? 0) => readBytes(request, most, reserve),
          hold: (wait) => this.#hold(caller ?? '', request, wait),
        });
      const answered = route.takes ? this.#uploads.admit(caller ?? '', ask) : ask(() => {});
      return responseOf(route, await answered);
    };
  }

  #refuse(c: Context, route: string, error: unknown): Response {
    const reply = replyTo(error);
    const isOwnFailure = !(error instanceof BlindsumError) || reply.status >= 500;
    if (isOwnFailure && !this.#uploads.isDraining && !c.req.raw.signal.aborted)
      this.#settings.log.error({ route, reason: describeCause(error) }, 'request failed');
    for (const [name, value] of Object.entries(EVERY_ANSWER)) c.header(name, value);
    return send(c, reply);
  }
}
