// What BGN does beyond the laws of every scheme.
import { readFileSync } from 'node:fs';
import { fromText, inspect, toText } from 'blindsum';
import * as bgn from 'blindsum/bgn';
import { DlogTable } from 'blindsum/dlog';
import * as elgamal from 'blindsum/elgamal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { G1, G2, GT, ORDER, pairing, strayElements, strayPoints } from '../support/bls12-381.js';
import { fails, flipped, hex, range } from '../support/helpers.js';
import { frozenKey } from '../support/keys.js';
import { fromBigEndian, joined, toBigEndian } from '../support/oracle.js';
import { pieces } from '../support/probe.js';

const { publicKey: key, secretKey } = await bgn.generateKeys({ modular: true });
const { g1Scalar, g2Scalar } = secretKey.components();
const [s, t] = [g1Scalar, g2Scalar].map(fromBigEndian);
const opens = async (c, m) => expect(await secretKey.decrypt(c)).toBe(BigInt(m));
const holds = (...args) => fc.assert(fc.asyncProperty(...args), { numRuns: 3 });
const small = fc.bigInt(-1000n, 1000n);
const [six, seven] = [key.encrypt(6), key.encrypt(-7)];
const product = key.multiply(six, seven);

const BODY_AT = 15;
const halvesOf = (c) => [
  pieces(c.subarray(BODY_AT, BODY_AT + 192), 96).map(G1.decode),
  pieces(c.subarray(BODY_AT + 192), 192).map(G2.decode),
];
const withPart = (c, at, part) => {
  const copy = c.slice();
  copy.set(part, BODY_AT + at);
  return copy;
};

describe('beside noble', () => {
  it('has the keys, ciphertexts and products of the equations', () => {
    expect(key.components()).toEqual({
      g1Point: G1.encode(G1.times(s), true),
      g2Point: G2.encode(G2.times(t), true),
      modular: true,
    });
    const [[[R, S]], [, [U, T]]] = [halvesOf(six), halvesOf(seven)];
    expect(S.subtract(G1.times(s, R)).equals(G1.times(6))).toBe(true);
    expect(T.subtract(G2.times(t, U)).equals(G2.times(-7))).toBe(true);
    const parts = [pairing(R, U), pairing(R, T), pairing(S, U), pairing(S, T)];
    expect(hex(product.subarray(BODY_AT))).toBe(hex(joined(parts.map((a) => GT.encode(a)))));
    expect(hex(key.toRaw(product))).toBe(hex(joined(parts.map((a) => GT.encode(a, true)))));
    expect(secretKey.unmask(six)).toEqual(G1.encode(G1.times(6), true));
    expect(secretKey.unmask(product)).toEqual(GT.encode(GT.times(-42), true));
  });

  it("reads noble's ciphertexts", async () => {
    const half = (group, secret, r) =>
      [r, r * secret + 11n].map((k) => group.encode(group.times(k), true));
    const c = key.fromRaw(joined([...half(G1, s, 12345n), ...half(G2, t, ORDER - 9n)]));
    await opens(key.multiply(c, c), 121);
  });

  it('draws the nonces of the two halves apart', async () => {
    // With one nonce r, e(rP, Q) = e(P, rQ), and e(S, Q) / e(sP, U) would show m.
    for (const c of [six, key.rerandomize(await key.sum([]))]) {
      const [[R], [U]] = halvesOf(c);
      expect(pairing(R, G2.base)).not.toEqual(pairing(G1.base, U));
    }
  });
});

it('keeps the G2 half in step through every operation', async () => {
  // Decryption reads only G1, so the laws of all schemes do not see this half.
  await key.precompute(18);
  const list = await key.encryptMany(range(27));
  const results = [
    await key.sum(list),
    await key.dot(list.slice(0, 9), range(9, -4)),
    key.subtract(key.negate(six), key.compress(seven)),
    key.rerandomize(key.addPlain(six, 2n ** 70n)),
    key.scale(seven, 2n ** 70n),
  ];
  const ones = results.map(() => key.encrypt(1));
  const products = await key.multiplyMany(ones, results);
  const expected = [351n, 60n, 1n, 6n + 2n ** 70n, -7n * 2n ** 70n];
  expect(products.map((c, i) => secretKey.isZero(key.addPlain(c, -expected[i])))).toEqual(
    expected.map(() => true),
  );
});

