import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, schemes } from 'blindsum';
import { createClient } from 'blindsum/client';
import { generateKeys } from 'blindsum/elgamal';
import { createService } from 'blindsum/node';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ROOT, scratchFolder } from '../support/helpers.js';
import { frozenKey, ON_CURVES, readFrozen } from '../support/keys.js';
import { describeWith, ELECTIONS, expected, readCsv } from '../support/needs.js';
import { buildSite, EXERCISED, exercise, serveSite, useChromium } from '../support/site.js';

const folder = scratchFolder();

describeWith(['Chromium'], 'in Chromium', () => {
  const open = useChromium();
  let site: string;
  let service = null;
  let client = null;
  beforeAll(async () => {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(ROOT, join(folder, 'node_modules/blindsum'));
    site = await buildSite(folder);
    service = createService({
      key: (await generateKeys()).secretKey,
      table: { bits: 40, maxBytes: 10e6 },
    });
    client = createClient({ url: await service.listen({ port: 0 }), token: service.token });
    await service.ready;
  });
  afterAll(() => service.close());

  async function openSite(options) {
    const opened = await open(await serveSite(site, { service, ...options }));
    await opened.page.evaluate(() => lib.configure({ threads: 2 }));
    return opened;
  }

  it.each([
    [true, 2, 'threads'],
    [false, 1, 'simd'],
  ])('with isolation %s, has %i threads from the %s build', async (isolated, threads, build) => {
    const { page, problems, fetched } = await openSite({ isolated });
    expect(await page.evaluate(exercise)).toEqual({ ...EXERCISED, threads });
    expect(new Set(fetched().match(/(?<=secp256k1\.)\w+(?=-[\w-]+\.wasm)/g))).toEqual(
      new Set([build]),
    );
    expect(problems).toEqual([]);
  });

  it('finishes a call whose threads all crash', async () => {
    const { page } = await openSite({ isolated: true });
    const [total, crashes] = await page.evaluate(async () => {
      let crashes = 0;
      globalThis.Worker = class extends Worker {
        constructor(...args) {
          super(...args);
          this.addEventListener('error', () => crashes++);
        }
      };
      // The page awaits a busy thread (state 2) on the first word of its struct, whose third
      // points at its job. A pointer past the end of the memory makes it trap.
      const { waitAsync } = Atomics;
      Atomics.waitAsync = (words, index, state, ms) => {
        if (state === 2) words[index + 2] = -256;
        return waitAsync(words, index, state, ms);
      };
      const { publicKey, secretKey } = await lib.generateKeys();
      await lib.capabilities();
      const ciphertexts = await publicKey.encryptMany(Array.from({ length: 8000 }, (_, i) => i));
      return [await secretKey.decrypt(await publicKey.sum(ciphertexts)), crashes];
    });
    expect(total).toBe((8000n * 7999n) / 2n);
    expect(crashes).toBeGreaterThan(0);
  });

  it('packs values, and keeps a key under a passphrase', async () => {
    const { page, problems } = await openSite({ isolated: false });
    const values = await page.evaluate(async () => {
      const { publicKey, secretKey } = await lib.generateKeys();
      const packing = new lib.Packing({ range: { min: 0, max: 2 ** 20 }, valueBits: 3, terms: 2 });
      const file = await lib.pem.toPem(secretKey, { passphrase: 'sésame' });
      const copy = await lib.pem.importSecretKey(file, { passphrase: 'sésame' });
      const doubled = await copy.decrypt(
        publicKey.scale(publicKey.encrypt(packing.pack([7, 1])), 2),
      );
      return packing.unpack(doubled, { length: 2 }).values.map(Number);
    });
    expect([values, problems]).toEqual([[14, 2], []]);
  });

  it.each([true, false])('runs every other scheme, with isolation %s', async (isolated) => {
    const { page, problems } = await openSite({ isolated });
    const paillierKey = await frozenKey('paillier.128');
    const { opened, total, verified } = await page.evaluate(
      async ([published, onCurves]) => {
        const small = { bits: 512, insecure: true };
        const opened = [];
        for (const scheme of lib.schemes.filter(({ name }) => !name.endsWith('elgamal'))) {
          const options = onCurves.includes(scheme.name) ? {} : small;
          const { publicKey, secretKey } = await (await scheme.load()).generateKeys(options);
          const combined = await publicKey.combine(await publicKey.encryptMany([3, 6]));
          opened.push([publicKey.operation, await secretKey.decrypt(combined)]);
        }
        const key = await lib.paillier.importPublicKey(published);
        const { signingKey, verifyingKey } = await lib.signatures.generateSigningKeys(small);
        return {
          opened,
          total: lib.toText(await key.dot(await key.encryptMany([3, 6]), [10, -1])),
          verified: await verifyingKey.verify('a', await signingKey.sign('a')),
        };
      },
      [readFrozen('paillier.128').publicKey, ON_CURVES],
    );
    expect(opened).toHaveLength(schemes.filter(({ name }) => !name.endsWith('elgamal')).length);
    expect([opened, verified, problems]).toEqual([
      opened.map(([operation]) => [operation, { add: 9n, xor: 5n, multiply: 18n }[operation]]),
      true,
      [],
    ]);
    expect(await paillierKey.decrypt(fromText(total))).toBe(24n);
  });

  it.each([true, false])('keeps tables between visits, with isolation %s', async (isolated) => {
    const { page } = await openSite({ isolated });
    const served = readFileSync(join(ROOT, 'tests/fixtures/v1/20.kangaroo.table'));
    let fetches = 0;
    await page.route('**/20.table', (route) =>
      route.fulfill({ body: served }).then(() => fetches++),
    );
    const options = { bits: 30, method: 'kangaroo', buildSteps: 2e6, maxBytes: 1e6 };
    // Gives the value, and the number of things that were put in a cache.
    const visit = async (source, stopAt = 0) => {
      await page.reload();
      return page.evaluate(
        async ([source, stopAt]) => {
          const [controller, { put }] = [new AbortController(), Cache.prototype];
          let puts = 0;
          Cache.prototype.put = async function (...entry) {
            await put.apply(this, entry);
            if (++puts === stopAt) controller.abort();
          };
          const { publicKey, secretKey } = await lib.generateKeys();
          const value = await lib.cachedTable({ ...source, signal: controller.signal }).then(
            (table) => secretKey.decrypt(publicKey.encrypt(-999_999), { table }),
            ({ code }) => code,
          );
          return [value, puts];
        },
        [source, stopAt],
      );
    };
    expect(await visit(options, 1)).toEqual(['ABORTED', 1]);
    expect(await visit(options)).toEqual([-999_999n, 3 + 1]);
    expect(await visit(options)).toEqual([-999_999n, 0]);
    expect(await page.evaluate(() => caches.keys())).toEqual(['blindsum-tables']);

    expect(await visit({ url: '/20.table' })).toEqual([-999_999n, 1]);
    expect([await visit({ url: '/20.table' }), fetches]).toEqual([[-999_999n, 0], 1]);
    await page.evaluate(async () =>
      (await caches.open('blindsum-tables')).put('/20.table', new Response('damaged')),
    );
    expect([await visit({ url: '/20.table' }), fetches]).toEqual([[-999_999n, 1], 2]);
    expect(await visit({ url: '/absent.table' })).toEqual(['UNAVAILABLE', 0]);
  });

  it('falls back to one thread where workers are forbidden', async () => {
    const { page } = await openSite({ isolated: true, policy: { 'worker-src': "'none'" } });
    expect(await page.evaluate(exercise)).toEqual({ ...EXERCISED, threads: 1 });
  });

  it('names a module that is not served, and loads it on the next try', async () => {
    const { page } = await openSite({ isolated: false });
    const attempt = () =>
      page.evaluate(() =>
        lib.generateKeys().then(
          () => 'loaded',
          (error) => `${error.code} ${error.message}`,
        ),
      );
    await page.route('**/*.wasm', (route) => route.fulfill({ status: 404 }), { times: 1 });
    expect(await attempt()).toMatch(
      /^UNAVAILABLE Could not load http:\S+\.wasm: the server answered 404/,
    );
    expect(await attempt()).toBe('loaded');
  });

  describeWith(['../shared'], 'real data, on SIMD and threads', () => {
    it.each(ELECTIONS)('%s, encrypted ballot by ballot, gives its totals', async (file) => {
      const { page, problems } = await openSite({ isolated: true });
      const { got, totals } = await page.evaluate(
        async (json) => {
          const publicKey = await lib.createClient({ url: location.origin }).publicKey();
          const got = await lib.capabilities();
          const ballots = [];
          for (const marks of JSON.parse(json)) ballots.push(await publicKey.encryptMany(marks));
          const sums = await Promise.all(
            ballots[0].map((_, option) => publicKey.sum(ballots.map((ballot) => ballot[option]))),
          );
          return { got, totals: sums.map(lib.toText) };
        },
        JSON.stringify(readCsv(file).rows.map((row) => row.map(Number))),
      );
      expect([got, problems]).toEqual([{ simd: true, threads: 2 }, []]);
      expect(await client.decryptMany(totals.map(fromText))).toEqual(
        expected(file).totals.map(BigInt),
      );
    });

    it('the bids come back to the cent through a 40-bit table', async () => {
      const { page } = await openSite({ isolated: true });
      const { rows } = readCsv('ebay-bids.csv');
      const cents = rows.map(([, , amount]) => BigInt(amount.replace('.', '')));
      const texts = await page.evaluate(async (cents) => {
        const publicKey = await lib.createClient({ url: location.origin }).publicKey();
        const bids = await publicKey.encryptMany(cents);
        return [await publicKey.sum(bids), ...bids.map((bid) => publicKey.compress(bid))].map(
          lib.toText,
        );
      }, cents);
      const [sum, ...opened] = await client.decryptMany(texts.map(fromText));
      const { sumCents, auctions } = expected('ebay-bids.csv');
      expect([sum, opened]).toEqual([BigInt(sumCents), cents]);

      const best = {};
      for (const [i, [auction, winner]] of rows.entries())
        if (opened[i] > (best[auction]?.best ?? -1))
          best[auction] = { winner, best: Number(opened[i]) };
      expect(auctions).toMatchObject(best);
    });
  });
});
