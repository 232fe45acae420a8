// Every way to make a site, in two browsers, with and without isolation, under the documented
// content security policy. Each page works on its own thread and in a Web Worker.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { browserName } from '../../scripts/package/entries.js';
import { start } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { serveSite, siteHeaders, useChromium, VITE } from '../support/site.js';
import { openInFirefox } from './firefox.js';
import { lowestChromium, lowestFirefox } from './lowest.js';
import {
  BUILD_MS,
  createApp,
  ENV,
  esbuild,
  installed,
  quietly,
  SERVED,
  tool,
  WARNING,
  worked,
} from './project.js';

const cellsOf = (...browsers) =>
  browsers.flatMap((browser) => [
    [browser, true],
    [browser, false],
  ]);
const CELLS = cellsOf('Chromium', 'Firefox');
const LOWEST_CELLS = cellsOf('Chromium 111', 'Firefox 119');
const [CHROMIUM_111, FIREFOX_119] = [await lowestChromium(), await lowestFirefox()];

/** Starts a tool's server on loopback. `stop` expects it to have warned of nothing. */
async function startServer(app, ...args) {
  const options = { cwd: app, env: ENV, input: null, timeout: 0 };
  const { child, printed, ended } = start(process.execPath, [...args, '--port', '0'], options);
  const [url] = await printed(/http:\/\/127\.0\.0\.1:\d+/);
  const stop = async () => {
    child.kill();
    const { stdout, stderr } = await ended;
    expect(stderr).toBe('');
    expect(stdout).not.toMatch(WARNING);
  };
  return { url, stop };
}

/** Each leaves a site in the application's `dist`. */
const BUILDS = {
  'Vite build': (app) => quietly(app, process.execPath, VITE, 'build'),
  webpack: (app) =>
    quietly(
      app,
      tool('.bin/webpack'),
      '--config=plain-webpack.js',
      '--mode=production',
      './page.js',
      '--output-filename=page.js',
    ),
  'esbuild, split': (app) =>
    esbuild(app, 'page.js', 'worker.js', '--outdir=dist', '--format=esm', '--splitting'),
  'esbuild, one file': (app) => esbuild(app, 'page=classic.js', 'worker.js', '--outdir=dist'),
  'no bundler'(app) {
    cpSync(installed('dist/browser'), join(app, 'dist/blindsum'), { recursive: true });
    for (const name of readdirSync(app).filter((name) => name.endsWith('.js'))) {
      const source = readFileSync(join(app, name), 'utf8').replace(
        /(?<=from ')blindsum[^']*/g,
        (entry) => `./blindsum/${browserName(entry)}.js`,
      );
      writeFileSync(join(app, 'dist', name), source);
    }
  },
};

describeWith(['Chromium', 'Firefox'], 'a site', () => {
  const drivenBy = (openPage) => async (url) => {
    const { page, problems } = await openPage(url);
    const shown = () => page.evaluate("document.querySelector('#browser')?.textContent");
    return { problems, shown };
  };
  const open = {
    Chromium: drivenBy(useChromium()),
    Firefox: openInFirefox,
    'Chromium 111': drivenBy(useChromium(CHROMIUM_111)),
    'Firefox 119': (url) => openInFirefox(url, FIREFOX_119),
  };

  async function expectWork(browser, url, threads) {
    const { problems, shown } = await open[browser](url);
    const text = await vi.waitUntil(async () => problems.length > 0 || shown(), 90_000);
    expect(problems).toEqual([]);
    expect(JSON.parse(text)).toEqual([worked(threads), worked(threads)]);
  }

  describe.each(Object.keys(BUILDS))('from %s', (name) => {
    const app = createApp(name);
    beforeAll(async () => {
      await BUILDS[name](app);
      cpSync(join(app, 'index.html'), join(app, 'dist/index.html'), { force: false });
    }, BUILD_MS);

    const cells = ['Vite build', 'no bundler'].includes(name) ? [...CELLS, ...LOWEST_CELLS] : CELLS;
    it.each(cells)('works in %s, isolated: %s', async (browser, isolated) => {
      const url = await serveSite(join(app, 'dist'), { isolated });
      await expectWork(browser, url, isolated && name !== 'esbuild, one file' ? 2 : 1);
    });

    if (name !== 'no bundler') return;
    it.each(['Chromium', 'Firefox'])(
      'names a policy that forbids WebAssembly, in %s',
      async (browser) => {
        const policy = { 'script-src': "'self'" };
        const url = await serveSite(join(app, 'dist'), { policy });
        const { problems, shown } = await open[browser](`${url}#complain`);
        expect(await vi.waitUntil(shown, 90_000)).toMatch(
          /Could not load http:\S+\.wasm: .*(CSP|Content Security)/i,
        );
        // The other cells rely on hearing of these.
        for (const complaint of ['a warning', 'an error'])
          await vi.waitFor(() => expect(problems.join()).toContain(complaint), 30_000);
      },
    );
  });

  describe('from Vite dev', () => {
    const app = createApp('Vite dev');

    it.each(CELLS)('works in %s, isolated: %s', async (browser, isolated) => {
      const config = { server: { headers: siteHeaders({ isolated }) } };
      writeFileSync(join(app, 'vite.config.js'), `export default ${JSON.stringify(config)}`);
      const { url, stop } = await startServer(app, VITE, '--host', '127.0.0.1');
      onTestFinished(stop);
      await expectWork(browser, url, isolated ? 2 : 1);
    });
  });

  describe.each(['turbopack', 'webpack'])('from Next.js on %s', (bundler) => {
    const app = createApp(`next ${bundler}`);
    let server = null;
    beforeAll(async () => {
      await quietly(app, tool('.bin/next'), 'build', `--${bundler}`);
      server = await startServer(app, tool('.bin/next'), 'start', '--hostname', '127.0.0.1');
    }, BUILD_MS);
    afterAll(() => server?.stop());
    const get = async (path) => (await fetch(server.url + path)).text();
    const outputsOf = async (path) =>
      Array.from((await get(path)).matchAll(/<output>(.*?)<\/output>/g), ([, text]) =>
        JSON.parse(text.replaceAll('&quot;', '"')),
      );

    it.each(CELLS)('works in %s, isolated: %s', async (browser, isolated) => {
      // Next.js has inline scripts of its own.
      const policy = { 'script-src': "'self' 'wasm-unsafe-eval' 'unsafe-inline'" };
      const url = await serveSite(new URL(server.url), { isolated, policy });
      await expectWork(browser, url, isolated ? 2 : 1);
    });

    it('renders a server component and a client component on request', async () => {
      expect(await outputsOf('/server')).toEqual([worked(2), worked(2)]);
    });

    it('renders at build time', async () => {
      expect(await outputsOf('/prerendered')).toEqual([worked(2)]);
    });

    it('has a DecryptionWorker in a route', async () => {
      expect(await get('/decrypt')).toBe('-42');
    });

    it('has the service, and a board in SQLite, in a route', async () => {
      expect(JSON.parse(await get('/servers'))).toEqual(SERVED);
    });
  });
});
