// Where the package keeps its WebAssembly and tables. dist/browser must hold them to work alone, so
// every other host reads them from there too, and the package has each file once.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../run.js';

export const BINARY = /\.(wasm|table)$/;

/** Their paths in the checkout. */
export const BINARY_SOURCES: string[] = ['wasm/prebuilt', 'tables']
  .flatMap((folder) => readdirSync(join(ROOT, folder)).map((file) => join(ROOT, folder, file)))
  .filter((path) => BINARY.test(path))
  .sort();

const hash = createHash('sha256');
for (const path of BINARY_SOURCES) hash.update(readFileSync(path));

/** Their folder in dist/browser. It is named by its contents, so that no cache serves a stale file. */
export const BINARY_FOLDER = `binaries-${hash.digest('hex').slice(0, 8)}`;
