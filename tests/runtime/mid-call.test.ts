// What callers may do while an async call is running.
import { PassThrough } from 'node:stream';
import { createTerms } from 'blindsum/auction';
import { DlogTable } from 'blindsum/dlog';
import { generateKeys } from 'blindsum/elgamal';
import { Ledger } from 'blindsum/payments';
import { createManifest, Election } from 'blindsum/voting';
import { expect, it } from 'vitest';
import { openElection } from '../support/election.js';
import { fails, inFreshNode, range } from '../support/helpers.js';
import { fundedLedger } from '../support/payments.js';

const { publicKey, secretKey } = await generateKeys();
const table = await DlogTable.create({ bits: 36, maxBytes: 4e5 });

it('may wipe its points at once', async () => {
  const points = range(100).map(() => secretKey.unmask(publicKey.encrypt(7)));
  const solved = table.solveMany(points);
  for (const point of points) point.fill(0);
  expect(await solved).toEqual(range(100).fill(7n));
});

/** Starts a call, and at once destroys every list, field and byte of its input. */
function spoiling(input, call) {
  const spoil = (value) => {
    if (value instanceof Uint8Array) value.fill(0);
    else if (Array.isArray(value) || value?.constructor === Object)
      for (const key of Object.keys(value)) {
        spoil(value[key]);
        value[key] = undefined;
      }
  };
  const result = call(input);
  spoil(input);
  return result;
}

it('may change a manifest, an election, an auction or a saved ledger at once', async () => {
  const questions = [{ type: 'single', title: 'Colour', options: ['red', 'blue'] }];
  const { election, manifest, organiser, voters } = await openElection({ questions });
  const { version, kind, nonce, roll, ...fields } = structuredClone(manifest);
  const description = { ...fields, organiser: organiser.publicCredential.slice() };
  expect({ ...(await spoiling(description, createManifest)), nonce }).toEqual(manifest);
  const json = JSON.parse(JSON.stringify(election));
  expect((await spoiling(json, Election.fromJSON)).id).toBe(election.id);

  const bidders = [{ name: 'Ada', credential: voters[0].publicCredential.slice() }];
  const parties = { organiser: manifest.organiser, trustees: [...manifest.trustees], threshold: 1 };
  const input = { title: 'A lot', rule: 'first-price', ...parties, bidders };
  expect(await spoiling(input, createTerms)).toMatchObject({
    title: 'A lot',
    bidders: [{ name: 'Ada', credential: manifest.voters[0].credential }],
  });

  const { ledger } = await fundedLedger('secp256k1', 5);
  expect((await spoiling(ledger.toBytes(), Ledger.fromBytes)).toBytes()).toEqual(ledger.toBytes());
});

it('may reuse the bytes of up to 1,000 ciphertexts, however busy the module is', async () => {
  const filler = range(40_000).fill(publicKey.encrypt(0));
  const busy = range(5).map(() => publicKey.sum(filler));
  const reused = publicKey.encrypt(1);
  const list = range(1000).fill(reused);
  const calls = [
    secretKey.decrypt(reused),
    secretKey.decryptMany(list).then((values) => values.at(-1)),
    publicKey.sum(list).then((c) => secretKey.decrypt(c)),
    publicKey.dot(list, range(1000).fill(2)).then((c) => secretKey.decrypt(c)),
  ];
  reused.set(publicKey.encrypt(5));
  expect(await Promise.all(calls)).toEqual([1n, 1n, 1000n, 2000n]);
  await Promise.all(busy);
});

it.each([1, 5000])(
  'gets no answer for %i ciphertexts from a key that it disposes',
  async (count) => {
    const doomed = (await generateKeys()).secretKey;
    const running = doomed.decryptMany(range(count).fill(doomed.publicKey.encrypt(1)));
    doomed.dispose();
    await fails(running, 'DISPOSED');
  },
);

it.each([0, 10, 1000])('may abort a table whose stream stalls after %i bytes', async (length) => {
  const stream = new PassThrough();
  stream.write(table.toBytes().subarray(0, length));
  await fails(DlogTable.fromChunks(stream, { signal: AbortSignal.timeout(100) }), 'ABORTED');
});

it('may precompute up to the limit while zeros are still arriving', async () => {
  const key = (await generateKeys()).publicKey;
  const controller = new AbortController();
  const first = key.precompute(999_999, { signal: controller.signal });
  await expect.poll(() => key.precomputed, { timeout: 60_000 }).toBeGreaterThan(0);
  await key.precompute(1);
  await fails(key.precompute(1), 'LIMIT_EXCEEDED');
  controller.abort();
  await fails(first, 'ABORTED');
});

/** The threads that are left after a program, once no more than `expected` are or time is up. */
const threadsAfter = (program, expected) =>
  inFreshNode(`
    import { setTimeout } from 'node:timers/promises';
    import { capabilities, configure } from 'blindsum';
    import { DlogTable } from 'blindsum/dlog';
    import { generateKeys } from 'blindsum/elgamal';
    configure({ threads: 2 });
    const threads = () => process.report.getReport().workers.length;
    ${program}
    for (let i = 0; i < 100 && threads() !== ${expected}; i++) await setTimeout(50);
    console.log(threads());`);

it('keeps no threads for a table that its callback kept from it', async () => {
  const program = `
    const onProgress = (fraction) => { if (fraction === 1) throw { threads: threads() }; };
    const thrown = await DlogTable.create({ bits: 32, onProgress }).catch((error) => error);
    if (thrown.threads !== 2) throw new Error('The callback did not refuse a table with threads.');`;
  expect(await threadsAfter(program, 0)).toBe(0);
});

it('keeps no threads for the small built-in table once the large one has replaced it', async () => {
  const program = `
    await capabilities();
    const { publicKey, secretKey } = await generateKeys();
    for (const count of [20, 20]) await secretKey.decryptMany(Array(count).fill(publicKey.encrypt(4e9)));`;
  expect(await threadsAfter(program, 4)).toBe(4);
});
