// Keys of the papers' sizes. Some take minutes to find, so all are kept in .cache/keys.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSecretKey, type SecretKey } from 'blindsum';
import * as paillier from 'blindsum/paillier';
import { ROOT } from '../../run.js';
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

/** Paillier as the papers have it, with masks r^n. Bare primes give such a key. */
export async function classicPaillier(security: Security): Promise<SecretKey> {
  if (security === 112)
    return (await paillier.generateKeys({ security, variant: 'classic' })).secretKey;
  const { p, q } = (await paillier.importSecretKey(storedKey(`paillier.${security}`))).components();
  return paillier.importSecretKey({ p, q });
}
