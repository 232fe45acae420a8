// Twisted ElGamal on ristretto255 against @solana/zk-sdk, live and from its recorded vectors.
import { createHash } from 'node:crypto';
import { ristretto255_hasher } from '@noble/curves/ed25519.js';
import * as sdk from '@solana/zk-sdk/node';
import {
  generateKeys,
  importPublicKey,
  importSecretKey,
  Recipients,
} from 'blindsum/twisted-elgamal';
import { describe, expect, it } from 'vitest';
import { fails, flipped, hex, range, unhex } from '../support/helpers.js';
import { describeWith, readShared } from '../support/needs.js';
import { joined, RISTRETTO255, withFixedSeed } from '../support/oracle.js';

const { group, Point, decode, encode, nonceOf, times } = RISTRETTO255;
const AMOUNTS = [0n, 1n, 65_535n, 65_536n, 2n ** 32n - 1n];

/** The same keys on both sides. */
async function madeByThem() {
  const pair = new sdk.ElGamalKeypair();
  const secretKey = await importSecretKey({ group, scalar: pair.secret().toBytes() });
  return {
    secretKey,
    publicKey: secretKey.publicKey,
    secret: pair.secret(),
    pubkey: pair.pubkey(),
  };
}

async function madeByUs() {
  const keys = await generateKeys({ group });
  const secret = sdk.ElGamalSecretKey.fromBytes(keys.secretKey.components().scalar);
  return { ...keys, secret, pubkey: sdk.ElGamalPubkey.fromSecretKey(secret) };
}

const parties = [await madeByThem(), await madeByUs(), await madeByThem()];

it('blinds with the hash of G that the SDK has', async () => {
  const H = ristretto255_hasher.deriveToCurve(
    createHash('sha3-512').update(encode(Point.BASE)).digest(),
  );
  const [{ publicKey }] = parties;
  const [P, r] = [decode(publicKey.components().point), nonceOf(0)];
  expect(publicKey.toRaw(await withFixedSeed(() => publicKey.encrypt(-9)))).toEqual(
    joined([encode(times(-9).add(times(r, H))), encode(times(r, P))]),
  );
});

describe.each([
  ['the SDK', parties[0]],
  ['blindsum', parties[1]],
])('under a key from %s', (_, { publicKey, secretKey, pubkey, secret }) => {
  const theirs = (m) => publicKey.fromRaw(pubkey.encryptU64(m).toBytes());

  it('has the same public key', async () => {
    const imported = await importPublicKey({ group, point: pubkey.toBytes() });
    expect(imported.toBytes()).toEqual(publicKey.toBytes());
    expect(sdk.ElGamalPubkey.fromBytes(publicKey.components().point).toBytes()).toEqual(
      pubkey.toBytes(),
    );
  });

  it("decrypts the SDK's ciphertexts, and unmasks those past 32 bits", async () => {
    expect(await secretKey.decryptMany(AMOUNTS.map(theirs))).toEqual(AMOUNTS);
    expect(secretKey.unmask(theirs(2n ** 64n - 1n))).toEqual(encode(times(2n ** 64n - 1n)));
  });

  it('makes ciphertexts and mixed sums that the SDK decrypts', () => {
    const mixed = publicKey.subtract(publicKey.scale(theirs(1000n), 7), publicKey.encrypt(58));
    const read = (c) => secret.decrypt(sdk.ElGamalCiphertext.fromBytes(publicKey.toRaw(c)));
    expect([publicKey.encrypt(2 ** 32 - 1), mixed].map(read)).toEqual([2n ** 32n - 1n, 6942n]);
  });

  it('refuses bytes that the SDK refuses', async () => {
    const bad = flipped(pubkey.encryptU64(1n).toBytes(), 32);
    expect(sdk.ElGamalCiphertext.fromBytes(bad)).toBeUndefined();
    await fails(() => publicKey.fromRaw(bad), 'INVALID_CIPHERTEXT');
  });
});

describe.each([
  [2, sdk.GroupedElGamalCiphertext2Handles],
  [3, sdk.GroupedElGamalCiphertext3Handles],
])('with %i handles', async (count, Grouped) => {
  const members = parties.slice(0, count);
  const all = await Recipients.of(members.map(({ publicKey }) => publicKey));
  const theirs = (m) => Grouped.encrypt(...members.map(({ pubkey }) => pubkey), m).toBytes();

  it("decrypts the SDK's ciphertexts by every handle", async () => {
    const raws = AMOUNTS.map(theirs);
    const shared = raws.map((raw) => all.fromRaw(raw));
    expect(shared.map((a) => all.toRaw(a))).toEqual(raws);
    for (const { publicKey, secretKey } of members)
      expect(
        await secretKey.decryptMany(shared.map((a) => all.ciphertextFor(a, publicKey))),
      ).toEqual(AMOUNTS);
  });

  it('makes a mixed sum that the SDK decrypts by every handle', () => {
    const sum = Grouped.fromBytes(all.toRaw(all.add(all.encrypt(70_000), all.fromRaw(theirs(5n)))));
    expect(members.map(({ secret }, place) => sum.decrypt(secret, place))).toEqual(
      range(count).fill(70_005n),
    );
  });
});

describeWith(['../shared'], 'the shared vectors', () => {
  it('give the same keys, amounts and sums', async () => {
    const { keys } = JSON.parse(readShared('vectors/twisted-elgamal-solana.json'));
    expect(keys.length).toBeGreaterThan(0);
    for (const { fromSdk, toSdk, sums, ...given } of keys) {
      const secretKey = await importSecretKey({ group, scalar: unhex(given.secretKey) });
      const key = secretKey.publicKey;
      const open = ({ ciphertext }) => key.fromRaw(unhex(ciphertext));
      expect(hex(key.components().point)).toBe(given.publicKey);
      for (const item of [...fromSdk, ...toSdk, ...sums]) {
        const amount = BigInt(item.amount);
        expect(secretKey.unmask(open(item))).toEqual(encode(times(amount)));
        if (amount < 2n ** 32n) expect(await secretKey.decrypt(open(item))).toBe(amount);
      }
      for (const { i, j, ciphertext } of sums)
        expect(hex(key.toRaw(key.add(open(fromSdk[i]), open(fromSdk[j]))))).toBe(ciphertext);
    }
  });
});
