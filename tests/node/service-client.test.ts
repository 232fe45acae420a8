// A client against servers that answer wrongly.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { toText } from 'blindsum';
import { createClient } from 'blindsum/client';
import { generateKeys } from 'blindsum/elgamal';
import { describe, expect, it, onTestFinished } from 'vitest';
import { fails } from '../support/helpers.js';

const item = Uint8Array.of(1);
const url = 'http://127.0.0.1';
const clientOf = (fetch) => createClient({ url, fetch });
const answering = (body, init?) => clientOf(() => Response.json(body, init));

/** The URL of a mock service. */
async function listening(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `${url}:${server.address().port}`;
}

describe.each([
  ['decrypt', 'plaintexts'],
  ['solve', 'values'],
])('%s', (method, field) => {
  const ask = (values, bounds?) =>
    answering({ [field]: values })[`${method}Many`]([item, item], bounds);

  it.each([
    [['1'], {}, /wrong number/],
    [['1', '2', '3'], {}, /wrong number/],
    ['12', {}, /wrong number/],
    [['1', 2], {}, /not a decimal string/],
    [['1', '0x10'], {}, /not a decimal string/],
    [['1', null], {}, /not a decimal string/],
    [['1', '999999'], { max: 100 }, /outside the bounds/],
    [['1', '101'], { max: 100 }, /outside the bounds/],
    [['1', '0'], { min: 1 }, /outside the bounds/],
    [['1', '-1'], { signed: false }, /outside the bounds/],
  ])('refuses %j under %j', async (values, bounds, reason) => {
    expect((await fails(ask(values, bounds), 'UNAVAILABLE')).message).toMatch(reason);
  });

  it('takes values at the bounds, and checks a single one too', async () => {
    expect(await ask(['-3', '100'], { min: -3, max: 100 })).toEqual([-3n, 100n]);
    await fails(answering({ [field]: ['999999'] })[method](item, { max: 100 }), 'UNAVAILABLE');
  });
});

describe('as the table of a key', async () => {
  const { publicKey, secretKey } = await generateKeys();
  const ciphertexts = await publicKey.encryptMany([7, 42]);
  const decrypt = async (values, bounds?) => {
    const address = await listening((_, response) => response.end(JSON.stringify({ values })));
    return secretKey.decryptMany(ciphertexts, { table: createClient({ url: address }), ...bounds });
  };

  it('is believed when it is right', async () => {
    expect(await decrypt(['7', '42'], { max: 100 })).toEqual([7n, 42n]);
  });

  it.each([
    [['7', '41'], 1],
    [['7', '-42'], 1],
    [['7', String(42n + publicKey.plaintextModulus)], 1],
    [['-7', '42'], 0],
  ])('is not believed when it answers %j', async (values, index) => {
    expect((await fails(decrypt(values), 'UNAVAILABLE', index)).message).toMatch(/wrong answer/);
  });

  it('is not believed when it answers 999999 under max: 100', async () => {
    const { message } = await fails(decrypt(['7', '999999'], { max: 100 }), 'UNAVAILABLE');
    expect(message).toMatch(/outside the bounds/);
  });
});

it('refuses a wrong answer to each other call', async () => {
  const { publicKey } = await generateKeys();
  const key = { publicKey: toText(publicKey.toBytes()), fingerprint: publicKey.fingerprint };
  expect((await answering(key).publicKey()).fingerprint).toBe(publicKey.fingerprint);
  await fails(answering({ ...key, fingerprint: '00' }).publicKey(), 'UNAVAILABLE');
  await fails(answering({ ...key, publicKey: 5 }).publicKey(), 'UNAVAILABLE');
  expect([await answering({}).healthy(), await answering({ status: 'ok' }).healthy()]).toEqual([
    false,
    true,
  ]);
  await fails(answering({ message: 5 }).keyHolder().send(item), 'INVALID_MESSAGE');
});

it("keeps the path and the hint of the service's failure", async () => {
  const parts = { problem: 'No.', hint: 'Raise it.', path: ['max'] };
  const error = { code: 'OUT_OF_RANGE', message: 'No. Raise it.', ...parts };
  const call = answering({ error }, { status: 422 }).decrypt(item);
  expect(await fails(call, 'OUT_OF_RANGE')).toMatchObject(parts);
});

it.each([
  { code: 'OUT_OF_RANGE', message: 5 },
  { code: 'OUT_OF_RANGE', message: 'No.', index: '0' },
  { code: 'OUT_OF_RANGE', message: 'No.', index: -1 },
  { code: 'OUT_OF_RANGE', message: 'No.', path: 'max' },
  { code: 'OUT_OF_RANGE', message: 'No.', problem: 5, hint: 'Yes.' },
  { code: 'OTHER', message: 'No.' },
])("takes no malformed failure for the service's own: %j", async (error) => {
  await fails(answering({ error }, { status: 422 }).decryptMany([item]), 'UNAVAILABLE');
});

it.each([
  [408, 'UNAVAILABLE', /timed out/],
  [504, 'UNAVAILABLE', /timed out/],
  [413, 'LIMIT_EXCEEDED', /proxy/],
  [429, 'LIMIT_EXCEEDED', /proxy/],
])("explains a proxy's %i", async (status, code, reason) => {
  const client = clientOf(() => new Response('<html>', { status }));
  expect((await fails(client.decrypt(item), code)).message).toMatch(reason);
});

it.each([':\n\n', ':\n\ndata: {"status":200,"body":{"plaintexts":["1"]}}', 'data: {}\n\n'])(
  'refuses a stream without a whole reply: %j',
  async (text) => {
    const headers = { 'content-type': 'text/event-stream' };
    const client = clientOf(() => new Response(text, { headers }));
    expect((await fails(client.decrypt(item), 'UNAVAILABLE')).message).toMatch(/without a reply/);
  },
);

it('refuses an answer without end', async () => {
  const spaces = new Uint8Array(2 ** 24).fill(32);
  const client = clientOf(
    () => new Response(new ReadableStream({ pull: (to) => to.enqueue(spaces) })),
  );
  expect((await fails(client.decrypt(item), 'UNAVAILABLE')).message).toMatch(/over \d+ bytes/);
});

it.each([301, 302, 303, 307, 308])('follows no redirect (%i)', async (status) => {
  const paths = [];
  const address = await listening((request, response) => {
    paths.push(request.url);
    response.writeHead(status, { location: '/elsewhere' }).end('{"plaintexts":["1"]}');
  });
  const client = createClient({ url: address });
  expect((await fails(client.decrypt(item), 'UNAVAILABLE')).message).toMatch(/redirect/);
  expect(paths).toEqual(['/v1/decrypt']);
});
