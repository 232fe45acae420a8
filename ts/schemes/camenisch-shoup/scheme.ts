// The additive part of Camenisch and Shoup's scheme: ElGamal modulo n² (residue/composite-elgamal.ts)
// with g among the 2n-th powers, x about as long as n² and r as long as n.
//
// It is IND-CPA secure if composite residuosity is hard to decide.
import { type CompositeOptions, compositeElGamal } from '../residue/composite-elgamal.js';

/** The options of `generateKeys`. */
export type KeyOptions = CompositeOptions;

export const { generateKeys, importPublicKey, importSecretKey } = compositeElGamal<KeyOptions>({
  name: 'camenisch-shoup',
  id: 7,
  options: [],
  generatorExponent: (n) => n,
  lengths: ({ bits }) => ({ secretBits: 2 * bits - 2, nonceBits: bits - 2 }),
});
