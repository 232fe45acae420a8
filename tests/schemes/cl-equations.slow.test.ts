// Every Castagnos-Laguillaumie variant against its equations in BigInt, and against PARI/GP.
import { createHash } from 'node:crypto';
import { inspect } from 'blindsum';
import * as cl from 'blindsum/cl';
import { ClassGroup } from 'blindsum/classgroup';
import { describe, expect, it } from 'vitest';
import { loadForms } from '../../dist/classgroup/module.js';
import { Q, TINY, tinyKeys } from '../support/cl.js';
import { form, integer, readVectors } from '../support/class-group-vectors.js';
import { compose, easyGenerator, fromForms, identityOf, lift, power } from '../support/forms.js';
import { fails, range } from '../support/helpers.js';
import { bitsOf, drawn, isProbablePrime, power as modularPower } from '../support/integers.js';
import { frozenKey } from '../support/keys.js';
import { describeWith } from '../support/needs.js';
import { fromBigEndian, mod, ORDER, toLittleEndian, withFixedSeed } from '../support/oracle.js';

const label = (options) => JSON.stringify(options, (_, v) => (typeof v === 'bigint' ? `${v}` : v));
const cases = (list) => list.map((options) => ({ options, label: label(options) }));
const trivialOf = (key) => key.scale(key.encrypt(0), 0);

describeWith(['../shared'], 'the answers of PARI/GP', () => {
  const keyFor = (vectors, compact) => {
    const forms = compact ? [vectors.compact.gamma, vectors.compact.pk] : [vectors.h, vectors.pk];
    return cl.importSecretKey({
      variant: vectors.N ? 'hsm-2k' : 'hsm-qk',
      compact,
      primes: [integer(vectors.q)],
      power: vectors.k,
      cofactor: integer(vectors.N ?? vectors.p),
      g: form(forms[0]),
      h: form(forms[1]),
      x: integer(vectors.sk),
    });
  };

  it.each(range(6))('are given for scheme %i', async (index) => {
    const vectors = readVectors().schemes[index];
    for (const compact of vectors.compact ? [false, true] : [false]) {
      const secretKey = await keyFor(vectors, compact);
      const key = secretKey.publicKey;
      const items = compact
        ? vectors.compact.encrypt
        : [...vectors.encrypt, vectors.add, vectors.scale ?? []].flat();
      const ciphertexts = items.map(({ c1, c2 }) => fromForms(key, form(c1), form(c2)));
      expect(await secretKey.decryptMany(ciphertexts, { signed: false })).toEqual(
        items.map(({ m }) => integer(m)),
      );
      if (compact) continue;

      const [one, M] = [identityOf(integer(vectors.delta)), integer(vectors.M)];
      for (const { m, fm } of vectors.encrypt) {
        const centred = mod(integer(m) + M / 2n, M) - M / 2n;
        expect(key.addPlain(fromForms(key, one, one), centred)).toEqual(
          fromForms(key, one, form(fm)),
        );
      }
      // An encryption of zero with r is a multiple of the one with 1, which is (g, h).
      const { i, j, r } = vectors.add;
      const group = await ClassGroup.create(integer(vectors.delta));
      const mask = fromForms(
        key,
        ...[vectors.h, vectors.pk].map((x) => group.power(form(x), integer(r))),
      );
      expect(await key.sum([ciphertexts[i], ciphertexts[j], mask])).toEqual(
        ciphertexts[vectors.encrypt.length],
      );

      for (const { form: bad, why } of vectors.rejectForms ?? []) {
        await fails(cl.importPublicKey({ ...key.components(), h: form(bad) }), 'INVALID_KEY');
        if (why === 'wrong discriminant') continue; // only in c, which a ciphertext leaves out
        for (const forms of [
          [form(bad), one],
          [one, form(bad)],
        ])
          await fails(() => key.validate(fromForms(key, ...forms)), 'INVALID_CIPHERTEXT');
      }
    }
  });
});

