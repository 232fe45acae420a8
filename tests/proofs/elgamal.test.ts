import { configure } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import { encryptWithOpening, findInvalid, prove, verify, verifyMany } from 'blindsum/proofs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fails, flipped, range } from '../support/helpers.js';
import { smallKeys } from '../support/keys.js';
import { fromBigEndian, joined, mod, ORDER, toBigEndian } from '../support/oracle.js';
import { sampleStatements } from '../support/statements.js';

const samples = await sampleStatements();
const { publicKey, ciphertext } = samples.set.statement;
const stranger = await generateKeys();
const context = 'poll 1';
const BODY_AT = 15;

describe.each(Object.entries(samples))('%s', async (type, { statement, witness }) => {
  const proof = await prove(statement, witness);

  it('holds, and is never the same twice', async () => {
    await verify(statement, proof);
    await verify(
      { ...statement, context: Buffer.from(context) },
      Buffer.concat([Buffer.alloc(3), proof]).subarray(3),
    );
    expect(await prove(statement, witness)).not.toEqual(proof);
  });

  it('fails if any field of the statement changes', async () => {
    const rekeyed = (c) => stranger.publicKey.fromRaw(publicKey.toRaw(c));
    const { otherKey, otherCiphertext, ciphertexts } = statement;
    const changes = {
      context: () => ({ context: 'poll 2' }),
      ciphertext: () => ({ ciphertext: publicKey.rerandomize(ciphertext) }),
      ciphertexts: () => ({ ciphertexts: ciphertexts.toReversed() }),
      values: () => ({ values: [8, -5] }),
      min: () => ({ min: statement.min - 1 }),
      max: () => ({ max: statement.max + 1 }),
      plaintext: () => ({ plaintext: 5 }),
      otherCiphertext: () => ({ otherCiphertext: otherKey.rerandomize(otherCiphertext) }),
      otherKey: () => ({
        otherKey: stranger.publicKey,
        otherCiphertext: stranger.publicKey.fromRaw(otherKey.toRaw(otherCiphertext)),
      }),
    };
    for (const field of Object.keys(statement).filter(
      (name) => name !== 'type' && name !== 'publicKey',
    ))
      await fails(verify({ ...statement, ...changes[field]() }, proof), 'INVALID_PROOF');

    const moved = { ...statement, publicKey: stranger.publicKey };
    if (statement.ciphertext) moved.ciphertext = rekeyed(ciphertext);
    if (ciphertexts) moved.ciphertexts = ciphertexts.map(rekeyed);
    await fails(verify(moved, proof), 'KEY_MISMATCH');
    const relabelled = joined([
      proof.subarray(0, 6),
      stranger.publicKey.toBytes().subarray(6, 14),
      proof.subarray(14),
    ]);
    await fails(verify(moved, relabelled), 'INVALID_PROOF');
  });

  it('fails if any part of the proof changes, or its length', async () => {
    const places = range(proof.length).filter((place) => place <= BODY_AT || place % 16 === 0);
    const proofs = [
      ...places.map((place) => flipped(proof, place)),
      proof.subarray(0, -1),
      joined([proof, Uint8Array.of(0)]),
      proof.subarray(0, BODY_AT),
      proof.slice().fill(0, BODY_AT),
      proof.slice().fill(255, -32),
    ];
    const errors = await findInvalid(proofs.map((bad) => ({ statement, proof: bad })));
    expect(errors.map(({ index }) => index)).toEqual(range(proofs.length));
  });

  it('is no proof of another type', async () => {
    const other = samples[type === 'set' ? 'range' : 'set'].statement;
    expect((await fails(verify(other, proof), 'INVALID_PROOF')).message).toContain(`"${type}"`);
  });
});

