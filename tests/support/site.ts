// A user's site: built by Vite with no configuration, served on loopback, and opened in Chromium.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAdaptorServer } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { proxy } from 'hono/proxy';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';
import { execute, ROOT } from './helpers.js';

export const VITE = join(ROOT, 'node_modules/vite/bin/vite.js');
// As in a user's shell: Vitest sets NODE_ENV, and npm its own settings.
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|npm_(package|lifecycle|config_local_prefix).*|VITEST.*)$/.test(name),
  ),
);

/** A page that puts the library's browser entries on `window.lib`, and then runs `more`. */
export async function buildSite(folder, more = '') {
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'index.html'),
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>',
  );
  const entries = [
    'blindsum',
    'blindsum/elgamal',
    'blindsum/dlog',
    'blindsum/client',
    'blindsum/encoding',
    'blindsum/pem',
    'blindsum/paillier',
    'blindsum/signatures',
    'blindsum/paillier/interop',
  ];
  const imports = entries.map((entry, i) => `import * as entry${i} from '${entry}';`).join('\n');
  writeFileSync(
    join(folder, 'main.js'),
    `${imports}\nwindow.lib = { ...entry4, ...entry3, ...entry2, ...entry1, ...entry0, pem: entry5, paillier: entry6, signatures: entry7, interop: entry8 };\n${more}`,
  );
  const { status, stdout, stderr } = await execute(process.execPath, [VITE, 'build'], {
    cwd: folder,
    env: USER_ENV,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).not.toMatch(/warn|\(!\)/i);
  return join(folder, 'dist');
}

/** The headers of docs/guides/importing.md. `policy` adds or replaces directives. */
export function siteHeaders({ isolated, policy = {} }) {
  const directives = {
    'default-src': "'self'",
    'script-src': "'self' 'wasm-unsafe-eval'",
    'img-src': 'data:',
    ...policy,
  };
  return {
    'Content-Security-Policy': Object.entries(directives)
      .map((directive) => directive.join(' '))
      .join('; '),
    ...(isolated && {
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
    }),
  };
}

/** Serves a folder, or what another server's URL does, with those headers until the test ends. */
export async function serveSite(root, { service, ...options } = {}) {
  const app = new Hono()
    .use(async (c, next) => {
      await next();
      for (const header of Object.entries(siteHeaders(options))) c.header(...header);
    })
    .all('/v1/*', (c) => service.fetch(c.req.raw))
    .use(
      root instanceof URL
        ? (c) => proxy(c.req.url.replace(new URL(c.req.url).origin, root.origin))
        : serveStatic({ root }),
    );
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** One browser for a suite. Gives a function that opens a page and records what happens in it. */
export function useChromium(program?) {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium(program);
  });
  afterAll(() => browser.close());
  return async (url) => {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const [requests, problems] = [[], []];
    page.on('request', (request) => requests.push(request));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on(
      'console',
      (message) => /error|warn/.test(message.type()) && problems.push(message.text()),
    );
    await page.goto(url);
    return {
      page,
      requests,
      problems,
      fetched: () => requests.map((request) => request.url()).join('\n'),
    };
  };
}

/** Runs in a page: a batch long enough for threads, and a table. */
export async function exercise() {
  const { capabilities, generateKeys, DlogTable } = window.lib;
  const got = await capabilities();
  const { publicKey, secretKey } = await generateKeys();
  const total = await publicKey.sum(
    await publicKey.encryptMany(Array.from({ length: 3000 }, (_, i) => i)),
  );
  const table = await DlogTable.fromBytes(
    (await DlogTable.create({ bits: 36, maxBytes: 2e6 })).toBytes(),
  );
  return {
    ...got,
    values: [
      await secretKey.decrypt(total),
      await secretKey.decrypt(publicKey.scale(total, -10_000), { table }),
    ].map(Number),
  };
}

export const EXERCISED = { simd: true, values: [4_498_500, -44_985_000_000] };
