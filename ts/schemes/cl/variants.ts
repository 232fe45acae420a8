// The six variants. All encrypt and decrypt as wasm/schemes/cl/cl.h says, and differ only in this.
//
// CL-HSM (Bouvier, Castagnos, Imbert and Laguillaumie) is IND-CPA secure if hard subgroup membership
// holds: powers of g cannot be told from their products with the easy subgroup. The other four
// (Castagnos and Laguillaumie, with the conductors of Das, Jacobson and Scheidler) rest on the
// decisional Diffie-Hellman problem.
import type { Form, Term } from '../../classgroup/forms.js';
import type { Activity } from '../../runtime/activity.js';
import type { Orders } from './orders.js';

/** A variant's number in keys is its place here. */
export const VARIANT_NAMES = [
  'hsm-qk',
  'hsm-2k',
  'basic',
  'variant',
  'basic-plus',
  'variant-plus',
] as const;

/** The six schemes. docs/class-groups.md compares them. */
export type VariantName = (typeof VARIANT_NAMES)[number];

/** Numbers and forms that nobody chose. */
export interface Coins {
  /** Of a random prime, in the maximal order or the suborder. */
  primeForm(order: 'maximal' | 'suborder'): Promise<Form>;
  /** Coprime to the modulus. */
  unit(): bigint;
}

export interface Variant {
  /** Those of `generateKeys` that it takes, beside the size. */
  options: readonly string[];
  /** Whether g, the key and half of a ciphertext are in the maximal order. Default: as asked. */
  compact?: boolean;
  /** Whether the easy subgroup's forms must be reduced as they stand, which may lengthen K. */
  needsReducedForms?: boolean;
  /** Whether the order of g is a multiple of the modulus, which lengthens the exponents. */
  spansEasySubgroup?: boolean;
  generator(orders: Orders, coins: Coins, compact: boolean, activity: Activity): Promise<Form>;
}

/** g = t^M for a square t; the compact variants map that down, and raise it to M again. */
const hsmGenerator: Variant['generator'] = async (orders, coins, compact, activity) => {
  const { suborder, maximal, modulus } = orders;
  const root = await coins.primeForm('suborder');
  const g = await suborder.multiExpAsync([[root, 2n * modulus]], activity);
  return compact ? maximal.multiExpAsync([[orders.toMaximal(g), modulus]], activity) : g;
};

/** g = ψ(r²)·f^k for a prime form r; in the compact variants r² alone. */
const ddhGenerator: Variant['generator'] = async (orders, coins, compact, activity) => {
  const square = orders.maximal.product([[await coins.primeForm('maximal'), 2]]);
  if (compact) return square;
  const factors = await Promise.all([
    orders.toSuborder(square, activity),
    orders.easyPower(coins.unit(), activity),
  ]);
  return orders.suborder.product(factors.map((factor): Term => [factor, 1]));
};

const ddh = (compact: boolean, needsReducedForms: boolean): Variant => ({
  options: ['seed', 'compact', 'primes', 'primeBits', 't', 'crt', 'exponents'],
  compact,
  needsReducedForms,
  spansEasySubgroup: !compact,
  generator: ddhGenerator,
});

export const VARIANTS: Record<VariantName, Variant> = {
  'hsm-qk': { options: ['seed', 'compact', 'q', 'k'], generator: hsmGenerator },
  'hsm-2k': { options: ['compact', 'k'], generator: hsmGenerator },
  basic: ddh(false, true),
  variant: ddh(true, true),
  'basic-plus': ddh(false, false),
  'variant-plus': ddh(true, false),
};
