import { Host, type LocalHost } from '../parties/host.js';
import { BlindsumError } from '../runtime/errors.js';
import { memoizeAsync } from '../runtime/memoize.js';
import { answersOf } from './answers.js';
import { Routes } from './routes.js';
import { type BoardServerOptions, readSettings } from './settings.js';

/** What `createBoard` gives. Your own code can use it as a host, as in `publish(server, terms)`. */
export interface BoardServer extends LocalHost {
  /**
   * Answers a request whose path holds `/v1/boards`, after any prefix. `context` goes to
   * `callerOf`.
   */
  fetch(request: Request, context?: unknown): Promise<Response>;
  /** Answers the open requests, refuses later ones, and wipes its key. The storage stays open. */
  close(): Promise<void>;
}

/**
 * A server for any number of elections and auctions. It holds no secret that opens a ballot or a
 * bid, and any number of servers may share its storage.
 *
 * @example
 * const boards = createBoard({ storage: await sqliteStorage('boards.sqlite'), token });
 * serve({ fetch: boards.fetch, port: 8080 });
 */
export function createBoard(options: BoardServerOptions): BoardServer {
  const settings = readSettings(options);
  const { storage, workers } = settings;
  const opened = new Map<void, Promise<Host>>();
  const open = memoizeAsync<void, Host>(() => Host.open(storage, { workers }), opened);
  let isClosed = false;
  const host = async (): Promise<Host> => {
    if (isClosed)
      throw new BlindsumError('DISPOSED', 'The server was closed.', 'Create a new one.');
    return open();
  };
  const routes = new Routes(settings, answersOf(settings, host));
  return {
    fetch: (request, context) => routes.fetch(request, context),
    credential: async () => (await host()).credential(),
    create: async (terms) => (await host()).create(terms),
    find: async (id) => (await host()).find(id),
    async close() {
      await routes.drain();
      isClosed = true;
      await Promise.allSettled([...opened.values()].map(async (one) => (await one).close()));
    },
  };
}
