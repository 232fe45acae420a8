// Who gets to the service: the length of tokens, guesses at them, and plain HTTP.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { createClient } from 'blindsum/client';
import { createService } from 'blindsum/node';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Authenticator } from '../../dist/node/service/authenticator.js';
import { mainGrant } from '../../dist/node/service/tokens.js';
import { CLI, execute, fails, range, scratchFolder } from '../support/helpers.js';
import { serving } from '../support/service.js';

const [SHORTEST, LONG] = ['Zq3vK8mW1xTb7RcY', 'f3a91c07be5d48e2a6b0c4d7e8f19a2b'];
const folder = scratchFolder();
const table = { bits: 8 };
const scope = { keys: ['*'], operations: ['solve'] };
const guess = (i) => `a-wrong-token-number-${i}`.padEnd(i % 2 ? 0 : 40, '!');
afterEach(() => void vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks());

describe('a short token', () => {
  it.each(['a', SHORTEST.slice(1)])('is refused wherever it is set: %s', async (token) => {
    for (const options of [{ token }, { tokens: { t: { token, ...scope } } }]) {
      const { message } = await fails(() => createService(options), 'INVALID_ARGUMENT');
      expect(message).toMatch(/A token must be 16 to 1024/);
    }
    vi.stubEnv('BLINDSUM_TOKEN', token);
    const { message } = await fails(() => createService(), 'INVALID_ARGUMENT');
    expect(message).toMatch(/^BLINDSUM_TOKEN: A token must be 16 to 1024/);
  });

  it.each([
    ['serve', [CLI, 'serve', '--table', 'unread.table', '--port', '0']],
    ['the demo', ['--import', 'tsx', 'demo/server/main.ts']],
  ])('stops %s', async (_, args) => {
    const env = { ...process.env, BLINDSUM_TOKEN: 'a', BLINDSUM_DB: join(folder, 'db'), PORT: '0' };
    const { status, stdout, stderr } = await execute(process.execPath, args, { env });
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(/BLINDSUM_TOKEN: A token must be 16 to/);
  });

  it('opens nothing when it was given as a hash', async () => {
    const sha256 = createHash('sha256').update('a').digest('hex');
    const { ask } = await serving({ table, tokens: { t: { sha256, ...scope } } }, onTestFinished);
    const response = await ask('/v1/openapi.json', { token: 'a' });
    expect(response.status).toBe(401);
    expect((await response.json()).error.message).toMatch(/too short/);
  });
});

describe('guesses', () => {
  it('get 429 past ten a minute, and lock out no right token', async () => {
    const tokens = { short: { token: SHORTEST, ...scope } };
    const { service, ask, status } = await serving({ table, token: LONG, tokens }, onTestFinished);
    await service.ready;
    const now = Math.ceil(performance.now());
    const clock = vi.spyOn(performance, 'now').mockReturnValue(now);
    const offer = (token) => status('/v1/keys', { token });

    for (const stale of range(30).fill(guess(0))) expect(await offer(stale)).toBe(401);
    for (const i of range(9, 1)) expect(await offer(guess(i))).toBe(401);
    clock.mockReturnValue(now + 15_000);
    for (const token of [guess(10), guess(11)]) {
      const { status, headers } = await ask('/v1/solve', { token, body: { points: [] } });
      expect([status, headers.get('retry-after')]).toEqual([429, '45']);
    }
    expect(await Promise.all([LONG, SHORTEST, guess(0)].map(offer))).toEqual([200, 200, 401]);
    clock.mockReturnValue(now + 60_000);
    expect(await offer(guess(10))).toBe(401);
  });

  it('past the limit, learn whether a short token is right only after a delay', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const authenticator = new Authenticator([LONG, SHORTEST].map((one) => mainGrant(one)));
    const verdicts = [];
    const offer = (token) =>
      authenticator.grantOf(`Bearer ${token}`).then(
        ({ name }) => verdicts.push(name),
        ({ code }) => verdicts.push(code),
      );
    await Promise.all([SHORTEST, ...range(10).map(guess)].map(offer));
    expect(verdicts.splice(0).sort()).toEqual([...range(10).fill('UNAUTHORIZED'), 'main']);

    for (const token of [guess(11), SHORTEST, LONG]) offer(token);
    await vi.advanceTimersByTimeAsync(499);
    expect(verdicts.splice(0)).toEqual(['main']);
    await vi.advanceTimersByTimeAsync(1);
    expect(verdicts).toEqual(['LIMIT_EXCEEDED', 'main']);
  });
});

describe('plain HTTP beyond loopback', () => {
  // A client sends nothing until its first call.
  it.each([
    'service.example',
    '192.0.2.1',
    '127.0.0.1.example',
    'localhost.example',
    '[2001:db8::1]',
    '[::ffff:192.0.2.1]',
  ])('is refused by a client: %s', async (host) => {
    const url = `http://${host}:8080`;
    for (const token of [LONG, undefined]) {
      const { message } = await fails(() => createClient({ url, token }), 'INVALID_ARGUMENT');
      expect(message).toMatch(/allowPlainHttp: true/);
    }
    expect(() => createClient({ url, token: LONG, allowPlainHttp: true })).not.toThrow();
    expect(() => createClient({ url, token: LONG, fetch: vi.fn() })).not.toThrow();
    expect(() => createClient({ url: `https://${host}`, token: LONG })).not.toThrow();
  });

  it.each([
    'localhost',
    'LOCALHOST',
    '127.8.9.10',
    '127.1',
    '[0:0:0:0:0:0:0:1]',
    '[::ffff:127.0.0.1]',
  ])('does not include %s', (host) =>
    expect(() => createClient({ url: `http://${host}`, token: LONG })).not.toThrow(),
  );

  it("may bring a public key from the page's own origin", async () => {
    vi.stubGlobal('location', new URL('http://page.example/vote'));
    expect(() => createClient({ url: '/service' })).not.toThrow();
    await fails(() => createClient({ url: '/service', token: LONG }), 'INVALID_ARGUMENT');
  });
});
