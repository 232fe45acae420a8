import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText } from 'blindsum';
import { generateKeys, importPublicKey, importSecretKey } from 'blindsum/paillier';
import { encryptWithOpening, findInvalid, prove, verify } from 'blindsum/proofs';
import { describe, expect, it } from 'vitest';
import { fails, flipped, ROOT, range } from '../support/helpers.js';
import { fromResidues, inverse, isProbablePrime, power, residuesOf } from '../support/integers.js';
import { fromBigEndian, joined, mod, toBigEndian } from '../support/oracle.js';
import { bytesFor, hashOf, numbersOf } from '../support/paillier.js';

const TINY = { bits: 384, insecure: true };
const HEADER = 15;
const context = 'poll 7, voter 12';

// docs/formats/proofs.md on BigInt.

function planOf(statement) {
  const { n, g } = numbersOf(statement.publicKey);
  const [c] = residuesOf(statement.publicKey, statement.ciphertext);
  if (statement.type === 'plaintext') return { width: 16, numbers: [], claims: [{ c }] };
  if (statement.type === 'set') {
    const numbers = statement.values.map(BigInt).sort((a, b) => (a < b ? -1 : 1));
    return { width: 16, numbers, claims: [{ c, values: numbers }] };
  }
  const numbers = [BigInt(statement.plaintext)];
  const claims = [{ c, values: numbers }, ...(g === n + 1n ? [] : [{ c: n + 1n }])];
  return { width: 2, numbers, claims };
}

function challengeOf(statement, commitments) {
  const { publicKey: key, type, ciphertext } = statement;
  const { numbers } = planOf(statement);
  const fields = [statement.context, key.toRaw(ciphertext), numbers.length, ...numbers];
  const written = commitments.map((a) => toBigEndian(a, bytesFor(numbersOf(key).M)));
  return hashOf(`blindsum/1/paillier/${type}`, key.toBytes(), ...fields, ...written).subarray(
    0,
    16,
  );
}

function targetsOf(key) {
  const { n } = numbersOf(key);
  const blocks = range(Math.ceil((n.toString(2).length + 128) / 256));
  const hash = (place, block) => hashOf('blindsum/1/paillier/modulus', key.toBytes(), place, block);
  return range(8).map((place) => fromBigEndian(joined(blocks.map((b) => hash(place, b)))) % n);
}

/** Whether the equations hold. It leaves out the checks of form, so that forgeries can pass it. */
function equationsHold(statement, proof, { withModulus = true } = {}) {
  const { n, g, N, M } = numbersOf(statement.publicKey);
  const { width, claims } = planOf(statement);
  let at = HEADER;
  const take = (length) => {
    at += length;
    return fromBigEndian(proof.subarray(at - length, at));
  };
  const commitments = [];
  const challenges = claims.map(({ c, values = [undefined] }) =>
    range(16 / width).reduce((pieces) => {
      let piece = 0n;
      for (const v of values) {
        const e = take(width);
        const z = v === undefined ? take(bytesFor(N)) : mod(e * v, N);
        const w = take(bytesFor(n));
        commitments.push((power(g, z, M) * power(w, N, M) * power(inverse(c, M), e, M)) % M);
        piece ^= e;
      }
      return (pieces << BigInt(8 * width)) | piece;
    }, 0n),
  );
  const targets = statement.type === 'decryption' ? targetsOf(statement.publicKey) : [];
  const roots = targets.map((target) => power(take(bytesFor(n)), N, n) === target);
  const expected = fromBigEndian(challengeOf(statement, commitments));
  return (
    at === proof.length &&
    challenges.every((challenge) => challenge === expected) &&
    (!withModulus || roots.every(Boolean))
  );
}

function proofOf({ publicKey, type }, ...fields) {
  const header = publicKey.toBytes().slice(0, HEADER);
  header[3] = 6;
  header[14] = { plaintext: 2, set: 3, decryption: 7 }[type];
  return joined([header, ...fields]);
}

async function proved({ publicKey, secretKey }, m = -5n, values = [7, m, 0]) {
  const { ciphertext, opening } = await encryptWithOpening(publicKey, m);
  const about = { publicKey, ciphertext, context };
  const item = async (statement, witness) => ({
    statement,
    proof: await prove(statement, witness),
  });
  return {
    opening,
    plaintext: await item({ ...about, type: 'plaintext' }, opening),
    set: await item({ ...about, type: 'set', values }, opening),
    decryption: await item({ ...about, type: 'decryption', plaintext: m }, secretKey),
  };
}

