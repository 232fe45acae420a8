// Where the schemes of the list are, once compiled.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { schemes } from 'blindsum';
import { ROOT } from '../run.js';

/** By name, each scheme's file in dist, less `.js`. */
export const SCHEME_FILES: ReadonlyMap<string, string> = new Map(
  schemes.map(({ name }) => {
    const isOneFile = existsSync(join(ROOT, `dist/schemes/${name}.js`));
    return [name, isOneFile ? `schemes/${name}` : `schemes/${name}/index`];
  }),
);
