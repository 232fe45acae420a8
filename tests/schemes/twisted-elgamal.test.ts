// What is particular to twisted ElGamal. The laws of all schemes cover the rest.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromText, inspect } from 'blindsum';
import * as plain from 'blindsum/elgamal';
import { encryptWithOpening, prove, verify } from 'blindsum/proofs';
import {
  generateKeys,
  importPublicKey,
  importSecretKey,
  Recipients,
} from 'blindsum/twisted-elgamal';
import { describe, expect, it } from 'vitest';
import { fails, flipped, ROOT, range } from '../support/helpers.js';
import {
  decode,
  encode,
  fromBigEndian,
  joined,
  nonceOf,
  ORDER,
  Point,
  times,
  toBigEndian,
  withFixedSeed,
} from '../support/oracle.js';
import { sampleStatements } from '../support/statements.js';

const H = decode(
  joined([Uint8Array.of(2), createHash('sha256').update(encode(Point.BASE, false)).digest()]),
);
const pairs = await Promise.all(range(3).map(() => generateKeys({ modular: true })));
const keys = pairs.map(({ publicKey }) => publicKey);
const [{ publicKey, secretKey }] = pairs;

it('derives the public key H/s', async () => {
  for (const s of [1n, 2n, ORDER - 1n, fromBigEndian(secretKey.components().scalar)]) {
    const key = await importSecretKey({ group: 'secp256k1', scalar: toBigEndian(s) });
    expect(key.publicKey.components().point).toEqual(encode(times(Point.Fn.inv(s), H)));
  }
  for (const s of [0n, ORDER])
    await fails(importSecretKey({ group: 'secp256k1', scalar: toBigEndian(s) }), 'INVALID_KEY');
});

it('encrypts to m·G + r·H and then r·P, singly and in a batch', async () => {
  const P = decode(publicKey.components().point);
  const raw = (m, r) => joined([encode(times(m).add(times(r, H))), encode(times(r, P))]);
  const ms = [0n, -7n, 2n ** 200n, ...range(37).map(BigInt)];
  const [one, many] = await withFixedSeed(async () => [
    publicKey.encrypt(9),
    await publicKey.encryptMany(ms),
  ]);
  expect(publicKey.toRaw(one)).toEqual(raw(9n, nonceOf(0)));
  expect(many.map((c) => publicKey.toRaw(c))).toEqual(ms.map((m, i) => raw(m, nonceOf(i))));
  expect(await secretKey.decrypt(publicKey.fromRaw(raw(-123_456n, 99n)))).toBe(-123_456n);
});

it('is never taken for plain ElGamal, and has no group modulo a prime', async () => {
  const twin = await plain.importPublicKey(publicKey.components());
  await fails(secretKey.decrypt(twin.encrypt(1)), 'KEY_MISMATCH');
  await fails(importPublicKey(twin.toBytes()), 'INVALID_KEY');
  await fails(plain.importSecretKey(secretKey.toBytes()), 'INVALID_KEY');
  await fails(generateKeys({ group: 'modp' }), 'INVALID_ARGUMENT');
});

describe('proofs', async () => {
  it.each(Object.entries(await sampleStatements('secp256k1', pairs)))(
    '%s',
    async (_, { statement, witness }) => {
      const proof = await prove(statement, witness);
      await verify(statement, proof);
      await fails(verify({ ...statement, context: 'other' }, proof), 'INVALID_PROOF');
      await fails(verify(statement, flipped(proof, -1)), 'INVALID_PROOF');
      if (!statement.ciphertext) return;
      const ciphertext = publicKey.addPlain(statement.ciphertext, 1);
      await fails(verify({ ...statement, ciphertext }, proof), 'INVALID_PROOF');
    },
  );

  it('cuts a long range into digits', async () => {
    const { ciphertext, opening } = await encryptWithOpening(publicKey, 777);
    expect(await secretKey.decrypt(ciphertext)).toBe(777n);
    const statement = { type: 'range', publicKey, ciphertext, min: 0, max: 1000, context: null };
    await verify(statement, await prove(statement, opening));
  });

  it('shows equality with plain ElGamal, in either order', async () => {
    const both = [pairs[0], await plain.generateKeys()];
    for (const order of [both, both.toReversed()]) {
      const { statement, witness } = (await sampleStatements('secp256k1', order)).equal;
      await verify(statement, await prove(statement, witness));
    }
  });
});

