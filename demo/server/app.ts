// The demo's server: its pages, their boards and the decryption service, on one port.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAdaptorServer } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { memoryStorage, type Storage } from 'blindsum/board';
import { generateKeys } from 'blindsum/elgamal';
import { createService, type Service } from 'blindsum/node';
import { type BoardServer, createBoard } from 'blindsum/server';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { secureHeaders } from 'hono/secure-headers';
import { buildPages } from './build.js';
import { MOVED } from './migrate.js';

export interface Demo {
  url: string;
  token: string;
  close(): Promise<void>;
}

export interface DemoOptions {
  port?: number;
  /** Without isolation, pages get one thread. */
  isolated?: boolean;
  /** Where elections and auctions are kept. The caller closes it. Default: memory. */
  storage?: Storage;
}

const TABLE = { bits: 40, maxBytes: 20e6 }; // small, so that the demo starts in a moment

const ignore = (): void => {};
const FAILURES_ONLY = { debug: ignore, info: ignore, warn: ignore, error: console.error };

function createApp(
  { service, boards, storage }: { service: Service; boards: BoardServer; storage: Storage },
  pages: string,
  isolated: boolean,
): Hono {
  const contentSecurityPolicy = {
    defaultSrc: ["'self'"],
    scriptSrc: ["'self'", "'wasm-unsafe-eval'"],
    imgSrc: ['data:'],
  };
  return new Hono()
    .use(
      secureHeaders({
        contentSecurityPolicy,
        crossOriginEmbedderPolicy: isolated,
        strictTransportSecurity: false,
      }),
    )
    .all('/v1/boards/*', (c) => boards.fetch(c.req.raw))
    .on('ALL', ['/v1/*', '/healthz'], (c) => service.fetch(c.req.raw))
    .get('/former/:id{[0-9a-f]+}', async (c) => {
      const [id = null] = await storage.log(MOVED).lookup([c.req.param('id')]);
      return c.json({ id });
    })
    .use(compress(), serveStatic({ root: pages }));
}

/** Starts on loopback with a fresh key. */
export async function startDemo(options: DemoOptions = {}): Promise<Demo> {
  const { port = 0, isolated = true, storage = memoryStorage() } = options;
  const boards = createBoard({ storage, mayCreate: true, log: FAILURES_ONLY });
  const { secretKey } = await generateKeys();
  const service = createService({ key: secretKey, table: TABLE });
  secretKey.dispose(); // the service has its own copy

  const pages = mkdtempSync(join(tmpdir(), 'blindsum-demo-'));
  let server: Server | undefined;
  const close = async (): Promise<void> => {
    server?.close().closeAllConnections();
    await Promise.all([service.close(), boards.close()]);
    rmSync(pages, { recursive: true, force: true });
  };
  try {
    await buildPages(pages);
    await service.ready;
    server = createAdaptorServer({
      fetch: createApp({ service, boards, storage }, pages, isolated).fetch,
      overrideGlobalObjects: false,
    }) as Server;
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return {
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      token: service.token,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
