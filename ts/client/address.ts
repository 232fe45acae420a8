// Where a client's service is.
import { isLoopback } from '../core/loopback.js';
import { invalid, phrase } from '../runtime/errors.js';

export function parseUrl(url: string | URL): URL {
  try {
    const parsed = new URL(url, globalThis.location?.href);
    if (url && /^https?:$/.test(parsed.protocol)) return parsed;
  } catch {
    // Reported below.
  }
  throw invalid(phrase`${['url']} must be an address that starts with http:// or https://.`);
}

/** Refuses plain HTTP to another machine. */
export function checkConfidential({ protocol, hostname, origin }: URL, hasToken: boolean): void {
  if (protocol === 'https:' || isLoopback(hostname)) return;
  // Whoever could replace a public key from the page's own origin could replace the page as well.
  if (!hasToken && origin === globalThis.location?.origin) return;
  const problem = `Plain HTTP to ${hostname} would let the network read tokens and plaintexts, and replace the public key.`;
  const hint = phrase`Use https://, or on a network that you trust pass ${['allowPlainHttp']}: true.`;
  throw invalid(problem, hint);
}
