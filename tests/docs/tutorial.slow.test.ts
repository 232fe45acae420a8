// The files of docs/guides/tutorial.md, as they are written, in a new project with the packed tarball.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { pack } from '../../scripts/package/pack.js';
import { execute, outputOf, ROOT, scratchFolder, start } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { USER_ENV, useChromium, VITE } from '../support/site.js';

describeWith(['Chromium'], "the tutorial's app", () => {
  const open = useChromium();
  const cwd = scratchFolder();
  const options = { cwd, env: { ...USER_ENV, PORT: '0' } };
  const node = (...args) => outputOf(process.execPath, args, options);
  const tsx = (file) => ['--import=tsx', file];

  async function install() {
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    const flags = ['--no-audit', '--no-fund', '--prefer-offline'];
    await outputOf('npm', ['install', ...flags, await pack(cwd)], options);
    for (const tool of ['tsx', '@types/node']) {
      const link = join(cwd, 'node_modules', tool);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(join(ROOT, 'node_modules', tool), link);
    }
    const text = readFileSync(join(ROOT, 'docs/guides/tutorial.md'), 'utf8');
    const blocks = [...text.matchAll(/^```(?:ts|html)\n(?:\/\/|<!--) (\S+).*?\n(.*?)^```/gms)];
    for (const [, name, code] of blocks) writeFileSync(join(cwd, name), code);
    return blocks.map(([, name]) => name).filter((name) => name.endsWith('.ts'));
  }

  async function serve(port = '0') {
    const env = { ...options.env, PORT: port };
    const server = start(process.execPath, tsx('server.ts'), { cwd, env });
    const stop = () => server.child.kill() && server.ended;
    onTestFinished(async () => void (await stop()));
    return { port: (await server.printed(/Port (\d+)/))[1], stop };
  }

  const shows = (page, text) => page.getByText(text).waitFor();

  it('compiles strictly, takes three votes, and verifies their count', async () => {
    const strictly = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
    await node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...strictly, ...(await install()));
    await node(VITE, 'build');
    const links = (await node(...tsx('setup.ts'))).trim().split('\n');
    const early = await execute(process.execPath, tsx('count.ts'), options);
    expect(early.stderr).toMatch(/It takes 3 ballots/);

    const { port, stop } = await serve();
    const pages = [];
    for (const [at, option] of ['library', 'park', 'library'].entries()) {
      const { page, problems } = await open(links[at].replace('8080', port));
      await page.getByRole('button', { name: option }).click();
      await shows(page, /^Cast\. Your tracking code is [0-9a-f]{64}$/);
      expect(problems).toEqual([]);
      pages.push(page);
    }
    await pages[0].getByRole('button', { name: 'park' }).click();
    await shows(pages[0], /already/);
    const stranger = await open(`http://127.0.0.1:${port}/#${'0'.repeat(64)}`);
    await shows(stranger.page, 'Your link is not for this vote.');
    await stop();

    expect(JSON.parse(await node(...tsx('count.ts')))[0].totals).toEqual([1, 2]);
    await serve(port);
    await pages[0].reload();
    await shows(pages[0], 'Your ballot is counted.');
    expect(await pages[0].locator('p').allTextContents()).toEqual([
      'park: 1',
      'library: 2',
      'Your ballot is counted.',
    ]);
    const verify = ['election', 'verify', 'data/record.jsonl'];
    expect(await node('node_modules/.bin/blindsum', ...verify)).toMatch(/library,2/);
  });
});
