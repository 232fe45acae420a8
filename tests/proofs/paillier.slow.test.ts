import { encryptWithOpening, findInvalid, prove } from 'blindsum/proofs';
import { expect, it } from 'vitest';
import { flipped } from '../support/helpers.js';
import { frozenKey } from '../support/keys.js';

it.each([
  ['paillier.128', { type: 'set', values: [-1, 1] }, 2 * (16 + 384)],
  ['paillier.128', { type: 'decryption', plaintext: -1 }, 8 * (2 + 384) + 8 * 384],
  ['paillier.192', { type: 'plaintext' }, 24 + 2 * 960],
])(
  'a key of full size, %s, proves %j with a challenge of its strength',
  async (label, claim, bytes) => {
    const secretKey = await frozenKey(label);
    const { publicKey } = secretKey;
    const { ciphertext, opening } = await encryptWithOpening(publicKey, -1);
    const statement = { ...claim, publicKey, ciphertext, context: label };
    const proof = await prove(statement, claim.type === 'decryption' ? secretKey : opening);
    expect(proof).toHaveLength(15 + bytes);
    const faults = await findInvalid(
      [proof, flipped(proof, 15)].map((one) => ({ statement, proof: one })),
    );
    expect(faults.map(({ index }) => index)).toEqual([1]);
  },
);
