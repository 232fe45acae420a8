// What a private key computes. With L(x) = (x - 1) / n:
//
//     decrypt        m = L(c^lambda mod n²) · mu mod n
//     random factor  r = c^(1/n mod (p - 1)) modulo p, and likewise for q, if g = n + 1
//
// L(c^lambda) is lambda times the plaintext of c under the base n + 1. With the primes, that
// plaintext is found as in blindsum/paillier, and no power of g is needed.
import { Natural } from '../bignum/natural.js';
import { chineseRemainder, type Residue, Ring } from '../bignum/ring.js';
import { type Factors, factorsFromLambdaVartime } from '../schemes/paillier/bigint-parts.js';
import { classModulo, logarithm, onePlusToThe } from '../schemes/residue/ingredients.js';
import { demand } from '../schemes/residue/parts.js';
import { notACiphertext } from './encryption.js';
import { compile, type Evaluate } from './formulas.js';
import { modulo } from './integers.js';

export interface SecretParts {
  n: bigint;
  g: bigint;
  lambda: bigint;
  mu: bigint;
  factors: Factors | undefined;
}

// A formula of this file gives n, which is no residue, for a number that is no ciphertext.

function withFactors({ n: modulus, lambda, mu }: SecretParts, factors: Factors): Evaluate {
  return compile((workspace, argument) => {
    const n = Natural.of(workspace, modulus);
    const c = argument(2 * n.bits);
    const half = (factor: bigint): { m: Residue; exists: Natural } => {
      const prime = Natural.of(workspace, factor);
      const order = prime.minus(1);
      const fits = Natural.of(workspace, lambda).remainderVartime(order).equals(0);
      demand(fits.isSet, 'lambda does not belong to its primes');
      const { m, exists } = classModulo(
        prime,
        1,
        order,
        (ring, e) => onePlusToThe(ring, n, 1, e),
        c,
      );
      return { m: m.times(m.ring.of(lambda).times(m.ring.of(mu))), exists };
    };
    const [modP, modQ] = [half(factors.p), half(factors.q)];
    return modP.exists.and(modQ.exists).select(chineseRemainder(modP.m, modQ.m), n);
  });
}

function withoutFactors({ n: modulus, lambda, mu }: SecretParts): Evaluate {
  return compile((workspace, argument) => {
    const n = Natural.of(workspace, modulus);
    const ring = new Ring(n);
    const stripped = Ring.ofPower(n, 2)
      .of(argument(2 * n.bits))
      .power(lambda);
    const m = ring.of(logarithm(stripped, n, 1)).times(ring.of(mu));
    return ring.of(stripped.value()).isOne().select(m.value(), n);
  });
}

/** Takes a ciphertext of any size, and refuses one that the formula marks. */
function onCiphertexts(evaluate: Evaluate, n: bigint): (c: bigint) => bigint {
  const n2 = n * n;
  return (c) => {
    const result = evaluate(modulo(c, n2));
    if (result === n) throw notACiphertext();
    return result;
  };
}

/** Checks that the parts belong together, and gives the function that decrypts. */
export function decryption(parts: SecretParts): (c: bigint) => bigint {
  const { n, g, lambda, mu } = parts;
  const factors = parts.factors ?? factorsFromLambdaVartime(n, lambda);
  const evaluate = factors ? withFactors(parts, factors) : withoutFactors(parts);
  demand(factors !== undefined || evaluate(2n) !== n, 'lambda does not belong to its n');
  const plaintextOfG = factors && g === n + 1n ? (lambda * mu) % n : evaluate(g % (n * n));
  demand(plaintextOfG === 1n, 'lambda and mu do not belong to its n and g');
  return onCiphertexts(evaluate, n);
}

/** The function that gives a ciphertext's r, under a key with g = n + 1. */
export function randomFactorRecovery(modulus: bigint, { p, q }: Factors): (c: bigint) => bigint {
  const evaluate = compile((workspace, argument) => {
    const n = Natural.of(workspace, modulus);
    const c = argument(2 * n.bits);
    const root = (factor: bigint): Residue => {
      const prime = Natural.of(workspace, factor);
      return new Ring(prime).of(c).power(n.inverseVartime(prime.minus(1)), prime.bits);
    };
    return c
      .gcdVartime(n)
      .equals(1)
      .select(chineseRemainder(root(p), root(q)), n);
  });
  return onCiphertexts(evaluate, modulus);
}
