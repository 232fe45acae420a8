import { Admission } from '../../http/admission.js';
import { unlessAborted } from '../../runtime/abort.js';
import { type Cancellable, checkCallOptions } from '../../runtime/activity.js';
import { checkOptions } from '../../runtime/arguments.js';
import { closed, HttpServer, type ListenOptions } from './http-server.js';
import { readSettings, type ServiceOptions } from './settings.js';
import { ThreadBackend } from './thread-backend.js';

/** What `createService` gives. */
export interface Service {
  /** The main token. Whoever has it can decrypt anything under every key. */
  readonly token: string;
  /** Settles when all keys and tables have loaded, or one has failed to. */
  readonly ready: Promise<void>;
  /** Answers one request, for mounting in a server of your own. */
  fetch(request: Request): Promise<Response>;
  /** Starts a server, and resolves to its URL. It answers 503 until the service is ready. */
  listen(options?: ListenOptions): Promise<string>;
  /** Takes no more requests, answers the open ones until `signal` fires, and then closes. */
  drain(options?: Cancellable): Promise<void>;
  /** Ends open requests, stops the servers, and wipes the keys. */
  close(): Promise<void>;
}

/**
 * The decryption service, which starts loading its keys and tables at once. It decrypts whatever a
 * holder of a token sends.
 *
 * @example
 * const service = createService({ key: 'k.key', table: '40.table' });
 * const url = await service.listen({ port: 8080 });
 * await service.ready;
 */
export function createService(options: ServiceOptions = {}): Service {
  const settings = readSettings(options);
  const { token, log } = settings;
  const backend = new ThreadBackend(settings);
  const admission = new Admission(settings.maxQueue);
  // Loaded on demand, so that a program that never serves loads no HTTP, schema or metrics library.
  const routes = import('./routes.js').then(({ createRoutes }) =>
    createRoutes(settings, backend, admission),
  );
  const closing = new AbortController();
  const servers: HttpServer[] = [];

  const service: Service = {
    token,
    ready: backend.ready,
    fetch: async (request) => (await routes).fetch(request),
    async listen(where = {}) {
      if (closing.signal.aborted) throw closed();
      const server = new HttpServer(service.fetch);
      servers.push(server);
      return server.listen(where, closing.signal);
    },
    async drain(until = {}) {
      checkOptions(until, ['signal']);
      const { signal } = until;
      if (!signal?.aborted) checkCallOptions(until);
      const answered = admission
        .drain()
        .then(() => Promise.all(servers.map((one) => one.flushed())));
      log.info({ open: admission.open }, 'draining');
      await unlessAborted(answered, signal).catch(() =>
        log.warn({ open: admission.open }, 'drain cut short'),
      );
      await service.close();
    },
    async close() {
      if (!closing.signal.aborted) log.info({}, 'closing');
      closing.abort();
      const wiped = backend.close();
      await Promise.all([wiped, ...servers.map((server) => server.close(wiped))]);
    },
  };
  // So that logging the object does not log the token.
  return Object.defineProperty(service, 'token', { enumerable: false });
}
