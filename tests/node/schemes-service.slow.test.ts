// Every scheme through the worker, the service and the client.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { schemes, toText } from 'blindsum';
import { createClient } from 'blindsum/client';
import { createService, DecryptionWorker } from 'blindsum/node';
import { describe, expect, it, onTestFinished } from 'vitest';
import { decodeMessage, encodeMessage } from '../../dist/two-party/message.js';
import { CLI, execute, fails, scratchFolder } from '../support/helpers.js';
import { ON_CURVES, SMALL } from '../support/keys.js';

const keysOf = async (name, options = {}) =>
  (await schemes.find((scheme) => scheme.name === name).load()).generateKeys(
    ON_CURVES.includes(name) ? {} : { bits: 512, insecure: true, ...options },
  );
const curve = await keysOf('elgamal');

async function serve(options) {
  const service = createService(options);
  onTestFinished(() => service.close());
  const url = await service.listen({ port: 0 });
  return { service, url, client: createClient({ url, token: service.token }) };
}

async function startWorker(options) {
  const worker = await DecryptionWorker.create(options);
  onTestFinished(() => worker.close());
  return worker;
}

describe.each(schemes)('$name', ({ name, oracleLeaksKey }) => {
  it('decrypts its whole range, and solves beside it', async () => {
    const { secretKey } = await keysOf(name);
    const { service, url, client } = await serve({ key: secretKey, allowKeyLeak: oracleLeaksKey });
    await service.ready;
    const publicKey = await client.publicKey({ insecure: true });
    const { bits, tableBits } = await (await fetch(`${url}/healthz`)).json();
    const { min, max } = publicKey.plaintextRange;
    const values = [2n ** BigInt(bits) - 1n, ...(secretKey.usesTable ? [] : [min, max])];
    expect(await client.decryptMany(await publicKey.encryptMany(values))).toEqual(values);
    expect([tableBits, secretKey.usesTable || 2n ** BigInt(bits + 1) - 1n > max]).toEqual([
      name === 'bgn' ? 32 : 48,
      true,
    ]);
    const searched = secretKey.usesTable ? secretKey : curve.secretKey;
    expect(await client.solve(searched.unmask(searched.publicKey.encrypt(-9)))).toBe(-9n);
  });

  if (!oracleLeaksKey) return;
  it('is refused without allowKeyLeak', async () => {
    const { publicKey, secretKey } = await keysOf(name, name === 'cl' && { variant: 'basic' });
    const { service, client } = await serve({ key: secretKey });
    const early = fails(client.decrypt(publicKey.encrypt(1)), 'UNAVAILABLE');
    expect((await fails(service.ready, 'INVALID_KEY')).message).toMatch(/allowKeyLeak: true/);
    await Promise.all([early, fails(client.decrypt(publicKey.encrypt(1)), 'UNAVAILABLE')]);
  });
});

const cwd = scratchFolder();
it('makes serve exit if the key would leak', async () => {
  writeFileSync(join(cwd, 'k.key'), toText((await keysOf('okamoto-uchiyama')).secretKey.toBytes()));
  const flags = ['--key', 'k.key', '--port', '0', '--insecure'];
  const { status, stderr } = await execute(process.execPath, [CLI, 'serve', ...flags], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/give away.*--allow-key-leak/)]);
});

it('gives the plain residue, and takes a weak key only when told', async () => {
  const { publicKey, secretKey } = await keysOf('paillier');
  await fails(DecryptionWorker.create({ key: secretKey.toBytes() }), 'INVALID_KEY');
  const { service, client } = await serve({ key: secretKey.toBytes(), insecure: true });
  await service.ready;
  await fails(client.publicKey(), 'INVALID_KEY');
  const { n } = publicKey.components();
  expect(await client.decrypt(publicKey.encrypt(-1), { signed: false, max: n })).toBe(n - 1n);
  await fails(client.decrypt(publicKey.encrypt(-1), { min: 0 }), 'OUT_OF_RANGE');
});

describe.each([
  [
    'the service',
    async (options) => {
      const { service, client } = await serve(options);
      await service.ready;
      return client;
    },
  ],
  ['a worker', startWorker],
])('through %s', (_, open) => {
  it.each(['paillier', 'dgk', 'joye-libert'])(
    'a default %s key keeps its guard band',
    async (name) => {
      const { publicKey, secretKey } = await keysOf(name, SMALL);
      const remote = await open({ key: secretKey });
      const { max } = publicKey.plaintextRange;
      const [top, one] = await publicKey.encryptMany([max, 1]);
      const past = publicKey.add(top, one);
      expect([publicKey.modular, await remote.decrypt(top)]).toEqual([false, max]);
      await fails(remote.decryptMany([top, past]), 'OUT_OF_RANGE', 1);
      await fails(remote.decrypt(publicKey.divide(publicKey.encrypt(10), 3)), 'OUT_OF_RANGE');
      await fails(remote.decrypt(past, { modular: 'yes' }), 'INVALID_ARGUMENT');
      expect(await remote.decrypt(past, { modular: true })).toBe(max + 1n);
    },
  );

  it.each(['paillier', 'dgk', 'joye-libert'])('a modular %s key stays modular', async (name) => {
    const { publicKey, secretKey } = await keysOf(name, { modular: true });
    const remote = await open({ key: secretKey });
    const { min, max } = publicKey.plaintextRange;
    expect(await remote.decrypt(await publicKey.sum(await publicKey.encryptMany([max, 1])))).toBe(
      min,
    );
  });

  it('modular widens no table', async () => {
    const remote = await open({ key: curve.secretKey, table: { bits: 8 } });
    const [inside, outside] = await curve.publicKey.encryptMany([-5, 256]);
    expect(await curve.secretKey.decrypt(inside, { table: remote, modular: true })).toBe(-5n);
    expect(await remote.solve(curve.secretKey.unmask(inside), { modular: true })).toBe(-5n);
    await fails(remote.decrypt(outside, { modular: true }), 'OUT_OF_RANGE');
  });

  it('a buffer that the caller reuses is read as it was', async () => {
    const remote = await open({ key: curve.secretKey, table: { bits: 8 } });
    const buffer = new Uint8Array(curve.publicKey.ciphertextBytes);
    function* reusing() {
      for (const m of [1, 2, 3]) {
        buffer.set(curve.publicKey.encrypt(m));
        yield buffer;
      }
    }
    const calls = [remote.decryptMany(reusing()), remote.decryptMany([buffer, buffer])];
    buffer.fill(0);
    expect(await Promise.all(calls)).toEqual([
      [1n, 2n, 3n],
      [3n, 3n],
    ]);
  });
});

it('a worker answers an evaluator under a key that would leak only when told', async () => {
  const { secretKey: key } = await keysOf('okamoto-uchiyama');
  const request = encodeMessage({ number: 0, type: 'done', fields: [] });
  const { message } = await fails((await startWorker({ key })).answer(request), 'INVALID_KEY');
  expect(message).toMatch(/allowKeyLeak: true/);
  const reply = await (await startWorker({ key, allowKeyLeak: true })).answer(request);
  expect(decodeMessage(reply).type).toBe('done/reply');
});

it('takes a full batch of long ciphertexts', async () => {
  const { publicKey, secretKey } = await keysOf('goldwasser-micali', { messageBits: 256 });
  const { service, client } = await serve({ key: secretKey, maxBatch: 8 });
  await service.ready;
  const values = Array(8).fill(2n ** 200n);
  expect(await client.decryptMany(await publicKey.encryptMany(values))).toEqual(values);
});
