// Class groups at their limits of size, where a job comes closest to the end of its scratch.
import { ClassGroup } from 'blindsum/classgroup';
import { expect, it } from 'vitest';
import { tinyKeys } from '../support/cl.js';
import { compose, discriminantOf, transform } from '../support/forms.js';
import { range } from '../support/helpers.js';
import { bitsOf } from '../support/integers.js';

it('computes with the longest discriminant, forms and lists', async () => {
  const x = { a: 3n ** 7750n, b: 5n ** 5000n, c: 7n ** 4377n };
  const group = await ClassGroup.create(discriminantOf(x));
  expect(bitsOf(-group.discriminant)).toBeGreaterThan(24_570);
  const y = group.square(x);
  expect(group.compose(x, y)).toEqual(compose(x, compose(x, x)));
  expect(group.decompress(group.compress(y))).toEqual(y);
  const k = 11n ** 3800n;
  expect(group.reduce(transform(y, k * k + 1n, k, k, 1n))).toEqual(y);
  // Powers of the identity are quick, and take as much room as any.
  const bases = range(16).fill(group.identity).with(0, y);
  expect(
    group.multiPower(
      bases,
      range(16)
        .fill(2n ** 4095n)
        .with(0, -1n),
    ),
  ).toEqual(group.inverse(y));
});

it.each([
  { variant: 'hsm-2k', k: 4096, compact: true },
  { variant: 'basic-plus', primes: 8, primeBits: 64, t: 8, crt: 'product', exponents: 'short' },
])('decrypts with the longest modulus: $variant', async (options) => {
  const { publicKey, secretKey } = await tinyKeys(options);
  const { min } = publicKey.plaintextRange;
  const terms = range(16)
    .fill(publicKey.scale(publicKey.encrypt(1), 0))
    .with(0, publicKey.encrypt(min + 1n));
  const total = await publicKey.dot(terms, range(16).fill(min).with(0, -1n));
  expect(await secretKey.decrypt(publicKey.compress(total))).toBe(-min - 1n);
});
