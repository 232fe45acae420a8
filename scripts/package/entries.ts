import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ROOT } from '../run.js';

const manifest: { exports: Record<string, unknown> } = JSON.parse(
  readFileSync(join(ROOT, 'package.json'), 'utf8'),
);

/** The public entry points, such as `blindsum/elgamal`. */
export const ENTRIES: string[] = Object.keys(manifest.exports)
  .filter((subpath) => !subpath.endsWith('.json') && !subpath.startsWith('./internal/'))
  .map((subpath) => posix.join('blindsum', subpath));

export const BROWSER_ENTRIES: string[] = ENTRIES.filter(
  (entry) => !['blindsum/node', 'blindsum/server'].includes(entry),
);

/** An entry's name in dist/browser, less `.js`. */
export function browserName(entry: string): string {
  return posix.relative('blindsum', entry) || 'index';
}
