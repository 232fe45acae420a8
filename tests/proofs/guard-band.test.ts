// Proofs keep to a key's guard band, and do not depend on whether the key is imported as modular.
import * as elgamal from 'blindsum/elgamal';
import * as paillier from 'blindsum/paillier';
import { encryptWithOpening, prove, verify, verifyMany } from 'blindsum/proofs';
import * as twisted from 'blindsum/twisted-elgamal';
import { describe, expect, it } from 'vitest';
import { fails } from '../support/helpers.js';

const WEAK = { insecure: true };
const context = 'the totals';

describe.each([
  ['elgamal', elgamal, {}, {}],
  ['twisted-elgamal', twisted, {}, {}],
  ['paillier', paillier, { bits: 512, ...WEAK }, WEAK],
])('%s', async (_, scheme, size, allowed) => {
  const guarded = await scheme.generateKeys(size);
  const secretKey = await scheme.importSecretKey(guarded.secretKey.toBytes(), {
    ...allowed,
    modular: true,
  });
  const modular = { secretKey, publicKey: secretKey.publicKey };
  const both = [guarded, modular];

  it('has a proof of decryption for an overflowed total only under a modular key', async () => {
    const { publicKey } = guarded;
    const { max } = publicKey.plaintextRange;
    const ciphertext = publicKey.add(publicKey.encrypt(max), publicKey.encrypt(1));
    const overflowed = { type: 'decryption', publicKey, ciphertext, plaintext: max + 1n, context };
    const residue = { ...overflowed, publicKey: modular.publicKey };
    for (const { secretKey } of both) {
      await fails(prove(overflowed, secretKey), 'OUT_OF_RANGE');
      await fails(prove({ ...overflowed, plaintext: -max }, secretKey), 'OUT_OF_RANGE');
      const proof = await prove(residue, secretKey);
      await verify(residue, proof);
      await fails(verify(overflowed, proof), 'OUT_OF_RANGE');
    }
  });

  it('makes proofs that hold under the same key, modular or not', async () => {
    expect(modular.publicKey.toBytes()).not.toEqual(guarded.publicKey.toBytes());
    const { ciphertext, opening } = await encryptWithOpening(modular.publicKey, -7);
    const items = [];
    for (const [claim, witness] of [
      [{ type: 'plaintext' }, opening],
      [{ type: 'set', values: [-7, 1] }, opening],
      [{ type: 'decryption', plaintext: -7 }, modular.secretKey],
    ]) {
      const statements = both.map(({ publicKey }) => ({
        ...claim,
        publicKey,
        ciphertext,
        context,
      }));
      for (const proved of statements) {
        const proof = await prove(proved, witness);
        items.push(...statements.map((statement) => ({ statement, proof })));
      }
    }
    await verifyMany(items);
  });
});
