/**
 * Bresson-Catalano-Pointcheval: `blindsum/bcp`.
 *
 * ElGamal modulo n² (residue/composite-elgamal.ts) with g any square. The primes of n would be a
 * master key, and are wiped.
 *
 * It is IND-CPA secure if the decisional Diffie-Hellman problem is hard among the squares modulo n²;
 * with short exponents, if it stays hard for those.
 *
 * @module
 */
import { asChoice } from '../runtime/arguments.js';
import { type CompositeOptions, compositeElGamal } from './residue/composite-elgamal.js';

export type {
  CompositePublicKey,
  CompositeSecretKey,
  PublicComponents,
  SecretComponents,
} from './residue/composite-elgamal.js';

/** The options of `generateKeys`. */
export interface KeyOptions extends CompositeOptions {
  /** The length of exponents: that of n², or twice the security level. Default: `'full'`. */
  exponents?: 'full' | 'short' | undefined;
}

export const { generateKeys, importPublicKey, importSecretKey } = compositeElGamal<KeyOptions>({
  name: 'bcp',
  id: 8,
  options: ['exponents'],
  generatorExponent: () => 1,
  lengths({ bits, security }, { exponents = 'full' }) {
    const length =
      asChoice(exponents, 'exponents', ['full', 'short']) === 'full' ? 2 * bits - 2 : 2 * security;
    return { secretBits: length, nonceBits: length };
  },
});
