// Several keys and tokens in one service, and what it tells of itself.
import { createHash } from 'node:crypto';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { toText } from 'blindsum';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { createService, saveTable } from 'blindsum/node';
import { runEvaluator } from 'blindsum/protocols';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { fails, scratchFolder } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';
import { seen } from '../support/openapi.js';
import { serving } from '../support/service.js';

const folder = scratchFolder();
const [tablePath, linkPath] = [join(folder, '24.table'), join(folder, 'link')];
const table = await DlogTable.create({ bits: 24 });
await saveTable(table, tablePath);
symlinkSync(tablePath, linkPath);

const [votes, bids, pay] = [
  await generateKeys(),
  await generateKeys(),
  await smallKeys('paillier'),
];
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const ORIGIN = 'https://vote.example';
const { service, url, lines, ask, status, metric, client } = await serving(
  {
    key: pay.secretKey,
    keys: {
      votes: { key: votes.secretKey, table: tablePath },
      bids: { key: bids.secretKey, table: linkPath },
      small: { table: { bits: 12 } },
      twin: { key: bids.secretKey, table: { bits: 12, method: 'bsgs' } },
    },
    tokens: {
      tally: { token: 'tally-secret-token', keys: ['votes'], operations: ['decrypt'] },
      search: {
        sha256: sha256('search-secret-token').toUpperCase(),
        keys: ['*'],
        operations: ['solve'],
      },
      compare: { token: 'compare-secret-token', keys: ['default'], operations: ['key-holder'] },
      watch: { token: 'watch-secret-token', operations: ['metrics'] },
    },
    origins: [`${ORIGIN}/`],
  },
  afterAll,
);
await service.ready;

describe('keys', () => {
  it('each decrypt their own ciphertexts, and no others', async () => {
    for (const [key, { publicKey }] of [
      [undefined, pay],
      ['default', pay],
      ['votes', votes],
      ['bids', bids],
    ]) {
      const served = await client({ key }).publicKey({ insecure: true });
      expect(served.fingerprint).toBe(publicKey.fingerprint);
      expect(await client({ key }).decrypt(served.encrypt(-16e6))).toBe(-16_000_000n);
    }
    await fails(client({ key: 'bids' }).decrypt(votes.publicKey.encrypt(1)), 'KEY_MISMATCH');
    await fails(client({ key: 'twin' }).decrypt(bids.publicKey.encrypt(4096)), 'OUT_OF_RANGE');
  });

  it('share a table that is the same file, or has the same plan', async () => {
    const small = DlogTable.plan({ bits: 12 });
    expect(await metric('blindsum_table_bytes')).toBe(table.byteLength + small.byteLength);
  });

  it('are 404 where there is none', async () => {
    for (const key of ['other', 'constructor', '__proto__', 'small']) {
      expect(await status(`/v1/keys/${key}/public-key`)).toBe(404);
      expect(await status(`/v1/keys/${key}/decrypt`, { body: { ciphertexts: [] } })).toBe(404);
    }
    await fails(() => client({ key: '../decrypt' }), 'INVALID_ARGUMENT');
  });

  it('need no default one, and say which could not load', async () => {
    const keys = { good: { table: { bits: 8 } }, bad: { key: join(folder, 'missing') } };
    const other = await serving({ keys }, onTestFinished);
    expect((await fails(other.service.ready, 'INVALID_ARGUMENT')).message).toMatch(/^keys\.bad: /);
    expect(await other.status('/v1/solve', { body: { points: [] } })).toBe(404);
    const response = await other.ask('/v1/keys/good/solve', { body: { points: [] } });
    expect([response.status, response.headers.get('retry-after')]).toEqual([503, null]);
  });
});

describe('tokens', () => {
  it('allow just their operations on just their keys', async () => {
    // An empty message is malformed, so 400 shows that the token was let through.
    const bodies = { decrypt: { ciphertexts: [] }, solve: { points: [] }, 'key-holder': {} };
    const allowed = [];
    for (const name of ['tally', 'search', 'compare', 'watch']) {
      const token = `${name}-secret-token`;
      if ((await status('/metrics', { token })) !== 403) allowed.push(`${name} /metrics`);
      for (const start of ['/v1', '/v1/keys/votes', '/v1/keys/other']) {
        for (const [operation, body] of Object.entries(bodies)) {
          const got = await status(`${start}/${operation}`, { token, body });
          if (got !== 403) allowed.push(`${name} ${start}/${operation} ${got}`);
        }
      }
    }
    expect(allowed).toEqual([
      'tally /v1/keys/votes/decrypt 200',
      'search /v1/solve 200',
      'search /v1/keys/votes/solve 200',
      'search /v1/keys/other/solve 404',
      'compare /v1/key-holder 400',
      'watch /metrics',
    ]);
  });

  it('are needed for all but the health and the public keys, and a hash is not one', async () => {
    for (const token of ['', sha256('search-secret-token'), 'tally']) {
      for (const path of ['/metrics', '/v1/keys', '/v1/openapi.json', '/v1/keys/votes'])
        expect(await status(path, { token })).toBe(401);
      expect(await status('/v1/keys/other/solve', { token, body: {} })).toBe(401);
    }
    for (const path of ['/healthz', '/v1/keys/votes/public-key'])
      expect(await status(path, { token: '' })).toBe(200);
  });

  it('see only their own keys listed', async () => {
    const { fingerprint } = votes.publicKey;
    const limits = { bits: 24, tableBits: 24, tableGroup: 'secp256k1', maxBatch: 1000 };
    expect(await (await ask('/v1/keys', { token: 'tally-secret-token' })).json()).toEqual({
      keys: [{ name: 'votes', scheme: 'elgamal', fingerprint, ...limits }],
    });
    expect((await (await ask('/v1/keys')).json()).keys).toHaveLength(5);
  });

  it('work through the client', async () => {
    const searcher = client({ key: 'small', token: 'search-secret-token' });
    expect(await votes.secretKey.decrypt(votes.publicKey.encrypt(7), { table: searcher })).toBe(7n);
    await fails(searcher.decrypt(votes.publicKey.encrypt(7)), 'UNAUTHORIZED');
    const [a, b] = await pay.publicKey.encryptMany([6, 7]);
    for (const key of [undefined, 'default']) {
      const channel = client({ key, token: 'compare-secret-token' }).keyHolder();
      const [product] = await runEvaluator(channel, pay.publicKey, (e) => e.multiply([a], [b]));
      expect(await pay.secretKey.decrypt(product)).toBe(42n);
    }
  });
});

