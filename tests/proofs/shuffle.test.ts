import { generateKeys } from 'blindsum/elgamal';
import { prove, shuffle, verify, verifyShuffle } from 'blindsum/proofs';
import * as twisted from 'blindsum/twisted-elgamal';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pieces } from '../../dist/core/bytes.js';
import { jsonFixture } from '../support/fixtures.js';
import { fails, flipped, hex, range } from '../support/helpers.js';
import { G, numberBytes, Scalar, times } from '../support/noble/notation.js';
import { checkShuffle, failedEquations } from '../support/noble/shuffle.js';
import { permuting, proveShuffle } from '../support/noble/shuffle-prover.js';
import {
  forNoble,
  PROOF_HEADER_BYTES,
  readShuffle,
  wholeRows,
  withHeader,
} from '../support/shuffle.js';

const { publicKey, secretKey } = await generateKeys();

/** Rows whose plaintexts count up from 0, or are these. */
async function inputOf(count, width, values = range(count * width)) {
  const all = await publicKey.encryptMany(values);
  const rows = range(count).map((row) => all.slice(row * width, (row + 1) * width));
  return { publicKey, rows, context: 'a test' };
}

async function opened(rows) {
  const values = await secretKey.decryptMany(rows.flat());
  const { length } = rows[0];
  return rows.map((_, row) => values.slice(row * length, (row + 1) * length).join());
}

/** Shuffles, and checks the proof and that the same rows come out. */
async function shuffled(input) {
  const { shuffled, proof } = await shuffle(input);
  const statement = { ...input, shuffled };
  await verifyShuffle(statement, proof);
  expect((await opened(shuffled)).sort()).toEqual((await opened(input.rows)).sort());
  return { statement, proof };
}

const onNoble = ({ statement, proof }) =>
  checkShuffle(forNoble(statement), proof.subarray(PROOF_HEADER_BYTES));

