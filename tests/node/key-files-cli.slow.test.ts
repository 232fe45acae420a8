import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importPublicKey, toText } from 'blindsum';
import { createService, DecryptionWorker } from 'blindsum/node';
import { expect, it, onTestFinished, vi } from 'vitest';
import { CLI, execute, fails, ROOT, scratchFolder } from '../support/helpers.js';

const cwd = scratchFolder();
cpSync(join(ROOT, 'tests/fixtures/v1'), cwd, { recursive: true });
const read = (name) => readFileSync(join(cwd, name));
const passphrase = 'blindsum tëst';
const SECRETS = ['test.key.pem', 'test.key.der', 'test.encrypted.pem', 'test.encrypted.der'];
const publicKey = await importPublicKey(read('test.pub'));

function cli(line, { old = '', renewed = '', input = undefined } = {}) {
  const env = { ...process.env, BLINDSUM_PASSPHRASE: old, BLINDSUM_NEW_PASSPHRASE: renewed };
  const args = Array.isArray(line) ? line : line.split(' ');
  return execute(process.execPath, [CLI, ...args], { cwd, env, input });
}

async function run(line, options?) {
  const { status, stdout, stderr } = await cli(line, options);
  expect(status, stderr).toBe(0);
  return stdout;
}

async function refuses(line, pattern, options?) {
  const { status, stdout, stderr } = await cli(line, options);
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(pattern)]);
  expect(stderr).not.toMatch(/\n\s+at |[\w+/]{40}/);
}

const facts = async (name, old?) => JSON.parse(await run(`inspect --json ${name}`, { old }));

it('takes every form as --key', async () => {
  const box = await run('encrypt --key test.pub.pem', { input: 'n\n2\n3\n' });
  const input = await run('sum --key test.pub.der', { input: box });
  for (const name of SECRETS)
    expect(await run(`decrypt --key ${name}`, { input, old: passphrase })).toBe('n\n5\n');
  await refuses('decrypt --key test.encrypted.pem', /test\.encrypted\.pem: .*BLINDSUM_PASSPHRASE/);
  await refuses('decrypt --key test.encrypted.der', /passphrase is wrong/, { old: 'x' });
});

it('describes every form', async () => {
  const { fingerprint } = publicKey;
  expect(await facts('test.pub.der')).toMatchObject({
    kind: 'public key',
    format: 'der',
    fingerprint,
  });
  const locked = { kind: 'secret key', format: 'pem', iterations: 600_000 };
  expect(await facts('test.encrypted.pem')).toMatchObject({
    ...locked,
    checked: expect.stringMatching(/wrapping only/),
  });
  expect(await facts('test.encrypted.pem', passphrase)).toMatchObject({ ...locked, fingerprint });
});

it('makes keys, under the passphrase if one is set', async () => {
  await run('keygen --out a --format pem');
  expect(String(read('a.key') + read('a.pub'))).toMatch(/BEGIN PRIVATE KEY.*BEGIN PUBLIC KEY/s);
  await run('keygen --out b', { old: 'x' });
  expect(await facts('b.key', 'x')).toMatchObject({
    iterations: 600_000,
    fingerprint: (await facts('b.pub')).fingerprint,
  });
  expect(statSync(join(cwd, 'b.key')).mode & 0o777).toBe(0o600);
  await run('keygen --out c --no-protect', { old: 'x' });
  expect(await facts('c.key')).toMatchObject({ scheme: 'elgamal' });
  await refuses('keygen --out d --protect', /Set BLINDSUM_PASSPHRASE/);
  await refuses('keygen --out d --format text', /--no-protect/, { old: 'x' });
});

it('converts, and drops a passphrase only if asked', async () => {
  await run('convert --key test.pub --format der --out e.der');
  expect(read('e.der')).toEqual(read('test.pub.der'));
  await run('convert --key test.key --out e', { old: 'one' });
  await run('convert --key e --out ./e --force', { old: 'one', renewed: 'two' });
  await run('convert --key e --format der --out f', { old: 'two' });
  await refuses('convert --key f --format text --out g', /--no-protect/, { old: 'two' });
  await run('convert --key f --format text --no-protect --out g', { old: 'two' });
  expect([read('g'), statSync(join(cwd, 'g')).mode & 0o777]).toEqual([read('test.key'), 0o600]);
  await refuses('convert --key test.pub --protect --out h', /public key takes no/, { old: 'x' });
  await refuses('convert --key g --out g', /exists already/);
  await run('convert --key f --public --out i', { old: 'two' });
  expect(read('i')).toEqual(read('test.pub.der'));
  await refuses('convert --key g --public --out g --force', /Choose another name/);
});

writeFileSync(
  join(cwd, 'wide.pem'),
  `\ufeffNote\r\n${read('test.key.pem').subarray(0, -30)}`,
  'utf16le',
);
for (const name of ['key', 'encrypted'])
  writeFileSync(join(cwd, `${name}.b64`), toText(read(`test.${name}.der`)));

it.each([...SECRETS, 'wide.pem', 'key.b64', 'encrypted.b64'])(
  'neither overwrites %s nor takes it for CSV',
  async (name) => {
    const before = read(name);
    await refuses(`convert --key test.key --out ${name} --force`, /holds a secret key/);
    await refuses(
      `encrypt --key test.pub --header-row 1 ${name}`,
      /holds a secret key|not a text file/,
    );
    expect(read(name)).toEqual(before);
  },
);

it('never repeats a key that is given in place of a path', async () => {
  for (const text of ['test.key.pem', 'test.encrypted.pem', 'key.b64'].map((name) =>
    String(read(name)),
  )) {
    await refuses(['decrypt', '--key', text], /text of a key/);
    await refuses(['inspect', text], /text of a (secret )?key/);
    const { message, cause } = await fails(
      DecryptionWorker.create({ key: text }),
      'INVALID_ARGUMENT',
    );
    expect([message, cause]).toEqual([expect.stringMatching(/text of a key/), undefined]);
  }
});

it('opens an encrypted key in a worker and a service', async () => {
  const key = read('test.encrypted.der');
  await fails(DecryptionWorker.create({ key, passphrase: 'x' }), 'INVALID_KEY');
  await fails(DecryptionWorker.create({ key, passphrase: 1 }), 'INVALID_ARGUMENT');
  const service = createService({ key: join(cwd, 'test.encrypted.pem'), passphrase });
  await service.ready.finally(() => service.close());
  vi.stubEnv('BLINDSUM_PASSPHRASE', passphrase);
  onTestFinished(() => vi.unstubAllEnvs());
  const worker = await DecryptionWorker.create({ key });
  onTestFinished(() => worker.close());
  expect(await worker.decrypt(publicKey.encrypt(9))).toBe(9n);
});
