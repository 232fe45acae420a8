// The examples of a page of the manual. In a `js` block, a comment after console.log is what it
// prints. In a `console` block, the lines after a `$` line are what it prints.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { outputOf, ROOT } from './helpers.js';

export const read = (path) => readFileSync(join(ROOT, path), 'utf8');
export const found = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);
/** In the reference, the example of a member is indented under it. */
export const programsOf = (page) => found(read(page), /^ *```js\n(.*?)^ *```/gms);

/** Declares a test for each example. `options` has their `cwd`, and an `env` that finds `blindsum`. */
export function itRunsExamples(page, options) {
  for (const [number, code] of programsOf(page).entries()) {
    it(`runs program ${number + 1}`, async () => {
      const args = ['--input-type=module', '-e', code];
      const printed = await outputOf(process.execPath, args, options);
      expect(printed.trimEnd().split('\n')).toEqual(found(code, /console\.log.*; \/\/ (.*)/g));
    });
  }

  for (const [number, session] of found(read(page), /^```console\n(.*?)^```/gms).entries()) {
    it(`runs session ${number + 1}`, async () => {
      const script = found(session, /^\$ (.*)/gm).join('\n');
      expect(await outputOf('sh', ['-ec', script], options)).toBe(
        session.replace(/^\$ .*\n/gm, ''),
      );
    });
  }
}