describe.each(
  cases([
    { q: Q },
    { q: Q, k: 3, compact: true },
    { q: 2n ** 521n - 1n }, // longer than the discriminant asked for, so there is no cofactor
    { q: 2n ** 255n - 19n, k: 2 },
    { variant: 'hsm-2k', k: 40 },
    { variant: 'hsm-2k', k: 200, compact: true },
    { variant: 'basic', primes: 3, primeBits: 50 },
    { variant: 'variant', primes: 2, primeBits: 16, t: 2, crt: 'product' },
    { variant: 'basic-plus', primes: 8, primeBits: 24, exponents: 'short', crt: 'product' },
    { variant: 'variant-plus', primes: [3, 13], t: 30 },
  ]),
)('$label', async ({ options }) => {
  const { publicKey: key, secretKey } = await tinyKeys(options);
  const { parameters } = key;
  const { g, h, x, exponents, primes } = secretKey.components();
  const f = easyGenerator(parameters);

  it('encrypts as its equations say, with one r on both threads', async () => {
    const { classNumberBound } = await ClassGroup.create(parameters.fundamentalDiscriminant);
    const order = classNumberBound * (/basic/.test(parameters.variant) ? parameters.modulus : 1n);
    const bits =
      parameters.security + (exponents === 'short' ? parameters.security : bitsOf(order));
    const [r, m] = [drawn(bits), key.plaintextRange.min + 12_345n];
    const mask = power(h, r);
    const c2 = compose(power(f, m), parameters.compact ? lift(parameters, mask) : mask);
    const expected = fromForms(key, power(g, r), c2);
    expect([h, bitsOf(x)]).toEqual([power(g, x), bits + 1]);
    expect(await withFixedSeed(() => key.encrypt(m))).toEqual(expected);
    expect(await withFixedSeed(() => key.encryptMany([m]))).toEqual([expected]);
    expect(await secretKey.decrypt(expected)).toBe(m);
    if (exponents === 'full') return;
    const full = drawn(parameters.security + bitsOf(order));
    expect(await withFixedSeed(() => key.rerandomize(key.scale(expected, 0)))).toEqual(
      fromForms(key, power(g, full), power(h, full)),
    );
  });

  it('decrypts sums, and multiples of its primes', async () => {
    const { min, max } = key.plaintextRange;
    const multiples = primes.flatMap((p) => [p, -p * p, parameters.modulus / p, 5n * p ** 7n]);
    const values = [0n, 1n, min, max, ...multiples.filter((m) => m >= min && m <= max)];
    const ciphertexts = await key.encryptMany(values);
    expect(await secretKey.decryptMany(ciphertexts)).toEqual(values);
    const sums = ciphertexts.map((c) => key.compress(key.add(c, ciphertexts[3])));
    expect(await secretKey.decryptMany(sums, { signed: false })).toEqual(
      values.map((m) => mod(m + max, parameters.modulus)),
    );
  });
});

it.each(
  cases([
    ...[1, 2, 3, 6].map((k) => ({ variant: 'hsm-2k', k, compact: k % 2 === 1 })),
    { q: 3, k: 4 },
    { q: 7, k: 2, compact: true },
    { variant: 'basic', primes: [5, 11] },
    { variant: 'basic', primes: [3, 13], t: 2, crt: 'product' },
    { variant: 'variant', primes: [3, 13, 61], crt: 'product' },
  ]),
)('has the right form for every plaintext, and finds it again: $label', async ({ options }) => {
  const { publicKey: key, secretKey } = await tinyKeys(options);
  const { modulus, discriminant, compact, fundamentalDiscriminant } = key.parameters;
  const [f, trivial] = [easyGenerator(key.parameters), trivialOf(key)];
  const one = identityOf(compact ? fundamentalDiscriminant : discriminant);
  const values = range(Number(modulus)).map((i) => key.plaintextRange.min + BigInt(i));
  let next = power(f, values[0] - 1n);
  const expected = values.map(() => {
    next = compose(next, f);
    return fromForms(key, one, next);
  });
  expect(
    Buffer.concat(values.map((m) => key.addPlain(trivial, m))).equals(Buffer.concat(expected)),
  ).toBe(true);
  expect(await secretKey.decryptMany(expected)).toEqual(values);
});

