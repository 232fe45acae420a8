// What today's code must do with a sample of key-sample.ts. The oldest have only some of its fields.
import { fromText, importPublicKey, importSecretKey, toText } from 'blindsum';
import * as pem from 'blindsum/pem';
import { expect } from 'vitest';

const WEAK = { insecure: true };
const textOf = (key) => toText(key.toBytes());

async function checkStandardForms(sample) {
  const [fromPem, fromDer] = [sample.pem, sample.der];
  for (const [half, importKey] of [
    ['secretKey', pem.importSecretKey],
    ['publicKey', pem.importPublicKey],
  ]) {
    const keys = [
      await importKey(fromPem[half], WEAK),
      await importKey(fromText(fromDer[half]), WEAK),
    ];
    expect(keys.map(textOf)).toEqual([sample[half], sample[half]]);
    expect(await pem.toPem(keys[1])).toBe(fromPem[half]);
  }
}

/** No table reaches the ends of a range, so where one decrypts they are taken away and leave 0. */
async function checkEnds({ ends, secretKey: text }, secretKey) {
  for (const end of ends) {
    const [m, ciphertext] = [BigInt(end.plaintext), fromText(end.ciphertext)];
    if (secretKey.usesTable) {
      const { publicKey } = await importSecretKey(text, { ...WEAK, modular: true });
      expect(secretKey.isZero(publicKey.subtract(ciphertext, publicKey.encrypt(m)))).toBe(true);
      continue;
    }
    const { min, max } = secretKey.publicKey.plaintextRange;
    const usual = await secretKey.decrypt(ciphertext).catch(({ code }) => code);
    expect(usual).toBe(m >= min && m <= max ? m : 'OUT_OF_RANGE');
    expect(await secretKey.decrypt(ciphertext, { modular: true })).toBe(m);
  }
}

export async function checkKeySample(sample) {
  const { working, compact = working } = sample;
  const secretKey = await importSecretKey(sample.secretKey, WEAK);
  const publicKey = await importPublicKey(fromText(sample.publicKey), WEAK);
  expect([secretKey, secretKey.publicKey, publicKey].map(textOf)).toEqual([
    sample.secretKey,
    sample.publicKey,
    sample.publicKey,
  ]);
  expect(toText(publicKey.compress(fromText(working)))).toBe(compact);
  const combined = await publicKey.combine([fromText(compact), publicKey.encrypt(3)]);
  const expected = { add: 24n, xor: 22n, multiply: 63n };
  expect(await secretKey.decrypt(combined)).toBe(expected[publicKey.operation]);
  if ('modular' in sample) expect(publicKey.modular).toBe(sample.modular);
  if (sample.raw) expect(toText(publicKey.fromRaw(fromText(sample.raw)))).toBe(working);
  if (sample.pem) await checkStandardForms(sample);
  if (sample.ends) await checkEnds(sample, secretKey);
  secretKey.dispose();
}
