// A user's application (./app), the tools that run it, and the answers that it must give.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject } from 'vitest';
import { BROWSER_ENTRIES } from '../../scripts/package/entries.js';
import { execute, ROOT } from '../support/helpers.js';
import { USER_ENV } from '../support/site.js';

export const installed = (path) => join(inject('project'), 'node_modules/blindsum', path);
export const tool = (path) => join(inject('tools'), 'node_modules', path);

export const ENV = {
  ...USER_ENV,
  CI: '', // where it is set, Next.js warns that it has no cache of earlier builds
  NO_COLOR: '1',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  DENO_NO_UPDATE_CHECK: '1',
};

/** A copy of the application in a folder of its own. */
export function createApp(name) {
  const app = join(inject('project'), name.replace(/\W+/g, '-'));
  cpSync(join(ROOT, 'tests/matrix/app'), app, { recursive: true });
  const entries = BROWSER_ENTRIES.map((entry, i) => {
    writeFileSync(join(app, `entry-${i}.js`), `export * from '${entry}';`);
    return `['${entry}', () => import('./entry-${i}.js')]`;
  });
  writeFileSync(join(app, 'entries.js'), `export const entries = [${entries.join(',\n')}];`);
  return app;
}

/** Ample for the longest build on a busy machine. */
export const BUILD_MS = 900_000;
export const WARNING = /warn|\(!\)|⚠/i;

/** The standard output of a program that must succeed, and warn of nothing. */
export async function quietly(cwd, program, ...args) {
  const { status, stdout, stderr } = await execute(program, args, {
    cwd,
    env: ENV,
    timeout: BUILD_MS,
  });
  // On a busy machine Vite reports where its own time went.
  const complaints = stderr.replace(/\[PLUGIN_TIMINGS\].*?#bundlertimings\s*/gs, '');
  expect({ status, stderr: complaints }, stdout).toEqual({ status: 0, stderr: '' });
  expect(stdout).not.toMatch(WARNING);
  return stdout;
}

export const esbuild = (cwd, ...args) =>
  quietly(cwd, tool('.bin/esbuild'), '--bundle', '--log-level=warning', ...args);

const exported = {};
for (const entry of BROWSER_ENTRIES) exported[entry] = Object.keys(await import(entry)).sort();

/** What app/work.js gives. */
export const worked = (threads) => ({
  elgamal: [String(((1000 * 1001) / 2) * -100_000), 'INVALID_PROOF'],
  paillier: String(((50n * 51n * 101n) / 6n) * 10n ** 20n),
  ready: [String(2e14), String(2e14)],
  exported,
  memories: [threads > 1 ? 'shared' : 'plain'],
  simd: true,
  threads,
});

/** What app/servers.js gives. */
export const SERVED = { decrypted: '42', metrics: true, sameReceiptKey: true };
