// A listening socket in front of the routes.
import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { asCount, checkOptions, wrongType } from '../../runtime/arguments.js';
import { BlindsumError, describeCause, unavailable } from '../../runtime/errors.js';

/** The options of `service.listen`. */
export interface ListenOptions {
  /** The port. Default: 8080. With 0 the system picks one. */
  port?: number | undefined;
  /** The host. Default: `127.0.0.1`. It speaks plain HTTP: beyond loopback, put TLS in front. */
  host?: string | undefined;
}

/** Proxies keep an idle connection for a minute. This is longer, so none closes as they use it. */
const KEEP_ALIVE_MS = 75_000;
/** The limit on an upload that keeps moving. One that stalls is ended much sooner, in upload.ts. */
const LONGEST_UPLOAD_MS = 3_600_000;

export const closed = (): BlindsumError =>
  new BlindsumError('DISPOSED', 'The service was closed.', 'Create a new one.');

export class HttpServer {
  readonly #server: Server;
  readonly #unsent = new Map<ServerResponse, Socket>();

  constructor(fetch: (request: Request) => Promise<Response>) {
    const listener = getRequestListener(fetch, { overrideGlobalObjects: false });
    this.#server = createServer({ requestTimeout: LONGEST_UPLOAD_MS }, listener);
    this.#server.keepAliveTimeout = KEEP_ALIVE_MS;
    this.#server.on('request', ({ socket }, response) => {
      this.#unsent.set(response, socket);
      response.on('close', () => this.#unsent.delete(response));
    });
    // Node tells only the first of a connection's pipelined requests that its client has left.
    this.#server.on('connection', (socket) =>
      socket.on('close', () => {
        for (const [response, its] of this.#unsent)
          if (its === socket && !response.socket) response.emit('close');
      }),
    );
  }

  /** Starts listening, and resolves to the server's URL. */
  async listen(options: ListenOptions, signal: AbortSignal): Promise<string> {
    const server = this.#server;
    checkOptions(options, ['port', 'host']);
    const port = asCount(options.port ?? 8080, 'port', 0, 65535);
    const { host = '127.0.0.1' } = options;
    // To Node, an empty host means every interface.
    if (typeof host !== 'string' || host.trim() === '')
      throw wrongType('host', 'a name or an address', host);
    await once(server.listen(port, host), 'listening', { signal }).catch((cause) => {
      if (signal.aborted) throw closed();
      const problem = `Could not listen: ${describeCause(cause)}.`;
      throw unavailable(problem, 'Choose another port or host.', cause);
    });
    const bound = server.address() as AddressInfo;
    return `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
  }

  /** Resolves when the answers that are now under way have been sent, or their clients have left. */
  async flushed(): Promise<void> {
    // A request that was refused in mid-upload has its answer, and may come from anyone: skip it.
    const owed = [...this.#unsent.keys()].filter(
      ({ req, statusCode }) => req.complete || statusCode < 400,
    );
    await Promise.allSettled(owed.map((response) => once(response, 'close')));
  }

  /** Takes no more connections, and cuts those that it has once `last` has settled. */
  async close(last: Promise<void>): Promise<void> {
    const stopped = new Promise((done) => this.#server.close(done));
    await last.finally(() => this.#server.closeAllConnections());
    await stopped;
  }
}
