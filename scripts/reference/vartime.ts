// The appendix to docs/concepts/security.md: every name in the sources that says `vartime`.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ROOT } from '../run.js';
import { filesIn } from '../wasm/sources.js';

export function vartimePage(): string {
  const byFolder = new Map<string, string[]>();
  for (const file of filesIn(['ts', 'wasm'], /\.(c|h|inc|ts)$/)) {
    const names = readFileSync(join(ROOT, file), 'utf8').match(/\b\w+(?:_v|V)artime\b/g);
    const folder = posix.dirname(file);
    if (names) byFolder.set(folder, [...(byFolder.get(folder) ?? []), ...names]);
  }
  const rows = [...byFolder.keys()].sort().map((folder) => {
    const names = [...new Set(byFolder.get(folder))].sort().map((name) => `\`${name}\``);
    return `| \`${folder}\` | ${names.join(', ')} |`;
  });
  return [
    '# Variable-time functions',
    'Every function and job whose name says `vartime`, under each folder that defines or calls it.\n[Security](../concepts/security.md#timing) says what each kind of step may reveal. All arithmetic in\nclass groups is variable-time, whatever its name.',
    ['| folder | names |', '|---|---|', ...rows].join('\n'),
  ].join('\n\n');
}
