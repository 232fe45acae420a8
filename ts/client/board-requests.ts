// Requests to a server of boards. Each is safe to repeat, so each is repeated until it is answered.
import { concatenateAll } from '../core/bytes.js';
import { readErrorRecord } from '../core/wire.js';
import { type Cancellable, checkCallOptions } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { exchange, foreignFailure, type Incoming, textOf, unexpectedAnswer } from './exchange.js';
import { parseObject } from './protocol.js';
import { askedWait, pause } from './retry.js';
import type { Shape } from './shapes.js';
import type { Transport } from './transport.js';

/** Several times the longest honest answer, which is a thousand complaints. */
const MAX_ANSWER_BYTES = 2 ** 25;
const FIRST_PAUSE_SECONDS = 0.25;
const LONGEST_PAUSE_SECONDS = 8;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

export interface Asking extends Cancellable {
  /** What makes it a POST. */
  sending?: { type: string; body: Bytes | string; token?: string | undefined };
  /** How long the server may hold its answer back on purpose. */
  heldSeconds?: number;
}

/** Reads a successful response. */
type Reader<T> = (incoming: Incoming, url: string) => Promise<T>;

/**
 * Fails with the server's own refusal, which is final, or else with `UNAVAILABLE` or `ABORTED`,
 * after which a POST may or may not have taken effect.
 */
export async function ask<T>(
  given: Transport,
  path: string,
  { signal, sending, heldSeconds = 0 }: Asking,
  read: Reader<T>,
): Promise<T> {
  checkCallOptions({ signal });
  const transport = { ...given, timeoutSeconds: given.timeoutSeconds + Math.ceil(heldSeconds) };
  const { url, retrySeconds } = transport;
  const init = sending && {
    method: 'POST',
    body: sending.body,
    headers: {
      'content-type': sending.type,
      ...(sending.token && { authorization: `Bearer ${sending.token}` }),
    },
  };
  let firstFailure: number | undefined;
  for (
    let backOff = FIRST_PAUSE_SECONDS;
    ;
    backOff = Math.min(2 * backOff, LONGEST_PAUSE_SECONDS)
  ) {
    let failure: BlindsumError;
    let seconds = backOff;
    try {
      const incoming = await exchange(transport, path, init ?? {}, signal);
      if (incoming.status === 200) return await read(incoming, url);
      const body = parseObject(await textOf(url, incoming, MAX_ANSWER_BYTES));
      const refusal = readErrorRecord(body?.error);
      const mayPass = PASSING_STATUSES.includes(incoming.status);
      failure = refusal ?? foreignFailure(url, incoming.status);
      if (mayPass || !refusal) failure = failure.with({ code: 'UNAVAILABLE' });
      const asked = askedWait(incoming);
      if (!mayPass || asked < Infinity) seconds = asked;
    } catch (error) {
      if (!(error instanceof BlindsumError) || error.code !== 'UNAVAILABLE') throw error;
      failure = error;
    }
    firstFailure ??= Date.now();
    if ((Date.now() - firstFailure) / 1000 + seconds > retrySeconds) throw failure;
    await pause(seconds, signal);
  }
}

export const jsonOf =
  <T>(shape: Shape<T>): Reader<T> =>
  async (incoming, url) => {
    const body = parseObject(await textOf(url, incoming, MAX_ANSWER_BYTES));
    if (shape(body)) return body;
    throw unexpectedAnswer(url, body ? 'JSON of another form' : 'something other than JSON');
  };

/** The chunks of a body, which must be of this type. */
export const chunksOf =
  (type: string): Reader<AsyncIterable<Uint8Array>> =>
  async ({ headers, chunks }, url) => {
    if (headers.get('content-type')?.startsWith(type)) return chunks;
    for await (const _ of chunks) break; // hangs up
    throw unexpectedAnswer(url, `something other than ${type}`);
  };

export const bytesOf =
  (type: string): Reader<Bytes> =>
  async (incoming, url) => {
    const parts: Uint8Array[] = [];
    let length = 0;
    for await (const part of await chunksOf(type)(incoming, url)) {
      length += part.length;
      if (length > MAX_ANSWER_BYTES) throw unexpectedAnswer(url, `over ${MAX_ANSWER_BYTES} bytes`);
      parts.push(part);
    }
    return concatenateAll(parts);
  };
