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
 * It is IND-CPA secure if the powers of h cannot be told from those of g.
 *
 * @module
 */
import { bitLength, Natural } from '../bignum/natural.js';
import { chineseRemainder, type Residue, Ring } from '../bignum/ring.js';
import { PublicKey } from '../core/public-key.js';
import { asCount } from '../runtime/arguments.js';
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
export interface KeyOptions extends SizeOptions {
  /** Plaintexts count modulo the first prime above 2 to this power. Default: 20; at most 32. */
  messageBits?: number | undefined;
}

/** A public key's plain parts. */
export interface PublicComponents {
  /** p·q */
  n: bigint;
  /** Of order u·vp·vq. */
  g: bigint;
  /** Of order vp·vq. */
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
  /** The other. */
  q: bigint;
  /** The order of h modulo p. */
  vp: bigint;
  /** The order of h modulo q. */
  vq: bigint;
}

/** Encrypts small integers, and adds them. */
export type DgkPublicKey = PublicKey<PublicComponents>;
/** Its `isZero` takes no search. */
export type DgkSecretKey = ResidueSecretKey<SecretComponents, DgkPublicKey>;

const MAX_MESSAGE_BITS = 32;
const MIN_BABY_STEPS = 4096;
const ENTRIES_PER_LINE = 10;
const LINE_BITS = 512;

function isOddPrime(value: number): boolean {
  for (let factor = 3; factor * factor <= value; factor += 2)
    if (value % factor === 0) return false;
  return value > 2 && value % 2 === 1;
}

function stripped(parts: Parts, c: Natural): Residue {
  return new Ring(parts.get('p')).of(c).power(parts.get('vp'));
}

/** The m below u with base^m = target (wasm/schemes/residue/small_log.h). */
function logarithmVartime(target: Residue, base: Residue, u: number): Natural {
  const { workspace, cell } = base.ring;
  const babySteps = Math.min(u, Math.max(MIN_BABY_STEPS, Math.ceil(Math.sqrt(u))));
  const reach = Math.ceil(u / 2 / babySteps);
  const storeBits = LINE_BITS * Math.ceil(babySteps / ENTRIES_PER_LINE);
  const store = workspace.apply('babies', storeBits, [cell, base.cell], [babySteps]);
  const operands = [cell, target.cell, base.cell, base.inverseVartime().cell, store];
  const raised = new Natural(workspace, workspace.apply('log', 64, operands, [babySteps, reach]));
  return new Ring(Natural.of(workspace, u)).reduce(raised.plus(2 * u - reach * babySteps));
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
    let u = 2 ** asCount(options.messageBits ?? 20, 'messageBits', 1, MAX_MESSAGE_BITS) + 1;
    while (!isOddPrime(u)) u += 2;
    const { p, q, vp, vq, t, h } = await hiddenSubgroup(parts.workspace, size, BigInt(u), activity);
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
    const u = parts.count('u', 3, 2 ** (MAX_MESSAGE_BITS + 2));
    demand(isOddPrime(u), 'u is not prime');
    const nonceBits = Math.ceil(2.5 * checkShortBits(parts.count('t', 64, n.bits >> 1), insecure));
    const ring = new Ring(n);
    for (const name of ['g', 'h'])
      demand(parts.get(name).hasJacobiVartime(n, 1), `${name} is not of odd order`);
    const gToThe = fixedBase(hidingUnit(ring, n, parts, 'g'), bitLength(BigInt(u)));
    const hToThe = fixedBase(hidingUnit(ring, n, parts, 'h'), nonceBits);
    return {
      ring,
      n,
      width: 1,
      needsJacobi: true,
      modulus: BigInt(u),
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

  decrypt: (parts, { modulus }, ciphertext) =>
    logarithmVartime(
      stripped(parts, only(ciphertext)),
      stripped(parts, parts.get('g')),
      Number(modulus),
    ),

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