describe('products', () => {
  it('multiply, and distribute over sums', () =>
    holds(small, small, small, async (a, b, c) => {
      const [x, y, z] = [a, b, c].map((m) => key.encrypt(m));
      await opens(key.multiply(x, key.compress(y)), a * b);
      expect(key.multiply(key.add(x, y), z)).toEqual(
        key.add(key.multiply(x, z), key.multiply(y, z)),
      );
    }));

  it('take every operation, and lift a fresh ciphertext that they meet', async () => {
    await opens(key.add(product, six), -36);
    await opens(key.add(key.compress(six), key.compress(product)), -36);
    await opens(key.subtract(six, product), 48);
    await opens(key.subtract(product, product), 0);
    await opens(key.negate(product), 42);
    await opens(key.addPlain(product, -8), -50);
    await opens(key.addPlain(key.addPlain(product, ORDER / 2n), 3n - ORDER / 2n), -39);
    await opens(key.scale(product, -3), 126);
    await opens(key.divide(product, 21), -2);
    await opens(key.lift(seven), -7);
    expect(key.lift(key.compress(product))).toEqual(product);
    expect(key.fromRaw(key.toRaw(product))).toEqual(product);
    expect(
      [product, key.scale(product, 0), key.addPlain(product, 42)].map((c) => secretKey.isZero(c)),
    ).toEqual([false, true, true]);
    expect(inspect(key.compress(product))).toMatchObject({
      scheme: 'bgn',
      group: 'bls12-381-gt',
      fingerprint: key.fingerprint,
      compressed: true,
    });
    expect([six.length, product.length]).toEqual([key.ciphertextBytes, key.productBytes]);
  });

  it('are rerandomized in every part', async () => {
    const [plain, hidden] = [key.lift(six), key.rerandomize(key.lift(six))];
    const parts = [plain, hidden, key.rerandomize(plain)].flatMap((c) =>
      pieces(c.subarray(BODY_AT), 576).map(hex),
    );
    expect(new Set(parts).size).toBe(11); // a lift has the identity twice
    await opens(hidden, 6);
  });

  it('mix with fresh ciphertexts in lists', async () => {
    const list = range(41).map((i) => (i % 2 ? product : six));
    await opens(await key.sum(list), 21 * 6 - 20 * 42);
    await opens(await key.sum([product]), -42);
    await opens(await key.dot(list.slice(0, 11), range(11)), 30 * 6 - 25 * 42);
    await opens(await key.dot([product, product], [2n ** 200n, 1n - 2n ** 200n]), -42);
    expect(await secretKey.decryptMany([product, six, product, seven])).toEqual([
      -42n,
      6n,
      -42n,
      -7n,
    ]);
    await fails(secretKey.decryptMany([six, six, product], { min: 0 }), 'OUT_OF_RANGE', 2);
    await fails(key.dot([six, product, product], [1, 1, 0.5]), 'INVALID_ARGUMENT', 2);
  });

  it('come in batches and inner products, across chunks and pages', async () => {
    const lists = (count) => [
      range(count).map((i) => (i % 3 ? six : seven)),
      range(count).fill(seven),
    ];
    const products = await key.multiplyMany(...lists(6));
    expect(products[1]).toEqual(product);
    expect(await key.innerProduct(...lists(6))).toEqual(await key.sum(products));
    const seen = [];
    await opens(
      await key.innerProduct(...lists(337), { onProgress: (part) => seen.push(part) }),
      113 * 49 - 224 * 42,
    );
    expect([seen.at(-1), seen]).toEqual([1, seen.toSorted((a, b) => a - b)]);
    const nothing = await key.innerProduct([], []);
    expect([nothing.length, secretKey.isZero(nothing)]).toEqual([key.productBytes, true]);
    await opens(key.multiply(await key.sum([]), six), 0);
    await fails(key.innerProduct(...lists(5000), { signal: AbortSignal.timeout(20) }), 'ABORTED');
    await fails(key.sum(range(9000).fill(product), { signal: AbortSignal.timeout(20) }), 'ABORTED');
  });

  it('read the G1 half on the left, and the G2 half on the right', async () => {
    const twoFaced = withPart(six, 192, seven.subarray(BODY_AT + 192));
    const one = key.encrypt(1);
    expect(
      await secretKey.decryptMany([
        twoFaced,
        key.multiply(twoFaced, one),
        key.multiply(one, twoFaced),
      ]),
    ).toEqual([6n, 6n, -7n]);
    expect(key.lift(twoFaced)).toEqual(key.lift(six));
  });
});

