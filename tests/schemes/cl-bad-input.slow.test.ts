// Bad ciphertexts, keys, parameters and options for the schemes in class groups.
import { importPublicKey } from 'blindsum';
import * as cl from 'blindsum/cl';
import { ClassGroup } from 'blindsum/classgroup';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Q, TINY, tinyKeys } from '../support/cl.js';
import {
  compose,
  easyGenerator,
  formOf,
  fromForms,
  identityOf,
  power,
  reduce,
} from '../support/forms.js';
import { fails, flipped, range } from '../support/helpers.js';
import { isProbablePrime, power as modularPower } from '../support/integers.js';
import { smallKeys } from '../support/keys.js';

const allow = { insecure: true };
const refuses = async (call, code, pattern) =>
  expect((await fails(call, code)).message).toMatch(pattern);

/** The first prime form of a group that `fits`. */
async function primeFormWhere(d, fits) {
  const group = await ClassGroup.create(d);
  const primes = range(3000, 7).map(BigInt).filter(isProbablePrime);
  return group.primeForm(primes.find((p) => modularPower(d, p / 2n, p) === 1n && fits(p)));
}

describe.each([
  { q: Q },
  { q: Q, compact: true },
  { variant: 'hsm-2k' },
  { variant: 'hsm-2k', compact: true },
  { variant: 'basic', primes: [5, 29], t: 4 },
])('$variant, compact: $compact', async (options) => {
  const { publicKey: key, secretKey } = await tinyKeys(options);
  const { discriminant: d, fundamentalDiscriminant, compact } = key.parameters;
  const parts = secretKey.components();
  const { g, h, primes } = parts;
  const prime = primes.at(-1);
  const isNoSquare = (p) =>
    prime === 2n ? p % 8n === 5n : modularPower(p, prime / 2n, prime) === prime - 1n;
  const noSquares = [
    await primeFormWhere(compact ? fundamentalDiscriminant : d, isNoSquare),
    await primeFormWhere(d, isNoSquare),
  ];
  const [good, one, f] = [key.encrypt(1), identityOf(d), easyGenerator(key.parameters)];

  it('refuses a ciphertext with any fault, in every call', async () => {
    const inner = identityOf(d / prime ** 2n);
    const bad = [
      fromForms(key, noSquares[0], one),
      fromForms(key, g, noSquares[1]),
      fromForms(key, { a: g.a + 1n, b: g.b }, one), // no c fits
      fromForms(key, g, { a: 1n, b: one.b + 2n }), // not reduced
      fromForms(key, g, { a: prime, b: prime * inner.b }), // not primitive
      fromForms(key, { a: 0n, b: 0n }, one),
      good.slice().fill(255, 15),
      flipped(key.compress(good), -9),
      flipped(good, 14, 2),
      good.subarray(0, -1),
    ];
    for (const c of bad) {
      const calls = [
        () => key.validate(c),
        () => key.add(good, c),
        () => key.subtract(c, good),
        () => key.addPlain(c, 1),
        () => key.negate(c),
        () => key.scale(c, 0),
        () => key.rerandomize(c),
        () => secretKey.isZero(c),
        () => secretKey.decrypt(c),
      ];
      for (const call of calls) await fails(call, 'INVALID_CIPHERTEXT');
      const list = range(50).fill(good).with(37, c);
      await fails(key.sum(list), 'INVALID_CIPHERTEXT', 37);
      await fails(key.dot(list, range(50).fill(0)), 'INVALID_CIPHERTEXT', 37);
      await fails(secretKey.decryptMany([good, c]), 'INVALID_CIPHERTEXT', 1);
    }
    expect(await secretKey.decrypt(good)).toBe(1n);
  });

  it('fails in the same words outside the easy subgroup', async () => {
    const { message } = await fails(
      secretKey.decrypt(fromForms(key, noSquares[0], one)),
      'INVALID_CIPHERTEXT',
    );
    for (const e of range(20, 1)) {
      const outside = fromForms(key, power(g, BigInt(e)), f);
      key.validate(outside);
      expect((await fails(secretKey.decrypt(outside), 'INVALID_CIPHERTEXT')).message).toBe(message);
    }
  });

  it('refuses a key with any part changed', async () => {
    const changes = [
      { h: noSquares[0] },
      { h: { ...h, c: h.c + 1n } },
      { h: { a: h.c, b: -h.b, c: h.a } },
      { h: compose(h, g) },
      { h: 5n },
      { g: noSquares[0] },
      { x: parts.x + 1n },
      { x: parts.x << 2000n },
      { x: undefined },
      { cofactor: parts.cofactor + 8n },
      { cofactor: 0n },
      { primes: [] },
      { primes: [0n] },
      { primes: [...primes, 7n] },
      { power: 0 },
      { bits: 2048 },
      { variant: 'none' },
      { compact: !compact },
      { seed: 'text' },
      { seed: Uint8Array.of(1) },
    ];
    for (const change of changes)
      await fails(cl.importSecretKey({ ...parts, ...change }, allow), 'INVALID_KEY');
    for (const known of compact ? [identityOf(fundamentalDiscriminant)] : [one, f])
      await refuses(
        cl.importPublicKey({ ...parts, h: known }, allow),
        'INVALID_KEY',
        /hide nothing/,
      );
    await fails(
      cl.importPublicKey({ ...parts, power: 4096, primes: [2n ** 4000n + 1n] }, allow),
      'LIMIT_EXCEEDED',
    );
    await refuses(importPublicKey(key.toBytes()), 'INVALID_KEY', /112-bit/);
  });
});

