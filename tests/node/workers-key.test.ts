// The worker key, and the messages that are sealed with it.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { afterEach, expect, it, vi } from 'vitest';
import { Pool } from '../../dist/node/jobs/pool.js';
import { workerKeyOf } from '../../dist/node/jobs/worker-key.js';
import { fails, flipped, ROOT, range, scratchFolder } from '../support/helpers.js';

const frozen = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/v2/jobs.json'), 'utf8'));
const pool = new Pool(frozen.workerKey, frozen.database);
const scratch = scratchFolder();
afterEach(() => void vi.unstubAllEnvs());

/** Gives this process an empty home folder and no key, and returns the path of the key's file. */
async function freshHome() {
  const home = await mkdtemp(join(scratch, 'home'));
  vi.stubEnv('HOME', home).stubEnv('USERPROFILE', home).stubEnv('BLINDSUM_WORKER_KEY', undefined);
  return join(home, '.blindsum-worker-key');
}

it.each(Object.entries(frozen.messages))('opens the frozen %s', (purpose, { message, sealed }) => {
  expect([pool.prefix, pool.open(purpose, sealed)]).toEqual([frozen.prefix, message]);
});

it('seals as docs/formats/files.md says, by a reading with WebCrypto', async () => {
  const { subtle } = crypto;
  const secret = Buffer.from(frozen.workerKey);
  const master = await subtle.importKey('raw', secret, 'HKDF', false, ['deriveBits']);
  const derive = async (salt, info, bytes) => {
    const algorithm = { name: 'HKDF', hash: 'SHA-256', salt, info: Buffer.from(info) };
    return Buffer.from(await subtle.deriveBits(algorithm, master, 8 * bytes));
  };
  const id = await derive(Buffer.alloc(0), 'blindsum:2 pool', 8);
  expect(pool.prefix).toBe(`blindsum:2:3:${id.toString('hex')}`);

  const sealed = Buffer.from(pool.seal('reply', { id: 'é' }, 12), 'base64');
  const bytes = await derive(sealed.subarray(0, 32), `${pool.prefix} reply`, 44);
  const key = await subtle.importKey('raw', bytes.subarray(0, 32), 'AES-GCM', false, ['decrypt']);
  const algorithm = { name: 'AES-GCM', iv: bytes.subarray(32) };
  const text = await subtle.decrypt(algorithm, key, sealed.subarray(32));
  expect(Buffer.from(text).toString()).toBe('{"id":"é"}  ');
});

it('opens nothing that was altered, or sealed for another purpose, key or database', () => {
  const { message, sealed } = frozen.messages.reply;
  const bytes = Buffer.from(sealed, 'base64');
  const strangers = [
    ...range(bytes.length).flatMap((at) =>
      [flipped(bytes, at), bytes.subarray(0, at)].map((one) => Buffer.from(one).toString('base64')),
    ),
    pool.seal('job', message),
    new Pool(`${frozen.workerKey}!`, frozen.database).seal('reply', message),
    new Pool(frozen.workerKey, 0).seal('reply', message),
    JSON.stringify(message),
    message,
    undefined,
  ];
  expect(strangers.filter((one) => pool.open('reply', one) !== undefined)).toEqual([]);
  expect(pool.seal('reply', message)).not.toBe(pool.seal('reply', message));
});

it('makes one random key for each user, which only that user can read', async () => {
  const path = await freshHome();
  const [key, ...others] = await Promise.all(range(5).map(() => workerKeyOf(undefined)));
  expect([key, others]).toEqual([expect.stringMatching(/^[0-9a-f]{64}$/), range(4).fill(key)]);
  expect(readFileSync(path, 'utf8')).toBe(`${key}\n`);
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
  await freshHome();
  expect(await workerKeyOf(undefined)).not.toBe(key);
});

it('takes the option before the environment, and that before the file', async () => {
  const [stored, set, given] = ['a', 'b', 'c'].map((letter) => letter.repeat(32));
  writeFileSync(await freshHome(), `${stored}\r\n`);
  expect(await workerKeyOf(undefined)).toBe(stored);
  vi.stubEnv('BLINDSUM_WORKER_KEY', set);
  expect([await workerKeyOf(undefined), await workerKeyOf(given)]).toEqual([set, given]);
});

it('refuses a short key from any source, and does not repeat it', async () => {
  const short = 'hunter2'.padEnd(31, '!');
  const path = await freshHome();
  const refusal = async (given?) => inspect(await fails(workerKeyOf(given), 'INVALID_ARGUMENT'));
  writeFileSync(path, short);
  const refusals = [await refusal(), await refusal(short)];
  vi.stubEnv('BLINDSUM_WORKER_KEY', short);
  refusals.push(await refusal());
  for (const [at, source] of [path, 'workerKey', 'BLINDSUM_WORKER_KEY'].entries())
    expect(refusals[at]).toContain(`${source} must have at least 32 characters`);
  expect(refusals.join()).not.toMatch(/hunter2/);
});

it('asks for the variable where there is no home folder to keep a key in', async () => {
  await freshHome();
  vi.stubEnv('HOME', join(scratch, 'absent')).stubEnv('USERPROFILE', join(scratch, 'absent'));
  const { message } = await fails(workerKeyOf(undefined), 'INVALID_ARGUMENT');
  expect(message).toMatch(/Set BLINDSUM_WORKER_KEY/);
});
