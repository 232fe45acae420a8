// Each unsuitable scheme is refused twice: here at run time, and by the types in `npm run lint`,
// which compiles this file and fails on a `@ts-expect-error` that meets no error.
import * as bcp from 'blindsum/bcp';
import * as cl from 'blindsum/cl';
import * as dgk from 'blindsum/dgk';
import * as elgamal from 'blindsum/elgamal';
import * as multiplicative from 'blindsum/elgamal-multiplicative';
import * as goldwasserMicali from 'blindsum/goldwasser-micali';
import * as joyeLibert from 'blindsum/joye-libert';
import * as okamotoUchiyama from 'blindsum/okamoto-uchiyama';
import * as paillier from 'blindsum/paillier';
import {
  type Channel,
  compareAsEvaluator,
  compareAsKeyHolder,
  type Evaluator,
  memoryChannels,
  runEvaluator,
  runKeyHolder,
  type SecretKeyOf,
  type ValueKey,
} from 'blindsum/protocols';
import { expect, expectTypeOf, it } from 'vitest';

const SMALL = { bits: 768, insecure: true };
const keys = {
  bcp: await bcp.generateKeys({ ...SMALL, bits: 384 }),
  cl: await cl.generateKeys({ ...SMALL, bits: 128, q: 65_537 }),
  dgk: await dgk.generateKeys({ ...SMALL, modular: true }),
  curve: await elgamal.generateKeys(),
  products: await multiplicative.generateKeys({ security: 112 }),
  xor: await goldwasserMicali.generateKeys(SMALL),
  joyeLibert: await joyeLibert.generateKeys(SMALL),
  secretModulus: await okamotoUchiyama.generateKeys(SMALL),
  paillier: await paillier.generateKeys(SMALL),
};
const bits = { bits: 2 };
const four = { ...bits, protocol: 4 } as const;
const nothing = (): void => {};

const encrypted = (key: { encrypt(m: number): Uint8Array }, ...values: number[]): Uint8Array[] =>
  values.map((value) => key.encrypt(value));

/** `reason` is part of the message, so that a refusal for any other reason fails the test. */
const refused = (
  reason: string,
  run: (channel: Channel) => Promise<unknown>,
  code = 'INVALID_KEY',
): Promise<void> =>
  expect(run(memoryChannels()[0])).rejects.toMatchObject({
    name: 'BlindsumError',
    code,
    problem: expect.stringContaining(reason),
  });

it('takes values under no scheme that cannot decrypt a masked one, or does not add', async () => {
  const { curve, products, xor, cl } = keys;
  // @ts-expect-error
  await refused('with elgamal.', (c) => runEvaluator(c, curve.publicKey, nothing));
  // @ts-expect-error
  await refused('with elgamal.', (c) => runKeyHolder(c, curve.secretKey));
  // @ts-expect-error
  await refused('with elgamal-multiplicative', (c) => runEvaluator(c, products.publicKey, nothing));
  // @ts-expect-error
  await refused('with goldwasser-micali', (c) => runEvaluator(c, xor.publicKey, nothing));
  // @ts-expect-error
  await refused('with cl.', (c) => runEvaluator(c, cl.publicKey, nothing));
  // @ts-expect-error
  await refused('must be a secret key', (c) => runKeyHolder(c, keys.paillier.publicKey));
});

it('takes bits under DGK and ElGamal alone', async () => {
  const { publicKey, secretKey } = keys.paillier;
  const other = keys.joyeLibert.publicKey;
  const asBitKey = 'bitKey does not work with paillier';
  // @ts-expect-error
  await refused('with paillier', (c) => compareAsEvaluator(c, publicKey, [1], bits));
  // @ts-expect-error
  await refused('with paillier', (c) => compareAsKeyHolder(c, secretKey, [1], bits));
  // @ts-expect-error
  await refused('with joye-libert', (c) => compareAsEvaluator(c, other, [1], bits));
  // @ts-expect-error
  await refused(asBitKey, (c) => runEvaluator(c, publicKey, nothing, { bitKey: publicKey }));
  // @ts-expect-error
  await refused(asBitKey, (c) => runKeyHolder(c, secretKey, { bitKey: secretKey }));
});

