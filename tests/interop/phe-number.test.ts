import { inspect } from 'node:util';
import { generateKeys } from 'blindsum/paillier';
import { ciphertextToBigInt, PheNumber } from 'blindsum/paillier/interop';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails } from '../support/helpers.js';
import { SMALL } from '../support/keys.js';

const { publicKey, secretKey } = await generateKeys({ bits: 2048 });
const { n } = publicKey.components();
const encrypted = (value) => PheNumber.encrypt(publicKey, value);
const received = (value) => PheNumber.fromJSON(publicKey, JSON.stringify(encrypted(value)));

describe.each([
  ['encrypted here', encrypted],
  ['read from JSON', received],
])('a number that was %s', (_, make) => {
  it('refuses to add 1e300 and 1e-300', async () => {
    await fails(() => make(1e300).add(make(1e-300)), 'OUT_OF_RANGE');
    await fails(() => make(1e-300).add(make(1e300)), 'OUT_OF_RANGE');
    await fails(() => make(1e300).addPlain(1e-300), 'OUT_OF_RANGE');
    expect(await make(1e250).add(make(1e-250)).decrypt(secretKey)).toBe(1e250);
  });

  it('is right after each scaling by 0.9371, until the 36th is refused', async () => {
    let number = make(0.5);
    for (let step = 1; step <= 35; step++) {
      number = number.scale(0.9371);
      const value = await number.decrypt(secretKey, { modular: make === received && step === 35 });
      expect(value).toBeCloseTo(0.5 * 0.9371 ** step, 14);
    }
    await fails(() => number.scale(0.9371), 'OUT_OF_RANGE');
    await fails(() => number.rerandomize().scale(0.9371), 'OUT_OF_RANGE');
  });
});

it('computes up to a third of the modulus, and no further', async () => {
  const [one, largest] = [encrypted(1n), encrypted(n / 3n - 1n)];
  expect(await largest.scale(-1n).decrypt(secretKey)).toBe(1n - n / 3n);
  await fails(() => largest.add(one), 'OUT_OF_RANGE');
  await fails(() => largest.addPlain(1n), 'OUT_OF_RANGE');
  await fails(() => largest.scale(3n), 'OUT_OF_RANGE');
  expect(await one.withExponent(-511).decrypt(secretKey)).toBe(1);
  await fails(() => one.withExponent(-512), 'OUT_OF_RANGE');
  await fails(() => encrypted(5e-324).addPlain(1e308), 'OUT_OF_RANGE');
  const huge = new PheNumber(publicKey, publicKey.encrypt(2n ** 1100n), -1);
  await fails(huge.decrypt(secretKey), 'OUT_OF_RANGE');
});

it('gives exact integers or OUT_OF_RANGE, along any chain of steps', async () => {
  const small = await generateKeys(SMALL);
  const integer = fc.nat(760).chain((bits) => fc.bigInt(-(2n ** BigInt(bits)), 2n ** BigInt(bits)));
  const fresh = (value) => PheNumber.encrypt(small.publicKey, value);
  const STEPS = {
    add: (number, m, k) => [number.add(fresh(k)), m + k],
    addPlain: (number, m, k) => [number.addPlain(k), m + k],
    scale: (number, m, k) => [number.scale(k), m * k],
    double: (number, m) => [number.add(number), 2n * m],
  };
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.values(STEPS)), integer));
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(integer, steps, async (first, chain) => {
      let [number, m] = [fresh(first), first];
      for (const [step, k] of chain) {
        try {
          [number, m] = step(number, m, k);
          outcomes.add('exact');
        } catch (error) {
          outcomes.add(error.code);
        }
      }
      expect(await number.decrypt(small.secretKey)).toBe(m);
    }),
  );
  expect(outcomes).toEqual(new Set(['exact', 'OUT_OF_RANGE']));
});

it('refuses a number from elsewhere that overflowed, is damaged or has another key', async () => {
  const { v } = encrypted(42n).toJSON();
  const other = await generateKeys({ bits: 2048 });
  const foreign = BigInt(PheNumber.encrypt(other.publicKey, 42n).toJSON().v) % (n * n);
  for (const number of [
    received(3n ** 1000n).scale(3n ** 500n),
    ...[BigInt(v) ^ 1n, foreign].map((c) => PheNumber.fromJSON(publicKey, { v: `${c}`, e: 0 })),
  ])
    await fails(number.decrypt(secretKey), 'OUT_OF_RANGE');
});

it("reads python-paillier's largest integer from elsewhere only if asked", async () => {
  const largest = received(n / 3n - 1n);
  expect((await fails(largest.decrypt(secretKey), 'OUT_OF_RANGE')).message).toMatch(/modular/);
  expect(await largest.decrypt(secretKey, { modular: true })).toBe(n / 3n - 1n);
});

it('exports a computed number that cannot be recomputed from its input', async () => {
  const input = received(5n);
  const integerOf = ({ ciphertext }) => String(ciphertextToBigInt(publicKey, ciphertext));
  expect(input.toJSON().v).toBe(integerOf(input));
  for (const [compute, value] of [
    [() => input.scale(37n), 185n],
    [() => input.scale(37), 185],
    [() => input.scale(0n), 0n],
    [() => input.addPlain(37n), 42n],
    [() => input.add(input), 10n],
    [() => input.withExponent(-1), 5],
    [() => new PheNumber(publicKey, publicKey.scale(input.ciphertext, 37)), 185n],
  ]) {
    const result = compute();
    const json = result.toJSON();
    expect([integerOf(compute()), compute().toJSON().v]).not.toContain(json.v);
    expect(result.toJSON()).toEqual(json);
    expect(await PheNumber.fromJSON(publicKey, json).decrypt(secretKey)).toBe(value);
  }
});

it('shows its bound nowhere', () => {
  const shown = (value) => {
    const number = encrypted(value);
    expect(Object.keys(number.toJSON())).toEqual(['v', 'e']);
    return inspect(number, { showHidden: true, depth: 0, breakLength: Infinity });
  };
  expect(shown(1n)).toBe(shown(10n ** 100n));
});
