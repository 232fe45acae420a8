// The six variants. All encrypt and decrypt as wasm/schemes/cl/cl.h says, and differ only in this.
//
// CL-HSM (Bouvier, Castagnos, Imbert and Laguillaumie) is IND-CPA secure if hard subgroup membership
// holds: powers of g cannot be told from their products with the easy subgroup. The other four
// (Castagnos and Laguillaumie, with the conductors of Das, Jacobson and Scheidler) rest on the
// decisional Diffie-Hellman problem.

/** A variant's number in keys is its place here. */
export const VARIANT_NAMES = [
  'hsm-qk',
  'hsm-2k',
  'basic',
  'variant',
  'basic-plus',
  'variant-plus',
] as const;

/** The six schemes. docs/concepts/class-groups.md compares them. */
export type VariantName = (typeof VARIANT_NAMES)[number];

export interface Variant {
  /** The options of `generateKeys` that the variant takes, beside the size. */
  options: readonly string[];
  /** Whether g, the key and half of a ciphertext are in the maximal order. Default: as asked. */
  compact?: boolean;
  /** Whether the easy subgroup's forms must be reduced as they stand, which may lengthen K. */
  needsReducedForms?: boolean;
  /** Whether the order of g is a multiple of the modulus, which lengthens the exponents. */
  spansEasySubgroup?: boolean;
  /** The hard problem that it rests on, which decides how g is chosen. */
  assumption: 'hsm' | 'ddh';
}

const ddh = (compact: boolean, needsReducedForms: boolean): Variant => ({
  options: ['seed', 'compact', 'primes', 'primeBits', 't', 'crt', 'exponents'],
  compact,
  needsReducedForms,
  spansEasySubgroup: !compact,
  assumption: 'ddh',
});

export const VARIANTS: Record<VariantName, Variant> = {
  'hsm-qk': { options: ['seed', 'compact', 'q', 'k'], assumption: 'hsm' },
  'hsm-2k': { options: ['compact', 'k'], assumption: 'hsm' },
  basic: ddh(false, true),
  variant: ddh(true, true),
  'basic-plus': ddh(false, false),
  'variant-plus': ddh(true, false),
};
