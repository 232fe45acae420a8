// What the page can run. A scheme that has no line here still appears, with its defaults.
import type { Setting } from './tasks.js';

export interface Variant {
  scheme: string;
  /** Empty for the scheme's defaults. */
  name: string;
  options: object;
}

const OTHER_VARIANTS: Record<string, Record<string, object>> = {
  elgamal: { ristretto255: { group: 'ristretto255' }, modp: { group: 'modp' } },
  'twisted-elgamal': { ristretto255: { group: 'ristretto255' } },
  paillier: {
    classic: { variant: 'classic' },
    subgroup: { variant: 'subgroup' },
    's = 2': { s: 2 },
  },
  'joye-libert': { unbalanced: { shape: 'unbalanced' }, multiprime: { shape: 'multiprime' } },
  bcp: { short: { exponents: 'short' } },
  cl: { compact: { compact: true }, 'hsm-2k': { variant: 'hsm-2k' }, basic: { variant: 'basic' } },
};

const NEED_SAFE_PRIMES = ['camenisch-shoup', 'bcp'];

export const isSlowToKey = (scheme: string): boolean => NEED_SAFE_PRIMES.includes(scheme);

/** The defaults come first. */
export function variantsOf(scheme: string): Variant[] {
  return Object.entries({ '': {}, ...OTHER_VARIANTS[scheme] }).map(([name, options]) => ({
    scheme,
    name,
    options,
  }));
}

export const settingOf = ({ scheme, options }: Variant, security: number): Setting => ({
  scheme,
  options: { security, ...options },
});
