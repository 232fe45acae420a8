import { generateKeys, importPublicKey } from 'blindsum/paillier';
import {
  ciphertextFromBigInt,
  ciphertextToBigInt,
  exportBigintPublicKey,
  exportBigintSecretKey,
  importBigintPublicKey,
  importBigintSecretKey,
} from 'blindsum/paillier/interop';
import { generateRandomKeysSync, PrivateKey, PublicKey } from 'paillier-bigint';
import { describe, expect, it } from 'vitest';
import { fails } from '../support/helpers.js';
import { describeWith, readShared } from '../support/needs.js';

const UNSIGNED = { signed: false };

describeWith(['../shared'], "paillier-bigint's vectors", () => {
  it.each([0, 1, 2])('key %i decrypts, and computes the same ciphertexts', async (place) => {
    const { n, g, p, q, lambda, cases, ops } = JSON.parse(
      readShared('vectors/paillier-bigint.json'),
      (_, value) => (typeof value === 'string' && /^-?\d+$/.test(value) ? BigInt(value) : value),
    ).keys[place];
    const secretKey = await importBigintSecretKey({ lambda, publicKey: { n, g } });
    expect(secretKey.components()).toEqual({ n, g, s: 1, p, q });
    const publicKey = await importBigintPublicKey({ n, g }, { modular: true });
    const cs = cases.map(({ c }) => ciphertextFromBigInt(publicKey, c));
    expect(await secretKey.decryptMany(cs, UNSIGNED)).toEqual(cases.map(({ m }) => m));

    for (const { i, j, k, addition, plaintextAddition, multiply } of ops) {
      // Past n/2 we count k as k - n, which gives another ciphertext of the same plaintext.
      const signed = k > n / 2n ? k - n : k;
      for (const [ours, { c, m }, isSame] of [
        [publicKey.add(cs[i], cs[j]), addition, true],
        [publicKey.addPlain(cs[i], signed), plaintextAddition, signed >= 0n],
        [publicKey.scale(cs[i], k), multiply, signed === k],
      ]) {
        expect(await secretKey.decrypt(ours, UNSIGNED)).toBe(m);
        if (isSame) expect(ciphertextToBigInt(publicKey, ours)).toBe(c);
      }
    }
  });
});

async function toPeer(secretKey) {
  const { lambda, mu, publicKey, p, q } = await exportBigintSecretKey(secretKey);
  return new PrivateKey(lambda, mu, new PublicKey(publicKey.n, publicKey.g), p, q);
}

async function exchange(publicKey, secretKey, privateKey) {
  const peer = privateKey.publicKey;
  const ours = ciphertextToBigInt(publicKey, publicKey.encrypt(-50));
  expect(privateKey.decrypt(ours)).toBe(peer.n - 50n);
  const theirs = ciphertextFromBigInt(publicKey, peer.addition(ours, peer.encrypt(8n)));
  expect(await secretKey.decrypt(theirs)).toBe(-42n);
  expect(privateKey.decrypt(ciphertextToBigInt(publicKey, publicKey.scale(theirs, -2)))).toBe(84n);
}

describe('with paillier-bigint', () => {
  it.each([
    ['a random g', false],
    ['the simple variant', true],
  ])('takes a key with %s, and gives it back', async (_, isSimple) => {
    const theirs = generateRandomKeysSync(2048, isSimple);
    const publicKey = await importBigintPublicKey(theirs.publicKey);
    const secretKey = await importBigintSecretKey(theirs.privateKey);
    await exchange(publicKey, secretKey, theirs.privateKey);
    await exchange(publicKey, secretKey, await toPeer(secretKey));
    const { n, g } = theirs.publicKey;
    await exchange(
      await importPublicKey(isSimple ? { n } : { n, g }),
      secretKey,
      theirs.privateKey,
    );
  });

  it('passes every residue under a modular key, and refuses the guard band under another', async () => {
    const { privateKey, publicKey: peer } = generateRandomKeysSync(2048, true);
    const guarded = await importBigintSecretKey(privateKey);
    const modular = await importBigintSecretKey(privateKey, { modular: true });
    const m = peer.n / 2n;
    const theirs = ciphertextFromBigInt(guarded.publicKey, peer.encrypt(m));
    await fails(guarded.decrypt(theirs), 'OUT_OF_RANGE');
    expect([await guarded.decrypt(theirs, UNSIGNED), await modular.decrypt(theirs)]).toEqual([
      m,
      m,
    ]);
    const ours = modular.publicKey.encrypt(m);
    expect(privateKey.decrypt(ciphertextToBigInt(modular.publicKey, ours))).toBe(m);
  });

  it.each([{}, { variant: 'classic', bits: 2050 }])('gives it our key of %o', async (options) => {
    const { publicKey, secretKey } = await generateKeys(options);
    const privateKey = await toPeer(secretKey);
    expect(privateKey.publicKey).toMatchObject(exportBigintPublicKey(publicKey));
    await exchange(publicKey, secretKey, privateKey);
    await exchange(publicKey, await importBigintSecretKey(privateKey), privateKey);
  });
});