const scoped = { token: 'hush-hush-hush-hush', keys: ['default'], operations: ['solve'] };
it.each([
  [{ keys: [] }, /keys must be a plain object/],
  [{ keys: new Map([['a', {}]]) }, /keys must be a plain object/],
  [{ keys: { 'a/b': { table: 't' } } }, /Each name in keys/],
  [{ keys: { a: {} } }, /keys\.a: Give a key/],
  [{ keys: { a: { tabel: 't' } } }, /keys\.a: There is no option "tabel"/],
  [{ keys: { a: { table: 't' } }, insecure: true }, /insecure is for the default key/],
  [{ keys: { default: { table: 't' } }, table: 't' }, /two default keys/],
  [{ tokens: { t: { ...scoped, keys: ['a'] } } }, /tokens\.t: Each of keys must be "default" or/],
  [{ tokens: { t: { ...scoped, keys: undefined } } }, /keys must be an array/],
  [{ tokens: { t: { ...scoped, operations: [] } } }, /operations is empty/],
  [{ tokens: { t: { ...scoped, operations: ['all'] } } }, /Each of operations/],
  [{ tokens: { t: { ...scoped, sha256: sha256('x') } } }, /either token or sha256/],
  [{ tokens: { t: { ...scoped, token: undefined, sha256: 'hush' } } }, /64 hexadecimal/],
  [{ tokens: { t: { ...scoped, token: undefined, sha256: sha256('') } } }, /an empty text/],
  [{ tokens: { t: scoped, u: scoped } }, /tokens\.u: It is the same token as "t"/],
  [{ tokens: { t: scoped }, token: 'hush-hush-hush-hush' }, /same token as "main"/],
  [{ tokens: { main: scoped } }, /Choose another/],
  [{ origins: ['*'] }, /no wildcard/],
  [{ origins: ['https://*.example'] }, /no wildcard/],
  [{ origins: [`${ORIGIN}/page`] }, /no path/],
  [{ origins: ['file:///'] }, /a scheme and a host/],
  [{ maxSearchSeconds: Number.NaN }, /above 0/],
  [{ maxRate: 0 }, /maxRate must be at least 1/],
  [{ log: console.log }, /log must be a logger/],
])('refuses the options %j', async (options, reason) => {
  const { message } = await fails(() => createService(options), 'INVALID_ARGUMENT');
  expect(message).toMatch(reason);
  expect(message).not.toContain('hush');
});

it('lets pages of the listed origins call it, and no others', async () => {
  const headersFor = async (origin, method) => {
    const headers = { origin, 'access-control-request-method': 'POST' };
    return Object.fromEntries((await fetch(`${url}/v1/decrypt`, { method, headers })).headers);
  };
  expect(await headersFor(ORIGIN, 'OPTIONS')).toMatchObject({
    'access-control-allow-origin': ORIGIN,
    'access-control-allow-headers': 'authorization,content-type',
  });
  expect(await headersFor(ORIGIN, 'POST')).toMatchObject({
    'access-control-allow-origin': ORIGIN,
    'access-control-expose-headers': 'retry-after',
  });
  for (const method of ['OPTIONS', 'POST'])
    for (const origin of [`${ORIGIN}.example`, 'null'])
      expect(await headersFor(origin, method)).not.toHaveProperty('access-control-allow-origin');
});

it('logs and counts requests, with nothing that they held', async () => {
  const counter = 'blindsum_items_total{route="decrypt",key="votes",client="tally"}';
  const before = await metric(counter);
  const tally = client({ key: 'votes', token: 'tally-secret-token' });
  const ciphertext = votes.publicKey.encrypt(7_654_321);
  lines.length = 0;
  await tally.decryptMany([ciphertext, ciphertext]);
  await fails(tally.decrypt(ciphertext, { max: 7_654_320 }), 'OUT_OF_RANGE');
  await ask('/v1/keys/7654321/decrypt?7654321', { token: '7654321', body: [toText(ciphertext)] });
  const request = { msg: 'request', route: 'decrypt' };
  const known = { ...request, key: 'votes', client: 'tally' };
  expect(lines).toEqual([
    { ...known, level: 'info', status: 200, items: 2 },
    { ...known, level: 'warn', status: 422, items: 1, code: 'OUT_OF_RANGE' },
    { ...request, level: 'warn', status: 401, code: 'UNAUTHORIZED' },
  ]);
  expect([await metric(counter), await metric('blindsum_ready')]).toEqual([before + 2, 1]);
  const names = (await (await ask('/metrics')).text()).replace(/ \S+$/gm, '');
  expect(names).not.toMatch(/765432|secret|constructor/);
});

it('serves a valid OpenAPI document, all of whose operations have answered above', async () => {
  const document = await (await ask('/v1/openapi.json')).json();
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  const ids = Object.values(document.paths).map(({ get, post }) => (get ?? post).operationId);
  expect(ids.filter((id) => !seen.has(`${id} 200`))).toEqual([]);
});
