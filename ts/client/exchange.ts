// One request to a server, and its response. Every failure is a BlindsumError.
import { aborted, linkAbort, unlessAborted } from '../runtime/abort.js';
import { BlindsumError, describeCause, phrase, unavailable } from '../runtime/errors.js';
import { unlessSilent } from './silence.js';
import type { Transport } from './transport.js';

/** A response whose body is yet to come. Its reader must start on `chunks`, and may stop early. */
export interface Incoming {
  status: number;
  headers: Headers;
  chunks: AsyncIterable<Uint8Array>;
}

export const unexpectedAnswer = (url: string, what: string): BlindsumError =>
  unavailable(`${url} answered with ${what}, unlike a blindsum service.`, 'Check the address.');

/** The failure for an answer that is not the server's own, such as a proxy's. */
export function foreignFailure(url: string, status: number): BlindsumError {
  // A browser hides a redirect behind the status 0.
  if (status === 0 || (status >= 300 && status < 400)) {
    const problem = `${url} answered with a redirect, which a client never follows.`;
    return unavailable(problem, 'Give it the final address.');
  }
  if (status === 408 || status === 504) {
    const problem = `The request timed out on its way to ${url} (status ${status}).`;
    return unavailable(problem, 'Check the service, the network and the timeouts of any proxy.');
  }
  if (status === 502 || status === 503) {
    const problem = `The service behind ${url} is not answering (status ${status}).`;
    return unavailable(problem, 'Check that it is running, and try again.');
  }
  if (status === 413 || status === 429) {
    const problem = `A proxy in front of ${url} refused the request (status ${status}).`;
    const hint = 'Send less at a time, or raise its limit.';
    return new BlindsumError('LIMIT_EXCEEDED', problem, hint);
  }
  return unexpectedAnswer(url, `status ${status}`);
}

/** Node's `fetch` says only "fetch failed", and has the reason in its `cause`. */
const reasonOf = (error: unknown): string =>
  (error instanceof Error && error.cause instanceof Error && error.cause.message) ||
  describeCause(error);

export async function exchange(
  { url, timeoutSeconds, fetch: send }: Transport,
  path: string,
  init: RequestInit,
  signal: AbortSignal | undefined,
): Promise<Incoming> {
  // A Request listens to its signal until it is collected, so each gets one of its own.
  const { own, unlink } = linkAbort(signal);
  const timedOut = (): BlindsumError =>
    unavailable(
      `The request timed out: nothing came from ${url} for ${timeoutSeconds} s. The service or the upload has stalled.`,
      phrase`If the network is only slow, raise ${['timeoutSeconds']}.`,
    );
  /** Hangs up, which ends the server's work. */
  const hangUp = (): void => {
    own.abort();
    unlink();
  };
  async function hear<T>(next: () => T | Promise<T>): Promise<T> {
    try {
      const heard = unlessAborted(Promise.resolve(next()), own.signal);
      return await unlessSilent(heard, timeoutSeconds, timedOut);
    } catch (cause) {
      hangUp();
      if (signal?.aborted) throw aborted(signal);
      if (cause instanceof BlindsumError) throw cause;
      const problem = `Could not reach ${url}: ${reasonOf(cause)}.`;
      throw unavailable(problem, 'Check that the service is running.', cause);
    }
  }
  // workerd has no `redirect: 'error'`.
  const request = new Request(url + path, { ...init, signal: own.signal, redirect: 'manual' });
  const { status, headers, body } = await hear(() => send(request));
  async function* chunks(): AsyncGenerator<Uint8Array> {
    const reader = body?.getReader();
    let isWhole = false;
    try {
      while (reader) {
        const { done, value } = await hear(() => reader.read());
        if (done) break;
        yield value;
      }
      isWhole = true;
    } finally {
      if (isWhole) unlink();
      else hangUp();
      // A Request passes an abort on only while it lives, and this use keeps it until here.
      if (request.signal.aborted) reader?.cancel().catch(() => {});
    }
  }
  return { status, headers, chunks: chunks() };
}

/** The whole body as text. */
export async function textOf(url: string, { chunks }: Incoming, maxBytes: number): Promise<string> {
  const decoder = new TextDecoder();
  let [text, length] = ['', 0];
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > maxBytes) throw unexpectedAnswer(url, `over ${maxBytes} bytes`);
    text += decoder.decode(chunk, { stream: true });
  }
  return text;
}
