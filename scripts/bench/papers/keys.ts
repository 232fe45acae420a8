// Keys of the papers' sizes. Some take minutes to find, so all are kept in .cache/keys.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSecretKey, type SecretKey } from 'blindsum';
import * as paillier from 'blindsum/paillier';
import { ROOT } from '../../run.js';
import { randomBits } from '../timing.js';
import { storedKey } from '../variants.js';

const FOLDER = join(ROOT, '.cache/keys');

export type Security = 112 | 128 | 192 | 256;

/** The bytes of a secret key. `label` stands for all that `generate` depends on. */
export async function cachedKey(
  label: (string | number)[],
  generate: () => Promise<{ secretKey: { toBytes(): Uint8Array } }>,
): Promise<Uint8Array> {
  const path = join(FOLDER, `${label.join('.')}.key`);
  if (!existsSync(path)) {
    const { secretKey } = await generate();
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(`${path}.new`, secretKey.toBytes());
    renameSync(`${path}.new`, path);
  }
  return readFileSync(path);
}

export const openStored = (label: string): Promise<SecretKey> => importSecretKey(storedKey(label));

async function paillierPrimes(security: Security): Promise<{ p: bigint; q: bigint }> {
  const secretKey =
    security === 112
      ? (await paillier.generateKeys({ security })).secretKey
      : await paillier.importSecretKey(storedKey(`paillier.${security}`));
  const { p, q } = secretKey.components();
  return { p, q };
}

/** Paillier as the papers have it, with masks r^n. Bare primes give such a key. */
export async function classicPaillier(security: Security): Promise<SecretKey> {
  return paillier.importSecretKey(await paillierPrimes(security));
}

/**
 * For Camenisch-Shoup and BCP, and for timing only: n is not of safe primes, which take up to hours
 * to find. The stored keys of those schemes have longer moduli than the papers'.
 */
export async function compositeParameters(security: Security): Promise<{ n: bigint; g: bigint }> {
  const { p, q } = await paillierPrimes(security);
  const n = p * q;
  return { n, g: randomBits(2 * n.toString(2).length) ** 2n % n ** 2n };
}
