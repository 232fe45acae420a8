// The choice of the generator g.
import type { Form, Term } from '../../classgroup/forms.js';
import type { Activity } from '../../runtime/activity.js';
import type { Orders } from './orders.js';
import type { Shape } from './shape.js';
import { VARIANTS } from './variants.js';

/** The public random choices, which are hashed from the seed. */
export interface Coins {
  /** The form of a random prime, in the maximal order or the suborder. */
  primeForm(order: 'maximal' | 'suborder'): Promise<Form>;
  /** A number that is coprime to the modulus. */
  unit(): bigint;
}

type Derivation = (
  orders: Orders,
  coins: Coins,
  compact: boolean,
  activity: Activity,
) => Promise<Form>;

/** g = t^M for a square t; the compact variants map that down, and raise it to M again. */
const hsmGenerator: Derivation = async (orders, coins, compact, activity) => {
  const { suborder, maximal, modulus } = orders;
  const root = await coins.primeForm('suborder');
  const g = await suborder.multiExpAsync([[root, 2n * modulus]], activity);
  return compact ? maximal.multiExpAsync([[orders.toMaximal(g), modulus]], activity) : g;
};

/** g = ψ(r²)·f^k for a prime form r; in the compact variants r² alone. */
const ddhGenerator: Derivation = async (orders, coins, compact, activity) => {
  const square = orders.maximal.product([[await coins.primeForm('maximal'), 2]]);
  if (compact) return square;
  const factors = await Promise.all([
    orders.toSuborder(square, activity),
    orders.easyPower(coins.unit(), activity),
  ]);
  return orders.suborder.product(factors.map((factor): Term => [factor, 1]));
};

export function deriveGenerator(
  { variant, compact }: Shape,
  orders: Orders,
  coins: Coins,
  activity: Activity,
): Promise<Form> {
  const derive = VARIANTS[variant].assumption === 'hsm' ? hsmGenerator : ddhGenerator;
  return derive(orders, coins, compact, activity);
}