describe('with q^k', async () => {
  const { publicKey: key, secretKey } = await tinyKeys({ q: Q });
  const { parameters } = key;
  const parts = parameters.components();

  it('one crafted ciphertext gives the key modulo q, which is why strangers must prove theirs', async () => {
    const crafted = fromForms(
      key,
      power(easyGenerator(parameters), -1n),
      identityOf(parameters.discriminant),
    );
    expect(await secretKey.decrypt(crafted, { signed: false })).toBe(secretKey.components().x % Q);
  });

  it('the element of order 2 is refused, as it would give the parity of the key', async () => {
    const ambiguous = reduce(formOf(parameters.discriminant, Q ** 3n, Q ** 3n));
    const crafted = fromForms(key, compose(parts.g, ambiguous), key.components().h);
    await fails(() => key.validate(crafted), 'INVALID_CIPHERTEXT');
  });

  it('parameters must match their seed', async () => {
    const other = (await cl.generateParameters({ ...TINY, q: Q })).components();
    for (const change of [
      { seed: other.seed },
      { g: compose(parts.g, parts.g) },
      { cofactor: other.cofactor, g: other.g },
    ]) {
      await refuses(
        cl.importParameters({ ...parts, ...change }, allow),
        'INVALID_KEY',
        /do not match their seed/,
      );
      await refuses(
        cl.importPublicKey({ ...key.components(), ...change }, allow),
        'INVALID_KEY',
        /do not match their seed/,
      );
    }
    const trusted = await cl.importParameters(
      { ...parts, seed: undefined, g: compose(parts.g, parts.g) },
      allow,
    );
    expect([parameters.hasProofs, trusted.hasProofs]).toEqual([true, false]);
  });

  it('q must be prime', async () => {
    // The third and fourth pass the test to many small bases.
    for (const q of [
      Q * 3n,
      Q * (2n ** 89n - 1n),
      3_825_123_056_546_413_051n,
      318_665_857_834_031_151_167_461n,
      Q * Q,
      2n ** 70n,
      2,
      1,
      0,
      -7,
    ]) {
      await refuses(tinyKeys({ q }), 'INVALID_ARGUMENT', /q is not an odd prime/);
      await fails(
        cl.importParameters({ ...parts, seed: undefined, primes: [q] }, allow),
        'INVALID_KEY',
      );
    }
  });

  it('any damage to bytes is noticed', async () => {
    for (const [bytes, open] of [
      [parameters.toBytes(), cl.importParameters],
      [key.toBytes(), cl.importPublicKey],
      [secretKey.toBytes(), cl.importSecretKey],
    ]) {
      const places = [
        3,
        4,
        5,
        6,
        14,
        -1,
        ...fc.sample(fc.integer({ min: 15, max: bytes.length - 1 }), 30),
      ];
      for (const source of [
        ...places.map((at) => flipped(bytes, at)),
        bytes.subarray(0, 40),
        Uint8Array.of(...bytes, 0),
      ])
        await fails(open(source, allow), 'INVALID_KEY');
    }
    await fails(
      cl.importPublicKey((await smallKeys('paillier')).publicKey.toBytes(), allow),
      'INVALID_KEY',
    );
    await fails(cl.importPublicKey({}, allow), 'INVALID_KEY');
  });
});

it('refuses bad options', async () => {
  for (const options of [
    { variant: 'plus' },
    { security: 80 },
    { bits: 1000 },
    { bits: 1348, security: 128 },
    { q: Q },
    { k: 0 },
    { t: 2 },
    { exponents: 'short' },
    { seed: '' },
    { seed: 7 },
    { variant: 'hsm-2k', seed: 'public' },
    { variant: 'hsm-2k', q: Q },
    { variant: 'basic', compact: true },
    { variant: 'basic', primes: [] },
    { variant: 'basic', primes: [5, 5] },
    { variant: 'basic', primes: [5, 13] },
    { variant: 'basic', primes: [3, 7] },
    { variant: 'basic', primes: [15] },
    { variant: 'basic', primes: [5], primeBits: 80 },
  ])
    await fails(cl.generateKeys(options), 'INVALID_ARGUMENT');
  for (const options of [
    { k: 17 },
    { bits: 20_000 },
    { q: 2n ** 5000n + 1n },
    { variant: 'hsm-2k', k: 4097 },
    { variant: 'basic', primes: 9 },
    { variant: 'basic', t: 100 },
    { seed: 'x'.repeat(2000) },
  ])
    await fails(cl.generateKeys(options), 'LIMIT_EXCEEDED');
});

it('can be aborted, reports progress, and is of no use once disposed', async () => {
  await fails(cl.generateKeys({ security: 256, signal: AbortSignal.timeout(50) }), 'ABORTED');
  const seen = [];
  const { publicKey, secretKey } = await tinyKeys({
    onProgress: (fraction) => seen.push(fraction),
  });
  expect(seen.at(-1)).toBe(1);
  secretKey.dispose();
  for (const method of ['decrypt', 'isZero', 'toBytes', 'components'])
    await fails(() => secretKey[method](publicKey.encrypt(1)), 'DISPOSED');
});

it('refuses a modulus that is too long before it tests the primes', async () => {
  const primes = [2n ** 3217n - 1n, 2n ** 2281n + 1n];
  await fails(cl.generateParameters({ variant: 'basic', primes }), 'LIMIT_EXCEEDED');
  await fails(cl.generateParameters({ q: -(2n ** 4000n), k: 4096, ...allow }), 'INVALID_ARGUMENT');
});

it('has no proofs where q settles the discriminant, which may then have low orders', async () => {
  const parameters = await cl.generateParameters({ q: 2n ** 2203n - 1n, seed: 'any' });
  const group = await ClassGroup.create(parameters.fundamentalDiscriminant);
  expect(group.power(group.primeForm(2), 2201)).toEqual(group.identity);
  expect(parameters.hasProofs).toBe(false);
});
