// Checks that each file of ts/ imports only from its own folder and from the layers before it.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { importsOf } from './imports.js';
import { filesIn } from './wasm/sources.js';

/** Lowest first. The folders of one row are siblings, of which none may import another. */
const LAYERS = [
  ['runtime'],
  ['core'],
  ['bignum', 'group'],
  ['classgroup', 'dlog', 'encoding'],
  ['schemes', 'tables'],
  [
    'pem',
    'signatures',
    'interop',
    'paillier-bigint',
    'balances',
    'recommend',
    'proofs',
    'two-party',
    'vectors',
  ],
  ['threshold'],
  ['board'],
  ['voting', 'auction', 'survey', 'payments', 'protocols'],
  ['parties'],
  ['client', 'inspect.ts'],
  ['http'],
  ['server'],
  ['index.ts'],
  ['node'],
  ['node/csv', 'node/jobs', 'node/storage'],
  ['node/worker'],
  ['node/service'],
  ['node/cli', 'node/index.ts'],
];

/** The longest entry of the list that holds the file, and its row. */
function layerOf(file: string): { name: string; row: number } | undefined {
  return LAYERS.flatMap((names, row) => names.map((name) => ({ name, row })))
    .filter(({ name }) => `${file}/`.startsWith(`ts/${name}/`))
    .sort((a, b) => b.name.length - a.name.length)[0];
}

function importedFiles(file: string, source: string): string[] {
  return importsOf(file, source)
    .filter(({ specifier }) => specifier.startsWith('.'))
    .map(({ specifier }) => posix.join(file, '..', specifier).replace(/\.js$/, '.ts'));
}

/** A sentence for each import of `source` that breaks the order. */
export function violations(file: string, source: string): string[] {
  const own = layerOf(file);
  if (!own) return [`${file} is in no layer. Add its folder to scripts/layers.ts.`];
  return importedFiles(file, source).flatMap((target) => {
    const other = layerOf(target);
    const isAllowed = other && (other.name === own.name || other.row < own.row);
    return isAllowed ? [] : [`${file} imports ${target}, which is not in a lower layer.`];
  });
}

if (process.argv[1] === import.meta.filename) {
  const found = filesIn(['ts'], /\.ts$/).flatMap((file) =>
    violations(file, readFileSync(file, 'utf8')),
  );
  for (const line of found) console.error(line);
  process.exitCode = found.length > 0 ? 1 : 0;
}