describe('tables', () => {
  it.each([
    ['bls12-381-g1', (c) => c, product],
    ['bls12-381-gt', (c) => key.lift(c), six],
  ])(
    'of %s find their whole range, and nothing of the other group',
    async (group, onLevel, other) => {
      const built = await DlogTable.create({ group, bits: 20, maxBytes: 3000 });
      const table = await DlogTable.fromBytes(built.toBytes());
      const stride = 2 * table.entries - 1;
      const values = [0, 1, -1, stride, -3 * stride, 2 ** 20 - 1, 1 - 2 ** 20, 654_321].map(BigInt);
      const list = (await key.encryptMany(values)).map(onLevel);
      expect(await secretKey.decryptMany(list, { table })).toEqual(values);
      expect(await table.solve(secretKey.unmask(list[7]))).toBe(654_321n);
      await fails(secretKey.decrypt(key.addPlain(list[5], 1), { table }), 'OUT_OF_RANGE');
      const { message } = await fails(secretKey.decrypt(other, { table }), 'INVALID_TABLE');
      expect(message).toMatch(/bls12-381-g1.*bls12-381-gt|bls12-381-gt.*bls12-381-g1/);
      await fails(table.solve(flipped(secretKey.unmask(list[7]), -1)), 'INVALID_ARGUMENT');
      for (const each of [built, table]) each.dispose();
    },
  );

  it('are built in for 32 bits', async () => {
    await opens(key.multiply(key.encrypt(65_535), key.encrypt(-65_537)), 1 - 2 ** 32);
  });
});