async function withAnyG(options) {
  const { p, q, n, s } = (await generateKeys({ ...TINY, ...options })).secretKey.components();
  const g = power(3n, n + 12_345n, n ** BigInt(s + 1));
  const secretKey = await importSecretKey({ p, q, g, s }, { insecure: true });
  return { publicKey: secretKey.publicKey, secretKey };
}

const TYPES = ['plaintext', 'set', 'decryption'];
const allOf = (made) => TYPES.map((type) => made[type]);
const codesOf = async (items) => (await findInvalid(items)).map(({ code }) => code);

const keys = await generateKeys(TINY);
const made = await proved(keys);

describe.each([
  ['djn', () => generateKeys(TINY)],
  ['classic, of an odd length', () => generateKeys({ ...TINY, bits: 391, variant: 'classic' })],
  ['s = 3', () => generateKeys({ ...TINY, bits: 320, s: 3 })],
  ['any g', () => withAnyG({})],
  ['any g and s = 2', () => withAnyG({ bits: 320, s: 2 })],
])('under a key of %s', (_, makeKeys) => {
  it('proofs hold, for blindsum and on BigInt, up to the ends of the range', async () => {
    const pair = await makeKeys();
    const { min, max } = pair.publicKey.plaintextRange;
    for (const m of [min, max]) {
      const items = allOf(await proved(pair, m, [max, 0n, -1n, min]));
      expect(await pair.secretKey.decrypt(items[0].statement.ciphertext)).toBe(m);
      expect(await findInvalid(items)).toEqual([]);
      for (const { statement, proof } of items) expect(equationsHold(statement, proof)).toBe(true);
    }
  });
});

it('a decryption is proved of any ciphertext, such as a total or the bare 1', async () => {
  const { publicKey, secretKey } = keys;
  const total = await publicKey.sum(await publicKey.encryptMany([20, 22]));
  for (const [ciphertext, plaintext] of [
    [total, 42],
    [publicKey.scale(total, 0), 0],
  ]) {
    const statement = { type: 'decryption', publicKey, ciphertext, plaintext, context };
    await verify(statement, await prove(statement, secretKey));
    await fails(prove({ ...statement, plaintext: 43 }, secretKey), 'OUT_OF_RANGE');
  }
});

it('the subgroup variant proves decryptions, and refuses the proofs of senders by name', async () => {
  const { publicKey, secretKey } = await generateKeys({ ...TINY, variant: 'subgroup', s: 2 });
  const about = { publicKey, ciphertext: publicKey.encrypt(9), context };
  const statement = { ...about, type: 'decryption', plaintext: 9 };
  const proof = await prove(statement, secretKey);
  await verify(statement, proof);
  expect(equationsHold(statement, proof)).toBe(true);
  const set = { ...about, type: 'set', values: [9] };
  for (const call of [() => encryptWithOpening(publicKey, 1), () => verify(set, proofOf(set))])
    expect((await fails(call, 'INVALID_ARGUMENT')).message).toMatch(/subgroup variant/);
});

it('a long set holds wherever the plaintext stands, and no proof repeats', async () => {
  const { statement } = made.set;
  for (const first of [-5, -44]) {
    const long = { ...statement, values: range(40, first) };
    const [a, b] = [await prove(long, made.opening), await prove(long, made.opening)];
    await verify(long, a);
    const fields = (proof) => range(40).map((i) => proof.subarray(HEADER + 64 * i).slice(0, 64));
    const halves = [a, b].flatMap(fields).flatMap((f) => [f.slice(0, 16), f.slice(16)]);
    expect(new Set(halves.map(String)).size).toBe(160);
  }
});

