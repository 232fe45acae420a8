// Writes dist/on-demand, which the list of schemes imports as `#scheme/*`. It cannot import a
// scheme's own file: bundlers warn about a dynamic import of what a page also imports statically.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../run.js';
import { SCHEME_FILES } from './schemes.js';

const OUTPUT = join(ROOT, 'dist/on-demand');

mkdirSync(OUTPUT, { recursive: true });
for (const [name, file] of SCHEME_FILES) {
  const text = `export { generateKeys, importPublicKey, importSecretKey } from '../${file}.js';\n`;
  writeFileSync(join(OUTPUT, `${name}.js`), text);
}