it('has no protocol 2 and no division under DGK', async () => {
  const key = keys.dgk.publicKey;
  const [xs, ys] = [encrypted(key, 3, 1), encrypted(key, 2, 2)];
  const two = 'Protocol 2, unlike protocol: 4, does not work with dgk';
  const division = 'Division does not work with dgk';
  // @ts-expect-error
  await refused(two, (c) => runEvaluator(c, key, (e) => e.compare(xs, '<', ys, bits)));
  // @ts-expect-error
  await refused(two, (c) => runEvaluator(c, key, (e) => e.sort(xs, bits)));
  // @ts-expect-error
  await refused(division, (c) => runEvaluator(c, key, (e) => e.divide(xs, 2, bits)));
});

it('has no protocol 4 and no product without a bound under Okamoto-Uchiyama', async () => {
  const key = keys.secretModulus.publicKey;
  const xs = encrypted(key, 3, 1);
  await refused('Protocol 4 does not work with okamoto-uchiyama', (c) =>
    // @ts-expect-error
    runEvaluator(c, key, (e) => e.sort(xs, four)),
  );
  await refused(
    'bits must be',
    // @ts-expect-error
    (c) => runEvaluator(c, key, (e) => e.multiply(xs, xs)),
    'INVALID_ARGUMENT',
  );
});

it('adds under multiplicative ElGamal only by way of Paillier', async () => {
  const { publicKey } = keys.products;
  const xs = encrypted(publicKey, 3, 1);
  await refused('multiplicative ElGamal does not work with bcp', (c) =>
    runEvaluator(c, keys.bcp.publicKey, (e) =>
      // @ts-expect-error
      e.experimentalAddElGamal(publicKey, xs, xs, bits),
    ),
  );
});

it('refuses at run time what the types cannot see: slots, and ElGamal modulo a prime', async () => {
  const slots = await joyeLibert.generateKeys({
    ...SMALL,
    shape: 'multiprime',
    slots: 2,
    modular: true,
  });
  await refused('one slot', (c) => runEvaluator(c, slots.publicKey, nothing));
  const modp = await elgamal.generateKeys({ group: 'ffdhe2048' });
  await refused('on a curve', (c) => compareAsEvaluator(c, modp.publicKey, [1], bits));
});

/** Runs `work` on ciphertexts of 3 and 1 against a key holder, and decrypts what it gives. */
async function outcome<Key extends ValueKey>(
  { publicKey, secretKey }: { publicKey: Key; secretKey: SecretKeyOf<ValueKey> },
  work: (evaluator: Evaluator<Key>, xs: Uint8Array[]) => Promise<Uint8Array[]>,
): Promise<bigint[]> {
  const [left, right] = memoryChannels();
  const [results] = await Promise.all([
    runEvaluator(left, publicKey, (e) => work(e, encrypted(publicKey, 3, 1))),
    runKeyHolder(right, secretKey, { allowKeyLeak: true }),
  ]);
  return secretKey.decryptMany(results);
}

it('has types for what is allowed, and that works', async () => {
  expect(await outcome(keys.dgk, (e, xs) => e.sort(xs, four))).toEqual([1n, 3n]);
  expect(await outcome(keys.bcp, (e, xs) => e.sort(xs, four))).toEqual([1n, 3n]);
  expect(await outcome(keys.joyeLibert, (e, xs) => e.divide(xs, 2, bits))).toEqual([1n, 0n]);
  expect(await outcome(keys.secretModulus, (e, xs) => e.multiply(xs, xs, bits))).toEqual([9n, 1n]);
  const ys = encrypted(keys.paillier.publicKey, 2, 2);
  const isLess = await outcome(keys.paillier, async (e, xs) => {
    const opened = await e.compare(xs, '<', ys, { ...bits, result: 'public' });
    expect(opened satisfies boolean[]).toEqual([false, true]);
    const sealed = await e.compare(xs, '<', ys, bits);
    expectTypeOf(sealed).toExtend<Uint8Array[]>();
    return sealed;
  });
  expect(isLess).toEqual([0n, 1n]);
});