describe.each(TYPES)('a proof of %s', (type) => {
  it('holds for no other statement, context or key', async () => {
    const { statement, proof } = made[type];
    const { publicKey, ciphertext } = statement;
    const { hs: _, ...withoutBase } = publicKey.components();
    const changes = [
      { context: `${context} ` },
      { ciphertext: publicKey.rerandomize(ciphertext) },
      { publicKey: await importPublicKey(withoutBase, { insecure: true }) },
      ...{
        plaintext: [{ ciphertext: publicKey.addPlain(ciphertext, 1) }],
        set: [
          { values: [-5, 0, 8] },
          { values: [-5, 0] },
          { values: [-4, 1, 8], ciphertext: publicKey.addPlain(ciphertext, 1) },
        ],
        decryption: [
          { plaintext: 5 },
          { plaintext: -4, ciphertext: publicKey.addPlain(ciphertext, 1) },
        ],
      }[type],
    ];
    const items = changes.map((change) => ({ statement: { ...statement, ...change }, proof }));
    expect(await codesOf(items)).toEqual(items.map(() => 'INVALID_PROOF'));
  });

  it('fails with a bit changed in any field, or a byte more or less', async () => {
    const { statement, proof } = (await proved(await withAnyG({ bits: 320 })))[type];
    const fields = {
      plaintext: [16, 40, 40],
      set: range(3).flatMap(() => [16, 40]),
      decryption: [[2, 40], [2, 40, 40], [40]].flatMap((round) => range(8).flatMap(() => round)),
    }[type];
    let end = HEADER;
    const changed = fields.map((length) => {
      end += length;
      return flipped(proof, end - 1);
    });
    expect(end).toBe(proof.length);
    changed.push(proof.slice(0, -1), proof.slice(0, HEADER), joined([proof, Uint8Array.of(0)]));
    const items = changed.map((bad) => ({ statement, proof: bad }));
    expect(await codesOf(items)).toEqual(items.map(() => 'INVALID_PROOF'));
  });
});

describe('answers that satisfy the equations are still refused', () => {
  const refused = async (statement, proof) => {
    expect(equationsHold(statement, proof)).toBe(true);
    await fails(verify(statement, proof), 'INVALID_PROOF');
  };

  it('if w is 0 or n, which answers any challenge', async () => {
    const { n } = numbersOf(keys.publicKey);
    const statement = { ...made.set.statement, values: [1000] };
    for (const w of [0n, n])
      await refused(
        statement,
        proofOf(statement, challengeOf(statement, [0n]), toBigEndian(w, 48)),
      );
  });

  it('if w is 0 modulo one prime, and the plaintext is right only modulo the other', async () => {
    const { n, p, q } = keys.secretKey.components();
    const ciphertext = fromResidues(keys.publicKey, 1n + q * n);
    const statement = { ...made.set.statement, ciphertext, values: [0] };
    const e = challengeOf(statement, [power(p, n, n * n)]);
    await refused(statement, proofOf(statement, e, toBigEndian(p, 48)));
  });

  it('if z or w has its modulus added', async () => {
    const { publicKey } = await generateKeys({ ...TINY, bits: 388 });
    const { ciphertext, opening } = await encryptWithOpening(publicKey, 3);
    const statement = { type: 'plaintext', publicKey, ciphertext, context };
    const proof = await prove(statement, opening);
    for (const at of [HEADER + 16, HEADER + 16 + 49]) {
      const raised = proof.slice();
      const value = fromBigEndian(proof.subarray(at, at + 49));
      raised.set(toBigEndian(value + numbersOf(publicKey).n, 49), at);
      await refused(statement, raised);
    }
  });
});

