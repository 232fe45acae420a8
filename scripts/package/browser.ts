// Writes dist/browser, a folder that works as it is on any web server. A page with no bundler
// cannot resolve a package's imports, and an import map would not reach its workers.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build, type Plugin } from 'vite';
import { ROOT } from '../run.js';
import { BINARY, BINARY_FOLDER } from './binaries.js';
import { BROWSER_ENTRIES, browserName } from './entries.js';

const { resolve } = createRequire(import.meta.url);

/** Copies the notices of the libraries in dist/vendor that the folder holds code of. */
const licences: Plugin = {
  name: 'licences',
  generateBundle() {
    const folders = Array.from(
      this.getModuleIds(),
      (id) => /^.*[\\/]dist[\\/]vendor[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0],
    );
    const notices = [...new Set(folders)]
      .filter((folder) => folder !== undefined)
      .sort()
      .map((folder) => readFileSync(`${folder}/LICENSES.md`, 'utf8'));
    this.emitFile({ type: 'asset', fileName: 'LICENSES.md', source: notices.join('\n') });
  },
};

await build({
  root: ROOT,
  configFile: false,
  base: './',
  logLevel: 'warn',
  plugins: [licences],
  build: {
    outDir: 'dist/browser',
    emptyOutDir: false, // wrappers.ts has emptied it, and put the binaries there
    modulePreload: false,
    rolldownOptions: {
      checks: { bundlerTimings: false },
      input: Object.fromEntries(
        BROWSER_ENTRIES.map((entry) => [browserName(entry), resolve(entry)]),
      ),
      preserveEntrySignatures: 'strict',
      output: {
        entryFileNames: '[name].js',
        assetFileNames: ({ names: [name = ''] }) =>
          BINARY.test(name) ? `${BINARY_FOLDER}/[name][extname]` : 'assets/[name]-[hash][extname]',
      },
    },
  },
});
