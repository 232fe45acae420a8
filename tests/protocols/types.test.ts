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
  memoryChannels,
  runEvaluator,
  runKeyHolder,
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
const nothing = (): void => {};

const refused = (
  run: (channel: Channel) => Promise<unknown>,
  code = 'INVALID_KEY',
): Promise<void> =>
  expect(run(memoryChannels()[0])).rejects.toMatchObject({ name: 'BlindsumError', code });

it('takes values under no scheme that cannot decrypt a masked one, or does not add', async () => {
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, keys.curve.publicKey, nothing));
  // @ts-expect-error
  await refused((channel) => runKeyHolder(channel, keys.curve.secretKey));
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, keys.products.publicKey, nothing));
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, keys.xor.publicKey, nothing));
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, keys.cl.publicKey, nothing));
  // @ts-expect-error
  await refused((channel) => runKeyHolder(channel, keys.paillier.publicKey));
});

it('takes bits under DGK and ElGamal alone', async () => {
  const { publicKey, secretKey } = keys.paillier;
  // @ts-expect-error
  await refused((channel) => compareAsEvaluator(channel, publicKey, [1], bits));
  // @ts-expect-error
  await refused((channel) => compareAsKeyHolder(channel, secretKey, [1], bits));
  // @ts-expect-error
  await refused((channel) => compareAsEvaluator(channel, keys.joyeLibert.publicKey, [1], bits));
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, publicKey, nothing, { bitKey: publicKey }));
  // @ts-expect-error
  await refused((channel) => runKeyHolder(channel, secretKey, { bitKey: secretKey }));
});

it('has no protocol 2 and no division under DGK', async () => {
  const key = keys.dgk.publicKey;
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, key, (e) => e.compare([], '<', [], bits)));
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, key, (e) => e.sort([], bits)));
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, key, (e) => e.divide([], 2, bits)));
});

it('has no protocol 4 and no product without a bound under Okamoto-Uchiyama', async () => {
  const key = keys.secretModulus.publicKey;
  const four = { ...bits, protocol: 4 } as const;
  // @ts-expect-error
  await refused((channel) => runEvaluator(channel, key, (e) => e.sort([], four)));
  // @ts-expect-error
  await refused((c) => runEvaluator(c, key, (e) => e.multiply([], [])), 'INVALID_ARGUMENT');
});

it('adds under multiplicative ElGamal only by way of Paillier', async () => {
  const { publicKey } = keys.products;
  await refused((channel) =>
    runEvaluator(channel, keys.bcp.publicKey, (e) =>
      // @ts-expect-error
      e.experimentalAddElGamal(publicKey, [], [], bits),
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
  await refused((channel) => runEvaluator(channel, slots.publicKey, nothing));
  const modp = await elgamal.generateKeys({ group: 'ffdhe2048' });
  await refused((channel) => compareAsEvaluator(channel, modp.publicKey, [1], bits));
});

it('has types for what is allowed', async () => {
  const [left, right] = memoryChannels();
  const four = { ...bits, protocol: 4 } as const;
  const evaluate = async (): Promise<unknown[]> => [
    await runEvaluator(left, keys.dgk.publicKey, (e) => e.sort([], four)),
    await runEvaluator(left, keys.bcp.publicKey, (e) => e.sort([], four)),
    await runEvaluator(left, keys.joyeLibert.publicKey, (e) => e.divide([], 2, bits)),
    await runEvaluator(left, keys.secretModulus.publicKey, (e) => e.multiply([], [], bits)),
    await runEvaluator(left, keys.paillier.publicKey, async (e) => {
      expectTypeOf(await e.compare([], '<', [], bits)).toEqualTypeOf<Uint8Array[]>();
      return (await e.compare([], '<', [], { ...bits, result: 'public' })) satisfies boolean[];
    }),
  ];
  const hold = async (): Promise<void> => {
    for (const { secretKey } of [
      keys.dgk,
      keys.bcp,
      keys.joyeLibert,
      keys.secretModulus,
      keys.paillier,
    ])
      await runKeyHolder(right, secretKey, { allowKeyLeak: true });
  };
  expect((await Promise.all([evaluate(), hold()]))[0]).toEqual([[], [], [], [], []]);
});
