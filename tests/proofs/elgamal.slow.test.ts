// Proofs and shared keys in the groups modulo a prime, on the scalar build, and at their limits.
import { encryptWithOpening, findInvalid, prove } from 'blindsum/proofs';
import { expect, it } from 'vitest';
import { flipped, inFreshNode, range } from '../support/helpers.js';
import { sampleStatements } from '../support/statements.js';
import { makeKey } from '../support/trustees.js';

it.each([
  ['ffdhe2048', ['secret-key', 'plaintext', 'set', 'range', 'sum', 'equal', 'decryption']],
  ['ffdhe3072', ['set']],
  ['ffdhe8192', ['secret-key']],
])('proves in %s', async (group, types) => {
  const samples = await sampleStatements(group);
  const items = [];
  for (const { statement, witness } of types.map((type) => samples[type])) {
    const proof = await prove(statement, witness);
    items.push({ statement, proof }, { statement, proof: flipped(proof, -1) });
  }
  expect((await findInvalid(items)).map(({ index }) => index)).toEqual(
    types.map((_, at) => 2 * at + 1),
  );
});

it.each([
  [2, 3, 'ffdhe2048'],
  [17, 24, 'secp256k1'],
])('shares a key %i of %i in %s', async (threshold, count, group) => {
  const { key, trustees } = await makeKey(threshold, count, { group });
  const list = range(2, -1).map((m) => key.publicKey.encrypt(m));
  const shares = await Promise.all(
    trustees.slice(-threshold).map((one) => one.decryptionShare(key, list)),
  );
  expect(await key.combine(list, shares)).toEqual([-1n, 0n]);
});

it('checks the same record on the scalar build', async () => {
  const totals = await inFreshNode(`
    import { readFileSync } from 'node:fs';
    import { configure } from 'blindsum';
    import { verifyElection } from 'blindsum/voting';
    configure({ simd: false });
    const { results } = await verifyElection(readFileSync('tests/fixtures/v1/election.jsonl'));
    console.log(JSON.stringify(results[2].totals));`);
  expect(totals).toEqual([20, 292]);
});

it('checks one statement of more points than a slice, and the longest sum', async () => {
  const { key, trustees } = await makeKey(1, 1);
  const { publicKey } = key;
  const list = await publicKey.encryptMany(range(2100));
  const share = await trustees[0].decryptionShare(key, list);
  expect(await key.combine(list, [share])).toEqual(range(2100).map(BigInt));

  const { ciphertext, opening } = await encryptWithOpening(publicKey, 2);
  const ciphertexts = range(16_384).fill(ciphertext);
  const statement = { type: 'sum', publicKey, ciphertexts, min: 0, max: 32_768, context: null };
  expect(
    await findInvalid([{ statement, proof: await prove(statement, range(16_384).fill(opening)) }]),
  ).toEqual([]);
});