describe('parameters', async () => {
  const options = { ...TINY, q: Q, seed: 'the wallet of 2027' };
  const parameters = await cl.generateParameters(options);

  it('follow from their seed, as docs/formats/keys.md says', async () => {
    const sha256 = (...parts) => createHash('sha256').update(Buffer.concat(parts)).digest();
    const from = (low, text) => {
      const blocks = range(Math.ceil((bitsOf(low) + 128) / 256)).map((block) =>
        sha256(sha256(Buffer.from(options.seed)), Buffer.from(`blindsum cl ${text} ${block}`)),
      );
      return low + (fromBigEndian(Buffer.concat(blocks)) % low);
    };
    const first = (start, fits) => {
      let n = start;
      while (!fits(n) || !isProbablePrime(n)) n++;
      return n;
    };
    const symbol = (a, p) => modularPower(a, p / 2n, p);
    const p = first(
      from(2n ** 255n / Q + 1n, `cofactor 256 ${Q}`),
      (n) => (n * Q) % 4n === 3n && symbol(n, Q) === Q - 1n,
    );
    const d = -p * Q ** 3n;
    const prime = first(
      from(2n ** 511n, `generator ${d}`),
      (n) => n % 4n === 3n && symbol(d, n) === 1n,
    );
    const root = modularPower(d, (prime + 1n) / 4n, prime);
    const b = root % 2n === 1n ? root : prime - root;
    expect(parameters.components()).toMatchObject({
      cofactor: p,
      g: power({ a: prime, b, c: (b * b - d) / (4n * prime) }, 2n * Q),
    });
    expect((await cl.generateParameters(options)).toBytes()).toEqual(parameters.toBytes());
  });

  it('are shared by many keys, and travel as bytes or components', async () => {
    const allow = { insecure: true };
    const [one, other] = [
      await cl.generateKeys({ parameters }),
      await cl.generateKeys({ parameters: parameters.toBytes(), ...allow }),
    ];
    const copy = await cl.importParameters(other.publicKey.parameters.components(), allow);
    expect([copy.toBytes(), one.publicKey.parameters.toBytes()]).toEqual([
      parameters.toBytes(),
      parameters.toBytes(),
    ]);
    expect(inspect(copy.toBytes())).toMatchObject({
      kind: 'parameters',
      scheme: 'cl',
      fingerprint: copy.fingerprint,
    });
    await fails(one.secretKey.decrypt(other.publicKey.encrypt(1)), 'KEY_MISMATCH');
    await fails(cl.generateKeys({ parameters, k: 2 }), 'INVALID_ARGUMENT');
    await fails(cl.generateKeys({ parameters: parameters.toBytes() }), 'INVALID_KEY');
  });

  it('make the discriminant longer for Basic than for BasicPlus, where the modulus is long', async () => {
    const bitsFor = async (variant) =>
      bitsOf(
        -(await cl.generateParameters({ ...TINY, variant, primeBits: 100, t: 3 }))
          .fundamentalDiscriminant,
      );
    expect(await bitsFor('basic-plus')).toBe(256);
    expect(await bitsFor('basic')).toBeGreaterThan(598);
  });
});

it('has the sizes of the paper by default', async () => {
  const facts = async (name) => {
    const { publicKey: key } = await frozenKey(name);
    const { modulus, fundamentalDiscriminant } = key.parameters;
    return [modulus, bitsOf(-fundamentalDiscriminant), 8 * key.toRaw(key.encrypt(1)).length];
  };
  expect(await facts('cl.128')).toEqual([ORDER, 1827, 3552]);
  expect(await facts('cl-compact.128')).toEqual([ORDER, 1827, 3168]);
});

it('leaves no secret in the module', async () => {
  const { publicKey: key, secretKey } = await tinyKeys();
  const m = 3n ** 150n;
  expect(await secretKey.decrypt(await withFixedSeed(() => key.encrypt(m)))).toBe(m);
  const memory = Buffer.from(
    new Uint8Array((await loadForms()).engine.heap.instance.memory.buffer),
  );
  const holds = (value) => memory.includes(toLittleEndian(value, 16));
  expect([secretKey.components().x, m, drawn(128)].map(holds)).toEqual([false, false, false]);
  expect(holds(key.components().h.a)).toBe(true); // in its comb, which shows that the search works
});
