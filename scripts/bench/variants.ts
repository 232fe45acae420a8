// Every scheme of the list, in each of its variants, at 128-bit security.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { schemes } from 'blindsum';
import { ROOT } from '../run.js';

export interface Variant {
  label: string;
  scheme: string;
  /** Of `generateKeys`. */
  options: object;
}

/** The variants beside each scheme's default one, by label. */
const OTHERS: Record<string, Record<string, object>> = {
  elgamal: {
    'elgamal-ristretto255': { group: 'ristretto255' },
    'elgamal-modp': { group: 'modp' },
  },
  paillier: {
    'paillier-classic': { variant: 'classic' },
    'paillier-subgroup': { variant: 'subgroup' },
    'damgard-jurik': { s: 2 },
  },
  'joye-libert': {
    'joye-libert-unbalanced': { shape: 'unbalanced' },
    'joye-libert-multiprime': { shape: 'multiprime' },
  },
  bcp: { 'bcp-short': { exponents: 'short' } },
  cl: {
    'cl-compact': { compact: true },
    'cl-2k': { variant: 'hsm-2k' },
    'cl-basic': { variant: 'basic' },
    'cl-basic-plus': { variant: 'basic-plus' },
    'cl-variant': { variant: 'variant' },
    'cl-variant-plus': { variant: 'variant-plus' },
  },
  'twisted-elgamal': { 'twisted-elgamal-ristretto255': { group: 'ristretto255' } },
};

/** Their search for safe primes may take a minute, so they run under the tests' stored keys. */
export const SLOW_KEYS = ['camenisch-shoup', 'bcp'];

export const VARIANTS: Variant[] = schemes.flatMap(({ name }) =>
  Object.entries({ [name]: {}, ...OTHERS[name] }).map(([label, options]) => ({
    label,
    scheme: name,
    options,
  })),
);

/** The secret key of a label such as `cl.128`. */
export function storedKey(label: string): string {
  const path = join(ROOT, `tests/fixtures/v1/keys/${label}.json`);
  return JSON.parse(readFileSync(path, 'utf8')).secretKey;
}
