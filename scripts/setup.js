// Makes a fresh checkout ready: installs dependencies and compiles TypeScript, each only if it is
// out of date. Plain JavaScript, since it runs before anything is installed. `--build` is for npm's
// own steps: it adds dist/browser, and makes do with whatever is installed if that has the tools.
//
// Those steps are `prepack`, for a tarball, and `postprepare`, which npm runs in its clone of a git
// URL. `prepare` would serve for both, but npm warns of it wherever the tarball is installed.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/**
 * Runs `update` unless the stamp shows that it has already run on these inputs.
 * @param {string} stamp
 * @param {string[]} inputs
 * @param {() => void} update
 * @returns {void}
 */
function unlessCurrent(stamp, inputs, update) {
  const hash = createHash('sha256');
  for (const path of inputs) hash.update(path).update(readFileSync(path));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  update();
  writeFileSync(stamp, digest);
}

const COMPILER = 'node_modules/typescript/bin/tsc';
// An outer npm passes its flags down, and its standard output may be somebody's input.
const INSTALL_FLAGS = '--include=dev --dry-run=false --global=false --prefix=.';
const TOOLS = [COMPILER, 'node_modules/tsx', 'node_modules/vite'];

if (!process.argv.includes('--build') || !TOOLS.every((tool) => existsSync(tool))) {
  unlessCurrent('node_modules/.installed', ['package-lock.json'], () => {
    execSync(`npm ci ${INSTALL_FLAGS} --ignore-scripts --no-audit --no-fund`, { stdio: [0, 2, 2] });
  });
}

/** @type {(folder: string, ending: RegExp) => string[]} */
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => ending.test(name))
    .map((name) => join(folder, name))
    .sort();
/** @type {(...args: string[]) => unknown} */
const node = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });

const VENDOR = 'scripts/package/vendor.ts';
const settings = ['tsconfig.json', 'package.json', 'package-lock.json'];
const sources = [...filesIn('ts', /\.ts$/), ...settings, VENDOR];
unlessCurrent('dist/.built', sources, () => {
  rmSync('dist', { recursive: true, force: true });
  node(COMPILER);
  node('--import=tsx', VENDOR);
  chmodSync(JSON.parse(readFileSync('package.json', 'utf8')).bin.blindsum, 0o755);
});

const modules = [
  ...filesIn('wasm/prebuilt', /\.(wasm|mjs)$/),
  ...filesIn('tables', /./),
  ...filesIn('scripts/package', /./),
];
unlessCurrent('dist/.wrapped', modules, () => {
  node('--import=tsx', 'scripts/package/wrappers.ts');
  node('--import=tsx', 'scripts/package/on-demand.ts');
});
if (process.argv.includes('--build')) {
  unlessCurrent('dist/.bundled', modules, () => node('--import=tsx', 'scripts/package/browser.ts'));
}