describe('a shuffle', () => {
  it.each([
    [1, 1],
    [2, 1],
    [3, 2],
    [1, 64],
    [25, 1],
  ])('of %i rows of %i holds on noble, and has its stated size', async (count, width) => {
    const made = await shuffled(await inputOf(count, width));
    onNoble(made);
    expect(made.proof).toHaveLength(PROOF_HEADER_BYTES + 163 * count + 98 * width + 195);
  });

  it('that noble made holds here', async () => {
    const input = await inputOf(5, 2);
    const { output, proof } = proveShuffle(forNoble(input));
    const statement = { ...input, shuffled: wholeRows(publicKey, output, 2) };
    await verifyShuffle(statement, withHeader(publicKey, proof));
    expect((await opened(statement.shuffled)).sort()).toEqual(await opened(input.rows));
  });

  it('that was frozen holds here and on noble', async () => {
    const frozen = await readShuffle(jsonFixture('shuffle.json'));
    await verifyShuffle(frozen.statement, frozen.proof);
    expect(failedEquations(forNoble(frozen.statement), frozen.proof.subarray(15))).toEqual([]);
  });

  it('keeps any rows whole, and gives only fresh ciphertexts', () =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 5 }),
        fc.array(fc.integer({ min: -2, max: 2 }), { minLength: 5, maxLength: 90, size: 'max' }),
        async (width, values) => {
          const input = await inputOf(Math.floor(values.length / width), width, values);
          const { statement } = await shuffled(input);
          const points = [...input.rows, ...statement.shuffled]
            .flat()
            .flatMap((ciphertext) => pieces(publicKey.toRaw(ciphertext), 33).map(hex));
          expect(new Set(points).size).toBe(points.length);
        },
      ),
      { numRuns: 20 },
    ));

  // A page holds 1,024 ciphertexts, and a block of the sort 2,048 narrow rows or 32 wide ones.
  it.each([
    [1024, 1],
    [2049, 1],
    [33, 64],
    [342, 3],
  ])('of %i rows of %i crosses pages', async (count, width) => {
    const input = await inputOf(count, width);
    const { statement, proof } = await shuffled(input);
    expect(await opened(statement.shuffled)).not.toEqual(await opened(input.rows));
    const lastResponse = -32 * (3 + width) - 1;
    await fails(verifyShuffle(statement, flipped(proof, lastResponse)), 'INVALID_PROOF');
  });

  it('takes repeated ciphertexts, opposite ones and the identity', async () => {
    const one = publicKey.encrypt(1);
    const kinds = [one, one, publicKey.negate(one), publicKey.fromRaw(new Uint8Array(66))];
    const rows = range(60).map((row) => [kinds[row % 4]]);
    onNoble(await shuffled({ publicKey, rows, context: null }));
  });

  it('gives every order of three rows about equally often', async () => {
    const input = await inputOf(3, 1);
    const counts = new Map();
    for (const _ of range(360)) {
      const order = (await opened((await shuffle(input)).shuffled)).join();
      counts.set(order, (counts.get(order) ?? 0) + 1);
    }
    // A uniform shuffle passes 50 once in 700 million runs.
    const chiSquare = [...counts.values()].reduce((sum, count) => sum + (count - 60) ** 2 / 60, 0);
    expect([counts.size, chiSquare < 50]).toEqual([6, true]);
  });

  it('takes iterables, and has copied them when it returns', async () => {
    const input = await inputOf(3, 2);
    const copies = input.rows.map((row) => row.map((ciphertext) => ciphertext.slice()));
    const pending = shuffle({ ...input, rows: copies.map((row) => row.values()).values() });
    for (const ciphertext of copies.flat()) ciphertext.fill(0);
    const { shuffled, proof } = await pending;
    await verifyShuffle({ ...input, shuffled }, proof);
  });

  it('reports progress, and can be aborted', async () => {
    const input = await inputOf(1500, 1);
    const progress = [];
    const onProgress = (fraction) => progress.push(fraction);
    const { shuffled, proof } = await shuffle(input, { onProgress });
    expect([progress.at(-1), progress]).toEqual([1, progress.toSorted((a, b) => a - b)]);
    for (const call of [
      (options) => shuffle(input, options),
      (options) => verifyShuffle({ ...input, shuffled }, proof, options),
    ]) {
      const control = new AbortController();
      await fails(call({ signal: control.signal, onProgress: () => control.abort() }), 'ABORTED');
    }
    await verifyShuffle({ ...input, shuffled }, proof);
  });
});

describe('a cheat', () => {
  const honest = permuting([1, 0]);
  const mod = (value) => Scalar.create(value);
  const [HALF, THIRD] = [Scalar.inv(2n), Scalar.inv(3n)];

  /** Commits to any matrix in place of a permutation, and makes the output fit it. */
  function withMatrix(matrix, inverse) {
    const combine = (factors, points) =>
      times(factors[0], points[0]).add(times(factors[1], points[1]));
    return {
      // Both matrices are symmetric.
      commit: (generators) => matrix.map((factors) => combine(factors, generators)),
      permute: (u) => matrix.map(([a, b]) => mod(a * u[0] + b * u[1])),
      output: ([first, second]) =>
        inverse.map((factors) =>
          first.map((_, k) =>
            [0, 1].map((half) => combine(factors, [first[k][half], second[k][half]])),
          ),
        ),
    };
  }
  const symmetric = (a, b, d = a) => [
    [a, b],
    [b, d],
  ];
  const blending = withMatrix(symmetric(2n, -1n), symmetric(2n * THIRD, THIRD));
  const changing = (change) => ({ ...honest, output: (rows) => change(honest.output(rows)) });
  const shifting = (k, half) =>
    changing(([first, second]) => [
      first.with(k, first[k].with(half, first[k][half].add(G))),
      second,
    ]);
  const halves = (k) => [`column ${k}, half 0`, `column ${k}, half 1`];

  it.each([
    ['scales the rows', withMatrix(symmetric(2n, 0n, HALF), symmetric(HALF, 0n, 2n)), ['sum']],
    ['blends two rows', blending, ['product']],
    ['blends them, and mends the chain', { ...blending, forcesProduct: true }, ['link 1']],
    ['commits to another order', { ...honest, commit: (list) => list }, ['opening']],
    ['changes a plaintext', shifting(1, 1), ['column 1, half 1']],
    ['spoils a ciphertext', shifting(0, 0), ['column 0, half 0']],
    ['repeats a row', changing(([first]) => [first, first]), [...halves(0), ...halves(1)]],
    [
      'moves one column apart from the other',
      changing(([a, b]) => [a.with(1, b[1]), b.with(1, a[1])]),
      halves(1),
    ],
    [
      'moves a unit between rows',
      changing((rows) =>
        rows.map((row, i) => row.with(0, [row[0][0], row[0][1].add(i ? G : G.negate())])),
      ),
      ['column 0, half 1'],
    ],
    [
      'moves a unit between columns, which equal weights would miss',
      changing(([[a, b], second]) => [
        [a.with(1, a[1].add(G)), b.with(1, b[1].subtract(G))],
        second,
      ]),
      ['column 0, half 1', 'column 1, half 1'],
    ],
  ])('who %s is refused', async (_, strategy, equations) => {
    const input = await inputOf(2, 2);
    const { output, proof } = proveShuffle(forNoble(input), strategy);
    expect(failedEquations({ ...forNoble(input), output }, proof)).toEqual(equations);
    const statement = { ...input, shuffled: wholeRows(publicKey, output, 2) };
    const error = await fails(
      verifyShuffle(statement, withHeader(publicKey, proof)),
      'INVALID_PROOF',
    );
    expect(error.message).toContain('does not hold');
  });
});

