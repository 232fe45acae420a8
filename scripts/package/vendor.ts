// Writes dist/vendor, and points the compiled code at it. Each library that the code imports is
// bundled into a folder of its own, with its licences, so that users install none of them. The
// project's own files are not bundled, so every entry point shares one copy of each.
import { readFileSync, writeFileSync } from 'node:fs';
import { builtinModules, isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { build, esmExternalRequirePlugin, type Plugin } from 'vite';
import { type Import, importsOf } from '../imports.js';
import { ROOT } from '../run.js';
import { filesIn } from '../wasm/sources.js';

type Use = Import & { file: string };

const read = (file: string): string => readFileSync(join(ROOT, file), 'utf8');
const manifest = JSON.parse(read('package.json'));

const packageOf = (specifier: string): string =>
  specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
const folderOf = (specifier: string): string => `dist/vendor/${packageOf(specifier)}`;
/** The name of a specifier's file in its package's folder, less `.js`. */
const entryOf = (specifier: string): string =>
  specifier.slice(packageOf(specifier).length + 1).replace(/\.js$/, '') || 'index';

function isBundled(specifier: string): boolean {
  if (/^[.#]/.test(specifier) || isBuiltin(specifier)) return false;
  return !(packageOf(specifier) in { ...manifest.dependencies, ...manifest.peerDependencies });
}

/** Gives each specifier a module that exports just what the compiled code takes from it. */
function entries(uses: Use[]): Plugin {
  return {
    name: 'entries',
    resolveId: { filter: { id: /^entry:/ }, handler: (id) => id },
    load: {
      filter: { id: /^entry:/ },
      async handler(id) {
        const specifier = id.slice('entry:'.length);
        const taken = new Set<string>();
        for (const { names } of uses.filter((use) => use.specifier === specifier))
          for (const name of names ?? Object.keys(await import(specifier))) taken.add(name);
        taken.delete('module.exports'); // what newer Nodes add to a CommonJS module
        return `export { ${[...taken].join(', ')} } from '${specifier}';`;
      },
    },
  };
}

async function bundle(name: string, uses: Use[]): Promise<void> {
  const isForNode = uses.every(({ file }) => file.startsWith('dist/node/'));
  const builtins = builtinModules.flatMap((builtin) => [builtin, `node:${builtin}`]);
  await build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    // A `require` that is left needs `import.meta.url`, which a user's CommonJS bundle lacks.
    plugins: [entries(uses), isForNode && esmExternalRequirePlugin({ external: builtins })],
    ssr: { noExternal: true, target: isForNode ? 'node' : 'webworker' },
    build: {
      ssr: true,
      ssrEmitAssets: true,
      target: 'es2022',
      outDir: folderOf(name),
      license: { fileName: 'LICENSES.md' },
      rolldownOptions: {
        checks: { bundlerTimings: false },
        input: Object.fromEntries(
          uses.map(({ specifier }) => [entryOf(specifier), `entry:${specifier}`]),
        ),
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  });
}

function redirect(file: string, uses: Use[]): void {
  let source = read(file);
  // From the last to the first, so that no change moves another. Re-exports may share a place.
  const places = new Map(uses.map((use) => [use.start, use]));
  for (const { specifier, start, end } of [...places.values()].sort((a, b) => b.start - a.start)) {
    const target = `${folderOf(specifier)}/${entryOf(specifier)}.js`;
    const path = posix.relative(posix.dirname(file), target).replace(/^(?!\.)/, './');
    source = `${source.slice(0, start)}'${path}'${source.slice(end)}`;
  }
  writeFileSync(join(ROOT, file), source);
}

const uses: Use[] = filesIn(['dist'], /\.js$/).flatMap((file) =>
  importsOf(file, read(file))
    .filter(({ specifier }) => isBundled(specifier))
    .map((found) => ({ ...found, file })),
);
for (const name of new Set(uses.map(({ specifier }) => packageOf(specifier))))
  await bundle(
    name,
    uses.filter(({ specifier }) => packageOf(specifier) === name),
  );
for (const file of new Set(uses.map((use) => use.file)))
  redirect(
    file,
    uses.filter((use) => use.file === file),
  );
