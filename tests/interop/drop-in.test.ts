// blindsum/paillier-bigint beside the package that it stands in for, call by call.
import { checkPrimeSync } from 'node:crypto';
import * as ours from 'blindsum/paillier-bigint';
import fc from 'fast-check';
import * as theirs from 'paillier-bigint';
import { describe, expect, it } from 'vitest';
import { execute, ROOT } from '../support/helpers.js';

const WEAK = { insecure: true };
const BITS = 512;
const failure = (code, text = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

/** A private key's parts in the classes of either library. */
function rebuilt(library, { lambda, mu, publicKey: { n, g }, _p, _q }, withPrimes = true) {
  const primes = withPrimes ? [_p, _q] : [];
  return new library.PrivateKey(lambda, mu, new library.PublicKey(n, g, WEAK), ...primes);
}

const SOURCES = {
  'their standard key': theirs.generateRandomKeysSync(BITS).privateKey,
  'their simple key': theirs.generateRandomKeysSync(BITS - 1, true).privateKey,
  'our standard key': (await ours.generateRandomKeys(BITS + 1, false, WEAK)).privateKey,
  'our simple key': ours.generateRandomKeysSync(BITS, true, WEAK).privateKey,
};

describe.each(Object.entries(SOURCES))('under %s', (name, source) => {
  const [mine, peer] = [rebuilt(ours, source), rebuilt(theirs, source)];
  const { n } = source;
  const edges = [0n, 1n, 2n, 63n, 64n, 2n ** 64n - 1n, 2n ** 64n, n / 2n, n - 1n, n, n + 1n, n * n];
  const integers = fc.oneof(
    fc.constantFrom(...edges, ...edges.map((edge) => -edge)),
    fc.integer({ min: 1, max: 3 * BITS }).chain((bits) => {
      const max = 2n ** BigInt(bits);
      return fc.bigInt({ min: -max, max });
    }),
  );
  const factors = integers.filter((r) => r % n !== 0n);
  const ciphertexts = fc.tuple(integers, factors).map(([m, r]) => peer.publicKey.encrypt(m, r));
  const agree = (call, ...inputs) =>
    fc.assert(
      fc.property(...inputs, (...values) => {
        expect(call(mine, ...values)).toBe(call(peer, ...values));
      }),
    );

  it('has the same fields and getters', () => {
    expect(Object.entries(mine.publicKey)).toEqual(Object.entries(peer.publicKey));
    expect(Object.keys(mine)).toEqual(Object.keys(peer));
    const getters = (key) => [key.n, key.bitLength, key.publicKey.bitLength];
    expect(getters(mine)).toEqual(getters(peer));
  });

  it('encrypts to the same number, given r', () => {
    agree(({ publicKey }, m, r) => publicKey.encrypt(m, r), integers, factors);
  });

  it('encrypts afresh without r, to what the original decrypts modulo n', () => {
    fc.assert(
      fc.property(integers, (m) => {
        const c = mine.publicKey.encrypt(m);
        expect(peer.decrypt(c)).toBe(((m % n) + n) % n);
        expect(mine.publicKey.encrypt(m)).not.toBe(c);
      }),
    );
  });

  it('adds any number of ciphertexts, or plaintexts, to the same number', () => {
    const few = (items) => fc.array(items, { maxLength: 4 });
    agree(({ publicKey }, cs) => publicKey.addition(...cs), few(ciphertexts));
    agree(
      ({ publicKey }, c, ms) => publicKey.plaintextAddition(c, ...ms),
      ciphertexts,
      few(integers),
    );
  });

  it('multiplies by a bigint or a number to the same number', () => {
    const k = fc.oneof(integers, fc.integer({ min: -70, max: 70 }), fc.maxSafeInteger());
    agree(({ publicKey }, c, factor) => publicKey.multiply(c, factor), ciphertexts, k);
  });

  it('decrypts alike, with the primes or without, and from outside 0 to n²', () => {
    const bare = rebuilt(ours, source, false);
    const shifted = fc.tuple(ciphertexts, fc.bigInt(-2n, 2n)).map(([c, k]) => c + k * n * n);
    agree((key, c) => key.decrypt(c), shifted);
    agree((key, c) => (key === mine ? bare : key).decrypt(c), shifted);
  });

  if (name.includes('simple')) {
    it('finds the same random factor, but not without the primes', () => {
      agree((key, c) => key.getRandomFactor(c), ciphertexts);
      for (const library of [ours, theirs])
        expect(() => rebuilt(library, source, false).getRandomFactor(2n)).toThrow(/p and q/);
    });
  } else {
    it('finds no random factor, with a RangeError', () => {
      for (const key of [mine, peer]) expect(() => key.getRandomFactor(2n)).toThrow(RangeError);
    });
  }
});

it('has every export and every method of the original', () => {
  expect(Object.keys(ours).sort()).toEqual(Object.keys(theirs).sort());
  for (const name of ['PublicKey', 'PrivateKey']) {
    const members = (library) => Object.getOwnPropertyNames(library[name].prototype).sort();
    expect(members(ours)).toEqual(members(theirs));
  }
});

describe.each([
  ['generateRandomKeys', false],
  ['generateRandomKeys', true],
  ['generateRandomKeysSync', false],
  ['generateRandomKeysSync', true],
])('%s, simple variant %s', (name, isSimple) => {
  const generate = Reflect.get(ours, name);
  it.each([256, 257, 1023])('makes the documented key of %i bits', async (bits) => {
    const { publicKey, privateKey } = await generate(bits, isSimple, WEAK);
    const { n, lambda, _p: p, _q: q } = privateKey;
    expect([privateKey.publicKey, n.toString(2).length, p * q]).toEqual([publicKey, bits, n]);
    expect([checkPrimeSync(p), checkPrimeSync(q), publicKey.g === n + 1n]).toEqual([
      true,
      true,
      isSimple,
    ]);
    const gcd = (a, b) => (b ? gcd(b, a % b) : a);
    expect(lambda).toBe(((p - 1n) * (q - 1n)) / (isSimple ? 1n : gcd(p - 1n, q - 1n)));
    expect(rebuilt(theirs, privateKey, false).decrypt(publicKey.g)).toBe(1n);
  });
});

it('makes 3072 bits by default, while the event loop goes on', async () => {
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  const { publicKey, privateKey } = await ours
    .generateRandomKeys()
    .finally(() => clearInterval(timer));
  expect([publicKey.bitLength, ticks > 0]).toEqual([3072, true]);
  const peer = rebuilt(theirs, privateKey);
  expect(publicKey.encrypt(-7n, 11n)).toBe(peer.publicKey.encrypt(-7n, 11n));
  expect(privateKey.decrypt(peer.publicKey.encrypt(5n))).toBe(5n);
});

it.each([
  [7n, 11n, 30n, 5652n, 74n],
  [7n, 13n, 12n, 92n, 38n], // lambda is too small to give the primes
])('agrees on every number under the toy key %i · %i', (p, q, lambda, g, mu) => {
  const n = p * q;
  const parts = { lambda, mu, publicKey: { n, g }, _p: p, _q: q };
  const [mine, bare, peer] = [
    rebuilt(ours, parts),
    rebuilt(ours, parts, false),
    rebuilt(theirs, parts),
  ];
  for (let m = 0n; m < n; m++) expect(peer.decrypt(mine.publicKey.encrypt(m))).toBe(m);
  const all = Array.from({ length: Number(n * n) }, (_, c) => BigInt(c));
  const units = all.filter((c) => c % p !== 0n && c % q !== 0n);
  for (const key of [mine, bare]) {
    expect(units.map((c) => key.decrypt(c))).toEqual(units.map((c) => peer.decrypt(c)));
    for (const c of [0n, p, 2n * q, n])
      expect(() => key.decrypt(c)).toThrow(failure('INVALID_CIPHERTEXT'));
  }
});

it('works in a Proxy, and revived from its fields', () => {
  const key = rebuilt(ours, SOURCES['our standard key']);
  const revived = Object.assign(Object.create(ours.PrivateKey.prototype), structuredClone(key));
  const c = new Proxy(key.publicKey, {}).encrypt(9n);
  expect([new Proxy(key, {}).decrypt(c), revived.decrypt(c)]).toEqual([9n, 9n]);
});

it.each([true, false])('needs no await after require, with simd %s', async (simd) => {
  const program = `
    require('blindsum').configure({ simd: ${simd} });
    const { generateRandomKeysSync } = require('blindsum/paillier-bigint');
    const { publicKey, privateKey } = generateRandomKeysSync(512, false, { insecure: true });
    console.log(privateKey.decrypt(publicKey.multiply(publicKey.encrypt(6n), 700)));`;
  const { stdout, stderr } = await execute(process.execPath, ['-e', program], { cwd: ROOT });
  expect(stdout, stderr).toBe('4200n\n');
});

describe('where the original gives a weak key or a meaningless number', () => {
  const key = rebuilt(ours, SOURCES['our simple key']);
  const other = SOURCES['our standard key'];
  const { publicKey, lambda, mu, n, _p: p } = key;
  const c = publicKey.encrypt(1n);
  const changed = (source, parts, withPrimes) => () =>
    rebuilt(ours, { ...source, ...parts }, withPrimes).decrypt(c);

  it.each([
    ['a new weak key', () => ours.generateRandomKeysSync(1024), 'INVALID_ARGUMENT', 'insecure'],
    ['a stored weak key', () => new ours.PublicKey(n, n + 1n), 'INVALID_KEY', 'insecure'],
    [
      'a tiny new key',
      () => ours.generateRandomKeysSync(64, true, WEAK),
      'INVALID_ARGUMENT',
      '256',
    ],
    ['a huge new key', () => ours.generateRandomKeysSync(2 ** 20), 'LIMIT_EXCEEDED', '16384'],
    ['a key as text', () => new ours.PublicKey(`${n}`, n + 1n), 'INVALID_KEY', 'a bigint'],
    ['an even modulus', () => new ours.PublicKey(n + 1n, 3n, WEAK), 'INVALID_KEY', 'even'],
    [
      'a g that is no unit',
      () => new ours.PublicKey(n, p, WEAK).encrypt(1n),
      'INVALID_KEY',
      'g is',
    ],
    ['no public key', () => new ours.PrivateKey(lambda, mu), 'INVALID_KEY', 'publicKey'],
    ['a wrong mu', changed(key, { mu: mu + 1n }), 'INVALID_KEY', 'mu'],
    ['a wrong mu for a random g', changed(other, { mu }), 'INVALID_KEY', 'mu'],
    ['swapped parts', changed(key, { lambda: mu, mu: lambda }), 'INVALID_KEY', 'lambda'],
    [
      'swapped parts alone',
      changed(key, { lambda: mu, mu: lambda }, false),
      'INVALID_KEY',
      'lambda',
    ],
    ["another key's prime", changed(key, { _p: other._p }), 'INVALID_KEY', 'p and q'],
    ['a fraction', () => publicKey.multiply(c, 1.5), 'INVALID_ARGUMENT', 'fraction'],
    ['an inexact number', () => publicKey.multiply(c, 1e20), 'INVALID_ARGUMENT', 'inexact'],
    ['a huge factor', () => publicKey.multiply(c, 1n << 200_000n), 'LIMIT_EXCEEDED', 'modulo n'],
    ['a plaintext as text', () => publicKey.encrypt('5'), 'INVALID_ARGUMENT', 'string'],
    ['a list for addition', () => publicKey.addition([c, c]), 'INVALID_ARGUMENT', 'array'],
    ['an r of zero', () => publicKey.encrypt(1n, 0n), 'INVALID_ARGUMENT', 'shares a factor'],
    ['decrypting zero', () => key.decrypt(0n), 'INVALID_CIPHERTEXT'],
    ['the random factor of n', () => key.getRandomFactor(n), 'INVALID_CIPHERTEXT'],
    ['negating n', () => publicKey.multiply(n, -1), 'INVALID_CIPHERTEXT'],
  ])('refuses %s, and still works', (_, call, code, text) => {
    expect(call).toThrow(failure(code, text));
    expect(key.decrypt(c)).toBe(1n);
  });

  it('rejects a weak key in the async call too', async () => {
    await expect(ours.generateRandomKeys(2047)).rejects.toEqual(
      failure('INVALID_ARGUMENT', 'insecure'),
    );
  });
});
