// The server of `npm start`, as a process of its own on a free port.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { ROOT, scratchFolder, start } from '../support/helpers.js';
import { USER_ENV } from '../support/site.js';

export function startServer(args, env = {}) {
  const server = start(process.execPath, ['--import', 'tsx', 'demo/server/main.ts', ...args], {
    env: { ...USER_ENV, PORT: '0', ...env },
  });
  return { ...server, url: async () => (await server.printed(/Pages: +(\S+)\n/))[1] };
}

/** One server for a suite, on a copy of the frozen database. It must end cleanly. */
export function useServer(env = {}) {
  const demo = { url: '', database: join(scratchFolder(), 'demo.sqlite') };
  let server = null;
  beforeAll(async () => {
    copyFileSync(join(ROOT, 'tests/fixtures/v1/demo.sqlite'), demo.database);
    server = startServer([], { BLINDSUM_DB: demo.database, ...env });
    demo.url = await server.url();
  });
  afterAll(async () => {
    server.child.kill();
    expect(await server.ended).toMatchObject({ status: 0, stderr: '' });
  });
  return demo;
}
