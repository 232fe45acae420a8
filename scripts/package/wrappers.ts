// Writes dist/wasm: for each module, the `ModuleFiles` of ts/runtime/loader.ts in three forms.
// `#wasm/*` in package.json picks one by the conditions that the host or the bundler sets.
//
//   node      files beside the package, for Node, Bun and Deno
//   assets    literal URLs, for Vite, webpack and Turbopack, which copy the files that they name
//   embedded  base64 in scripts, for any other bundler and for bundles that run on a server
//
// The ready tables travel in the same three forms, as `#wasm/tables/*`.
// `#inline/*` is the same on every host: the `InlineBuilds` of a module that has synchronous callers.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ROOT } from '../run.js';
import { BINARY, BINARY_FOLDER, BINARY_SOURCES } from './binaries.js';

const PREBUILT = join(ROOT, 'wasm/prebuilt');
const TABLES = join(ROOT, 'tables');
const OUTPUT = join(ROOT, 'dist/wasm');
const BROWSER = join(ROOT, 'dist/browser');
const BUILDS = ['scalar', 'simd', 'threads'];

const pathOf = (file: string): string =>
  BINARY.test(file)
    ? `'../../browser/${BINARY_FOLDER}/${file}'`
    : `'../../../wasm/prebuilt/${file}'`;
const urlOf = (file: string): string => `new URL(${pathOf(file)}, import.meta.url)`;

const withFiles = (name: string): string => `export const files = {
  scalar: () => ${urlOf(`${name}.scalar.wasm`)},
  simd: () => ${urlOf(`${name}.simd.wasm`)},
  threads: () => import('./${name}.threads.js'),
};`;

const nodeThreads = (name: string): string => `import { startThread } from '#platform';
export { default as glue } from '#glue/${name}';
export const wasm = () => ${urlOf(`${name}.threads.wasm`)};
export const createWorker = () => startThread(${urlOf(`${name}.threads.node.mjs`)}.href);`;

// Bundlers see a worker only in this very shape, options and all. The glue knows a thread by the
// start of its name, and webpack wants the whole name to be unique.
const assetThreads = (name: string): string => `export { default as glue } from '#glue/${name}';
export const wasm = () => ${urlOf(`${name}.threads.wasm`)};
export const createWorker = () =>
  new Worker(${urlOf(`${name}.threads.web.mjs`)}, {
    type: 'module',
    name: 'em-pthread-${name}',
  });`;

const embedded = (name: string): string => `import { embedded } from '../../runtime/embedded.js';
export const files = embedded(
  {
${BUILDS.map((build) => `    ${build}: () => import('./${name}.${build}.base64.js'),`).join('\n')}
  },
  () => import('./${name}.threads.js'),
);`;

const embeddedThreads = (name: string): string => `import { startThread } from '#platform';
export { default as glue } from '#glue/${name}';
export const script = import.meta.url;
export const createWorker = () => startThread(script);`;

const base64Of = (name: string, build: string): string =>
  readFileSync(join(PREBUILT, `${name}.${build}.wasm`), 'base64');

const inline = (name: string): string => `import { decodeBuild } from '../../runtime/embedded.js';
export const builds = {
  scalar: () => decodeBuild('${base64Of(name, 'scalar')}'),
  simd: () => decodeBuild('${base64Of(name, 'simd')}'),
};`;

const embeddedTable = (
  name: string,
): string => `import { decodeBuild } from '../../../runtime/embedded.js';
export const file = async () => decodeBuild((await import('./${name}.base64.js')).default);`;

function write(path: string, text: string): void {
  mkdirSync(dirname(join(OUTPUT, path)), { recursive: true });
  writeFileSync(join(OUTPUT, path), `${text}\n`);
}

for (const folder of [OUTPUT, BROWSER]) rmSync(folder, { recursive: true, force: true });
for (const path of BINARY_SOURCES) cpSync(path, join(BROWSER, BINARY_FOLDER, basename(path)));
for (const file of readdirSync(PREBUILT).filter((file) => file.endsWith('.scalar.wasm'))) {
  const name = file.slice(0, file.indexOf('.'));
  write(`node/${name}.js`, withFiles(name));
  write(`node/${name}.threads.js`, nodeThreads(name));
  write(`assets/${name}.js`, withFiles(name));
  write(`assets/${name}.threads.js`, assetThreads(name));
  write(`embedded/${name}.js`, embedded(name));
  write(`embedded/${name}.threads.js`, embeddedThreads(name));
  for (const build of BUILDS)
    write(`embedded/${name}.${build}.base64.js`, `export default '${base64Of(name, build)}';`);
}
write('inline/residue-rings.js', inline('residue-rings'));

for (const file of readdirSync(TABLES)) {
  const name = basename(file, '.table');
  const located = `export const file = () => new URL('../../../browser/${BINARY_FOLDER}/${file}', import.meta.url);`;
  write(`node/tables/${name}.js`, located);
  write(`assets/tables/${name}.js`, located);
  write(`embedded/tables/${name}.js`, embeddedTable(name));
  const base64 = readFileSync(join(TABLES, file), 'base64');
  write(`embedded/tables/${name}.base64.js`, `export default '${base64}';`);
}
