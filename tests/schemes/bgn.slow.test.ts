// BGN through the service, on every build, and as a side channel would see it.

import { generateKeys } from 'blindsum/bgn';
import { createClient } from 'blindsum/client';
import { createService } from 'blindsum/node';
import { expect, it, onTestFinished } from 'vitest';
import { checkConstantTime } from '../support/constant-time.js';
import { fails, inFreshNode, range, scratchFolder } from '../support/helpers.js';

const folder = scratchFolder();
const { publicKey: key, secretKey } = await generateKeys();
const [six, large] = [key.encrypt(6), key.encrypt(2 ** 21)];
const product = key.multiply(six, six);

it.each([
  ['bls12-381-g1', large, key.lift(large)],
  ['bls12-381-gt', key.lift(large), large],
])('serves both levels, with a table of %s for one', async (group, tooLarge, found) => {
  const service = createService({ key: secretKey, table: { group, bits: 20 }, maxBatch: 80 });
  onTestFinished(() => service.close());
  const client = createClient({ url: await service.listen({ port: 0 }), token: service.token });
  await service.ready;
  const list = [product, six, found];
  expect(await client.decryptMany(list)).toEqual([36n, 6n, 2n ** 21n]);
  expect(await client.solveMany(list.map((c) => secretKey.unmask(c)))).toEqual([
    36n,
    6n,
    2n ** 21n,
  ]);
  await fails(client.decryptMany([found, six, tooLarge]), 'OUT_OF_RANGE', 2);
  expect(await client.decryptMany(range(80).fill(product))).toEqual(range(80).fill(36n));
});

it('encrypts as well under a key whose tables have left the cache', async () => {
  for (const _ of range(40)) (await generateKeys()).secretKey.dispose();
  const [a, b] = [key.encrypt(-5), key.rerandomize(six)];
  expect(await secretKey.decryptMany([key.multiply(a, b), key.multiply(b, a)])).toEqual([
    -30n,
    -30n,
  ]);
});

it('gives the same bytes on every build, and with any number of threads', async () => {
  const run = (settings) =>
    inFreshNode(`
      import { createHash } from 'node:crypto';
      import { configure } from 'blindsum';
      import { generateKeys } from 'blindsum/bgn';
      let calls = 0;
      crypto.getRandomValues = (array) => array.fill(++calls);
      configure(${JSON.stringify(settings)});
      const { publicKey: key, secretKey } = await generateKeys();
      const list = await key.encryptMany([1, 2, 3, 4, 5, 6, 7, 8, -9000n]);
      const squares = key.compress(key.rerandomize(await key.innerProduct(list, list)));
      const total = await key.dot([squares, ...list], [-1, 2n ** 99n, -(2n ** 98n), 1, 1, 1, 1, 1, 1, 0]);
      const fresh = key.compress(key.scale(list[8], 70_000));
      const bytes = createHash('sha256').update(total).update(fresh).digest('hex');
      console.log(JSON.stringify({ bytes, values: (await secretKey.decryptMany([total, fresh])).map(Number) }));`);
  const reference = await run({ threads: 1 });
  expect(reference.values).toEqual([33 - 204 - 81e6, -63e7]);
  expect([await run({ threads: 3 }), await run({ simd: false })]).toEqual([reference, reference]);
});

// This runs in a Node of its own, so it uses nothing from around it.
async function bgnCalls(tracing, _, { generateKeys }, { loadModule, ORDER }) {
  const { publicKey, secretKey } = await generateKeys({ modular: true });
  const { engine, baseTables } = await loadModule();
  const over = tracing(engine);
  const c = publicKey.encrypt(5);
  const product = publicKey.rerandomize(publicKey.multiply(c, c));
  const [short, long] = [
    [0n, 1n - 2n ** 64n],
    [2n ** 64n, -ORDER / 2n],
  ];
  await over('short against long', [1n, long[0]], (m) => publicKey.encrypt(m));
  for (const [size, values] of Object.entries({ short, long })) {
    await over(`encrypt ${size}`, values, (m) => publicKey.encrypt(m));
    await over(`addPlain ${size}`, values, (m) => publicKey.addPlain(product, m));
    await over(`scale ${size}`, values, (k) => publicKey.scale(c, k));
  }
  await over(
    'pooled',
    short,
    (m) => publicKey.encrypt(m),
    () => publicKey.precompute(1),
  );
  await over('multiply', [c, publicKey.scale(c, 0)], (a) => publicKey.multiply(a, c));
  await over('rerandomize', [0], () => publicKey.rerandomize(product));
  for (const [level, own] of Object.entries({ c, product })) {
    const shifted = [own, publicKey.addPlain(own, own === c ? -5 : -25)];
    await over(`unmask ${level} by plaintext`, shifted, (a) => secretKey.unmask(a));
  }
  const secret = secretKey.secret();
  const setSecret = (s) => {
    for (const at of [0, 40])
      secret.view().set(Buffer.from(s.toString(16).padStart(64, '0'), 'hex').reverse(), at);
  };
  const derive = () =>
    engine.call({
      operation: 'derive_public',
      inputs: [baseTables, secret],
      output: 144,
      read() {},
    });
  const byKey = () => [secretKey.unmask(c), secretKey.unmask(product), derive()];
  await over('by key', [1n, ORDER - 1n], byKey, setSecret);
}

it.each(['simd', 'scalar'])('leaves one trace for all secrets, in the %s build', (variant) =>
  checkConstantTime(`bgn-bls12-381.${variant}`, folder, [
    bgnCalls,
    '',
    ['schemes/bgn/index', 'schemes/bgn/module'],
    12,
  ]),
);

it('leaves no trace of a secret in its memory', async () => {
  // The same calls on other secrets must leave the very same memory, however deep their stack.
  const isSame = await inFreshNode(`
    import { generateKeys } from 'blindsum/bgn';
    import { loadModule } from './dist/schemes/bgn/module.js';
    import { configure } from 'blindsum';
    configure({ threads: 1 });
    const { publicKey: key, secretKey } = await generateKeys();
    const { memory } = (await loadModule()).engine.heap.instance;
    const calls = [
      (c) => secretKey.unmask(key.compress(key.scale(c, 2n ** 99n))),
      (c) => key.multiply(c, c),
      (c) => secretKey.unmask(key.compress(key.rerandomize(key.lift(c)))),
      (c) => key.compress(key.lift(c)),
      (c) => key.compress(c),
      (c) => key.validate(key.compress(c)),
    ];
    const after = (call, m) => {
      call(key.encrypt(m));
      return Buffer.from(new Uint8Array(memory.buffer));
    };
    const leavesNothing = (call) => [1, 2, 3].map((m) => after(call, m)).slice(1).reduce((a, b) => a.equals(b));
    console.log(JSON.stringify(calls.map(leavesNothing)));`);
  expect(isSame).toEqual(range(6).fill(true));
});
