// Which other sites' pages may call a server.
import { wrongType } from '../runtime/arguments.js';
import { invalid, phrase } from '../runtime/errors.js';

export function readOrigins(origins: unknown): string[] {
  if (!Array.isArray(origins)) throw wrongType('origins', 'an array', origins);
  return origins.map((text) => {
    const url = typeof text === 'string' && URL.canParse(text) ? new URL(text) : undefined;
    if (url && url.href === `${url.origin}/` && !url.host.includes('*')) return url.origin;
    throw invalid(
      phrase`Each of ${['origins']} must be a scheme and a host, such as https://example.org, with no path and no wildcard.`,
    );
  });
}

/** The options of Hono's `cors`. */
export const corsFor = (origins: string[]) => ({
  origin: origins,
  allowMethods: ['GET', 'POST'],
  allowHeaders: ['authorization', 'content-type'],
  exposeHeaders: ['retry-after'],
  maxAge: 600,
});
