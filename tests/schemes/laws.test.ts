// The laws that every scheme in the list keeps.
import { fromText, importPublicKey, importSecretKey, inspect, toText } from 'blindsum';
import { BoundedPacking } from 'blindsum/encoding';
import * as vectors from 'blindsum/vectors';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails, range } from '../support/helpers.js';
import { EVERY_VARIANT, load, smallKeys } from '../support/keys.js';

const tiny = fc.bigInt(-100n, 100n);
const total = (values) => values.reduce((sum, value) => sum + value, 0n);
const numRuns = Math.ceil(fc.readConfigureGlobal().numRuns / 10);
const holds = (...args) => fc.assert(fc.asyncProperty(...args), { numRuns });

/** What each operation does to plaintexts, and its neutral value. */
const OPERATIONS = {
  add: [(a, b) => a + b, 0n],
  xor: [(a, b) => a ^ b, 0n],
  multiply: [(a, b) => a * b, 1n],
};

/** Written out, so that a key cannot escape a law by naming another operation. */
const NOT_ADDING = { 'goldwasser-micali': 'xor', 'elgamal-multiplicative': 'multiply' };
const operationOf = (name) => NOT_ADDING[name] ?? 'add';
const thatDo = (operation) => EVERY_VARIANT.filter(({ name }) => operationOf(name) === operation);

describe.each(EVERY_VARIANT)('$label', async ({ name, options }) => {
  const { publicKey: key, secretKey } = await smallKeys(name, options);
  const operation = operationOf(name);
  const [apply, neutral] = OPERATIONS[operation];
  const small = fc.bigInt(operation === 'multiply' ? 1n : -(2n ** 14n), 2n ** 14n);
  const opens = async (ciphertext, value) =>
    expect(await secretKey.decrypt(ciphertext)).toBe(value);

  it('combines with a ciphertext or a plaintext', () =>
    holds(small, small, async (a, b) => {
      await opens(key[operation](key.encrypt(a), key.encrypt(b)), apply(a, b));
      await opens(key[`${operation}Plain`](key.encrypt(a), b), apply(a, b));
    }));

  it('combines deterministically, in any order and any form', () =>
    holds(small, small, small, async (...values) => {
      const [x, y, z] = values.map((value) => key.encrypt(value));
      const all = key[operation](key[operation](x, y), z);
      expect(key[operation](key.compress(z), key[operation](y, key.compress(x)))).toEqual(all);
      expect(await key.combine([y, key.compress(z), x])).toEqual(all);
    }));

  it('combines none, and many across chunks', async () => {
    await opens(await key.combine([]), neutral);
    const values = range(601).map((i) => BigInt(1 + ((i * i) % 2)));
    const pair = [key.encrypt(1), key.encrypt(2)];
    await opens(await key.combine(values.map((m) => pair[m - 1n])), values.reduce(apply));
  });

  it('rerandomizes to new bytes of the same value', () =>
    holds(small, async (a) => {
      const x = key.encrypt(a);
      expect(key.rerandomize(x)).not.toEqual(x);
      await opens(key.rerandomize(x), a);
    }));

  it('tells zero from everything else', () =>
    holds(small, async (a) => {
      expect(secretKey.isZero(key.encrypt(a))).toBe(a === 0n);
      expect(secretKey.isZero(key.rerandomize(await key.combine([])))).toBe(neutral === 0n);
    }));

  it('never repeats a ciphertext, in a batch, across pages or from the pool', async () => {
    const count = name === 'elgamal' && !options.group ? 9000 : 200;
    await key.precompute(20);
    const ciphertexts = [
      key.encrypt(1),
      ...(await key.encryptMany(range(count).fill(1))),
      key.encrypt(1),
    ];
    expect(new Set(ciphertexts.map(toText)).size).toBe(count + 2);
    expect(await secretKey.decryptMany(ciphertexts.slice(0, 25))).toEqual(range(25).fill(1n));
  });

  it('carries keys and ciphertexts through bytes, text and components', async () => {
    const [own, allow] = [await load(name), { insecure: true }];
    for (const [publicCopy, secretCopy] of [
      [
        await importPublicKey(toText(key.toBytes()), allow),
        await importSecretKey(secretKey.toBytes(), allow),
      ],
      [
        await own.importPublicKey(key.components(), allow),
        await own.importSecretKey(secretKey.components(), allow),
      ],
    ]) {
      expect([publicCopy.toBytes(), secretCopy.toBytes()]).toEqual([
        key.toBytes(),
        secretKey.toBytes(),
      ]);
      const x = fromText(toText(publicCopy.encrypt(7)));
      expect(await secretCopy.decrypt(key.fromRaw(key.toRaw(x)))).toBe(7n);
      expect(inspect(x)).toMatchObject({
        kind: 'ciphertext',
        scheme: name,
        fingerprint: key.fingerprint,
        byteLength: key.ciphertextBytes,
      });
    }
  });

  it('takes its whole plaintextRange and no more', async () => {
    const { min, max } = key.plaintextRange;
    expect(max >= 2n ** 16n && (min <= -(2n ** 16n) || operation === 'multiply')).toBe(true);
    if (secretKey.usesTable) {
      await opens(key.addPlain(key.encrypt(max), 5n - max), 5n);
      await opens(key.subtract(key.encrypt(min + 5n), key.encrypt(min)), 5n);
    } else {
      expect(await secretKey.decryptMany(await key.encryptMany([min, max]))).toEqual([min, max]);
    }
    await fails(() => key.encrypt(max + 1n), 'OUT_OF_RANGE');
    await fails(key.encryptMany([1, min - 1n]), 'OUT_OF_RANGE', 1);
  });

  it('keeps to the bounds of a decryption', async () => {
    const x = key.encrypt(9);
    expect(await secretKey.decrypt(x, { min: 9, max: 9 })).toBe(9n);
    await fails(secretKey.decryptMany([key.encrypt(1), x], { max: 8 }), 'OUT_OF_RANGE', 1);
  });

  it('rerandomizes, exports and unmasks a vector as it does each item', async () => {
    const x = key.encrypt(3);
    const list = [x, key.compress(x), key.encrypt(4)];
    const fresh = await vectors.rerandomizeMany(key, list);
    expect(new Set([x, ...fresh].map(toText)).size).toBe(4);
    expect(await secretKey.decryptMany(fresh)).toEqual([3n, 3n, 4n]);
    const raws = await vectors.toRawMany(key, list);
    expect(raws).toEqual(list.map((c) => key.toRaw(c)));
    expect(await vectors.fromRawMany(key, raws)).toEqual([x, x, list[2]]);
    if (secretKey.usesTable)
      expect(await secretKey.unmaskMany(list)).toEqual(list.map((c) => secretKey.unmask(c)));
  });

  it('settles each item of a batch on its own', async () => {
    const [x, y] = [key.encrypt(1), key.encrypt(9)];
    const list = [y, x, x.subarray(0, -1), x, y];
    expect(await secretKey.decryptMany(list, { max: 8, settle: true })).toMatchObject([
      { code: 'OUT_OF_RANGE', index: 0 },
      1n,
      { code: 'INVALID_CIPHERTEXT', index: 2 },
      1n,
      { code: 'OUT_OF_RANGE', index: 4 },
    ]);
  });

  it('offers no operation of another kind', () => {
    expect(key.operation).toBe(operation);
    expect(Object.keys(OPERATIONS).filter((method) => method in key)).toEqual(
      name === 'bgn' ? ['add', 'multiply'] : [operation],
    );
    expect('sum' in key).toBe(operation === 'add');
  });
});

