// Keys of every scheme: small new ones for the laws, and frozen ones of full size, which are slow to make.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSecretKey, schemes } from 'blindsum';
import { optionsOf } from '../../dist/schemes/list.js';
import { ROOT } from './helpers.js';

export const SMALL = { bits: 768, insecure: true };

/** The schemes whose keys have no `bits`. */
export const ON_CURVES = schemes
  .map(({ name }) => name)
  .filter((name) => !optionsOf(name).includes('bits'));

const VARIANTS = {
  elgamal: [{}, { group: 'ristretto255' }, { group: 'modp', security: 112 }],
  'twisted-elgamal': [{}, { group: 'ristretto255' }],
  paillier: [
    {},
    { variant: 'classic' },
    { variant: 'subgroup' },
    { s: 2 },
    { s: 3, variant: 'subgroup' },
  ],
  'joye-libert': [{}, { shape: 'unbalanced', messageBits: 33 }, { shape: 'multiprime', slots: 3 }],
  bcp: [{}, { exponents: 'short' }],
  cl: [
    { q: 2 ** 31 - 1 },
    { q: 65_537, k: 2, compact: true },
    { variant: 'hsm-2k', k: 24, bits: 256 },
    { variant: 'hsm-2k', k: 24, bits: 256, compact: true },
    { variant: 'basic', primeBits: 24 },
    { variant: 'variant', primes: 2, primeBits: 12, crt: 'product' },
    { variant: 'basic-plus', primes: [257], t: 9, exponents: 'short' },
    { variant: 'variant-plus', primes: [1009, 1013], t: 2 },
  ],
};

export const load = (name) => schemes.find((scheme) => scheme.name === name).load();

/** Options that make keys quickly. */
export function quickly(name, options = {}) {
  if (ON_CURVES.includes(name)) return {};
  if (name === 'cl') return { bits: 128, insecure: true };
  // The primes of a multiprime key are short, and each needs room for a guard band.
  if (options.shape === 'multiprime' && !options.modular) return { bits: 1536, insecure: true };
  return name === 'elgamal-multiplicative' ? { security: 112 } : SMALL;
}

export const smallKeys = async (name, options = {}) =>
  (await load(name)).generateKeys({ ...quickly(name, options), ...options });

/** Every scheme in the list, in each of its variants. */
export const EVERY_VARIANT = schemes.flatMap(({ name }) =>
  (VARIANTS[name] ?? [{}]).map((options) => ({
    name,
    options,
    label: `${name} ${JSON.stringify(options)}`,
  })),
);

const FROZEN = join(ROOT, 'tests/fixtures/v1/keys');

export const frozenLabels = (security) =>
  readdirSync(FROZEN)
    .filter((name) => name.endsWith(`.${security}.json`))
    .map((name) => name.replace('.json', ''));

export const readFrozen = (label) =>
  JSON.parse(readFileSync(join(FROZEN, `${label}.json`), 'utf8'));
export const frozenKey = (label) => importSecretKey(readFrozen(label).secretKey);
