/**
 * Okamoto-Uchiyama: `blindsum/okamoto-uchiyama`.
 *
 *     keys     n = p²·q, a unit g, and h = g^n
 *     encrypt  c = g^m · h^r  mod n, for r below n
 *     decrypt  m = L(c^(p-1)) / L(g^(p-1))  mod p, working modulo p²
 *
 * It is IND-CPA secure under the p-subgroup assumption. Plaintexts count modulo the secret p, so one
 * decryption of a value that has passed p would reveal it. The range therefore stays well below p,
 * and a result outside it is refused. Even that refusal depends on p.
 *
 * @module
 */
import type { Natural } from '../bignum/natural.js';
import { completing, findPrimeVartime, ofLength, type PrimeSpec } from '../bignum/primes.js';
import { Ring } from '../bignum/ring.js';
import { type OfScheme, PublicKey } from '../core/public-key.js';
import { only } from './residue/descriptor.js';
import {
  checkSymbolsHidden,
  classModulo,
  hidingUnit,
  nonce,
  PRIMES_SHARE,
} from './residue/ingredients.js';
import { demand } from './residue/parts.js';
import { residueScheme } from './residue/scheme.js';
import { ResidueSecretKey } from './residue/secret-key.js';
import { checkFactors, checkModulus, type SizeOptions, sizeOf } from './residue/size.js';

/** The options of `generateKeys`. */
export type KeyOptions = SizeOptions;

/** A public key's plain parts. */
export interface PublicComponents {
  /** The modulus p²·q. */
  n: bigint;
  /** The base of plaintexts. */
  g: bigint;
  /** The base of masks, g^n. */
  h: bigint;
}

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** The prime that divides n twice. */
  p: bigint;
  /** The prime that divides n once. */
  q: bigint;
}

/** Encrypts integers well below the secret p, and adds them. */
export type OkamotoUchiyamaPublicKey = PublicKey<PublicComponents> & OfScheme<'okamoto-uchiyama'>;
/** Never gives a result outside `plaintextRange`, which could give p away. */
export type OkamotoUchiyamaSecretKey = ResidueSecretKey<SecretComponents, OkamotoUchiyamaPublicKey>;

const leastPrimeBits = (modulusBits: number): number => Math.floor(modulusBits / 3);
const largestPlaintext = (modulusBits: number): bigint =>
  (1n << BigInt(leastPrimeBits(modulusBits) - sizeOf(modulusBits).security - 2)) - 1n;

export const { generateKeys, importPublicKey, importSecretKey } = residueScheme<
  KeyOptions,
  OkamotoUchiyamaPublicKey,
  OkamotoUchiyamaSecretKey,
  Partial<PublicComponents> & Pick<PublicComponents, 'n' | 'g'>,
  Partial<SecretComponents> & Pick<SecretComponents, 'g' | 'p' | 'q'>
>({
  name: 'okamoto-uchiyama',
  id: 6,
  fields: { naming: ['n', 'g', 'h'], public: [], secret: ['p', 'q'] },
  options: [],
  PublicKey,
  SecretKey: ResidueSecretKey,

  async generate(parts, { bits }, _, activity) {
    const find = (spec: PrimeSpec): Promise<Natural> =>
      findPrimeVartime(parts.workspace, spec, activity, PRIMES_SHARE / 2);
    const p = await find(ofLength(Math.ceil(bits / 3)));
    const q = await find(completing(p.times(p), bits));
    const n = p.times(p).times(q);
    const g = new Ring(n).random();
    parts.set({ n, g: g.value(), h: (await g.powerAsync(n, activity)).value(), p, q });
  },

  async complete(parts, activity) {
    parts.fill('n', () => parts.get('p').times(parts.get('p')).times(parts.get('q')));
    const { n, g } = parts.pick('n', 'g');
    checkModulus(n, true);
    if (!parts.has('h'))
      parts.set({ h: (await new Ring(n).of(g).powerAsync(n, activity)).value() });
  },

  encryption(parts, fixedBase, insecure) {
    const n = parts.get('n');
    checkModulus(n, insecure);
    const ring = new Ring(n);
    const gToThe = fixedBase(hidingUnit(ring, n, parts, 'g'), n.bits);
    const hToThe = fixedBase(hidingUnit(ring, n, parts, 'h'), n.bits);
    checkSymbolsHidden(parts, 'h');
    const max = largestPlaintext(n.bits);
    return {
      ring,
      n,
      width: 1,
      needsJacobi: false,
      modulus: n.toBigInt(), // a multiple of the true one
      ranges: { guarded: { min: -max, max } },
      embed: (m) => [gToThe(m)],
      mask: (formula) => [hToThe(nonce(ring, n.bits, formula))],
    };
  },

  checkSecret(parts, insecure) {
    const { n, p, q } = parts.pick('n', 'p', 'q');
    demand(p.bits >= leastPrimeBits(n.bits), 'p has less than a third of the bits of n');
    return checkFactors(n, [p, p, q], insecure);
  },

  decrypt(parts, { ring }, ciphertext) {
    const { n, g, p } = parts.pick('n', 'g', 'p');
    const max = largestPlaintext(n.bits);
    const { m } = classModulo(p, 1, p.minus(1), (wide, e) => wide.of(g).power(e), only(ciphertext));
    const raised = m.ring.reduce(m.value().plus(max));
    raised.isBelow(2n * max + 1n).require('OUT_OF_RANGE');
    return ring.reduce(raised.plus(n.minus(max)));
  },

  isZero(parts, ciphertext) {
    const p = parts.get('p');
    return Ring.ofPower(p, 2).of(only(ciphertext)).power(p.minus(1)).isOne();
  },
});
