// Joye-Libert, with Teşeleanu's unbalanced and multiprime shapes: one scheme with a list of primes.
//
//     keys     n = p_1 ⋯ p_t · q, with 2^k | p_i - 1; y_i is a non-square modulo p_i and modulo q,
//              and a 2^k-th power modulo every other p_j
//     encrypt  c = y_1^m_1 ⋯ y_t^m_t · x^(2^k)  mod n, for slots m_i modulo 2^k
//     decrypt  c^e = (y_i^e)^m_i  mod p_i, with e = (p_i - 1) / 2^k: a logarithm in a group of order 2^k
//
// It is IND-CPA secure if 2^k-th residuosity is hard to decide; for t > 1, its vector form.
import { type Natural, product } from '../../bignum/natural.js';
import { completing, findPrimeVartime, ofLength } from '../../bignum/primes.js';
import { chineseRemainder, type Residue, Ring } from '../../bignum/ring.js';
import { centredRange, guardedRange } from '../../core/plaintexts.js';
import { only } from '../residue/descriptor.js';
import { nonSquareVartime, PRIMES_SHARE, unit } from '../residue/ingredients.js';
import { demand } from '../residue/parts.js';
import { residueScheme } from '../residue/scheme.js';
import { checkFactors, checkModulus, checkPrimeBits } from '../residue/size.js';
import {
  JoyeLibertPublicKey,
  JoyeLibertSecretKey,
  type PublicComponents,
  type SecretComponents,
} from './keys.js';
import { type KeyOptions, maxMessageBits, readShape } from './shape.js';

/**
 * The m below 2^bits with base^m = target, where base has order 2^bits. It finds the low half of m in
 * a smaller subgroup, strips that off, and finds the rest: about bits · log2(bits) multiplications,
 * where going bit by bit takes bits² / 2. `inverseOf(b)` is 1/base in the subgroup of order 2^b.
 */
function logarithmByHalves(
  target: Residue,
  bits: number,
  inverseOf: (bits: number) => Residue,
): Natural {
  if (bits === 1) return target.isOne().equals(0);
  const lowBits = bits >> 1;
  const low = logarithmByHalves(target.squared(bits - lowBits), lowBits, inverseOf);
  const high = logarithmByHalves(
    target.times(inverseOf(bits).power(low)),
    bits - lowBits,
    inverseOf,
  );
  return high
    .times(1n << BigInt(lowBits))
    .plus(low)
    .slice(0, bits);
}

type OneOrMany<T> = Omit<T, 'y' | 'p' | 'n'> & { y: bigint | bigint[] };

export const { generateKeys, importPublicKey, importSecretKey } = residueScheme<
  KeyOptions,
  JoyeLibertPublicKey,
  JoyeLibertSecretKey,
  OneOrMany<PublicComponents> & { n: bigint },
  OneOrMany<SecretComponents> & { n?: bigint; p: bigint | bigint[] }
>({
  name: 'joye-libert',
  id: 3,
  fields: {
    naming: ['n', 'y', 'k'],
    public: [],
    secret: ['p', 'q'],
    small: ['k'],
    lists: ['y', 'p'],
  },
  options: ['shape', 'messageBits', 'slots', 'primeBits'],
  PublicKey: JoyeLibertPublicKey,
  SecretKey: JoyeLibertSecretKey,

  async generate(parts, size, options, activity) {
    const { workspace } = parts;
    const { slots, primeBits, k } = readShape(size, options);
    const spec = { ...ofLength(primeBits), step: 2n << BigInt(k), rest: (1n << BigInt(k)) + 1n };
    const share = PRIMES_SHARE / (slots + 1);
    const p: Natural[] = [];
    while (p.length < slots) p.push(await findPrimeVartime(workspace, spec, activity, share));
    const others = product(only(p), ...p.slice(1));
    const q = await findPrimeVartime(workspace, completing(others, size.bits), activity, share);

    const fields = p.map((prime) => new Ring(prime));
    const y = fields.map((own) =>
      chineseRemainder(
        nonSquareVartime(new Ring(q)),
        ...fields.map((field) =>
          field === own ? nonSquareVartime(field) : field.random().squared(k),
        ),
      ),
    );
    parts.set({ n: others.times(q), y, k, p, q });
  },

  complete(parts) {
    parts.fill('n', () => product(parts.get('q'), ...parts.list('p')));
  },

  encryption(parts, fixedBase, insecure) {
    const n = parts.get('n');
    const size = checkModulus(n, insecure);
    const slots = parts.list('y').length;
    const k = parts.count(
      'k',
      1,
      maxMessageBits(Math.ceil(n.bits / (slots + 1)), slots, Math.min(size.security, 112)),
    );
    checkPrimeBits(Math.ceil(n.bits / (slots + 1)), insecure);
    const ring = new Ring(n);
    const powers = parts.list('y').map((y) => {
      demand(y.hasJacobiVartime(n, 1), 'the Jacobi symbol of y is not 1');
      return fixedBase(unit(ring, n, y, 'y'), k);
    });
    const modulus = 1n << BigInt(k);
    return {
      ring,
      n,
      width: 1,
      needsJacobi: true,
      modulus,
      // Unless a key says otherwise, all k bits are the message, as in the paper.
      ranges: {
        guarded: guardedRange(modulus),
        modular: centredRange(modulus),
        isUsuallyModular: true,
      },
      embed: (m, slot) => [powers[slot]?.(m)],
      mask: (formula) => [ring.random(formula).squared(k)],
    };
  },

  checkSecret(parts, insecure) {
    const [p, y, k] = [parts.list('p'), parts.list('y'), Number(parts.get('k').toBigInt())];
    const primes = checkFactors(parts.get('n'), [...p, parts.get('q')], insecure);
    demand(p.length === y.length, 'it needs one p for each y');
    demand(
      parts.get('q').slice(0, 2).equals(3),
      'q is not 3 modulo 4, as the proof of security needs',
    );
    // n shows the low k bits of q as well.
    const fitsIn = (prime: Natural): boolean => k <= maxMessageBits(prime.bits, p.length, 112);
    demand(insecure || primes.every(fitsIn), 'k is so large that n can be factored');
    for (const [slot, prime] of p.entries()) {
      demand(prime.slice(0, k).equals(1), 'a p is not 1 modulo 2^k');
      const field = new Ring(prime);
      for (const [other, base] of y.entries()) {
        const fits =
          other === slot
            ? base.hasJacobiVartime(prime, -1)
            : field.of(base).power(prime.slice(k)).isOne();
        demand(fits, 'a y does not keep to its own slot');
      }
    }
    return primes;
  },

  decrypt(parts, _, ciphertext, slot) {
    const k = Number(parts.get('k').toBigInt());
    const [p, y] = [parts.list('p')[slot], parts.list('y')[slot]] as [Natural, Natural];
    const [field, e] = [new Ring(p), p.minus(1).slice(k)];
    const inverse = field.of(y).power(e).inverseVartime();
    const inverses: Residue[] = [];
    const inverseOf = (bits: number): Residue => {
      inverses[bits] ??= inverse.squared(k - bits);
      return inverses[bits];
    };
    return logarithmByHalves(field.of(only(ciphertext)).power(e), k, inverseOf);
  },

  isZero(parts, ciphertext) {
    const k = Number(parts.get('k').toBigInt());
    return parts
      .list('p')
      .map((p) => new Ring(p).of(only(ciphertext)).power(p.minus(1).slice(k)).isOne())
      .reduce((all, slot) => all.and(slot));
  },
});
