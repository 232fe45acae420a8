// Paillier, and Damgård-Jurik for s > 1. With N = n^s:
//
//     encrypt  c = g^m · mask  mod n^(s+1), for m modulo N; our own keys have g = 1 + n
//     mask     classic    x^N, for a uniform x
//              djn        hs^r, for hs = (-x²)^N and r half as long as n (Damgård, Jurik, Nielsen)
//              subgroup   hs^r, for hs of secret order ap·aq and r of 2.5 t bits (Paillier's scheme 3,
//                         with the fixed base of Ma, Han and Lei)
//     decrypt  m mod p^s = log(c^e) / log(g^e), with e = p - 1 or ap; likewise for q
//
// It is IND-CPA secure if composite residuosity is hard to decide. The subgroup variant also assumes
// that its subgroup cannot be told from the whole.
import type { Recorder } from '../../bignum/formula.js';
import { type Natural, raised } from '../../bignum/natural.js';
import { chineseRemainder, type Residue, Ring } from '../../bignum/ring.js';
import { type OfScheme, PublicKey } from '../../core/public-key.js';
import type { Activity } from '../../runtime/activity.js';
import { asChoice } from '../../runtime/arguments.js';
import { only } from '../residue/descriptor.js';
import {
  checkSymbolsHidden,
  classModulo,
  hiddenSubgroup,
  hidingUnit,
  nonce,
  onePlusToThe,
  twoPrimes,
  unit,
} from '../residue/ingredients.js';
import { demand, type Parts } from '../residue/parts.js';
import { residueScheme } from '../residue/scheme.js';
import {
  checkFactors,
  checkModulus,
  checkShortBits,
  checkSubgroup,
  type SizeOptions,
} from '../residue/size.js';
import {
  degreeOf,
  FIELDS,
  nonceBits,
  type PublicComponents,
  readDegree,
  SCHEME_ID,
  type SecretComponents,
} from './key.js';
import { PaillierSecretKey } from './secret-key.js';

/** The options of `generateKeys`. */
export interface KeyOptions extends SizeOptions {
  /** Plaintexts count modulo n^s. Default: 1. */
  s?: number | undefined;
  /** How masks are made. Default: `'djn'`. */
  variant?: 'djn' | 'classic' | 'subgroup' | undefined;
}

/** Encrypts integers modulo n^s, and adds them. */
export type PaillierPublicKey = PublicKey<PublicComponents> & OfScheme<'paillier'>;

const isSimple = (parts: Parts): boolean => parts.get('g').equals(parts.get('n').plus(1)).isSet;

export const { generateKeys, importPublicKey, importSecretKey } = residueScheme<
  KeyOptions,
  PaillierPublicKey,
  PaillierSecretKey,
  Partial<PublicComponents> & Pick<PublicComponents, 'n'>,
  Partial<SecretComponents> & Pick<SecretComponents, 'p' | 'q'>