describe('Recipients', async () => {
  const all = await Recipients.of(keys);
  const opens = async (shared, value) => {
    for (const pair of pairs)
      expect(await pair.secretKey.decrypt(all.ciphertextFor(shared, pair.publicKey))).toBe(value);
  };

  it('writes one commitment, and a handle for each key', () => {
    const raw = all.toRaw(all.encrypt(5));
    const [C, ...handles] = range(4).map((i) => decode(raw.subarray(33 * i, 33 * i + 33)));
    expect(raw).toHaveLength(4 * 33);
    for (const [i, D] of handles.entries()) {
      const s = fromBigEndian(pairs[i].secretKey.components().scalar);
      expect(encode(C.subtract(times(s, D)))).toEqual(encode(times(5)));
    }
  });

  it('computes in every form', async () => {
    const [a, b] = [all.encrypt(20), all.compress(all.encrypt(-3))];
    await opens(all.add(a, b), 17n);
    await opens(all.subtract(a, b), 23n);
    await opens(all.negate(b), 3n);
    await opens(all.addPlain(b, 4), 1n);
    await opens(all.scale(b, -5), 15n);
    await opens(all.rerandomize(b), -3n);
    expect(all.toRaw(all.rerandomize(a))).not.toEqual(all.toRaw(a));
    expect(all.fromRaw(all.toRaw(a))).toEqual(a);
    expect(inspect(b)).toMatchObject({
      scheme: 'twisted-elgamal',
      fingerprint: all.fingerprint,
      compressed: true,
    });
  });

  it('encrypts and adds across pages', async () => {
    const ms = range(2200);
    const list = await all.encryptMany(ms);
    expect(new Set(list.map((c) => c.subarray(-33).join())).size).toBe(ms.length);
    await opens(await all.sum(list), BigInt(1100 * 2199));
    await opens(
      await all.dot(
        list,
        ms.map((m) => (m === 2199 ? -2 : +(m === 7))),
      ),
      -4391n,
    );
    await opens(await all.sum([]), 0n);
    await fails(all.sum([...list, flipped(list[0], -1)]), 'INVALID_CIPHERTEXT', 2200);
  });

  it('is the key itself when there is one', async () => {
    expect(await secretKey.decrypt((await Recipients.of([publicKey])).encrypt(4))).toBe(4n);
  });

  it('refuses bad keys, ciphertexts and plaintexts', async () => {
    const a = all.encrypt(1);
    await fails(Recipients.of([]), 'INVALID_ARGUMENT');
    await fails(Recipients.of(range(65).fill(publicKey)), 'LIMIT_EXCEEDED');
    await fails(Recipients.of([publicKey, secretKey]), 'INVALID_ARGUMENT', 1);
    await fails(
      Recipients.of([publicKey, (await plain.generateKeys()).publicKey]),
      'INVALID_KEY',
      1,
    );
    const reordered = await Recipients.of(keys.toReversed());
    await fails(() => reordered.validate(a), 'KEY_MISMATCH');
    await fails(() => publicKey.validate(a), 'KEY_MISMATCH');
    await fails(async () => all.ciphertextFor(a, (await generateKeys()).publicKey), 'KEY_MISMATCH');
    for (const bad of [a.subarray(0, -1), flipped(a, 20), flipped(a, -1), flipped(a, 14, 2), 'a'])
      await fails(() => all.add(a, bad), 'INVALID_CIPHERTEXT');
    await fails(() => all.fromRaw(publicKey.toRaw(publicKey.encrypt(1))), 'INVALID_CIPHERTEXT');
    await fails(all.encryptMany([1, 0.5]), 'INVALID_ARGUMENT', 1);
    await fails(all.dot([a], []), 'INVALID_ARGUMENT');
    await fails(all.encryptMany([1], { signal: AbortSignal.abort() }), 'ABORTED');
  });

  it('opens a frozen ciphertext', async () => {
    const frozen = JSON.parse(
      readFileSync(join(ROOT, 'tests/fixtures/v1/recipients.json'), 'utf8'),
    );
    const secrets = await Promise.all(frozen.secretKeys.map((key) => importSecretKey(key)));
    const both = await Recipients.of(secrets.map((key) => key.publicKey));
    for (const key of secrets) {
      const own = both.ciphertextFor(fromText(frozen.ciphertext), key.publicKey);
      expect(await key.decrypt(own)).toBe(BigInt(frozen.plaintext));
    }
  });
});