describe('ranges', () => {
  const holds = async (m, min, max) => {
    const { ciphertext, opening } = await encryptWithOpening(publicKey, m);
    const statement = { type: 'range', publicKey, ciphertext, min, max, context };
    return { statement, proof: await prove(statement, opening) };
  };

  it('prove every value of every small range', async () => {
    const items = [];
    for (const size of [1, 2, 8, 9, 10, 11, 12, 31, 37])
      for (const m of range(size, -3)) items.push(await holds(m, -3, size - 4));
    expect(await findInvalid(items)).toEqual([]);
  });

  it('prove the ends and the inside of any range up to 64 bits', async () => {
    const { min, max } = publicKey.plaintextRange;
    const top = 2n ** 64n - 1n;
    const ends = [
      [0n, 0n, top],
      [top, 0n, top],
      [min, min, min + top],
      [max, max - top, max],
    ];
    expect(await findInvalid(await Promise.all(ends.map((end) => holds(...end))))).toEqual([]);
    const anywhere = fc.asyncProperty(
      fc.bigInt(min, max - top),
      fc.bigInt(0n, top),
      fc.bigInt(0n, top),
      async (from, a, b) => {
        const [offset, span] = a < b ? [a, b] : [b, a];
        const { statement, proof } = await holds(from + offset, from, from + span);
        await verify(statement, proof);
      },
    );
    await fc.assert(anywhere, { numRuns: 10 });
  });

  it('cannot be proved one step outside, even by a prover that tries', async () => {
    const { system } = await import('../../dist/proofs/elgamal/system.js');
    const { checkStatement } = await import('../../dist/proofs/statement.js');
    const { Activity } = await import('../../dist/runtime/activity.js');
    for (const [m, claimed] of [
      [-1n, -1n],
      [38n, 38n],
      [38n, 37n],
      [-1n, 0n],
    ]) {
      const { ciphertext, opening } = await encryptWithOpening(publicKey, m);
      const statement = { type: 'range', publicKey, ciphertext, min: 0, max: 37, context };
      await fails(prove(statement, opening), 'OUT_OF_RANGE');
      const secrets = [{ plaintext: claimed, randomness: opening.secret().randomness }];
      const body = await Activity.run({}, async (activity) =>
        system.prove(await checkStatement(statement), secrets, activity),
      );
      const header = (await holds(0, 0, 37)).proof.subarray(0, BODY_AT);
      await fails(verify(statement, joined([header, body])), 'INVALID_PROOF');
    }
  });
});

describe('a batch', async () => {
  const bits = await Promise.all(
    range(1500).map(async (i) => {
      const { ciphertext, opening } = await encryptWithOpening(publicKey, i % 2);
      const statement = {
        type: 'set',
        publicKey,
        ciphertext,
        values: [0, 1],
        context: `voter ${i}`,
      };
      return { statement, proof: await prove(statement, opening) };
    }),
  );
  /** Moves the last response, which no hash covers, so only the batch's equation can tell. */
  const shifted = ({ statement, proof }, by) => ({
    statement,
    proof: joined([
      proof.subarray(0, -32),
      toBigEndian(mod(fromBigEndian(proof.subarray(-32)) + by, ORDER)),
    ]),
  });

  it.each([1, 2])('names exactly its bad items, on %i threads', async (threads) => {
    configure({ threads });
    const bad = [0, 1, 700, 1364, 1365, 1499];
    const items = bits.map((item, i) => (bad.includes(i) ? shifted(item, 1n) : item));
    expect((await findInvalid(items)).map(({ index }) => index)).toEqual(bad);
    await fails(verifyMany(items.slice(2)), 'INVALID_PROOF', 698);
  });

  it('is not fooled by errors that cancel', async () => {
    const items = [...bits.slice(2, 100), shifted(bits[0], 5n), shifted(bits[1], -5n)];
    expect((await findInvalid(items)).map(({ index }) => index)).toEqual([98, 99]);
  });

  it('takes one proof many times, only bad ones, or none', async () => {
    expect(await findInvalid(range(300).fill(bits[0]))).toEqual([]);
    expect(await findInvalid(bits.slice(0, 40).map((item) => shifted(item, 1n)))).toHaveLength(40);
    expect(await findInvalid([])).toEqual([]);
  });

  it('mixes types, keys and rubbish', async () => {
    const mixed = [...Object.values(samples), ...Object.values(await sampleStatements())];
    const items = await Promise.all(
      mixed.map(async ({ statement, witness }) => ({
        statement,
        proof: await prove(statement, witness),
      })),
    );
    items.splice(
      3,
      0,
      null,
      { statement: bits[0].statement, proof: 'proof' },
      {
        statement: { ...bits[0].statement, ciphertext: flipped(ciphertext, -1) },
        proof: bits[0].proof,
      },
    );
    expect((await findInvalid(items)).map(({ index, code }) => [index, code])).toEqual([
      [3, 'INVALID_ARGUMENT'],
      [4, 'INVALID_PROOF'],
      [5, 'INVALID_CIPHERTEXT'],
    ]);
  });

  it('reports progress, and can be aborted', async () => {
    const seen = [];
    await verifyMany(bits, { onProgress: (fraction) => seen.push(fraction) });
    expect([seen.length > 1, seen.at(-1)]).toEqual([true, 1]);
    const controller = new AbortController();
    await fails(
      findInvalid(bits, { signal: controller.signal, onProgress: () => controller.abort() }),
      'ABORTED',
    );
  });
});

