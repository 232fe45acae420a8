/**
 * DGK: `blindsum/dgk`.
 *
 * Damgård, Geisler and Krøigaard's scheme, in its corrected form of 2009: small plaintexts, and a
 * quick test for zero.
 *
 *     keys     u·vp | p - 1 and u·vq | q - 1, for a public prime u and secret primes vp, vq of t bits;
 *              g has order u·vp·vq, and h has order vp·vq
 *     encrypt  c = g^m · h^r  mod n, for m modulo u and r of 2.5 t bits
 *     decrypt  c^vp = (g^vp)^m  mod p, which is 1 exactly when m = 0, and otherwise takes a search
 *
 * The u of a modular key is short, and the search covers every residue. Otherwise u is long enough
 * for a guard band, and the search covers only `plaintextRange`.
 *
 * It is IND-CPA secure if the powers of h cannot be told from those of g.
 *
 * @module
 */
import { Natural } from '../bignum/natural.js';
import { findPrimeVartime, ofLength } from '../bignum/primes.js';
import { chineseRemainder, type Residue, Ring } from '../bignum/ring.js';
import { passesForPrime } from '../classgroup/primality.js';
import {
  centredRange,
  GUARD_BITS,
  guardedRange,
  type Modularity,
  type Range,
  type Ranges,
} from '../core/plaintexts.js';
import { type OfScheme, PublicKey } from '../core/public-key.js';
import { asCount } from '../runtime/arguments.js';
import { invalid, optionSetTo, phrase } from '../runtime/errors.js';
import { only } from './residue/descriptor.js';
import { hiddenSubgroup, hidingUnit, nonce, ofOrder } from './residue/ingredients.js';
import { demand, type Parts } from './residue/parts.js';
import { residueScheme } from './residue/scheme.js';
import { ResidueSecretKey } from './residue/secret-key.js';
import {
  checkFactors,
  checkModulus,
  checkShortBits,
  checkSubgroup,
  type SizeOptions,
} from './residue/size.js';

/** The options of `generateKeys`. */
export interface KeyOptions extends SizeOptions, Modularity {
  /**
   * Plaintexts have |m| < 2^messageBits; those of a modular key count modulo the first prime above
   * that. Default: 20; at most 32.
   */
  messageBits?: number | undefined;
}

/** A public key's plain parts. */
export interface PublicComponents {
  /** The modulus p·q. */
  n: bigint;
  /** The base of plaintexts, of order u·vp·vq. */
  g: bigint;
  /** The base of masks, of order vp·vq. */
  h: bigint;
  /** The prime that plaintexts count modulo. */
  u: bigint;
  /** The length of vp and vq. */
  t: number;
}

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** One prime of n. */
  p: bigint;
  /** The other prime of n. */
  q: bigint;
  /** The order of h modulo p. */
  vp: bigint;
  /** The order of h modulo q. */
  vq: bigint;
}

/** Encrypts small integers, and adds them. */
export type DgkPublicKey = PublicKey<PublicComponents> & OfScheme<'dgk'>;
/** A secret key of DGK, whose `isZero` takes no search. */
export type DgkSecretKey = ResidueSecretKey<SecretComponents, DgkPublicKey>;

const MAX_MESSAGE_BITS = 32;
/** How much longer than the message a guarded u is: its leading bit, the sign, and the band. */
const GUARDED_EXTRA_BITS = 2 + GUARD_BITS;
/** A shorter prime has no room for a guarded u beside its secret order. */
const MIN_GUARDED_MODULUS_BITS = 512;
const MIN_BABY_STEPS = 4096;
const ENTRIES_PER_LINE = 10;
const LINE_BITS = 512;

function firstPrimeAbove(power: number): bigint {
  let u = (1n << BigInt(power)) + 1n;
  while (!passesForPrime(u)) u += 2n;
  return u;
}

/** Checks u, whose length says whether the key is modular. */
function rangesOf(parts: Parts): Ranges {
  const u = parts.get('u');
  if (u.bits <= GUARDED_EXTRA_BITS) {
    parts.count('u', 3, 2 ** (MAX_MESSAGE_BITS + 2));
    demand(passesForPrime(u.toBigInt()), 'u is not prime');
    return { modular: centredRange(u.toBigInt()) };
  }
  demand(u.bits <= MAX_MESSAGE_BITS + GUARDED_EXTRA_BITS, 'u is too long to decrypt under');
  // Fixed bases catch a damaged u. A forged one gains nothing that a forged h does not.
  demand(passesForPrime(u.toBigInt()), 'u is not prime');
  return { guarded: guardedRange(u.toBigInt()) };
}

function stripped(parts: Parts, c: Natural): Residue {
  return new Ring(parts.get('p')).of(c).power(parts.get('vp'));
}

/** The residue modulo u of an m in the range with base^m = target (wasm/schemes/residue/small_log.h). */
function logarithmVartime(target: Residue, base: Residue, u: bigint, { min, max }: Range): Natural {
  const { workspace, cell } = base.ring;
  const count = Number(max - min + 1n);
  const babySteps = Math.min(count, Math.max(MIN_BABY_STEPS, Math.ceil(Math.sqrt(count))));
  const reach = Math.ceil(count / 2 / babySteps);
  const storeBits = LINE_BITS * Math.ceil(babySteps / ENTRIES_PER_LINE);
  const store = workspace.apply('babies', storeBits, [cell, base.cell], [babySteps]);
  const operands = [cell, target.cell, base.cell, base.inverseVartime().cell, store];
  const raised = new Natural(workspace, workspace.apply('log', 64, operands, [babySteps, reach]));
  return new Ring(Natural.of(workspace, u)).reduce(raised.plus(2n * u - BigInt(reach * babySteps)));
}

