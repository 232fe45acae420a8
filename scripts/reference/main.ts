// Writes docs/reference from the sources; with `--check`, only compares. Either way it fails if
// anything public has no TSDoc.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../run.js';
import { commandsPage } from './commands.js';
import { Reference } from './pages.js';
import { readEntries } from './typedoc.js';
import { vartimePage } from './vartime.js';

const NOTICE = '<!-- Made from the sources by `npm run docs`. Edit those, not this. -->';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const folder = join(ROOT, 'docs/reference');
const reference = new Reference(await readEntries());
const pages = reference
  .files()
  .set('commands.md', await commandsPage())
  .set('vartime.md', vartimePage());
const files = new Map([...pages].map(([name, text]) => [name, `${NOTICE}\n\n${text}\n`]));

if (!values.check) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, text] of files) writeFileSync(join(folder, name), text);
}

const stored = new Map(
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
);
const faults = [
  ...reference.undocumented().map((place) => `${place} has no TSDoc. Write it, or @internal.`),
  ...[...new Set([...files.keys(), ...stored.keys()])]
    .filter((name) => files.get(name) !== stored.get(name))
    .map((name) => `docs/reference/${name} is stale. Run \`npm run docs\`.`),
];
for (const fault of faults) console.error(fault);
if (faults.length) process.exitCode = 1;
