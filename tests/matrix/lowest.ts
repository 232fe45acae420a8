// The lowest browsers of docs/guides/importing.md. Each function gives the path of its program.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { inject } from 'vitest';
import { fromConda, fromNpm } from '../../scripts/install.js';

/** The script bin/firefox would leave the browser running when it is killed. */
export const lowestFirefox = async () =>
  join(await fromConda(['firefox=119.0']), 'bin/FirefoxApp/firefox');

/** Neither Debian nor conda-forge keeps a Chromium as old. This package has a headless build. */
export async function lowestChromium() {
  const folder = await fromNpm(['@sparticuz/chromium@111.0.0']);
  const packed = readFileSync(join(folder, 'node_modules/@sparticuz/chromium/bin/chromium.br'));
  const program = join(inject('project'), 'chromium');
  writeFileSync(program, brotliDecompressSync(packed), { mode: 0o755 });
  return program;
}
