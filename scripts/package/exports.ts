// Gives each scheme of the list its subpath in package.json. A pattern there would also export the
// files beside the schemes, and hide the subpaths from arethetypeswrong.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../run.js';
import { SCHEME_FILES } from './schemes.js';

const path = join(ROOT, 'package.json');
const manifest: { exports: Record<string, unknown> } = JSON.parse(readFileSync(path, 'utf8'));
for (const [name, file] of SCHEME_FILES)
  manifest.exports[`./${name}`] = { types: `./dist/${file}.d.ts`, default: `./dist/${file}.js` };
writeFileSync(path, `${JSON.stringify(manifest, undefined, 2)}\n`);