>({
  name: 'paillier',
  id: SCHEME_ID,
  fields: FIELDS,
  options: ['s', 'variant'],
  PublicKey,
  SecretKey: PaillierSecretKey,

  async generate(parts, size, options, activity) {
    const variant = asChoice(options.variant ?? 'djn', 'variant', ['djn', 'classic', 'subgroup']);
    const s = readDegree(options.s, size.bits);
    let root: Natural | undefined;
    if (variant === 'subgroup') {
      const { p, q, vp, vq, t, h } = await hiddenSubgroup(parts.workspace, size, 1n, activity);
      parts.set({ n: p.times(q), p, q, ap: vp, aq: vq, t });
      root = h;
    } else {
      parts.set(await twoPrimes(parts.workspace, size.bits, activity));
    }
    const n = parts.get('n');
    parts.set({ g: n.plus(1), s });
    if (variant === 'djn') root = n.minus(new Ring(n).random().squared().value());
    if (root) parts.set({ hs: await toTheN(parts, root, activity) });
  },

  async complete(parts, activity) {
    parts.fill('n', () => parts.get('p').times(parts.get('q')));
    parts.fill('g', () => parts.get('n').plus(1));
    parts.fill('s', () => 1);
    checkModulus(parts.get('n'), true);
    // In Paillier's own scheme 3, g itself lies in the subgroup.
    if (parts.has('ap')) parts.fill('t', () => parts.get('ap').bits);
    if (parts.has('t') && !parts.has('hs'))
      parts.set({ hs: await toTheN(parts, parts.get('g'), activity) });
  },

  encryption(parts, fixedBase, insecure) {
    const n = parts.get('n');
    checkModulus(n, insecure);
    const s = degreeOf(parts);
    const [N, ring] = [raised(n, s), Ring.ofPower(n, s + 1)];
    const g = unit(ring, n, parts.get('g'), 'g');
    const gToThe = isSimple(parts)
      ? (m: Natural) => onePlusToThe(ring, n, s, m)
      : fixedBase(g, N.bits);
    const classic = (formula: Recorder): Residue[] => [
      ring.of(new Ring(n).random(formula).value()).power(N),
    ];
    const common = {
      ring,
      n,
      width: 1,
      needsJacobi: false,
      modulus: N.toBigInt(),
      embed: (m: Natural) => [gToThe(m)],
    };
    if (parts.has('t')) checkShortBits(parts.count('t', 64, n.bits >> 1), insecure);
    if (!parts.has('hs') && !parts.has('t')) return { ...common, mask: classic };

    checkSymbolsHidden(parts, 'hs');
    const bits = nonceBits(parts);
    const hsToThe = fixedBase(hidingUnit(ring, n, parts, 'hs'), bits);
    const mask = (formula: Recorder): Residue[] => [hsToThe(nonce(ring, bits, formula))];
    // A power of hs keeps a ciphertext's Jacobi symbol. In the subgroup variant no other mask decrypts.
    return { ...common, mask, fullMask: parts.has('t') ? mask : classic };
  },

  checkSecret(parts, insecure) {
    const { n, p, q } = parts.pick('n', 'p', 'q');
    const primes = checkFactors(n, [p, q], insecure);
    demand(
      n.gcdVartime(p.minus(1).times(q.minus(1))).equals(1),
      'its modulus shares a factor with its totient',
    );
    demand(parts.has('ap') === parts.has('aq'), 'it has only one of ap and aq');
    if (!parts.has('ap')) return primes;
    const { ap, aq, t } = parts.pick('ap', 'aq', 't');
    demand(!ap.equals(aq).isSet, 'ap and aq are equal, which gives the key away');
    return [...primes, checkSubgroup(p, ap, t, insecure), checkSubgroup(q, aq, t, insecure)];
  },

  decrypt(parts, _, ciphertext) {
    const { n, g } = parts.pick('n', 'g');
    const s = degreeOf(parts);
    const gToThe = (ring: Ring, e: Natural): Residue =>
      isSimple(parts) ? onePlusToThe(ring, n, s, e) : ring.of(g).power(e);
    const half = (name: 'p' | 'q'): ReturnType<typeof classModulo> => {
      const prime = parts.get(name);
      const order = parts.has(`a${name}`) ? parts.get(`a${name}`) : prime.minus(1);
      return classModulo(prime, s, order, gToThe, only(ciphertext));
    };
    const [modP, modQ] = [half('p'), half('q')];
    modP.exists.and(modQ.exists).require('INVALID_CIPHERTEXT');
    return chineseRemainder(modP.m, modQ.m);
  },
});

async function toTheN(parts: Parts, base: Natural, activity: Activity): Promise<Natural> {
  const [n, s] = [parts.get('n'), degreeOf(parts)];
  return (
    await Ring.ofPower(n, s + 1)
      .of(base)
      .powerAsync(raised(n, s), activity)
  ).value();
}
