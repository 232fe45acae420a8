// The package as users get it, outside the checkout. tests/matrix takes it to other hosts.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { BINARY, BINARY_SOURCES } from '../../scripts/package/binaries.js';
import { ENTRIES } from '../../scripts/package/entries.js';
import { pack } from '../../scripts/package/pack.js';
import { itRunsExamples } from '../support/examples.js';
import { execute, outputOf, ROOT, scratchFolder, start } from '../support/helpers.js';
import { USER_ENV } from '../support/site.js';

const folder = scratchFolder();
const run = (cwd, program, ...args) => outputOf(program, args, { cwd, env: USER_ENV });

/** From git, npm installs the tools and builds the package first. */
const INSTALL_MS = 900_000;

const TOKEN = 'the-token-of-this-test';

const PROGRAM = `
  ${ENTRIES.map((entry, at) => `export * as entry${at} from '${entry}';`).join('\n')}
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
  const bin = join(app, 'node_modules/.bin');
  const env = { ...USER_ENV, PATH: bin + delimiter + USER_ENV.PATH };
  let installing = null;
  beforeAll(async () => {
    mkdirSync(app);
    writeFileSync(join(app, 'package.json'), '{ "type": "module", "private": true }');
    const flags = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=notice'];
    const options = { cwd: app, env, timeout: INSTALL_MS };
    installing = await execute('npm', ['install', ...flags, await makeSource()], options);
    expect(installing.status, installing.stderr).toBe(0);
  }, INSTALL_MS);

  it("brings no other package than libsql's binaries", async () => {
    const names = JSON.parse(await run(app, 'npm', 'query', ':root *')).map(({ name }) => name);
    expect(names.filter((name) => !name.startsWith('@libsql/'))).toEqual(['blindsum']);
    expect(names.length).toBeLessThanOrEqual(3);
  });

  it('holds each module and table once', () => {
    const files = readdirSync(join(app, 'node_modules/blindsum'), { recursive: true });
    const held = files.filter((path) => BINARY.test(path));
    expect(held.map((path) => basename(path)).sort()).toEqual(
      BINARY_SOURCES.map((path) => basename(path)).sort(),
    );
  });

  it('gives npm no script to warn of', () => {
    expect(installing.stdout + installing.stderr).not.toMatch(/script/i);
  });

  it('has the licences of the libraries that it holds', () => {
    const notice = (path) => readFileSync(join(app, 'node_modules/blindsum/dist', path), 'utf8');
    const licence = (name) => readFileSync(join(ROOT, 'node_modules', name, 'LICENSE'), 'utf8');
    expect(notice('vendor/pino/LICENSES.md')).toContain(licence('sonic-boom').trim());
    expect(notice('browser/LICENSES.md')).toContain(licence('asn1js').trim());
  });

  describe.each(['README.md', 'docs/guides/service.md', 'docs/guides/server.md'])('%s', (page) =>
    itRunsExamples(page, { cwd: app, env }),
  );

  it('has types for every entry that need no other package, and runs in Node', async () => {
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

  it('has the command, for npx', async () => {
    await run(app, 'npx', '--no', 'blindsum', 'keygen', '--out', 'served');
    expect(existsSync(join(app, 'served.pub'))).toBe(true);
  });

  /** Starts a server of the command, which ends with the test. */
  async function serve(...args) {
    const server = start(join(bin, 'blindsum'), [...args, '--port', '0'], {
      cwd: app,
      env: { ...env, BLINDSUM_TOKEN: TOKEN },
    });
    onTestFinished(async () => void (server.child.kill() && (await server.ended)));
    const [url] = await server.printed(/http:\/\/127\.0\.0\.1:\d+/);
    const get = (path) => fetch(url + path, { headers: { authorization: `Bearer ${TOKEN}` } });
    return { ...server, get };
  }

  it('serves a key, with its log and its metrics', async () => {
    const { get, printed } = await serve('serve', '--key', 'served.key');
    await vi.waitFor(async () => expect((await get('/v1/public-key')).status).toBe(200), 60_000);
    expect(await (await get('/metrics')).text()).toMatch(/^# TYPE blindsum_/m);
    await printed(/^\{"level":"info","time":"/m);
  });

  it('serves the board of a frozen SQLite file', async () => {
    cpSync(join(ROOT, 'tests/fixtures/v2/election-box/box'), join(app, 'frozen'), {
      recursive: true,
    });
    const { get, printed } = await serve('election', 'serve', 'frozen');
    const [path] = await printed(/\/v1\/boards\/[0-9a-f]{64}/);
    expect(await (await get(path)).json()).toMatchObject({ terms: { version: 2 } });
  });
});
