// The module for rings, as a whole: its builds agree, it keeps no secret, and it leaves the event loop free.
import { schemes } from 'blindsum';
import * as paillier from 'blindsum/paillier';
import { expect, it, onTestFinished, vi } from 'vitest';
import { loadRings } from '../../dist/bignum/module.js';
import { Workspace } from '../../dist/bignum/workspace.js';
import { fails, inFreshNode, range } from '../support/helpers.js';
import { frozenKey, ON_CURVES, SMALL } from '../support/keys.js';
import { toBigEndian } from '../support/oracle.js';

const { engine } = await loadRings();

it('gives the same keys and ciphertexts on every build and thread count', async () => {
  const run = (settings) =>
    inFreshNode(`
      import { createHash } from 'node:crypto';
      import { configure, schemes } from 'blindsum';
      let calls = 0;
      crypto.getRandomValues = (array) => array.fill(++calls);
      configure(${JSON.stringify(settings)});
      const hash = createHash('sha256');
      const totals = [];
      for (const scheme of schemes.filter(({ name }) => !${JSON.stringify(ON_CURVES)}.includes(name))) {
        const { publicKey, secretKey } = await (await scheme.load()).generateKeys({ bits: 512, insecure: true });
        const list = await publicKey.encryptMany([1, 2, 4, 3]);
        const total = await (publicKey.dot?.(list, [5, -6, 7, 8]) ?? publicKey.combine(list));
        hash.update(secretKey.toBytes()).update(total);
        totals.push([publicKey.operation, Number(await secretKey.decrypt(total))]);
      }
      console.log(JSON.stringify({ bytes: hash.digest('hex'), totals }));`);
  const reference = await run({ threads: 1 });
  expect(reference.totals).toHaveLength(schemes.length - ON_CURVES.length);
  for (const [operation, total] of reference.totals)
    expect(total).toBe({ add: 45, xor: 4, multiply: 24 }[operation]);
  expect([await run({ threads: 3 }), await run({ simd: false })]).toEqual([reference, reference]);
});

it('keeps no prime, in the module or in any bytes that it worked with', async () => {
  const hold = vi.spyOn(Workspace.prototype, 'hold');
  onTestFinished(() => hold.mockRestore());
  const { publicKey, secretKey } = await paillier.generateKeys(SMALL);
  const { p, q } = secretKey.components();
  await secretKey.decrypt(secretKey.encrypt(5));
  const { body, formulas } = secretKey.secret();
  const held = () => [
    ...hold.mock.calls.map(([bytes]) => bytes),
    body,
    ...[...formulas.values()].map(({ bytes }) => bytes),
  ];
  const needles = [p, q]
    .map((prime) => toBigEndian(prime, 48).slice(8, 24))
    .flatMap((part) => [part, part.toReversed()]);
  const holdsPrime = (bytes) => needles.some((needle) => Buffer.from(bytes).includes(needle));

  expect(held().filter(holdsPrime)).toHaveLength(2); // the key, and the formula that decrypts
  expect(holdsPrime(new Uint8Array(engine.heap.instance.memory.buffer))).toBe(false);
  secretKey.dispose();
  expect(held().filter(holdsPrime)).toEqual([]);
  expect(publicKey.encrypt(1)).toHaveLength(publicKey.ciphertextBytes);
});

it('runs timers during long calls, and ends them on an abort', async () => {
  const secretKey = await frozenKey('paillier.128');
  const list = range(5000).fill(secretKey.publicKey.encrypt(1));
  for (const call of [
    (options) => secretKey.decryptMany(list, options),
    (options) => secretKey.publicKey.encryptMany(range(50_000), options),
    (options) => secretKey.publicKey.dot(list, range(5000).fill(2n ** 200n), options),
  ])
    await fails(call({ signal: AbortSignal.timeout(50) }), 'ABORTED');
  expect(await secretKey.decrypt(await secretKey.publicKey.sum(list))).toBe(5000n);
});

it('encrypts as well after its table has left the cache', async () => {
  const secretKey = await frozenKey('paillier.128');
  const { n, hs } = secretKey.components();
  for (let i = 2n; i < 40n; i++) await paillier.importPublicKey({ n, hs: hs ** i % (n * n) });
  expect(await secretKey.decryptMany(range(3).map((m) => secretKey.publicKey.encrypt(m)))).toEqual([
    0n,
    1n,
    2n,
  ]);
});