describe('the maker of a malformed key cannot prove a false decryption', () => {
  function primeFrom(start) {
    let candidate = start | 1n;
    while (!isProbablePrime(candidate)) candidate += 2n;
    return candidate;
  }
  const [p, q] = [primeFrom(3n ** 70n), primeFrom(5n ** 70n)];

  /** The eight rounds of an honest prover who knows an x with c = x^n, for the plaintext 0. */
  function roundsFor(statement, x, others = []) {
    const { n, M } = numbersOf(statement.publicKey);
    const ys = range(8, 2).map(BigInt);
    const challenge = challengeOf(statement, [...ys.map((y) => power(y, n, M)), ...others]);
    return ys.map((y, round) => {
      const e = challenge.subarray(2 * round, 2 * round + 2);
      return { e, w: toBigEndian((y * power(x, fromBigEndian(e), n)) % n, bytesFor(n)) };
    });
  }

  it('with n = p²q, under which a ciphertext of pq is also one of 0', async () => {
    const n = p * p * q;
    const publicKey = await importPublicKey({ n }, { insecure: true });
    const ciphertext = fromResidues(publicKey, 1n + p * q * n);
    expect(power(1n + p * q, n, n * n)).toBe(1n + p * q * n);
    const statement = { type: 'decryption', publicKey, ciphertext, plaintext: 0, context };
    const rounds = roundsFor(statement, 1n + p * q).flatMap(({ e, w }) => [e, w]);
    // The best that it can do: roots modulo pq.
    const d = inverse(n, (p - 1n) * (q - 1n));
    const roots = targetsOf(publicKey).map((t) => toBigEndian(power(t, d, n), bytesFor(n)));
    const proof = proofOf(statement, ...rounds, ...roots);
    expect(equationsHold(statement, proof, { withModulus: false })).toBe(true);
    expect((await fails(verify(statement, proof), 'INVALID_PROOF')).message).toMatch(/modulus/);
  });

  it('with a g that is an n-th power, under which every ciphertext is one of 0', async () => {
    const n = p * q;
    const publicKey = await importPublicKey({ n, g: power(2n, n, n * n) }, { insecure: true });
    const ciphertext = fromResidues(publicKey, power(2n, 7n * n, n * n)); // g^7
    const statement = { type: 'decryption', publicKey, ciphertext, plaintext: 0, context };
    const d = inverse(n, (p - 1n) * (q - 1n));
    const roots = targetsOf(publicKey).map((t) => toBigEndian(power(t, d, n), bytesFor(n)));
    const rounds = roundsFor(statement, 2n ** 7n, new Array(8).fill(1n));
    const [zero, one] = [0n, 1n].map((value) => toBigEndian(value, bytesFor(n)));
    const own = rounds.flatMap(({ e, w }) => [e, w]);
    const without = roundsFor(statement, 2n ** 7n).flatMap(({ e, w }) => [e, w]);
    for (const fields of [without, [...own, ...rounds.flatMap(({ e }) => [e, zero, one])]])
      await fails(verify(statement, proofOf(statement, ...fields, ...roots)), 'INVALID_PROOF');
  });

  it('with a prime that a challenge of 16 bits could reach, since no importer takes it', async () => {
    await fails(importPublicKey({ n: 65_521n * p * q }, { insecure: true }), 'INVALID_KEY');
  });
});

it('a batch over several keys names each bad item, and keeps the rest', async () => {
  const other = await proved(await generateKeys({ ...TINY, s: 2 }));
  const items = range(5).flatMap(() => [...allOf(made), ...allOf(other)]);
  for (const index of [0, 13, 29])
    items[index] = { ...items[index], proof: flipped(items[index].proof, -1) };
  items[7] = { ...items[7], proof: other.set.proof };
  const progress = [];
  const errors = await findInvalid(items, { onProgress: (done) => progress.push(done) });
  expect(errors.map(({ index, code }) => [index, code])).toEqual([
    [0, 'INVALID_PROOF'],
    [7, 'KEY_MISMATCH'],
    [13, 'INVALID_PROOF'],
    [29, 'INVALID_PROOF'],
  ]);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
});

it('other types, a false set, a disposed key and an abort are refused', async () => {
  const { statement, proof } = made.set;
  const { values: _, ...about } = statement;
  const ranged = { ...about, type: 'range', min: -9, max: 9 };
  await fails(prove(ranged, made.opening), 'INVALID_ARGUMENT');
  await fails(prove({ ...statement, values: [0, 1] }, made.opening), 'OUT_OF_RANGE');
  const copy = await importSecretKey(keys.secretKey.toBytes(), { insecure: true });
  copy.dispose();
  await fails(prove(made.decryption.statement, copy), 'DISPOSED');
  const stop = new AbortController();
  const running = prove({ ...statement, values: range(1000, -5) }, made.opening, {
    signal: stop.signal,
    onProgress: () => stop.abort(),
  });
  await fails(running, 'ABORTED');
  await verify(statement, proof);
});

it('frozen proofs still hold', async () => {
  const frozen = JSON.parse(readFileSync(join(ROOT, 'tests/fixtures/v1/paillier-proofs.json')));
  expect(frozen).toHaveLength(6);
  for (const { publicKey, ciphertext, proof, ...rest } of frozen) {
    const key = await importPublicKey(publicKey, { insecure: true });
    const statement = { ...rest, publicKey: key, ciphertext: fromText(ciphertext) };
    await verify(statement, fromText(proof));
    expect(equationsHold(statement, fromText(proof))).toBe(true);
  }
});
