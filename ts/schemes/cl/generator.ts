// The choice of the generator g.

import type { Form, Term } from '../../classgroup/forms.js';
import type { Activity } from '../../runtime/activity.js';
import type { Orders } from './orders.js';
import type { Seed } from './seed.js';
import type { Shape } from './shape.js';
import { VARIANTS } from './variants.js';

/** Derives g from a seed, in the way that the variant's hardness assumption calls for. */
export async function deriveGenerator(
  { variant, compact }: Shape,
  orders: Orders,
  seed: Seed,
  activity: Activity,
): Promise<Form> {
  const { suborder, maximal, modulus } = orders;
  if (VARIANTS[variant].assumption === 'hsm') {
    // g = t^M for a square t; the compact variants map that down, and raise it to M again.
    const root = await seed.primeForm(orders, 'suborder');
    const g = await suborder.multiExpAsync([[root, 2n * modulus]], activity);
    return compact ? maximal.multiExpAsync([[orders.toMaximal(g), modulus]], activity) : g;
  }
  // g = ψ(r²)·f^k for a prime form r; in the compact variants r² alone.
  const square = maximal.product([[await seed.primeForm(orders, 'maximal'), 2]]);
  if (compact) return square;
  const factors = await Promise.all([
    orders.toSuborder(square, activity),
    orders.easyPower(seed.unit(orders), activity),
  ]);
  return suborder.product(factors.map((factor): Term => [factor, 1]));
}
