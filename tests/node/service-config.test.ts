// The configuration file, and `blindsum serve` with one.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { toText } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import { expect, it, onTestFinished, vi } from 'vitest';
import { readServiceConfig } from '../../dist/node/cli/service-config.js';
import { CLI, fails, scratchFolder, start } from '../support/helpers.js';
import { callerOf } from '../support/service.js';

const folder = scratchFolder();
const path = join(folder, 'service.json');
const { publicKey, secretKey } = await generateKeys();
writeFileSync(join(folder, 'votes.key'), toText(secretKey.toBytes()));
vi.stubEnv('TALLY_TOKEN', 'tally-secret-token\n');

const CONFIG = `{
  "keys": { "votes": { "key": "votes.key", "table": { "bits": 24 } } },
  "tokens": {
    "tally": {
      "token": { "env": "TALLY_TOKEN" },
      "keys": ["votes"],
      "operations": ["decrypt", "metrics"]
    }
  },
  "maxBatch": 5
}`;

function read(content, flags = {}) {
  writeFileSync(path, content);
  return readServiceConfig(path, flags);
}

it.each([
  ['as it is', CONFIG],
  ['with a BOM and CRLF', `\ufeff${CONFIG.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${CONFIG}`, 'utf16le')],
  ['with comments and a last comma', `// Ours.\n${CONFIG.replace('5', '5, /* few */')}`],
])('reads a file %s', async (_, content) => {
  expect(await read(content, { maxQueue: 7 })).toEqual({
    keys: { votes: { key: join(folder, 'votes.key'), table: { bits: 24 } } },
    tokens: {
      tally: { token: 'tally-secret-token', keys: ['votes'], operations: ['decrypt', 'metrics'] },
    },
    maxBatch: 5,
    maxQueue: 7,
  });
});

it.each([
  ['', /is empty/],
  ['{\n"token": hush }', /line 2: This is not JSON/],
  ['{ "token": "hush",\n\n"token": "hush2" }', /line 3: This repeats a name/],
  ['{ "maxRate": null }', /No option takes null/],
  ['[]', /must be an object/],
  ['['.repeat(500_000), /nested too deeply/],
  ['{ "log": {} }', /no option "log"/],
  ['{ "__proto__": {} }', /no option "__proto__"/],
  ['{ "maxBatch": "5" }', /maxBatch must be .*whole number, but is a string/],
  ['{ "keys": { "a": { "key": 5 } } }', /keys\.a\.key must be a file's path/],
  ['{ "token": "hush" }', /A token must be 16 to/],
  [CONFIG.replace('{ "env": "TALLY_TOKEN" }', '"hush"'), /tokens\.tally: A token must be 16 to/],
  ['{ "token": { "env": "hush" } }', /token: The environment variable .* is not set/],
  [CONFIG.replace('["votes"]', '["vote"]'), /tokens\.tally: Each of keys must be "votes" or "\*"/],
  [toText(secretKey.toBytes()), /holds a secret key/],
  [JSON.stringify({ key: toText(secretKey.toBytes()) }), /holds a secret key/],
])('refuses a bad file (%#), naming it and quoting no value', async (content, reason) => {
  const { message } = await fails(read(content), 'INVALID_ARGUMENT');
  expect([message.startsWith(path), message.includes('hush')]).toEqual([true, false]);
  expect(message).toMatch(reason);
});

it('serves from a file, logs JSON, and answers what is open before SIGTERM ends it', async () => {
  writeFileSync(path, CONFIG);
  const flags = ['--config', path, '--port', '0', '--max-batch', '1', '--drain-seconds', '600'];
  const env = { ...process.env, BLINDSUM_TOKEN: '' };
  const { child, ended, printed } = start(process.execPath, [CLI, 'serve', ...flags], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [, url] = await printed(/Listening on (\S+)\nReady/);
  const { ask, status, reaches } = callerOf(url, 'tally-secret-token');
  expect(await (await ask('/healthz')).json()).toEqual({ status: 'ok' });
  expect((await (await ask('/v1/keys')).json()).keys).toMatchObject([{ maxBatch: 1 }]);

  const headers = { authorization: 'Bearer tally-secret-token' };
  const open = request(`${url}/v1/keys/votes/decrypt`, { method: 'POST', headers });
  open.write('{"ciphertexts":');
  await reaches('blindsum_open_requests', 1);
  child.kill('SIGTERM');
  await printed(/"draining"/);
  expect(await status('/healthz')).toBe(503);
  open.end(`["${toText(publicKey.encrypt(7_654_321))}"]}`);
  const [response] = await once(open, 'response');
  expect(await text(response)).toBe('{"plaintexts":["7654321"]}');

  const { status: exit, stdout, stderr } = await ended;
  expect([exit, stdout]).toEqual([0, `Listening on ${url}\nReady.\n`]);
  const lines = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ msg }) => msg)).toEqual([
    'ready',
    'request',
    'draining',
    'request',
    'closing',
  ]);
  expect(stderr).not.toMatch(/secret|7654321/);
});
