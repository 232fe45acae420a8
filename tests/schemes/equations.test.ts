// Each scheme over a ring against its equations in BigInt, under a known seed.
import { describe, expect, it } from 'vitest';
import { checkFrozen } from '../support/frozen.js';
import { fails, range } from '../support/helpers.js';
import {
  bitsOf,
  drawn,
  fromResidues,
  gcd,
  inverse,
  isProbablePrime,
  power,
  residuesOf,
} from '../support/integers.js';
import { frozenLabels, smallKeys } from '../support/keys.js';
import { mod, withFixedSeed } from '../support/oracle.js';

const M = -123_456n;

async function keysOf(name, options?) {
  const { publicKey, secretKey } = await smallKeys(name, options);
  const encrypted = async (m, width?) =>
    residuesOf(publicKey, await withFixedSeed(() => publicKey.encrypt(m)), width);
  return { publicKey, secretKey, encrypted, ...secretKey.components() };
}
const uniform = (n, place?) => drawn(bitsOf(n) + 128, place) % n;

it.each(frozenLabels(128))('the frozen key %s opens and computes', checkFrozen);

describe.each([1, 2, 4])('Paillier with s = %i', (s) => {
  const powersOf = (n) => [n ** BigInt(s), n ** BigInt(s + 1)];

  it('classic', async () => {
    const { n, p, q, encrypted, secretKey } = await keysOf('paillier', { variant: 'classic', s });
    const [N, wide] = powersOf(n);
    expect([bitsOf(n), p * q, isProbablePrime(p), isProbablePrime(q)]).toEqual([
      768,
      n,
      true,
      true,
    ]);
    expect(await encrypted(M)).toEqual([
      (power(n + 1n, N + M, wide) * power(uniform(n), N, wide)) % wide,
    ]);
    expect(await secretKey.decrypt(secretKey.encrypt(M), { signed: false })).toBe(N + M);
    expect(secretKey.encrypt(M)).not.toEqual(secretKey.encrypt(M));
  });

  it('djn, which rerandomizes in the classic way', async () => {
    const { n, p, q, hs, encrypted, publicKey, secretKey } = await keysOf('paillier', { s });
    const [N, wide] = powersOf(n);
    expect([p % 4n, q % 4n, gcd(p - 1n, q - 1n), power(hs, (p - 1n) / 2n, p)]).toEqual([
      3n,
      3n,
      2n,
      p - 1n,
    ]);
    const c = (power(n + 1n, N + M, wide) * power(hs, drawn(384), wide)) % wide;
    expect(await encrypted(M)).toEqual([c]);
    const [owned, refreshed] = await withFixedSeed(() => [
      secretKey.encrypt(M),
      publicKey.rerandomize(fromResidues(publicKey, c)),
    ]);
    expect(residuesOf(publicKey, owned)).toEqual([c]);
    expect(residuesOf(publicKey, refreshed)).toEqual([(c * power(uniform(n), N, wide)) % wide]);
  });

  it('subgroup, which refuses a classic ciphertext', async () => {
    const { n, p, q, ap, aq, hs, t, encrypted, publicKey, secretKey } = await keysOf('paillier', {
      variant: 'subgroup',
      s,
    });
    const [N, wide] = powersOf(n);
    expect([(p - 1n) % ap, (q - 1n) % aq, power(hs, ap * aq, wide), gcd(hs - 1n, n)]).toEqual([
      0n,
      0n,
      1n,
      1n,
    ]);
    expect(await encrypted(M)).toEqual([
      (power(n + 1n, N + M, wide) * power(hs, drawn(2.5 * t), wide)) % wide,
    ]);
    await fails(
      secretKey.decrypt(fromResidues(publicKey, power(5n, N, wide))),
      'INVALID_CIPHERTEXT',
    );
  });
});

/** The paper's basic decryption, a bit at a time. */
function basicDecrypt(c, p, y, k) {
  let m = 0n;
  for (let s = 1n; s <= k; s++) {
    const e = (p - 1n) >> s;
    if (power(y, e * m, p) !== power(c, e, p)) m += 1n << (s - 1n);
  }
  return BigInt.asIntN(k, m);
}

it.each([
  { messageBits: 1 },
  { messageBits: 77 },
  { shape: 'unbalanced', messageBits: 48 },
  { shape: 'multiprime', slots: 3, messageBits: 20 },
])('Joye-Libert with %o', async (options) => {
  const { n, y, k, p, publicKey, secretKey } = await keysOf('joye-libert', {
    ...options,
    modular: true,
  });
  const { min, max } = publicKey.plaintextRange;
  const values = [min, max, -1n].slice(0, publicKey.slots);
  const x = await withFixedSeed(() => publicKey.encryptSlots(values));
  const order = 1n << BigInt(k);
  const expected = values.reduce(
    (c, m, i) => (c * power(y[i], mod(m, order), n)) % n,
    power(uniform(n), order, n),
  );
  expect([bitsOf(n), residuesOf(publicKey, x)]).toEqual([768, [expected]]);

  // Slots wrap on their own, with no carry.
  for (const factor of [1n, 2n, -12_345n]) {
    const scaled = publicKey.scale(x, factor);
    const slots = values.map((m) => BigInt.asIntN(k, m * factor));
    expect(
      p.map((prime, i) => basicDecrypt(residuesOf(publicKey, scaled)[0], prime, y[i], k)),
    ).toEqual(slots);
    expect(await secretKey.decryptSlots(scaled)).toEqual(slots);
  }
  await fails(() => publicKey.encryptSlots([...values, 0n]), 'INVALID_ARGUMENT');
  await fails(() => publicKey.divide(x, 2), 'INVALID_ARGUMENT');
});