describe.each(thatDo('add'))('adding under $label', async ({ name, options }) => {
  const { publicKey: key, secretKey } = await smallKeys(name, options);
  const opens = async (ciphertext, value) =>
    expect(await secretKey.decrypt(ciphertext)).toBe(value);
  const small = fc.bigInt(-(2n ** 14n), 2n ** 14n);
  const MODULAR = name === 'okamoto-uchiyama' ? {} : { modular: true };

  it('subtracts and negates', () =>
    holds(small, small, async (a, b) => {
      await opens(key.subtract(key.encrypt(a), key.encrypt(b)), a - b);
      await opens(key.negate(key.encrypt(a)), -a);
    }));

  it('scales, which distributes, and divides exactly', () =>
    holds(tiny, tiny, tiny, async (a, b, k) => {
      const [x, y] = [key.encrypt(a), key.encrypt(b)];
      await opens(key.scale(x, k), a * k);
      expect(key.scale(key.add(x, y), k)).toEqual(key.add(key.scale(x, k), key.scale(y, k)));
      await opens(key.divide(key.encrypt(a * (k | 1n)), k | 1n), a);
      await fails(() => key.divide(x, 0), 'INVALID_ARGUMENT');
    }));

  it('takes weights of every length', async () => {
    const { publicKey: key, secretKey } = await smallKeys(name, { ...options, ...MODULAR });
    const opens = async (c, value) => expect(await secretKey.decrypt(c)).toBe(value);
    const [x, y] = [key.encrypt(3), key.encrypt(-3)];
    const edges = [19n, 32n, 64n, 256n, 4000n].flatMap((bits) =>
      [-1n, 0n, 1n].map((step) => 2n ** bits + step),
    );
    for (const k of [...edges, ...edges.map((edge) => -edge)]) {
      await opens(key.add(key.scale(x, k), key.scale(y, k - 1n)), 3n);
      await opens(await key.dot([x, y], [k, k - 2n]), 6n);
    }
  });

  it('does in batches what it does singly', async () => {
    for (const count of [1, 9, 60, 450]) {
      const pairs = fc.sample(fc.tuple(tiny, fc.bigInt(-3n, 3n)), count);
      const values = pairs.map(([value]) => value);
      const ciphertexts = await key.encryptMany(values);
      expect(await secretKey.decryptMany(ciphertexts.slice(0, 60))).toEqual(values.slice(0, 60));
      await opens(await key.sum(ciphertexts), total(values));
      await opens(
        await key.dot(
          ciphertexts,
          pairs.map(([, k]) => k),
        ),
        total(pairs.map(([m, k]) => m * k)),
      );
    }
  });

  it('adds and scales a vector as it does each item', async () => {
    const ks = fc.sample(tiny, 5);
    const [a, b] = [await key.encryptMany(fc.sample(tiny, 5)), await key.encryptMany(ks)];
    expect(await vectors.addMany(key, a, b)).toEqual(a.map((c, i) => key.add(c, b[i])));
    expect(await vectors.subtractMany(key, a, b)).toEqual(a.map((c, i) => key.subtract(c, b[i])));
    expect(await vectors.addPlainMany(key, a, ks)).toEqual(a.map((c, i) => key.addPlain(c, ks[i])));
    expect(await vectors.scaleMany(key, a, ks)).toEqual(a.map((c, i) => key.scale(c, ks[i])));
    const columns = await vectors.sumColumns(key, [a, b]);
    expect(columns).toEqual(a.map((c, i) => key.add(c, b[i])));
    const sums = await vectors.sumMany(key, [b, [], [b[0]]]);
    expect(await secretKey.decryptMany(sums)).toEqual([total(ks), 0n, ks[0]]);
  });

  it('multiplies a matrix by a vector, with secret or public weights', async () => {
    const values = fc.sample(tiny, 7);
    const vector = await key.encryptMany(values);
    const matrix = range(3).map(() => fc.sample(tiny, 7));
    const product = await vectors.multiplyMatrix(key, matrix, vector);
    expect(await secretKey.decryptMany(product)).toEqual(
      matrix.map((row) => total(row.map((k, j) => k * values[j]))),
    );
    expect(await vectors.multiplyMatrixVartime(key, matrix, vector)).toEqual(product);
    expect(await vectors.dotVartime(key, vector, matrix[0])).toEqual(product[0]);
  });

  it('packs ciphertexts as it packs plaintexts', async () => {
    const packing = new BoundedPacking({ publicKey: key, bound: 100 });
    const values = [100n, -100n, ...fc.sample(tiny, Math.min(packing.slots, 12))];
    const packed = await vectors.packCiphertexts(key, await key.encryptMany(values), packing);
    expect(await secretKey.decryptMany(packed)).toEqual(packing.packMany(values));
  });

  it('hides, once rerandomized, that a zero came from 0·x or x - x', async () => {
    const x = key.encrypt(5);
    const zeros = [key.scale(x, 0), key.subtract(x, x)];
    const hidden = [...zeros, ...zeros].map((zero) => key.rerandomize(zero));
    expect(new Set([zeros[0], ...hidden].map(toText)).size).toBe(5);
    expect(await secretKey.decryptMany(hidden)).toEqual([0n, 0n, 0n, 0n]);
  });
});

