// The files of docs/guides/tutorial.md, as they are written, in a new project with the packed tarball.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connectBoard } from 'blindsum/client';
import { expect, it, onTestFinished, vi } from 'vitest';
import { pack } from '../../scripts/package/pack.js';
import { outputOf, ROOT, scratchFolder, start } from '../support/helpers.js';
import { describeWith } from '../support/needs.js';
import { USER_ENV, useChromium, VITE } from '../support/site.js';

describeWith(['Chromium'], "the tutorial's app", () => {
  const open = useChromium();
  const cwd = scratchFolder();
  const options = { cwd, env: { ...USER_ENV, PORT: '0', TOKEN: 'the-token-of-this-tutorial' } };
  const node = (...args) => outputOf(process.execPath, args, options);
  const tsx = (file) => ['--import=tsx', file];

  async function install() {
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    const flags = ['--no-audit', '--no-fund', '--prefer-offline'];
    await outputOf('npm', ['install', ...flags, await pack(cwd)], options);
    for (const tool of ['hono', '@hono/node-server', 'tsx', '@types/node']) {
      const link = join(cwd, 'node_modules', tool);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(join(ROOT, 'node_modules', tool), link);
    }
    const text = readFileSync(join(ROOT, 'docs/guides/tutorial.md'), 'utf8');
    const blocks = [...text.matchAll(/^```(?:ts|html)\n(?:\/\/|<!--) (\S+).*?\n(.*?)^```/gms)];
    for (const [, name, code] of blocks) writeFileSync(join(cwd, name), code);
    return blocks.map(([, name]) => name).filter((name) => name.endsWith('.ts'));
  }

  /** Starts a program that ends with the test. */
  function running(args, more = {}) {
    const program = start(process.execPath, ['--import=tsx', ...args], { ...options, ...more });
    onTestFinished(async () => void (program.child.kill() && (await program.ended)));
    return program;
  }

  const shows = (page, text) => page.getByText(text).waitFor();

  it('mounts the board in under 30 lines, takes three votes, and verifies their count', async () => {
    const strictly = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
    await node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...strictly, ...(await install()));
    expect(readFileSync(join(cwd, 'server.ts'), 'utf8').split('\n').length).toBeLessThan(30);
    await node(VITE, 'build');
    options.env.PORT = (await running(['server.ts']).printed(/Port (\d+)/))[1];
    const printed = await node(...tsx('organiser.ts'));
    const after = (label) =>
      Array.from(printed.matchAll(RegExp(`^${label} (.*)`, 'gm')), (m) => m[1]);
    const close = () => running(after('To close: npx tsx')[0].split(' ')).ended;

    const trustees = after('Trustee: npx tsx').map((line) =>
      running(line.split(' '), { input: null }),
    );
    const allApprove = (question) =>
      Promise.all(
        trustees.map(({ printed, child }) =>
          printed(question).then(() => child.stdin.write('y\n')),
        ),
      );
    await allApprove(/Make the key for "The old yard", with 3 voters\?/);
    const board = connectBoard(after('Trustee: npx tsx trustee.ts')[0].split(' ')[0]);
    await vi.waitFor(async () => expect((await board.state()).stage).toBe('open'), 60_000);
    expect((await close()).stderr).toMatch(/It takes 3 ballots/);

    const pages = [];
    for (const [at, option] of ['library', 'park', 'library'].entries()) {
      const { page, problems } = await open(after('Voter:')[at]);
      await page.getByRole('button', { name: option }).click();
      await shows(page, /^Cast\. Your tracking code is [0-9a-f]{64}$/);
      expect(problems).toEqual([]);
      pages.push(page);
    }
    const stranger = await open(`http://127.0.0.1:${options.env.PORT}/#${'0'.repeat(64)}`);
    await shows(stranger.page, 'This server has no such board.');

    expect(await close()).toMatchObject({ status: 0 });
    await allApprove(/Open the totals of 3 ballots\?/);
    for (const { ended } of trustees) expect((await ended).stdout).toContain('"totals":[1,2]');
    await pages[0].reload();
    await shows(pages[0], 'The record is verified.');
    const sentences = await pages[0].locator('p').allTextContents();
    expect(sentences.slice(1, 3)).toEqual(['park: 1', 'library: 2']);
  });
});
