// Outside browsers. Every program must also exit by itself.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fromConda, fromNpm } from '../../scripts/install.js';
import { ENTRIES } from '../../scripts/package/entries.js';
import { outputOf, scratchFolder } from '../support/helpers.js';
import { createApp, ENV, esbuild, quietly, SERVED, tool, worked } from './project.js';

const app = createApp('runtimes');
const node = async (version) => [join(await fromConda([`nodejs=${version}`]), 'bin/node')];
const BUN = '@oven/bun-linux-x64';
const oldBun = join(await fromNpm([`${BUN}@1.3.3`]), 'node_modules', BUN, 'bin/bun');
const DENO_RUN = ['run', '--cached-only', '--no-lock', '--no-prompt', '--allow-read'];

describe.each([
  ['Node 20.19', await node('20.19.3')],
  ['Node 22.12', [...(await node('22.12.0')), '--disable-warning=ExperimentalWarning']],
  ['Node 26', await node(26)],
  ['Bun', [tool(`${BUN}/bin/bun`), '--no-install']],
  ['Bun 1.3.3', [oldBun, '--no-install']],
  [
    'Deno',
    [tool('@deno/linux-x64-glibc/deno'), ...DENO_RUN],
    ['--allow-env', '--allow-sys'],
    ['--allow-write', '--allow-ffi'],
  ],
])('%s', (_, command, forNodeEntry = [], forServers = []) => {
  const run = async (...args) => JSON.parse(await quietly(app, ...command, ...args));

  it('imports it', async () => {
    expect(await run('program.js')).toEqual(worked(2));
  });

  it('requires it', async () => {
    expect(await run(...forNodeEntry, 'program.cjs', ...ENTRIES)).toEqual(worked(2));
  });

  it("runs it in the caller's worker", async () => {
    expect(await run(...forNodeEntry, 'own-worker.js')).toEqual([worked(2), '-42']);
  });

  it('runs the service, and a board in SQLite', async () => {
    const served = await run(...forNodeEntry, ...forServers, 'serving.js');
    expect(served).toEqual(SERVED);
  });
});

describe.each([
  ['Bun', tool(`${BUN}/bin/bun`)],
  ['Bun 1.3.3', oldBun],
])("JavaScriptCore's faults, in %s", (_, bun) => {
  // Without its compiler threads, the engine takes up optimised code at the same point in every run.
  const options = { cwd: app, env: { ...ENV, BUN_JSC_useConcurrentJIT: '0' } };
  const run = async (...command) =>
    JSON.parse(await outputOf(command[0], command.slice(1), options));

  it("spoil no table: each has Node's bytes, and finds its values", async () => {
    const { hashes } = await run(process.execPath, 'tables.js');
    const values = ['10004950', '10004950'];
    expect(await run(bun, '--no-install', 'tables.js')).toEqual({ values, hashes });
  });

  it('fail no call whose memory grows under its threads', async () => {
    const squares = [50, 200].map((n) => String((n * (n + 1) * (2 * n + 1)) / 6));
    expect(JSON.parse(await quietly(app, bun, '--no-install', 'growth.js'))).toEqual(squares);
  });
});

describe('a bundle for Node by esbuild, away from node_modules', () => {
  const away = scratchFolder();

  it.each([
    ['as one CommonJS file', 1, 'cjs', []],
    ['as one module', 1, 'mjs', ['--format=esm']],
    ['split', 2, 'mjs', ['--format=esm', '--splitting']],
  ])('%s, has %i threads', async (name, threads, extension, flags) => {
    const folder = join(away, name);
    const output = [`--outdir=${folder}`, `--out-extension:.js=.${extension}`];
    await esbuild(app, 'program.js', '--platform=node', ...output, ...flags);
    const printed = await quietly(folder, process.execPath, `program.${extension}`);
    expect(JSON.parse(printed)).toEqual(worked(threads));
  });
});