describe('a proof', async () => {
  const { statement, proof } = await shuffled(await inputOf(3, 2));
  const refused = (changes, bytes = proof, code = 'INVALID_PROOF') =>
    fails(verifyShuffle({ ...statement, ...changes }, bytes), code);
  const scalarsAt = PROOF_HEADER_BYTES + 33 * (3 * 3 + 3 + 2 * 2);
  const withField = (at, field) => {
    const copy = proof.slice();
    copy.set(field, at);
    return copy;
  };

  it('fails with any byte changed', async () => {
    for (const at of range(PROOF_HEADER_BYTES))
      await expect(verifyShuffle(statement, flipped(proof, at))).rejects.toThrow();
    for (const at of range(proof.length - PROOF_HEADER_BYTES, PROOF_HEADER_BYTES))
      await refused({}, flipped(proof, at, 1 << (at % 8)));
  });

  it('fails with the identity for any point, or the order for any scalar', async () => {
    for (let at = PROOF_HEADER_BYTES; at < scalarsAt; at += 33)
      await refused({}, withField(at, new Uint8Array(33)));
    for (let at = scalarsAt; at < proof.length; at += 32) {
      const error = await refused({}, withField(at, numberBytes(Scalar.ORDER, 32)));
      expect(error.message).toContain('damaged');
    }
    await refused({}, withField(PROOF_HEADER_BYTES, new Uint8Array(proof.length - 15)));
  });

  it('fails when it is cut or extended', async () => {
    for (const length of [0, 14, 15, proof.length - 1]) await refused({}, proof.slice(0, length));
    await refused({}, Uint8Array.of(...proof, 0));
  });

  it('holds for its own statement alone', async () => {
    const { rows, shuffled } = statement;
    await refused({ context: 'another test' });
    await refused({ context: null });
    await refused({ rows: shuffled, shuffled: rows });
    for (const name of ['rows', 'shuffled']) {
      const list = statement[name];
      await refused({ [name]: list.toReversed() });
      await refused({ [name]: list.slice(1) });
      await refused({ [name]: [...list, list[0]] });
      for (const at of range(6)) {
        const [row, column] = [at >> 1, at % 2];
        const fresh = publicKey.rerandomize(list[row][column]);
        await refused({ [name]: list.with(row, list[row].with(column, fresh)) });
      }
    }
    const single = (list) => list.flat().map((ciphertext) => [ciphertext]);
    await refused({ rows: single(rows), shuffled: single(shuffled) });
  });

  it('is bound to its key, and to its type', async () => {
    const other = (await generateKeys()).publicKey;
    const moved = (list) => list.map((row) => row.map((c) => other.fromRaw(publicKey.toRaw(c))));
    const changes = {
      publicKey: other,
      rows: moved(statement.rows),
      shuffled: moved(statement.shuffled),
    };
    await refused(changes, proof, 'KEY_MISMATCH');
    await refused(changes, withHeader(other, proof.subarray(PROOF_HEADER_BYTES)));
    const ofKey = { type: 'secret-key', publicKey, context: null };
    expect((await fails(verify(ofKey, proof), 'INVALID_PROOF')).message).toContain('"shuffle"');
    expect((await refused({}, await prove(ofKey, secretKey))).message).toContain('"secret-key"');
  });
});

