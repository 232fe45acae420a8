// `serve`: the server of blindsum/server on a socket, over a box's folder or a database.
import { once } from 'node:events';
import type { Storage } from '../../../board/storage.js';
import { BOARDS_PATH } from '../../../client/protocol.js';
import { createBoard } from '../../../server/server.js';
import type { MaybeRedis } from '../../jobs/address.js';
import { HttpServer } from '../../service/http-server.js';
import { readMainToken } from '../../service/settings.js';
import { postgresStorage } from '../../storage/postgres.js';
import { sqliteStorage } from '../../storage/sqlite.js';
import { openLogger } from '../logger.js';
import { withWorkers } from '../redis.js';
import { extendGrace, signal } from '../terminal.js';
import { boardIdIn } from './board.js';
import { databaseOf } from './box-folder.js';
import { isFolder } from './links.js';

interface Options extends MaybeRedis {
  port: number;
  host: string;
  origin?: string[];
  maxMembers?: number;
  logLevel: string;
}

/** How long open requests, and a result that is being worked out, may take after a signal. */
const DRAIN_MS = 25_000;

const openStorage = (where: string): Promise<Storage> =>
  /^postgres(ql)?:\/\//i.test(where) ? postgresStorage(where) : sqliteStorage(where);

export async function serve(where: string, options: Options): Promise<void> {
  const { port, host, origin: origins, maxMembers } = options;
  const stopped = once(signal, 'abort');
  // A box's folder holds one board, so nobody may start another there.
  const id = isFolder(where) ? await boardIdIn(where) : undefined;
  const token = id ? undefined : readMainToken({});
  const log = await openLogger(options.logLevel);
  const storage = await openStorage(id ? databaseOf(where) : where);
  await withWorkers(options, async (workers) => {
    const boards = createBoard({ storage, token, origins, maxMembers, workers, log });
    const http = new HttpServer(boards.fetch);
    try {
      const url = await http.listen({ port, host }, signal);
      if (token && !process.env.BLINDSUM_TOKEN?.trim())
        console.log(`Token (shown once; set BLINDSUM_TOKEN to choose one): ${token}`);
      console.log(`Listening on ${url}${id ? `${BOARDS_PATH}/${id}` : ''}`);
      extendGrace(DRAIN_MS);
      await stopped;
    } finally {
      await http.close(boards.close().then(() => http.flushed()));
    }
  }).finally(() => storage.close());
}
