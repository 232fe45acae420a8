// Raises a caller's form c to a secret x. Powers of forms take a time that depends on both, so each
// power draws a fresh r and d, and uses neither c nor x bare. With the public h = g^x:
//
//     base       b = c·g^r
//     exponent   x = q·d + s, with s below d (Ciet and Joye's Euclidean splitting)
//     result     c^x = (b^d)^q · b^s · h^(−r)
//
// The group's order is unknown, so no multiple of it can be added to x. This split adds no squaring,
// since q is as much shorter than x as d is long.
import { Natural } from '../../bignum/natural.js';
import type { Form, Forms, Term } from '../../classgroup/forms.js';
import type { Activity } from '../../runtime/activity.js';

const BLIND_BITS = 64;

/** A secret exponent, and the public h = g^x. Its workspace wipes what is derived from x. */
export interface Exponent {
  group: Forms;
  g: Form;
  h: Form;
  x: Natural;
}

/** The terms of the three products, each from the results of those before. */
interface Steps {
  base: Term[];
  stride(base: Form): Term[];
  result(base: Form, stride: Form): Term[];
}

function drawSteps({ g, h, x }: Exponent, c: Form): Steps {
  const draw = (): bigint =>
    Natural.random(x.workspace, BLIND_BITS).toBigInt() | (1n << BigInt(BLIND_BITS));
  const [r, d] = [draw(), draw()];
  const { quotient, remainder } = x.dividedBy(d);
  return {
    base: [
      [c, 1],
      [g, r],
    ],
    stride: (base) => [[base, d]],
    result: (base, stride) => [
      [stride, quotient],
      [base, remainder],
      [h, -r],
    ],
  };
}

/** Computes c^x on the calling thread. */
export function blindedPowerSync(exponent: Exponent, c: Form): Form {
  const [{ group }, steps] = [exponent, drawSteps(exponent, c)];
  const base = group.product(steps.base);
  return group.product(steps.result(base, group.product(steps.stride(base))));
}

/** Computes c^x off the calling thread. */
export async function blindedPower(exponent: Exponent, c: Form, activity: Activity): Promise<Form> {
  const [{ group }, steps] = [exponent, drawSteps(exponent, c)];
  const base = await group.multiExpAsync(steps.base, activity);
  const stride = await group.multiExpAsync(steps.stride(base), activity);
  return group.multiExpAsync(steps.result(base, stride), activity);
}
