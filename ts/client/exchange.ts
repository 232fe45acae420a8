// One request to the service, and its reply.
import { unlessAborted, withLinkedAbort } from '../runtime/abort.js';
import type { BlindsumError } from '../runtime/errors.js';
import { phrase, unavailable } from '../runtime/errors.js';
import { EVENT_STREAM, parseObject, type Reply } from './protocol.js';
import { unlessSilent } from './silence.js';

export interface Transport {
  /** The service's address, without a final slash. */
  url: string;
  token: string | undefined;
  key: string | undefined;
  timeoutSeconds: number;
  retrySeconds: number;
  fetch(request: Request): Response | Promise<Response>;
}

export interface Received {
  status: number;
  headers: Headers;
  /** The parsed body, if it is a JSON object. */
  body: Record<string, unknown> | undefined;
}

/** Half of the longest string that V8 can hold. */
const MAX_ANSWER_BYTES = 2 ** 28;

export const unexpectedAnswer = (url: string, what: string): BlindsumError =>
  unavailable(`${url} answered with ${what}, unlike a blindsum service.`, 'Check the address.');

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

/** Sends a POST if there is a body, and otherwise a GET. Only a POST carries the token. */
export function exchange(
  { url, token, timeoutSeconds, fetch: send }: Transport,
  path: string,
  signal: AbortSignal | undefined,
  body?: object,
): Promise<Received> {
  const headers = {
    'content-type': 'application/json',
    accept: `application/json, ${EVENT_STREAM}`,
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const post = body && { method: 'POST', headers, body: JSON.stringify(body) };
  const timedOut = (): BlindsumError =>
    unavailable(
      `The request timed out: nothing came from ${url} for ${timeoutSeconds} s. The service or the upload has stalled.`,
      phrase`If the network is only slow, raise ${['timeoutSeconds']}.`,
    );
  // A Request listens to its signal until it is collected, so each gets one of its own.
  return withLinkedAbort(signal, async (own) => {
    const hear = <T>(next: T | Promise<T>): Promise<T> =>
      unlessSilent(unlessAborted(Promise.resolve(next), own.signal), timeoutSeconds, timedOut);
    // workerd has no `redirect: 'error'`.
    const request = new Request(url + path, { ...post, signal: own.signal, redirect: 'manual' });
    let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
    try {
      const response = await hear(send(request));
      reader = response.body?.getReader();
      const decoder = new TextDecoder();
      let [text, length] = ['', 0];
      while (reader) {
        const { done, value } = await hear(reader.read());
        if (done) break;
        length += value.length;
        if (length > MAX_ANSWER_BYTES)
          throw unexpectedAnswer(url, `over ${MAX_ANSWER_BYTES} bytes`);
        text += decoder.decode(value, { stream: true });
      }
      // A Request passes an abort on only while it lives, and this use keeps it until here.
      const mayStream = request.method === 'POST' && response.ok;
      if (mayStream && response.headers.get('content-type')?.startsWith(EVENT_STREAM))
        return replyInStream(url, text);
      return { status: response.status, headers: response.headers, body: parseObject(text) };
    } catch (error) {
      own.abort(); // hangs up, which ends the service's search
      reader?.cancel().catch(() => {});
      throw error;
    }
  });
}
