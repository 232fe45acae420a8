// What bundlers need of the compiled code. tests/matrix tries the bundlers themselves.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { schemes } from 'blindsum';
import { expect, it } from 'vitest';
import { BROWSER_ENTRIES } from '../../scripts/package/entries.js';
import { filesIn } from '../../scripts/wasm/sources.js';
import { ROOT } from '../support/helpers.js';

const { resolve } = createRequire(import.meta.url);
const files = filesIn(['dist'], /^dist\/(?!node\/|browser\/|vendor\/|wasm\/).*\.js$/);

const targets = (pattern) =>
  files.flatMap((file) =>
    Array.from(readFileSync(join(ROOT, file), 'utf8').matchAll(pattern), ([, name]) =>
      name.startsWith('.') ? join(ROOT, dirname(file), name) : name,
    ),
  );

it('loads nothing on demand that is also imported outright, of which Vite would warn', () => {
  const outright = [...targets(/from '(.+?)'/g), ...BROWSER_ENTRIES.map((entry) => resolve(entry))];
  const onDemand = targets(/import\('(.+?)'\)/g).map((name) =>
    name.startsWith('#scheme/') ? resolve(name) : name,
  );
  expect(onDemand).toContain(join(ROOT, 'dist/runtime/threaded.js'));
  expect(onDemand.filter((target) => outright.includes(target))).toEqual([]);
});

it.each(schemes)('has the subpath of $name, which "npm run api" adds', async ({ name, load }) => {
  const own = await import(pathToFileURL(resolve(`blindsum/${name}`)).href);
  expect(own.generateKeys).toBe((await load()).generateKeys);
});