describe('bad input', async () => {
  const input = await inputOf(2, 2);
  const [[one]] = input.rows;
  const foreign = (await generateKeys()).publicKey.encrypt(1);
  const onRistretto = (await generateKeys({ group: 'ristretto255' })).publicKey;
  const twistedKey = (await twisted.generateKeys()).publicKey;
  const withLast = (ciphertext) => ({ rows: [input.rows[0], [one, ciphertext]] });
  // No point of the curve has an x of 0.
  const small = publicKey.compress(one);
  const compactRows = [
    [small, small],
    [small, small.slice().fill(0, -32)],
  ];
  const tooMany = new Array(2 ** 20 + 1).fill([one, one]);

  it.each([
    ['no rows', { rows: [] }, 'INVALID_ARGUMENT', 'rows must not be empty'],
    ['an empty row', { rows: [[]] }, 'INVALID_ARGUMENT', 'rows[0] must not be empty'],
    ['a flat list', { rows: [one, one] }, 'INVALID_ARGUMENT', 'an array of ciphertexts'],
    ['a missing row', { rows: [[one], null] }, 'INVALID_ARGUMENT', 'rows[1]'],
    ['uneven rows', { rows: [[one], [one, one]] }, 'INVALID_ARGUMENT', 'rows[1] has 2'],
    ['a wide row', { rows: [new Array(65).fill(one)] }, 'LIMIT_EXCEEDED', '64'],
    ['too many rows', { rows: tooMany }, 'LIMIT_EXCEEDED', '2097152'],
    ['a number', withLast(7), 'INVALID_CIPHERTEXT', 'rows[1][1]'],
    ['a point off the curve', withLast(flipped(one, -1)), 'INVALID_CIPHERTEXT', 'rows[1][1]'],
    ['a compact one', { rows: compactRows }, 'INVALID_CIPHERTEXT', 'rows[1][1]'],
    ["another key's ciphertext", withLast(foreign), 'KEY_MISMATCH', 'rows[1][1]'],
    ['another group', { publicKey: onRistretto }, 'INVALID_ARGUMENT', 'on ristretto255'],
    ['another scheme', { publicKey: twistedKey }, 'INVALID_ARGUMENT', 'twisted-elgamal'],
    ['no context', { context: undefined }, 'INVALID_ARGUMENT', 'context'],
    ['an unknown field', { ciphertexts: [] }, 'INVALID_ARGUMENT', 'ciphertexts'],
  ])('with %s is refused by name', async (_, changes, code, text) => {
    const bad = { ...input, ...changes };
    expect((await fails(shuffle(bad), code)).message).toContain(text);
    const { statement, proof } = await shuffled(input);
    const error = await fails(verifyShuffle({ ...statement, ...changes }, proof), code);
    expect(error.message).toContain(text);
  });

  it('names a bad ciphertext of the output, past the first page', async () => {
    const { statement, proof } = await shuffled(await inputOf(520, 2));
    const bad = statement.shuffled.with(515, compactRows[1]);
    const refusal = verifyShuffle({ ...statement, shuffled: bad }, proof);
    expect((await fails(refusal, 'INVALID_CIPHERTEXT')).path).toEqual(['shuffled', 515, 1]);
  });

  it('with an empty context, or no statement, is refused', async () => {
    await fails(shuffle({ ...input, context: '' }), 'INVALID_ARGUMENT');
    await fails(shuffle(undefined), 'INVALID_ARGUMENT');
    await fails(verifyShuffle({ ...input, shuffled: input.rows }, 'proof'), 'INVALID_PROOF');
  });
});
