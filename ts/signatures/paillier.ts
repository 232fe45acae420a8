// Paillier's signature: the hash w, read as a ciphertext, is opened in full.
//
//     sign    the s1 and s2 below n for which w = (1 + n)^s1 · s2^n  mod n²
//
// It cannot be forged if n-th roots modulo n are hard to take, with the hash as a random oracle.
// Signing is decrypting, which is why a key never does both.
import type { Natural } from '../bignum/natural.js';
import { chineseRemainder, type Residue, Ring } from '../bignum/ring.js';
import { classModulo, onePlusToThe, twoPrimes } from '../schemes/residue/ingredients.js';
import { checkFactors, checkModulus } from '../schemes/residue/size.js';
import type { Pair, SignatureDescriptor } from './descriptor.js';

export const paillier: SignatureDescriptor = {
  name: 'paillier',
  fields: { naming: ['n'], public: [], secret: ['p', 'q'] },

  async generate(parts, { bits }, activity) {
    parts.set(await twoPrimes(parts.workspace, bits, activity));
  },

  checkPublic(parts, insecure) {
    checkModulus(parts.get('n'), insecure);
  },

  checkSecret: (parts, insecure) =>
    checkFactors(parts.get('n'), [parts.get('p'), parts.get('q')], insecure),

  sign(parts, w) {
    const { n, p, q } = parts.pick('n', 'p', 'q');
    const classOf = (prime: Natural): Residue =>
      classModulo(prime, 1, prime.minus(1), (ring, e) => onePlusToThe(ring, n, 1, e), w).m;
    const rootOf = (prime: Natural): Residue =>
      new Ring(prime).of(w).power(n.inverseVartime(prime.minus(1)), prime.bits);
    const signature: Pair = [
      chineseRemainder(classOf(p), classOf(q)),
      chineseRemainder(rootOf(p), rootOf(q)),
    ];
    // A signature that a fault had spoilt modulo one prime would give away the other.
    paillier.verifyVartime(parts, w, signature).require('INVALID_KEY');
    return signature;
  },

  verifyVartime(parts, w, [s1, s2]) {
    const n = parts.get('n');
    const ring = Ring.ofPower(n, 2);
    const opened = onePlusToThe(ring, n, 1, s1).times(ring.of(s2).power(n));
    return s1
      .isBelow(n)
      .and(s2.isBelow(n))
      .and(opened.value().equals(ring.reduce(w)));
  },
};
