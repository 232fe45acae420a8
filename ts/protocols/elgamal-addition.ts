// Experimental: adding under multiplicative ElGamal, by way of Paillier. No proof of it is published.
//
//     1. The key holder decrypts x/a, for a uniform unit a of each input's own, and returns it under
//        Paillier. Times a, that is ±x modulo p: the scheme encrypts squares, and so loses the sign.
//     2. It reduces ±x + r + p·ρ modulo p, where r hides x and ρ the quotient. That leaves ⟦±x⟧.
//     3. The larger of that and its negative is ⟦x⟧, and Paillier adds.
//     4. It reduces c·(x + y) + p·ρ, for a uniform unit c, and returns it under ElGamal. Then c is
//        divided out.
//
// With one mask for both inputs, as the protocol was first printed, it would learn x/y. Steps 1 and
// 4 alone would do if ElGamal took every residue; here they would give x - y half of the time.
import { bitLength, Natural } from '../bignum/natural.js';
import { Ring } from '../bignum/ring.js';
import type { MultiplicativeElGamalPublicKey } from '../schemes/elgamal-multiplicative/index.js';
import {
  type CipherParts,
  evaluate,
  type Homomorphism,
  withSecrets,
} from '../two-party/formulas.js';
import type { List } from '../two-party/lists.js';
import { compare, factorMask, multiply } from './arithmetic.js';
import { checkKey, checkRoom } from './keys.js';
import type { ProtocolRun } from './run.js';

const NAME = 'Adding under multiplicative ElGamal';

/** Adds inputs below 2^bits. `MAX_BITS` keeps their masked sums far below every group's p. */
export async function addElGamal(
  run: ProtocolRun,
  elGamal: MultiplicativeElGamalPublicKey,
  xs: List,
  ys: List,
  bits: number,
): Promise<List> {
  const { key, hidingBits, activity } = run;
  const { p } = elGamal.components();
  checkKey(key, 'paillier', NAME);
  checkRoom(key, 2 * bitLength(p) + hidingBits + 2, NAME);
  // From all the units: one from the lower half would tell the key holder which sums are possible.
  const unit = (on: Homomorphism): Natural => on.below(p - 1n).plus(1);
  const over = (on: Homomorphism, c: Natural, factor: Natural): CipherParts => {
    const field = new Ring(Natural.of(factor.workspace, p));
    return on.embedding(
      on.read(c),
      field
        .of(factor)
        .power(p - 2n)
        .value(),
    );
  };
  const timesModP = (on: Homomorphism, c: CipherParts, factor: Natural): CipherParts =>
    on.plus(on.times(c, factor), on.below(p << BigInt(hidingBits + 1)).times(p));

  return withSecrets(key, async (secrets) => {
    const step = { secrets, activity };
    const count = 2 * xs.length;
    const first = await evaluate(
      elGamal,
      { x: [...xs, ...ys] },
      ({ x }, on) => {
        const a = unit(on);
        return { a, masked: over(on, x, a) };
      },
      step,
    );
    const imported = await run.ask('elgamal/import', [], first('masked'), count, elGamal);

    const second = await evaluate(
      key,
      { c: await run.received(imported), a: first('a') },
      ({ c, a }, on) => {
        const r = on.random(bits + 1 + hidingBits).plus(1n << BigInt(bits));
        return { r, masked: on.plus(timesModP(on, on.read(c), a), r) };
      },
      step,
    );
    const reduced = await run.ask('elgamal/reduce', [], second('masked'), count);
    const signed = await run.computed(
      { c: await run.received(reduced), r: second('r') },
      ({ c, r }, on) => on.minus(on.read(c), r),
    );

    const negated = await run.batch.negated(signed);
    const isPositive = await compare(run, negated, signed, {
      bits: bits + 1,
      protocol: 2,
      variant: 1,
      checkRange: true,
    });
    const signs = await run.computed({ bit: isPositive }, ({ bit }, on) =>
      on.minus(on.add(on.read(bit), on.read(bit)), 1),
    );
    const sizes = await multiply(run, signs, signed, factorMask(run, bits));

    const last = await evaluate(
      key,
      { x: sizes.slice(0, xs.length), y: sizes.slice(xs.length) },
      ({ x, y }, on) => {
        const c = unit(on);
        return { c, masked: timesModP(on, on.add(on.read(x), on.read(y)), c) };
      },
      step,
    );
    const exported = await run.ask('elgamal/export', [], last('masked'), xs.length);
    return run.computed(
      { sum: await run.received(exported, elGamal), c: last('c') },
      ({ sum, c }, on) => over(on, sum, c),
      elGamal,
    );
  });
}
