// The one DLEQ for groups of unknown order, in each group.
import * as cl from 'blindsum/cl';
import * as paillier from 'blindsum/paillier';
import { expect, it } from 'vitest';
import { withWorkspace } from '../../dist/bignum/workspace.js';
import { classGroupDleq } from '../../dist/proofs/cl/dleq.js';
import { paillierDleq } from '../../dist/proofs/paillier/dleq.js';
import { PaillierGroup } from '../../dist/proofs/paillier/group.js';
import { Activity } from '../../dist/runtime/activity.js';
import { ClPublicKey } from '../../dist/schemes/cl/public-key.js';
import { flipped } from '../support/helpers.js';
import { toBigEndian } from '../support/oracle.js';

const X = 1001n;
const hash = new Uint8Array(32);

/** `pair(k, x)` is the pair of a base number k and its x-th power. */
function checkLaws(dleq, workspace, pair) {
  return Activity.run({}, async (activity) => {
    const part = { activity };
    const secret = { workspace, bytes: toBigEndian(X, 2) };
    const statement = { hash, pairs: [await pair(2n, X, activity), await pair(3n, X, activity)] };
    const proof = await dleq.prove(statement, secret, part);
    expect(proof).toHaveLength(dleq.proofBytes);
    expect(await dleq.verify(statement, proof, part)).toBe(true);
    expect(await dleq.verify({ ...statement, hash: flipped(hash, 0) }, proof, part)).toBe(false);

    const blank = proof.map(() => 0);
    const full = proof.map(() => 255);
    for (const bad of [blank, full, proof.subarray(1), flipped(proof, proof.length - 1)])
      expect(await dleq.verify(statement, bad, part)).toBe(false);

    const unequal = { hash, pairs: [statement.pairs[0], await pair(3n, X + 1n, activity)] };
    expect(await dleq.verify(unequal, await dleq.prove(unequal, secret, part), part)).toBe(false);
  });
}

it("holds only for equal logarithms among Paillier's squares", async () => {
  const { publicKey } = await paillier.generateKeys({ bits: 768, insecure: true });
  const modulus = publicKey.components().n ** 2n;
  const pair = (k, x) => [k ** 2n, k ** (2n * x) % modulus].map((value) => toBigEndian(value, 192));
  await PaillierGroup.with(publicKey, (group) =>
    checkLaws(paillierDleq(group), group.workspace, pair),
  );
});

it('holds only for equal logarithms in a class group', async () => {
  const { publicKey } = await cl.generateKeys({ bits: 128, q: 65_537, insecure: true });
  const { parameterSet } = ClPublicKey.backendOf(publicKey);
  const pair = (k, x, activity) =>
    Promise.all(
      [k, k * x].map((e) =>
        parameterSet.group.multiExpAsync([[parameterSet.components.g, e]], activity),
      ),
    );
  await withWorkspace((workspace) => checkLaws(classGroupDleq(parameterSet, 16), workspace, pair));
});
