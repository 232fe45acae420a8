import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import loadWabt from 'wabt';
import { inFreshNode, ROOT, range } from '../support/helpers.js';

/** A whole job under a fixed seed. `before` runs ahead of the library. */
const job = (before, settings) => `
  import { createHash } from 'node:crypto';
  import threads from 'node:worker_threads';
  crypto.getRandomValues = (array) => array.fill(1);
  ${before}
  const { capabilities, configure } = await import('blindsum');
  const { DlogTable } = await import('blindsum/dlog');
  const { generateKeys } = await import('blindsum/elgamal');
  configure(${JSON.stringify(settings)});
  const got = await capabilities();
  const { publicKey, secretKey } = await generateKeys();
  const values = Array.from({ length: 4500 }, (_, i) => i - 100);
  const ciphertexts = await publicKey.encryptMany(values);
  const results = [await publicKey.sum(ciphertexts), await publicKey.dot(ciphertexts.map((c) => publicKey.compress(c)), values)];
  const table = await DlogTable.create({ bits: 36, maxBytes: 1e6 });
  console.log(JSON.stringify({
    got,
    bytes: createHash('sha256').update(Buffer.concat([...ciphertexts, ...results])).digest('hex'),
    totals: (await secretKey.decryptMany(results, { table })).map(String),
    globalWorker: typeof Worker,
  }));`;

const withWorkers = (body) =>
  `threads.Worker = class extends threads.Worker { constructor() { ${body} } };`;

describe('every build and thread count gives the same bytes, and then lets Node exit', async () => {
  const reference = await inFreshNode(job('', { threads: 1 }));

  it('one thread', () => {
    expect(reference).toMatchObject({
      got: { simd: true, threads: 1 },
      totals: [1, 2].map((power) =>
        String(range(4500, -100).reduce((sum, m) => sum + m ** power, 0)),
      ),
      globalWorker: 'undefined',
    });
  });

  it.each([
    ['five threads', '', { threads: 5 }, { simd: true, threads: 5 }],
    ['scalar', '', { threads: 2, simd: false }, { simd: false, threads: 1 }],
    [
      'a host without SIMD',
      'WebAssembly.validate = () => false;',
      { threads: 2 },
      { simd: false, threads: 1 },
    ],
    [
      'a host without shared memory',
      'delete globalThis.SharedArrayBuffer;',
      { threads: 2 },
      { simd: true, threads: 1 },
    ],
    [
      'a host without waitAsync',
      'delete Atomics.waitAsync;',
      { threads: 2 },
      { simd: true, threads: 2 },
    ],
    [
      'workers that are forbidden',
      withWorkers('throw new Error("no");'),
      { threads: 2 },
      { simd: true, threads: 1 },
    ],
    [
      'workers that crash',
      withWorkers('super("throw 1", { eval: true, execArgv: [] });'),
      { threads: 2 },
      { simd: true, threads: 1 },
    ],
    [
      'workers that never start',
      withWorkers('super("", { eval: true, execArgv: [] });'),
      { threads: 2 },
      { simd: true, threads: 1 },
    ],
  ])('%s', async (_, before, settings, got) => {
    expect(await inFreshNode(job(before, settings))).toEqual({ ...reference, got });
  });

  it("V8's baseline compiler alone", async () => {
    const flags = ['--liftoff', '--no-wasm-tier-up', '--no-wasm-dynamic-tiering'];
    expect(await inFreshNode(job('', { threads: 2 }), flags)).toEqual({
      ...reference,
      got: { simd: true, threads: 2 },
    });
  });
});

// wasm/dlog/store.h has the reason. Exchanges, which the allocator's lock uses, are encoded rightly.
it('has no atomic arithmetic on single bytes, which JavaScriptCore miscompiles', async () => {
  const [wabt, folder] = [await loadWabt(), join(ROOT, 'wasm/prebuilt')];
  const names = readdirSync(folder).filter((name) => name.endsWith('.threads.wasm'));
  const used = names.flatMap((name) => {
    const module = wabt.readWasm(readFileSync(join(folder, name)), { threads: true });
    return module.toText({}).match(/atomic\.rmw8\.\w+/g) ?? [];
  });
  expect(new Set(used)).toEqual(new Set(['atomic.rmw8.xchg_u']));
});

it('encrypts and proves with no shared memory, no search module, and at most 256 MiB', async () => {
  const { loaded, pages } = await inFreshNode(`
    import { readFile } from 'node:fs/promises';
    import { configure } from 'blindsum';
    import { generateKeys } from 'blindsum/elgamal';
    import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
    const [loaded, pages] = [[], []];
    delete globalThis.SharedArrayBuffer;
    WebAssembly.Memory = class extends WebAssembly.Memory {
      constructor(limits) { super(limits); pages.push(limits.maximum); }
    };
    configure({ loadWasm: (url) => loaded.push(url.href.split('/').at(-1)) && readFile(url) });
    const { publicKey } = await generateKeys();
    const { ciphertext, opening } = await encryptWithOpening(publicKey, 1);
    const statement = { type: 'set', publicKey, ciphertext, values: [0, 1], context: 'a' };
    await verify(statement, await prove(statement, opening));
    console.log(JSON.stringify({ loaded, pages }));`);
  expect([loaded, pages]).toEqual([['elgamal-secp256k1.simd.wasm'], [4096]]);
});

it('names a module that fails to load, and loads it on the next try', async () => {
  const [message, value] = await inFreshNode(`
    import { readFile } from 'node:fs/promises';
    import { configure } from 'blindsum';
    import { generateKeys } from 'blindsum/elgamal';
    configure({ loadWasm: () => Promise.reject(new Error('offline')) });
    const error = await generateKeys().catch((error) => error);
    configure({ loadWasm: (url) => readFile(url) });
    const { publicKey, secretKey } = await generateKeys();
    console.log(JSON.stringify([error.code + ' ' + error.message, Number(await secretKey.decrypt(publicKey.encrypt(3)))]));`);
  expect(message).toMatch(/^UNAVAILABLE Could not load file:.*elgamal-secp256k1.*wasm: offline/);
  expect(value).toBe(3);
});

it.each(['undefined', '(array) => array'])(
  'refuses to make a key when getRandomValues is %s',
  async (replacement) => {
    const code = await inFreshNode(`
    import { generateKeys } from 'blindsum/elgamal';
    crypto.getRandomValues = ${replacement};
    console.log(JSON.stringify(await generateKeys().catch((error) => error.code)));`);
    expect(code).toBe('UNAVAILABLE');
  },
);
