// ElGamal's batches, as both Node and Chromium time them.
import type { SecretKey } from 'blindsum';
import { checked, type Entrant, expectSame, repeat } from '../timing.js';

/** It needs no table, so the plaintext may have any size. */
export function expectPlaintext(
  key: SecretKey,
  c: Uint8Array | undefined,
  m: bigint | undefined,
): void {
  const { publicKey } = key;
  const expected = m !== undefined && publicKey.scale(publicKey.encrypt(1), m);
  expectSame(c && expected && key.isZero(publicKey.subtract(c, expected)), true);
}

export function encrypting(key: SecretKey, batch: bigint[], samples: number): Entrant {
  return checked(
    repeat(samples),
    () => key.publicKey.encryptMany(batch),
    (list) => expectPlaintext(key, list.at(-1), batch.at(-1)),
    batch.length,
  );
}

export function adding(key: SecretKey, ciphertexts: Uint8Array[], values: bigint[]): Entrant {
  const total = values.reduce((sum, m) => sum + m);
  return checked(
    repeat(21),
    () => key.publicKey.sum(ciphertexts),
    (c) => expectPlaintext(key, c, total),
  );
}
