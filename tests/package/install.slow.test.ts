// The package as users get it, outside the checkout. tests/matrix takes it to other hosts.
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { pack } from '../../scripts/package/pack.js';
import { outputOf, ROOT, scratchFolder } from '../support/helpers.js';
import { USER_ENV } from '../support/site.js';

const folder = scratchFolder();
const run = (cwd, program, ...args) => outputOf(program, args, { cwd, env: USER_ENV });

const PROGRAM = `
  import { generateKeys } from 'blindsum/elgamal';
  import { DecryptionWorker } from 'blindsum/node';
  const { publicKey, secretKey } = await generateKeys();
  const total: Uint8Array = await publicKey.sum(await publicKey.encryptMany(new Array(2000).fill(3)));
  const worker = await DecryptionWorker.create({ key: secretKey });
  const value: bigint = await worker.decrypt(total);
  console.log(String(value));`;

/** A repository of the sources alone, with nothing built or installed. */
async function makeRepository() {
  const repository = join(folder, 'repository');
  const local = /^(node_modules|dist|\.git|\.cache)$/;
  cpSync(ROOT, repository, {
    recursive: true,
    filter: (path) => !local.test(path.slice(ROOT.length)),
  });
  await run(repository, 'git', 'init', '--quiet');
  await run(repository, 'git', 'add', '.');
  await run(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '--quiet',
    '--message',
    'Test',
  );
  return `git+${pathToFileURL(repository)}`;
}

describe.each([
  ['tarball', () => pack(folder)],
  ['git', makeRepository],
])('installed from %s', (name, makeSource) => {
  const app = join(folder, `app-${name}`);
  beforeAll(async () => {
    mkdirSync(app);
    writeFileSync(join(app, 'package.json'), '{ "type": "module", "private": true }');
    await run(
      app,
      'npm',
      'install',
      '--no-audit',
      '--no-fund',
      '--prefer-offline',
      await makeSource(),
    );
  });

  it('has types that compile strictly, and runs in Node', async () => {
    writeFileSync(join(app, 'program.ts'), PROGRAM);
    await run(
      app,
      process.execPath,
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      'program.ts',
    );
    expect(await run(app, process.execPath, 'program.js')).toBe('6000\n');
  });

  it('has the command', async () => {
    await run(app, join(app, 'node_modules/.bin/blindsum'), 'keygen', '--out', 'k');
    expect(existsSync(join(app, 'k.pub'))).toBe(true);
  });
});
