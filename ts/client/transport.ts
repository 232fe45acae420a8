// The options that every client has: where its server is, and how long to wait for it.
import { asCount, asFlag, checkCallback } from '../runtime/arguments.js';
import { checkConfidential, parseUrl } from './address.js';
import { badToken, isToken } from './protocol.js';

export interface Transport {
  /** The server's address, without a final slash. */
  url: string;
  token: string | undefined;
  timeoutSeconds: number;
  retrySeconds: number;
  fetch(request: Request): Response | Promise<Response>;
}

export const TRANSPORT_OPTIONS = [
  'token',
  'retrySeconds',
  'timeoutSeconds',
  'allowPlainHttp',
  'fetch',
] as const;

type TransportOptions = { [Name in keyof Omit<Transport, 'url'>]?: Transport[Name] | undefined } & {
  url: string | URL;
  allowPlainHttp?: boolean | undefined;
};

/** A timeout must be longer than the pause between a server's heartbeats. */
const MIN_TIMEOUT_SECONDS = 2;
const MAX_SECONDS = 86_400;

export function readTransport(
  options: TransportOptions,
  defaults: Pick<Transport, 'timeoutSeconds' | 'retrySeconds'>,
): Transport {
  const { token } = options;
  checkCallback(options.fetch, 'fetch');
  if (token !== undefined && !isToken(token)) throw badToken();
  const url = parseUrl(options.url);
  // A caller's own fetch may reach the server in any way, such as within this process.
  const allowPlainHttp = options.allowPlainHttp ?? Boolean(options.fetch);
  if (!asFlag(allowPlainHttp, 'allowPlainHttp')) checkConfidential(url, token !== undefined);
  const { retrySeconds = defaults.retrySeconds, timeoutSeconds = defaults.timeoutSeconds } =
    options;
  return {
    url: url.origin + url.pathname.replace(/\/$/, ''),
    token,
    timeoutSeconds: asCount(timeoutSeconds, 'timeoutSeconds', MIN_TIMEOUT_SECONDS, MAX_SECONDS),
    retrySeconds: asCount(retrySeconds, 'retrySeconds', 0, MAX_SECONDS),
    fetch: options.fetch ?? fetch,
  };
}
