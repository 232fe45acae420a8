// Public matrices, on every path of the kernels: the result must be the very bytes of `dot`.
import { configure } from 'blindsum';
import { dotVartime, multiplyMatrix, multiplyMatrixVartime } from 'blindsum/vectors';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails, flipped, range } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';

configure({ threads: 2 });

const matrixOf = (rows, columns, bits, isSigned = true) => {
  const top = 2n ** BigInt(bits);
  const weights = fc.sample(fc.bigInt(isSigned ? -top : 0n, top - 1n), rows * columns);
  return range(rows).map((row) => weights.slice(row * columns, (row + 1) * columns));
};

describe.each([
  ['elgamal', {}],
  ['twisted-elgamal', { group: 'ristretto255' }],
  ['paillier', {}],
  ['bcp', {}],
  ['joye-libert', {}],
])('%s %o', async (name, options) => {
  const { publicKey: key, secretKey } = await smallKeys(name, { ...options, modular: true });
  const values = range(1100).map((i) => BigInt((i % 11) - 5));
  const all = await key.encryptMany(values);
  const sameAsDot = async (matrix, vector) =>
    expect(await multiplyMatrixVartime(key, matrix, vector)).toEqual(
      await Promise.all(matrix.map((row) => key.dot(vector, row))),
    );

  it.each([
    [1, 1, 1],
    [1, 7, 31],
    [1, 1100, 12],
    [2, 300, 32],
    [3, 9, 53],
    [3, 9, 54],
    [2, 40, 64],
    [2, 5, 250],
    [20, 17, 250],
    [30, 261, 3],
    [150, 19, 12],
  ])('multiplies %i by %i weights of %i bits', async (rows, columns, bits) => {
    await sameAsDot(matrixOf(rows, columns, bits), all.slice(0, columns));
    await sameAsDot(matrixOf(Math.min(rows, 20), columns, bits, false), all.slice(0, columns));
  });

  it('gives what BigInt gives, across pages of rows and of columns', async () => {
    const matrix = matrixOf(260, 270, 2);
    const product = await multiplyMatrixVartime(key, matrix, all.slice(0, 270));
    expect(await secretKey.decryptMany(product)).toEqual(
      matrix.map((row) => row.reduce((sum, k, j) => sum + k * values[j], 0n)),
    );
  });

  it.each([1, 40])('takes repeated, opposite and neutral terms, in %i rows', async (rows) => {
    const [x] = all;
    const kinds = [x, key.compress(x), key.negate(x), key.subtract(x, x)];
    const vector = range(30).map((j) => kinds[j % 4]);
    for (const k of [0, 1, -1, 2048, -2048, 4095])
      await sameAsDot(range(rows).fill(range(30).fill(k)), vector);
  });

  it.each([1, 40])('names the column of a damaged ciphertext, in %i rows', async (rows) => {
    const matrix = range(rows).fill(range(1100).fill(0));
    for (const column of [0, 13, 1099]) {
      const damaged = all[column].slice().fill(0xff, 15);
      await fails(
        multiplyMatrixVartime(key, matrix, all.with(column, damaged)),
        'INVALID_CIPHERTEXT',
        column,
      );
    }
    const foreign = all.with(700, flipped(all[700], 10));
    await fails(multiplyMatrixVartime(key, matrix, foreign), 'KEY_MISMATCH', 700);
  });
});

it('has room for a full page of buckets, at every width of window', async () => {
  const { publicKey: key } = await smallKeys('elgamal', { group: 'ristretto255' }); // the larger points
  const vector = await key.encryptMany(range(1024));
  for (const bits of range(31, 1)) {
    const weights = range(1024).map((j) => Math.imul(j, 0x9e3779b1) >> (31 - bits));
    expect(await dotVartime(key, vector, weights)).toEqual(await key.dot(vector, weights));
  }
});

it('refuses a multiple of a factor of the modulus, and a Jacobi symbol of -1', async () => {
  const withBody = (c, value) => {
    const body = Buffer.from(value.toString(16).padStart(2 * (c.length - 15), '0'), 'hex');
    return Uint8Array.from([...c.subarray(0, 15), ...body]);
  };
  const refuses = (key, c) => {
    try {
      key.validate(c);
      return false;
    } catch {
      return true;
    }
  };
  const paillier = await smallKeys('paillier');
  const x = paillier.publicKey.encrypt(1);
  const noUnit = withBody(x, paillier.secretKey.components().p);
  await fails(dotVartime(paillier.publicKey, [x, x, noUnit], [1, 2, 0]), 'INVALID_CIPHERTEXT', 2);

  const { publicKey: key } = await smallKeys('joye-libert');
  const y = key.encrypt(1);
  const odd = range(200, 2)
    .map((value) => withBody(y, value))
    .find((c) => refuses(key, c));
  await fails(dotVartime(key, [y, odd, odd, y], [1, 1, 1, 1]), 'INVALID_CIPHERTEXT', 1);
});

describe('arguments', async () => {
  const { publicKey: key, secretKey } = await smallKeys('elgamal');
  const vector = await key.encryptMany([3, 4]);

  it.each([multiplyMatrix, multiplyMatrixVartime])('%o checks them', async (multiply) => {
    const ragged = await fails(multiply(key, [[1, 2], [3]], vector), 'INVALID_ARGUMENT');
    expect(ragged.message).toMatch(/^Row 1: There are 2 ciphertexts but 1 weights/);
    await fails(multiply(key, [[1, 0.5]], vector), 'INVALID_ARGUMENT', 1);
    await fails(multiply(key, [[1, key.plaintextModulus]], vector), 'OUT_OF_RANGE', 1);
    await fails(multiply(key, [1, 2], vector), 'INVALID_ARGUMENT', 0);
    await fails(multiply(key, null, vector), 'INVALID_ARGUMENT');
    await fails(multiply(secretKey, [[1, 2]], vector), 'INVALID_ARGUMENT');
    await fails(multiply(key, [[1, 2]], vector, { singal: 1 }), 'INVALID_ARGUMENT');
    expect(await multiply(key, [], vector)).toEqual([]);
    expect(await secretKey.decryptMany(await multiply(key, [[], []], []))).toEqual([0n, 0n]);
  });

  it.each([multiplyMatrix, multiplyMatrixVartime])('%o reads them once', async (multiply) => {
    function* reusing() {
      const row = new Int16Array(2);
      yield row.fill(1);
      yield row.fill(-2);
    }
    const own = vector.map((c) => c.slice());
    const product = multiply(key, reusing(), own);
    for (const c of own) c.fill(0);
    expect(await secretKey.decryptMany(await product)).toEqual([7n, -14n]);
  });

  it.each([multiplyMatrix, multiplyMatrixVartime])('%o reports, and stops', async (multiply) => {
    const [matrix, long] = [matrixOf(60, 300, 12), range(300).fill(vector[0])];
    const heard = [];
    await multiply(key, matrix, long, { onProgress: (done) => heard.push(done) });
    expect(heard).toEqual(heard.toSorted((a, b) => a - b));
    expect(heard.at(-1)).toBe(1);
    const controller = new AbortController();
    const product = multiply(key, matrix, long, { signal: controller.signal });
    controller.abort();
    await fails(product, 'ABORTED');
  });
});

it('lets many calls take turns at the room for tables', async () => {
  const { publicKey: key } = await smallKeys('paillier');
  const vector = await key.encryptMany(range(9));
  const weights = range(9, 1000);
  const all = await Promise.all(range(40).map(() => dotVartime(key, vector, weights)));
  expect(all).toEqual(range(40).fill(await key.dot(vector, weights)));
});