describe('bad input', () => {
  it('refuses a second multiplication', async () => {
    const { message } = await fails(() => key.multiply(product, six), 'INVALID_ARGUMENT');
    expect(message).toMatch(/only once/);
    await fails(() => key.multiply(six, key.compress(product)), 'INVALID_ARGUMENT');
    await fails(key.innerProduct([six, six], [six, product]), 'INVALID_ARGUMENT', 1);
    await fails(key.multiplyMany([six, six, product], [six, six, six]), 'INVALID_ARGUMENT', 2);
    await fails(key.innerProduct([six], []), 'INVALID_ARGUMENT');
    await fails(key.multiplyMany([six], [six], { table: 1 }), 'INVALID_ARGUMENT');
  });

  it('refuses a ciphertext with any part outside its group, in every method', async () => {
    const [inG1, inG2, inGt] = [strayPoints(G1)[2], strayPoints(G2)[2], strayElements().at(-2)];
    const fresh = [
      withPart(six, 0, inG1),
      withPart(six, 96, inG1),
      withPart(six, 192, inG2),
      withPart(six, 384, inG2),
      six.subarray(0, -1),
      'text',
    ];
    const products = [
      withPart(product, 0, inGt),
      withPart(product, 3 * 576, inGt),
      flipped(product, 14),
    ];
    for (const c of [...fresh, ...products]) {
      const unary = ['validate', 'compress', 'negate', 'rerandomize', 'lift'];
      const calls = [
        ...unary.map((method) => () => key[method](c)),
        () => key.add(six, c),
        () => key.subtract(c, product),
        () => key.addPlain(c, 1),
        () => key.scale(c, 0),
        () => secretKey.isZero(c),
        () => secretKey.decrypt(c),
        ...(fresh.includes(c) ? [() => key.multiply(c, six), () => key.multiply(six, c)] : []),
      ];
      for (const call of calls) await fails(call, 'INVALID_CIPHERTEXT');
      const list = [six, product, six, six, six, six, c];
      await fails(key.sum(list), 'INVALID_CIPHERTEXT', 6);
      await fails(key.dot(list, range(7)), 'INVALID_CIPHERTEXT', 6);
      await fails(secretKey.decryptMany(list), 'INVALID_CIPHERTEXT', 6);
      if (fresh.includes(c))
        await fails(
          key.innerProduct(range(7).fill(six), list.with(1, six)),
          'INVALID_CIPHERTEXT',
          6,
        );
    }
    for (const c of [six, product])
      await fails(() => key.fromRaw(key.toRaw(c).subarray(1)), 'INVALID_CIPHERTEXT');
  });

  it('refuses what is under another key', async () => {
    const other = await bgn.generateKeys();
    for (const c of [six, product]) {
      await fails(other.secretKey.decrypt(c), 'KEY_MISMATCH');
      await fails(() => other.publicKey.multiply(c, c), 'KEY_MISMATCH');
    }
    other.secretKey.dispose();
    for (const method of ['decrypt', 'isZero', 'unmask', 'toBytes', 'components'])
      await fails(() => other.secretKey[method](product), 'DISPOSED');
  });

  it('refuses damaged and weak keys', async () => {
    const { publicKey: key, secretKey } = await bgn.generateKeys();
    const [points, scalars] = [key.components(), secretKey.components()];
    for (const [name, group] of [
      ['g1Point', G1],
      ['g2Point', G2],
    ]) {
      for (const bad of [
        group.encode(group.zero),
        strayPoints(group)[2],
        new Uint8Array(5),
        undefined,
      ])
        await fails(bgn.importPublicKey({ ...points, [name]: bad }), 'INVALID_KEY');
      const working = group.encode(group.decode(points[name]));
      expect((await bgn.importPublicKey({ ...points, [name]: working })).toBytes()).toEqual(
        key.toBytes(),
      );
    }
    for (const name of Object.keys(scalars))
      for (const bad of [toBigEndian(0), toBigEndian(ORDER), new Uint8Array(31), 5n])
        await fails(bgn.importSecretKey({ ...scalars, [name]: bad }), 'INVALID_KEY');
    for (const [bytes, open] of [
      [key.toBytes(), bgn.importPublicKey],
      [secretKey.toBytes(), bgn.importSecretKey],
    ]) {
      const damaged = [3, 4, 5, 6, 20, -1].map((place) => flipped(bytes, place));
      for (const bad of [...damaged, bytes.subarray(0, -1), {}])
        await fails(open(bad), 'INVALID_KEY');
    }
  });

  it('refuses a key with one secret for both groups, under which a pairing decrypts', async () => {
    const scalar = toBigEndian(1n);
    const [g1Point, g2Point] = [G1, G2].map((group) => group.encode(group.base));
    for (const importing of [
      () => bgn.importSecretKey({ g1Scalar: scalar, g2Scalar: scalar }),
      () => bgn.importPublicKey({ g1Point, g2Point }),
    ])
      expect((await fails(importing, 'INVALID_KEY')).message).toMatch(/same secret/);
  });

  it('offers no level that the curve lacks, and keeps its groups from ElGamal', async () => {
    for (const options of [{ security: 192 }, { group: 'secp256k1' }, { bits: 2048 }])
      await fails(bgn.generateKeys(options), 'INVALID_ARGUMENT');
    const group = 'bls12-381-g1';
    await fails(elgamal.generateKeys({ group }), 'INVALID_ARGUMENT');
    await fails(elgamal.importPublicKey({ group, point: key.components().g1Point }), 'INVALID_KEY');
  });
});

it('still opens its frozen product and tables', async () => {
  const frozen = JSON.parse(
    readFileSync(new URL('../fixtures/v1/bgn.json', import.meta.url), 'utf8'),
  );
  const stored = await frozenKey('bgn.128');
  const [c, working, compact] = [frozen.compressed, frozen.product, frozen.compressedProduct].map(
    fromText,
  );
  expect(toText(stored.publicKey.multiply(c, c))).toBe(frozen.product);
  expect(stored.publicKey.compress(working)).toEqual(compact);
  for (const [each, text, m] of [
    [c, frozen.g1Table, -99n],
    [compact, frozen.gtTable, 9801n],
  ]) {
    const table = await DlogTable.fromBytes(fromText(text));
    expect(await stored.decrypt(each, { table })).toBe(m);
    table.dispose();
  }
});