describe('edges', () => {
  it('proves the decryption of a ciphertext whose points are the identity', async () => {
    const zero = publicKey.scale(ciphertext, 0);
    const statement = { ...samples.decryption.statement, ciphertext: zero, plaintext: 0 };
    const proof = await prove(statement, samples.decryption.witness);
    await verify(statement, proof);
    await fails(verify({ ...statement, plaintext: 1 }, proof), 'INVALID_PROOF');
  });

  it('takes a set in any order, and a ciphertext in either form', async () => {
    const { statement, witness } = samples.set;
    const same = {
      ...statement,
      values: new Set([-5n, 7, 7n]),
      ciphertext: publicKey.compress(ciphertext),
    };
    expect(
      await findInvalid([{ statement: same, proof: await prove(statement, witness) }]),
    ).toEqual([]);
  });

  it('proves without the table of the key', async () => {
    const { loadModule } = await import('../../dist/group/module.js');
    const { PrimeOrderGroup } = await import('../../dist/group/prime-order-group.js');
    const { table } = (
      await PrimeOrderGroup.of((await loadModule('secp256k1')).group.name)
    ).pointOf(stranger.publicKey);
    table.get = () => undefined;
    const { ciphertext, opening } = await encryptWithOpening(stranger.publicKey, 30);
    const statement = {
      type: 'range',
      publicKey: stranger.publicKey,
      ciphertext,
      min: 0,
      max: 99,
      context,
    };
    await verify(statement, await prove(statement, opening));
    expect(await stranger.secretKey.decrypt(ciphertext)).toBe(30n);
  });

  it.each([
    ['a false set', 'set', { values: [1] }, undefined, 'OUT_OF_RANGE'],
    ['a false sum', 'sum', { min: 8, max: 9 }, undefined, 'OUT_OF_RANGE'],
    ['a false decryption', 'decryption', { plaintext: 5 }, undefined, 'OUT_OF_RANGE'],
    ['no context', 'set', { context: undefined }, undefined, 'INVALID_ARGUMENT'],
    ['an empty context', 'set', { context: '' }, undefined, 'INVALID_ARGUMENT'],
    ['a context of no bytes', 'set', { context: new Uint8Array() }, undefined, 'INVALID_ARGUMENT'],
    ['half a character', 'set', { context: '\ud800' }, undefined, 'INVALID_ARGUMENT'],
    ['an empty set', 'set', { values: [] }, undefined, 'INVALID_ARGUMENT'],
    ['too large a set', 'set', { values: range(1025) }, undefined, 'LIMIT_EXCEEDED'],
    ['a fraction', 'range', { min: 0.5 }, undefined, 'INVALID_ARGUMENT'],
    ['an empty range', 'range', { min: 3 }, undefined, 'INVALID_ARGUMENT'],
    [
      'a range past 64 bits',
      'range',
      { min: -1, max: 2n ** 64n - 1n },
      undefined,
      'LIMIT_EXCEEDED',
    ],
    ["a range past the key's", 'range', { min: 1, max: 2n ** 64n }, undefined, 'OUT_OF_RANGE'],
    ['a misspelt field', 'plaintext', { max: 1 }, undefined, 'INVALID_ARGUMENT'],
    ['an unknown type', 'set', { type: 'constructor' }, undefined, 'INVALID_ARGUMENT'],
    [
      'a rerandomized ciphertext',
      'set',
      { ciphertext: publicKey.rerandomize(ciphertext) },
      undefined,
      'INVALID_ARGUMENT',
    ],
    ['too few openings', 'sum', {}, samples.set.witness, 'INVALID_ARGUMENT'],
    ['a key for an opening', 'set', {}, stranger.secretKey, 'INVALID_ARGUMENT'],
    ['an opening for a key', 'secret-key', {}, samples.set.witness, 'INVALID_ARGUMENT'],
    ['another secret key', 'secret-key', {}, stranger.secretKey, 'KEY_MISMATCH'],
  ])('refuses to prove with %s', async (_, type, change, witness, code) => {
    await fails(
      prove({ ...samples[type].statement, ...change }, witness ?? samples[type].witness),
      code,
    );
  });

  it('proves with no context only for a caller who asks for none', async () => {
    const { statement, witness } = samples.set;
    const proof = await prove({ ...statement, context: null }, witness);
    for (const none of [null, '']) await verify({ ...statement, context: none }, proof);
    await fails(verify(statement, proof), 'INVALID_PROOF');
    const bound = await prove(statement, witness);
    await fails(verify({ ...statement, context: null }, bound), 'INVALID_PROOF');
  });

  it('refuses unequal plaintexts, keys of two groups, other schemes and a disposed opening', async () => {
    const equal = async (key, m) => {
      const other = await encryptWithOpening(key, m);
      const statement = {
        ...samples.equal.statement,
        otherKey: key,
        otherCiphertext: other.ciphertext,
      };
      return prove(statement, [samples.set.witness, other.opening]);
    };
    await fails(equal(stranger.publicKey, 5), 'OUT_OF_RANGE');
    await fails(
      equal((await generateKeys({ group: 'ffdhe2048' })).publicKey, -5),
      'INVALID_ARGUMENT',
    );
    await fails(encryptWithOpening((await smallKeys('dgk')).publicKey, 1), 'INVALID_ARGUMENT');
    const { ciphertext, opening } = await encryptWithOpening(publicKey, 7);
    opening.dispose();
    await fails(prove({ ...samples.set.statement, ciphertext }, opening), 'DISPOSED');
  });
});
