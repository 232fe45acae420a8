// Builds the first release from git, with its own dependencies.
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf, ROOT } from '../../support/helpers.js';
import { RELEASE } from '../../support/needs.js';

const SLOWLY = { timeout: 900_000 };

/** Gives the checkout, into which the writers are copied so that they import its code. */
export async function buildRelease(folder) {
  const [cwd, archive] = [join(folder, 'release'), join(folder, 'release.tar')];
  mkdirSync(cwd);
  await outputOf('git', ['archive', '--output', archive, RELEASE]);
  await outputOf('tar', ['-xf', archive], { cwd });
  const env = { ...process.env, npm_config_prefer_offline: 'true' };
  await outputOf(process.execPath, ['scripts/setup.js'], { cwd, env, ...SLOWLY });
  for (const path of ['tests/formats/released', 'tests/formats/key-sample.ts'])
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  return cwd;
}

/** Has the release write its samples into a folder. */
export function writeSamples(cwd, folder) {
  const args = ['--import', 'tsx', 'tests/formats/released/write.ts', folder];
  return outputOf(process.execPath, args, { cwd, ...SLOWLY });
}
