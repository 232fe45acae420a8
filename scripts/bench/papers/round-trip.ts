// Encryption and decryption under any key, each as a check of the other.
import type { AnySecretKey } from 'blindsum';
import { checked, expectSame, race, randomBits, repeat } from '../timing.js';

/** What is timed of a key. */
export interface Cipher<Plaintext> {
  encrypt(m: Plaintext): Uint8Array | Promise<Uint8Array>;
  decrypt(c: Uint8Array): Promise<Plaintext>;
}

export type RoundTrip = Record<'encrypt' | 'decrypt', number>;

/** Of either sign, and filling `bits` bits in two's complement. */
export const signedValues = (bits: number, count: number): bigint[] =>
  repeat(count).map(() => BigInt.asIntN(bits, randomBits(bits)));

/** With the key's tables built, as they are after its first batch. */
export async function cipherOf(secretKey: AnySecretKey): Promise<Cipher<bigint>> {
  const { publicKey } = secretKey;
  await publicKey.encryptMany([1]);
  return { encrypt: (m) => publicKey.encrypt(m), decrypt: (c) => secretKey.decrypt(c) };
}

/** The timed decryptions are of the timed encryptions, which spares slow keys a second round. */
export async function roundTrip<Plaintext>(
  { encrypt, decrypt }: Cipher<Plaintext>,
  plaintexts: Plaintext[],
): Promise<RoundTrip> {
  const pairs: { m: Plaintext; c: Uint8Array }[] = [];
  const there = await race({
    encrypt: checked(plaintexts, encrypt, (c, m) => pairs.push({ m, c })),
  });
  const back = await race({
    decrypt: checked(
      pairs,
      ({ c }) => decrypt(c),
      (result, { m }) => expectSame(String(result), String(m)),
    ),
  });
  return { ...there, ...back } as RoundTrip;
}

/** The check of a key whose making was timed. */
export async function expectWorking(secretKey: AnySecretKey): Promise<void> {
  expectSame(await secretKey.decrypt(secretKey.publicKey.encrypt(-42)), -42n);
}
