// ElGamal's signature, among the squares modulo a safe prime p = 2q + 1 of RFC 7919, with g = 2.
//
//     keys    a secret x below q, and y = g^x
//     sign    r = g^k and s = (e - x·r) / k  mod q, for the hash e and a fresh uniform k
//     verify  r is a square below p, 0 < s < q, and g^e = y^r · r^s
//
// A k that repeats, or is short, gives x away. The test on r rules out r = q, for which anyone could
// solve the last equation.
import { Ring } from '../bignum/ring.js';
import { exponentBitsFor, groupOfSize } from '../schemes/elgamal-multiplicative/groups.js';
import { hidingUnit } from '../schemes/residue/ingredients.js';
import { demand } from '../schemes/residue/parts.js';
import type { SignatureDescriptor } from './descriptor.js';

export const elgamal: SignatureDescriptor = {
  name: 'elgamal',
  fields: { naming: ['p', 'y'], public: [], secret: ['x'] },

  async generate(parts, size, activity) {
    parts.set({ p: groupOfSize(size).p });
    const p = parts.get('p');
    const x = new Ring(p.slice(1)).random().value();
    parts.set({ x, y: (await new Ring(p).of(2).powerAsync(x, activity)).value() });
  },

  checkPublic(parts) {
    const { p, y } = parts.pick('p', 'y');
    exponentBitsFor(p);
    hidingUnit(new Ring(p), p, parts, 'y');
    demand(y.hasJacobiVartime(p, 1), 'y is not a square');
  },

  checkSecret: () => [],

  sign(parts, e, formula) {
    const { p, x } = parts.pick('p', 'x');
    const q = p.slice(1);
    const exponents = new Ring(q);
    const k = exponents.random(formula);
    const r = new Ring(p).of(2).power(k.value()).value();
    const xr = exponents.of(x).times(exponents.of(r)).value();
    const inverseOfK = k.power(q.minus(2)); // Euclid's way would show k
    return [r, exponents.of(e.plus(q).minus(xr)).times(inverseOfK).value()];
  },

  verifyVartime(parts, e, [r, s]) {
    const { p, y } = parts.pick('p', 'y');
    const [ring, q] = [new Ring(p), p.slice(1)];
    const inRange = r
      .isBelow(p)
      .and(r.hasJacobiVartime(p, 1))
      .and(s.isBelow(q))
      .and(s.equals(0).equals(0));
    const signed = ring.of(y).power(r).times(ring.of(r).power(s));
    return inRange.and(signed.value().equals(ring.of(2).power(e.remainderVartime(q)).value()));
  },
};
