// The statements that are aggregate proofs, and saved openings, through the public API.
import { importPublicKey, inspect, toText } from 'blindsum';
import { generateKeys } from 'blindsum/elgamal';
import {
  encryptWithOpening,
  findInvalid,
  importOpening,
  prove,
  verify,
  verifyMany,
} from 'blindsum/proofs';
import { describe, expect, it } from 'vitest';
import { frozenAggregates, statementsAbout } from '../support/aggregate.js';
import { FIXTURES_V2, samplesIn } from '../support/fixtures.js';
import { fails, flipped, range } from '../support/helpers.js';
import { frozenKey } from '../support/keys.js';
import { nobleAggregate } from '../support/noble/aggregate.js';

const { publicKey } = await generateKeys();
const frozen = await frozenAggregates();

async function sample(values = [-6, 7, -42], key = publicKey) {
  const made = await Promise.all(values.map((value) => encryptWithOpening(key, value)));
  const [ranges, product, single] = statementsAbout(
    key,
    made.map(({ ciphertext }) => ciphertext),
  );
  return { ranges, product, single, openings: made.map(({ opening }) => opening) };
}

it('binds each proof to its context, ciphertexts and bounds', async () => {
  const { ranges, product, single, openings } = await sample();
  const proofs = [
    await prove(ranges, openings),
    await prove(product, openings),
    await prove(single, openings[0]),
  ];
  const other = publicKey.encrypt(-6);
  const items = [
    [ranges, 0],
    [product, 1],
    [single, 2],
    [{ ...ranges, context: 'another' }, 0],
    [{ ...ranges, ciphertexts: ranges.ciphertexts.with(0, other) }, 0],
    [{ ...ranges, bounds: ranges.bounds.with(1, { min: 7, max: 8 }) }, 0],
    [{ ...product, factors: product.factors.toReversed() }, 1],
    [{ ...single, max: 999 }, 2],
    [product, 0],
  ].map(([statement, at]) => ({ statement, proof: proofs[at] }));
  expect((await findInvalid(items)).map(({ index, code }) => [index, code])).toEqual(
    range(6, 3).map((index) => [index, 'INVALID_PROOF']),
  );
});

it('takes one pair of bounds for all, and a square', async () => {
  const { ranges, product, openings } = await sample([-6, 7, 36]);
  const all = { ...ranges, bounds: { min: -6, max: 36 } };
  await verify({ ...ranges, bounds: new Array(3).fill(all.bounds) }, await prove(all, openings));
  const square = { ...product, factors: product.factors.with(1, product.factors[0]) };
  await verify(square, await prove(square, openings.with(1, openings[0])));
});

it('proves a range of over 256 values in under 1 kB, and a narrower one by its digits', async () => {
  const { single, openings } = await sample();
  const proofUpTo = (max) => prove({ ...single, min: -6, max }, openings[0]);
  const [narrow, wide, widest] = await Promise.all([249, 250, 2 ** 32].map(proofUpTo));
  expect([narrow, wide].map((proof) => proof[14])).toEqual([4, 10]);
  expect(widest.length).toBeLessThan(1000);
});

it('refuses false statements and bad input, naming the cause', async () => {
  const { ranges, product, openings } = await sample([-6, 8, -42]);
  await fails(prove(ranges, openings), 'OUT_OF_RANGE', 1);
  await fails(prove(product, openings), 'OUT_OF_RANGE');
  for (const [change, words] of [
    [{ bounds: ranges.bounds.slice(1) }, /3 ciphertexts, but bounds has 2/],
    [{ bounds: ranges.bounds.with(2, { min: 1, max: 0 }) }, /bounds\[2\]\.min must not be above/],
    [{ bounds: ranges.bounds.with(1, null) }, /bounds\[1\]/],
    [{ bounds: undefined }, /bounds/],
    [{ ciphertexts: [] }, /must not be empty/],
  ])
    await expect(prove({ ...ranges, ...change }, openings)).rejects.toThrow(words);
  await expect(prove({ ...product, factors: [product.product] }, openings)).rejects.toThrow(
    /two ciphertexts/,
  );
});

it('needs a curve, and says so for that item alone', async () => {
  const { ranges, openings } = await sample(
    undefined,
    (await generateKeys({ group: 'ffdhe2048' })).publicKey,
  );
  await fails(prove(ranges, openings), 'INVALID_KEY');
  const [good] = frozen[0].proved;
  const proof = good.proof.slice();
  proof.set(ranges.publicKey.toBytes().subarray(4, 14), 4);
  expect(await findInvalid([good, { statement: ranges, proof }])).toMatchObject([
    { index: 1, code: 'INVALID_KEY' },
  ]);
});

it('verifies the frozen proofs, as does the independent verifier', async () => {
  expect(frozen).toHaveLength(4);
  await verifyMany(frozen.flatMap(({ proved }) => proved));
  const [{ publicKey: key, ciphertexts, proved }] = frozen;
  const constraints = proved[0].statement.bounds.map(({ min, max }, value) => ({
    type: 'range',
    value,
    min: BigInt(min),
    max: BigInt(max),
  }));
  const noble = nobleAggregate({ ...key.components(), count: 3, constraints });
  const raw = Buffer.concat(ciphertexts.map((ciphertext) => key.toRaw(ciphertext)));
  expect(
    noble.faults({
      context: noble.contextOf('a sample'),
      ciphertexts: raw,
      proof: proved[0].proof.subarray(15),
    }),
  ).toEqual([]);
});

describe('a saved opening', () => {
  it.each(['elgamal', 'paillier.128', 'cl.128'])('proves again under %s', async (name) => {
    const key = name === 'elgamal' ? publicKey : (await frozenKey(name)).publicKey;
    const first = await encryptWithOpening(key, -5);
    const bytes = first.opening.toBytes();
    first.opening.dispose();
    expect(inspect(bytes).kind).toBe('opening');
    const { ciphertext, opening } = await importOpening(key, bytes);
    expect(opening.toBytes()).toEqual(bytes);
    const statement = { type: 'plaintext', publicKey: key, ciphertext, context: null };
    await verify({ ...statement, ciphertext: first.ciphertext }, await prove(statement, opening));
    await fails(importOpening(key, flipped(bytes, -20)), 'INVALID_ARGUMENT');
  });

  it('opens as it was frozen, from text too', async () => {
    for (const { publicKey: key, opening, proved } of frozen) {
      const { statement } = proved[2];
      await verify(
        statement,
        await prove(statement, (await importOpening(key, toText(opening))).opening),
      );
    }
  });

  it('opens as it was frozen under the other kinds of key', async () => {
    const samples = samplesIn(FIXTURES_V2).jsonFixture('openings.json');
    // That of `cl` has randomness that is a byte shorter than most.
    expect(samples).toHaveLength(3);
    for (const sample of samples) {
      const { opening } = await importOpening(
        await importPublicKey(sample.publicKey),
        sample.opening,
      );
      expect(toText(opening.toBytes())).toBe(sample.opening);
    }
  });

  it('is refused under another key, and if it is cut or any byte is changed', async () => {
    const [{ publicKey: key, opening }] = frozen;
    await fails(importOpening(publicKey, opening), 'KEY_MISMATCH');
    const damaged = range(opening.length).flatMap((at) => [
      flipped(opening, at),
      opening.subarray(0, at),
    ]);
    for (const bytes of damaged)
      await expect(importOpening(key, bytes)).rejects.toMatchObject({ name: 'BlindsumError' });
  });
});
