// The client in workerd, the runtime of Cloudflare Workers, whose fetch differs from the standard.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { generateKeys } from 'blindsum/elgamal';
import { createService } from 'blindsum/node';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ThreadBackend } from '../../dist/node/service/thread-backend.js';
import { fromNpm } from '../../scripts/install.js';
import { execute } from '../support/helpers.js';
import { createApp, esbuild } from './project.js';

const tools = await fromNpm(['workerd@1.20261217.1']);
const workerd = join(tools, 'node_modules/@cloudflare/workerd-linux-64/bin/workerd');

/** Whatever the Worker fetches goes to the one server at `address`. */
const configuration = (address, token) => `
  using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (services = [
    (name = "server", external = (address = "${address}", http = ())),
    (name = "main", worker = (
      modules = [(name = "main.js", esModule = embed "bundle.js")],
      compatibilityDate = "2026-01-01",
      globalOutbound = "server",
      bindings = [
        (name = "SERVICE", text = "http://${address}"),
        (name = "TOKEN", text = "${token}"),
        (name = "CIPHERTEXT", data = embed "ciphertext"),
      ],
    )),
  ]);`;

/** Makes the service's next job wait until its response has begun. */
async function afterHeartbeat(send) {
  let release: () => void;
  const begun = new Promise((resolve) => (release = resolve));
  const { search } = ThreadBackend.prototype;
  vi.spyOn(ThreadBackend.prototype, 'search').mockImplementationOnce(async function (...args) {
    await begun;
    return search.apply(this, args);
  });
  return send().finally(release);
}

it('sends, retries, waits for a long job, and follows no redirect', async () => {
  const { publicKey, secretKey } = await generateKeys();
  const service = createService({ key: secretKey, table: { bits: 8 }, threads: 1 });
  onTestFinished(() => service.close());
  await service.ready;

  const paths = [];
  async function proxy(request) {
    const { origin, pathname } = new URL(request.url);
    const isFirst = !paths.includes(pathname);
    paths.push(pathname);
    const [, mode, path] = /^(?:\/(busy|slow|moved))?(.*)/.exec(pathname);
    if (mode === 'moved') return Response.redirect(origin + path, 307);
    if (mode === 'busy' && isFirst)
      return new Response('', { status: 429, headers: { 'retry-after': '1' } });
    const { method, headers } = request;
    const body = method === 'POST' ? await request.text() : undefined;
    const send = () => service.fetch(new Request(origin + path, { method, headers, body }));
    return mode === 'slow' ? afterHeartbeat(send) : send();
  }
  const server = createServer(getRequestListener(proxy, { overrideGlobalObjects: false }));
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const app = createApp('workerd');
  const conditions = '--conditions=workerd,worker,browser'; // as in Wrangler
  await esbuild(app, 'workerd.js', '--format=esm', conditions, '--outfile=bundle.js');
  writeFileSync(join(app, 'ciphertext'), publicKey.encrypt(42));
  const address = `127.0.0.1:${server.address().port}`;
  writeFileSync(join(app, 'config.capnp'), configuration(address, service.token));
  const { status, stdout, stderr } = await execute(workerd, ['test', 'config.capnp'], { cwd: app });

  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    healthy: true,
    plaintext: '42',
    outOfBounds: expect.stringMatching(/^OUT_OF_RANGE/),
    afterRetry: '42',
    afterHeartbeats: '42',
    redirected: expect.stringMatching(/^UNAVAILABLE: .* redirect/),
  });
  const prefixes = ['', '', '/busy', '/busy', '/slow', '/moved'];
  expect(paths).toEqual(['/healthz', ...prefixes.map((prefix) => `${prefix}/v1/decrypt`)]);
});