const DGK_KEYS = [2, 7, 14, 32].flatMap((bits) => [
  [bits, true],
  [bits, false],
]);

it.each(DGK_KEYS)('DGK with %i bits, modular: %s', async (messageBits, modular) => {
  const { n, g, h, u, t, p, vp, vq, encrypted, publicKey, secretKey } = await keysOf('dgk', {
    messageBits,
    modular,
  });
  expect([bitsOf(u), power(g, u * vp * vq, n), power(h, vp * vq, n), (p - 1n) % (u * vp)]).toEqual([
    messageBits + (modular ? 1 : 66),
    1n,
    1n,
    0n,
  ]);
  expect(await encrypted(-1n)).toEqual([(power(g, u - 1n, n) * power(h, drawn(2.5 * t), n)) % n]);
  const { min, max } = publicKey.plaintextRange;
  const edges = [min, max, ...[-4097, -4096, -4095, 4095, 4096, 4097].map(BigInt)];
  const values = messageBits < 10 ? range(Number(max - min) + 1, Number(min)).map(BigInt) : edges;
  expect(await secretKey.decryptMany(await publicKey.encryptMany(values))).toEqual(values);
  await fails(secretKey.decrypt(fromResidues(publicKey, 4n)), 'INVALID_CIPHERTEXT');
});

it('Goldwasser-Micali', async () => {
  const { n, y, encrypted } = await keysOf('goldwasser-micali', { messageBits: 5 });
  const bits = [0n, 1n, 0n, 1n, 1n];
  expect(await encrypted(-6n, 5)).toEqual(
    bits.map((bit, i) => (y ** bit * uniform(n, i) ** 2n) % n),
  );
});

it('Okamoto-Uchiyama, which refuses a plaintext that has left its range', async () => {
  const { n, g, h, p, q, encrypted, publicKey, secretKey } = await keysOf('okamoto-uchiyama');
  expect([n, h]).toEqual([p * p * q, power(g, n, n)]);
  expect(await encrypted(M)).toEqual([(power(g, n + M, n) * power(h, drawn(768), n)) % n]);
  const { min, max } = publicKey.plaintextRange;
  for (const c of [
    publicKey.addPlain(publicKey.encrypt(max), 1),
    publicKey.addPlain(publicKey.encrypt(min), -1),
    fromResidues(publicKey, power(g, 2n ** 300n, n)),
  ]) {
    await fails(secretKey.decrypt(c), 'OUT_OF_RANGE');
    expect(secretKey.isZero(c)).toBe(false);
  }
});

it.each([
  ['camenisch-shoup', {}, 766],
  ['bcp', {}, 1534],
  ['bcp', { exponents: 'short' }, 96],
])('%s %o', async (name, options, bits) => {
  const { n, g, h, x, encrypted, publicKey, secretKey } = await keysOf(name, options);
  const [wide, r] = [n * n, drawn(bits)];
  expect(h).toBe(power(g, x, wide));
  expect(await encrypted(M, 2)).toEqual([
    power(g, r, wide),
    mod(power(h, r, wide) * (1n + M * n), wide),
  ]);
  await fails(secretKey.decrypt(fromResidues(publicKey, 2n, 3n)), 'INVALID_CIPHERTEXT');

  // Why the service refuses these keys: one answer is x modulo n.
  expect(
    await secretKey.decrypt(fromResidues(publicKey, inverse(n + 1n, wide), 1n), { signed: false }),
  ).toBe(x % n);

  const sibling = await keysOf(name, { ...options, parameters: publicKey.components() });
  expect([sibling.n, sibling.g, sibling.h === h]).toEqual([n, g, false]);
});

it('multiplicative ElGamal, whose ciphertexts are squares whatever the plaintext', async () => {
  const { p, y, x, encrypted, publicKey: key, secretKey } = await keysOf('elgamal-multiplicative');
  const r = drawn(256);
  expect(y).toBe(power(2n, x, p));
  const nonSquare = range(50, 2)
    .map(BigInt)
    .find((m) => power(m, p / 2n, p) !== 1n);
  for (const m of [4n, nonSquare]) {
    const parts = await encrypted(m, 2);
    expect(parts).toEqual([power(2n, r, p), (power(y, r, p) * m * m) % p]);
    expect(power(parts[1], p / 2n, p)).toBe(1n);
  }
  const [a, b] = [key.encrypt(91), key.encrypt(nonSquare)];
  const results = [
    key.divide(key.multiply(a, b), b),
    key.power(b, 20),
    key.multiply(key.power(a, -1), key.power(a, 3)),
    key.power(a, 0),
  ];
  expect(await secretKey.decryptMany(results)).toEqual([91n, nonSquare ** 20n, 8281n, 1n]);
  await fails(() => fromResidues(key, 4n, nonSquare), 'INVALID_CIPHERTEXT');
});
