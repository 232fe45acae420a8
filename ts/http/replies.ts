// How a reply reaches a caller that is still uploading, or that has long to wait.
import type { Context } from 'hono';
import { stream } from 'hono/streaming';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { EVENT_STREAM, type Reply } from '../client/protocol.js';
import { discardBody } from './upload.js';

const HEARTBEAT_MS = 1000;

/** Sends a reply at once, as JSON. */
export function send(c: Context, reply: Reply): Response {
  const { status, retryAfter, body } = reply;
  c.status(status as ContentfulStatusCode);
  if (retryAfter) c.header('retry-after', String(retryAfter));
  if (status === 401) c.header('www-authenticate', 'Bearer');
  if (status === 408) c.header('connection', 'close');
  if (status === 200) return c.json(body);
  const bytes = new TextEncoder().encode(JSON.stringify(body));
  c.header('content-type', 'application/json');
  c.header('content-length', String(bytes.length)); // so the caller need not wait for the end
  // A server closes the connection of a request that it has answered and not read, and the caller
  // then sees a broken pipe in place of the refusal. So the response ends only with the upload.
  const ended = status === 408 ? undefined : discardBody(c.req.raw);
  return stream(c, async (output) => {
    await output.write(bytes);
    await ended;
  });
}

/**
 * Sends a reply that may take long. HTTP clients and proxies give up on a silent server, so a caller
 * that accepts server-sent events gets a comment at each heartbeat, and then the reply as one event.
 * `answer` must not reject. It starts the heartbeats only after the upload, since a proxy may stop
 * forwarding a request once its response has begun.
 */
export async function sendWhenReady(
  c: Context,
  answer: (startHeartbeats: () => void) => Promise<Reply>,
): Promise<Response> {
  let firstBeat: ReturnType<typeof setTimeout> | undefined;
  let onDue: () => void;
  const due = new Promise<undefined>((resolve) => {
    onDue = () => resolve(undefined);
  });
  const coming = answer(() => {
    if (c.req.header('accept')?.includes(EVENT_STREAM)) firstBeat = setTimeout(onDue, HEARTBEAT_MS);
  });
  const early = await Promise.race([coming, due]);
  clearTimeout(firstBeat);
  if (early) return send(c, early);
  c.header('content-type', EVENT_STREAM);
  // These keep compressors and nginx from holding the heartbeats back.
  c.header('cache-control', 'no-store, no-transform');
  c.header('x-accel-buffering', 'no');
  return stream(c, async (output) => {
    const beat = (): Promise<unknown> => output.write(':\n\n');
    const timer = setInterval(beat, HEARTBEAT_MS);
    beat();
    const reply = await coming;
    clearInterval(timer);
    await output.write(`data: ${JSON.stringify(reply)}\n\n`);
  });
}
