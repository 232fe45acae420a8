// paillier-bigint under our own key, at its fastest: with g = n + 1, and with the primes for its CRT.
import type { PaillierSecretKey } from 'blindsum/paillier';
import { exportBigintSecretKey } from 'blindsum/paillier/interop';
import { generateRandomKeysSync, PrivateKey, PublicKey } from 'paillier-bigint';
import {
  checked,
  type Entrant,
  expectSame,
  repeat,
  sized,
  uniformValues,
  withoutWarmUp,
} from '../timing.js';

/** Each of its keys takes seconds. */
export const PEER_KEYS = 3;

export async function asPeerKey(secretKey: PaillierSecretKey): Promise<PrivateKey> {
  const { lambda, mu, publicKey, p, q } = await exportBigintSecretKey(secretKey);
  return new PrivateKey(lambda, mu, new PublicKey(publicKey.n, publicKey.g), p, q);
}

export function peerDecrypt(key: PrivateKey): Entrant {
  const pairs = uniformValues(32, sized(5, 1), false).map((m) => ({
    m,
    c: key.publicKey.encrypt(m),
  }));
  return checked(
    [...pairs, ...pairs, ...pairs],
    ({ c }) => key.decrypt(c),
    (result, { m }) => expectSame(result, m),
  );
}

/** Its synchronous form, which starts no workers. */
export function peerKeygen(bits: number): Entrant {
  const keygen = checked(
    repeat(PEER_KEYS),
    () => generateRandomKeysSync(bits, true),
    ({ publicKey }) => expectSame(publicKey.bitLength, bits),
  );
  return withoutWarmUp(keygen);
}
