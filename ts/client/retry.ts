// Waiting as a busy service, or a proxy in front of it, asks.
import { unlessAborted } from '../runtime/abort.js';

/** The shortest wait, so that a wait of 0, or a date that has passed, brings no storm of requests. */
const MIN_SECONDS = 1;
/** The largest part of a wait that is added at random, so that clients do not all return at once. */
const SPREAD = 0.25;

/** An HTTP date in milliseconds, or NaN. `Date.parse` alone would take "-5" for a date. */
function parseHttpDate(text: string): number {
  if (!/\d\d:\d\d:\d\d/.test(text)) return Number.NaN;
  const isAsctime = /:\d\d \d{4}$/.test(text); // which names no zone, and means GMT
  return Date.parse(isAsctime ? `${text} GMT` : text);
}

/** The seconds that `Retry-After` asks for, or infinity if the answer invites no retry. */
export function askedWait({ status, headers }: Pick<Response, 'status' | 'headers'>): number {
  const text = (status === 429 || status === 503 ? headers.get('retry-after') : null) ?? '';
  // A date is by the sender's clock, which may differ from ours.
  const now = parseHttpDate(headers.get('date') ?? '') || Date.now();
  const seconds = /^\d*\.?\d+$/.test(text) ? Number(text) : (parseHttpDate(text) - now) / 1000;
  return Number.isNaN(seconds) ? Number.POSITIVE_INFINITY : Math.max(seconds, MIN_SECONDS);
}

export function pause(seconds: number, signal: AbortSignal | undefined): Promise<void> {
  const [chance = 0] = crypto.getRandomValues(new Uint8Array(1));
  let timer: ReturnType<typeof setTimeout>;
  const passed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, 1000 * seconds * (1 + (SPREAD * chance) / 256));
  });
  return unlessAborted(passed, signal).finally(() => clearTimeout(timer));
}