describe.each(thatDo('multiply'))('multiplying under $label', async ({ name, options }) => {
  const { publicKey: key, secretKey } = await smallKeys(name, options);
  const opens = async (ciphertext, value) =>
    expect(await secretKey.decrypt(ciphertext)).toBe(value);
  const small = fc.bigInt(1n, 2n ** 14n);

  it('divides exactly, and raises to powers, which distribute', () =>
    holds(small, small, fc.bigInt(0n, 20n), async (a, b, k) => {
      const [x, y] = [key.encrypt(a), key.encrypt(b)];
      await opens(key.divide(key.encrypt(a * b), y), a);
      await opens(key.power(x, k), a ** k);
      expect(key.power(key.multiply(x, y), k)).toEqual(
        key.multiply(key.power(x, k), key.power(y, k)),
      );
    }));
});

describe.each(thatDo('xor'))('XOR under $label', async ({ name, options }) => {
  const { publicKey: key, secretKey } = await smallKeys(name, options);
  const opens = async (ciphertext, value) =>
    expect(await secretKey.decrypt(ciphertext)).toBe(value);

  it('undoes itself', () =>
    holds(tiny, tiny, async (a, b) => {
      const y = key.encrypt(b);
      await opens(key.xor(key.xor(key.encrypt(a), y), y), a);
    }));
});