export const { generateKeys, importPublicKey, importSecretKey } = residueScheme<
  KeyOptions,
  DgkPublicKey,
  DgkSecretKey,
  PublicComponents,
  Omit<SecretComponents, 'n' | 't'> & Partial<SecretComponents>
>({
  name: 'dgk',
  id: 4,
  fields: {
    naming: ['n', 'g', 'h', 'u'],
    public: ['t'],
    secret: ['p', 'q', 'vp', 'vq'],
    small: ['t'],
  },
  options: ['messageBits'],
  PublicKey,
  SecretKey: ResidueSecretKey,

  async generate(parts, size, options, activity) {
    const { workspace } = parts;
    const bits = asCount(options.messageBits ?? 20, 'messageBits', 1, MAX_MESSAGE_BITS);
    if (!options.modular && size.bits < MIN_GUARDED_MODULUS_BITS)
      throw invalid(
        phrase`${['bits']} must be at least ${MIN_GUARDED_MODULUS_BITS}, unless the key has ${optionSetTo('modular', true)}.`,
      );
    // A guarded u is random, since one near a power of two would let such a power wrap unseen.
    const u = options.modular
      ? firstPrimeAbove(bits)
      : (
          await findPrimeVartime(workspace, ofLength(bits + GUARDED_EXTRA_BITS), activity, 0)
        ).toBigInt();
    const { p, q, vp, vq, t, h } = await hiddenSubgroup(workspace, size, u, activity);
    const generatorOf = async (prime: Natural, v: Natural): Promise<Residue> => {
      const field = new Ring(prime);
      return (await ofOrder(field, u, activity)).times(await ofOrder(field, v, activity));
    };
    const g = chineseRemainder(await generatorOf(p, vp), await generatorOf(q, vq));
    parts.set({ n: p.times(q), g, h, u, t, p, q, vp, vq });
  },

  complete(parts) {
    parts.fill('n', () => parts.get('p').times(parts.get('q')));
    if (parts.has('vp')) parts.fill('t', () => parts.get('vp').bits);
  },

  encryption(parts, fixedBase, insecure) {
    const n = parts.get('n');
    checkModulus(n, insecure);
    const [u, ranges] = [parts.get('u'), rangesOf(parts)];
    const nonceBits = Math.ceil(2.5 * checkShortBits(parts.count('t', 64, n.bits >> 1), insecure));
    const ring = new Ring(n);
    for (const name of ['g', 'h'])
      demand(parts.get(name).hasJacobiVartime(n, 1), `${name} is not of odd order`);
    const gToThe = fixedBase(hidingUnit(ring, n, parts, 'g'), u.bits);
    const hToThe = fixedBase(hidingUnit(ring, n, parts, 'h'), nonceBits);
    return {
      ring,
      n,
      width: 1,
      needsJacobi: true,
      modulus: u.toBigInt(),
      ranges,
      embed: (m) => [gToThe(m)],
      mask: (formula) => [hToThe(nonce(ring, nonceBits, formula))],
    };
  },

  checkSecret(parts, insecure) {
    const { n, g, h, u, p, q, vp, vq } = parts.pick('n', 'g', 'h', 'u', 'p', 'q', 'vp', 'vq');
    const primes = checkFactors(n, [p, q], insecure);
    demand(!vp.equals(vq).isSet, 'vp and vq are equal, which lets anyone decrypt');
    for (const [prime, v] of [
      [p, vp],
      [q, vq],
    ] as const) {
      checkSubgroup(prime, v, parts.get('t'), insecure);
      const field = new Ring(prime);
      const base = field.of(g).power(v);
      const fits = field
        .of(h)
        .power(v)
        .isOne()
        .and(base.power(u).isOne())
        .and(base.isOne().equals(0));
      demand(fits, 'g or h has the wrong order');
    }
    return [...primes, vp, vq];
  },

  decrypt(parts, { modulus: u, ranges }, ciphertext) {
    const target = stripped(parts, only(ciphertext));
    target.power(parts.get('u')).isOne().require('INVALID_CIPHERTEXT');
    const range = (ranges?.guarded ?? ranges?.modular) as Range;
    return logarithmVartime(target, stripped(parts, parts.get('g')), u, range);
  },

  isZero: (parts, ciphertext) => stripped(parts, only(ciphertext)).isOne(),

  // Modulo p the order of h is vp, so both the exponent and the modulus are short.
  secretMask(parts, formula) {
    const half = (prime: Natural, v: Natural): Residue => {
      const field = new Ring(prime);
      const comb = field.of(parts.get('h')).comb(v.bits);
      return field.combPower(comb, new Ring(v).random(formula).value(), v.bits);
    };
    const { p, q, vp, vq } = parts.pick('p', 'q', 'vp', 'vq');
    return [chineseRemainder(half(p, vp), half(q, vq))];
  },
});
