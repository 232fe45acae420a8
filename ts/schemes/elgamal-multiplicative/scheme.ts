// ElGamal on the squares modulo a safe prime p of RFC 7919. Multiplying ciphertexts multiplies their
// plaintexts.
//
//     keys     a secret x, and y = g^x
//     encrypt  (g^r, y^r · m²)  mod p, for 0 < m < (p - 1) / 2
//     decrypt  m² = C2 / C1^x, and m is the smaller of its two roots
//
// Encrypting m itself would show whether it is a square. It is IND-CPA secure if the decisional
// Diffie-Hellman problem is hard among the squares, for the short exponents that the RFC allows.
import { Natural } from '../../bignum/natural.js';
import { type Residue, Ring } from '../../bignum/ring.js';
import type { Modularity } from '../../core/plaintexts.js';
import { GUARD_BITS } from '../../core/plaintexts.js';
import { MultiplicativePublicKey } from '../../core/public-key.js';
import type { Activity } from '../../runtime/activity.js';
import { hidingUnit, nonce } from '../residue/ingredients.js';
import { demand, type Parts } from '../residue/parts.js';
import { residueScheme } from '../residue/scheme.js';
import { ResidueSecretKey } from '../residue/secret-key.js';
import { checkShortBits, type SizeOptions } from '../residue/size.js';
import { exponentBitsFor, groupOfSize } from './groups.js';

/** The options of `generateKeys`. */
export interface KeyOptions extends SizeOptions {
  security?: 112 | 128 | 192 | undefined;
}

/** A public key's plain parts. */
export interface PublicComponents extends Modularity {
  /** A safe prime of RFC 7919. */
  p: bigint;
  /** A generator of the squares. */
  g: bigint;
  /** The public element g^x. */
  y: bigint;
}

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** The secret exponent. */
  x: bigint;
}

/** Encrypts positive integers, and multiplies them. */
export type MultiplicativeElGamalPublicKey = MultiplicativePublicKey<PublicComponents>;
/** Decrypts products, with no table. */
export type MultiplicativeElGamalSecretKey = ResidueSecretKey<
  SecretComponents,
  MultiplicativeElGamalPublicKey
>;

async function derivePublic(parts: Parts, activity: Activity): Promise<void> {
  const { p, g, x } = parts.pick('p', 'g', 'x');
  parts.set({ y: (await new Ring(p).of(g).powerAsync(x, activity)).value() });
}

export const { generateKeys, importPublicKey, importSecretKey } = residueScheme<
  KeyOptions,
  MultiplicativeElGamalPublicKey,
  MultiplicativeElGamalSecretKey,
  Partial<PublicComponents> & Pick<PublicComponents, 'p' | 'y'>,
  Partial<SecretComponents> & Pick<SecretComponents, 'p' | 'x'>
>({
  name: 'elgamal-multiplicative',
  id: 9,
  fields: { naming: ['p', 'g', 'y'], public: [], secret: ['x'] },
  options: [],
  PublicKey: MultiplicativePublicKey,
  SecretKey: ResidueSecretKey,

  async generate(parts, size, _, activity) {
    const group = groupOfSize(size);
    const x = Natural.randomExponent(parts.workspace, group.exponentBits);
    parts.set({ p: group.p, g: 2, x });
    await derivePublic(parts, activity);
  },

  async complete(parts, activity) {
    exponentBitsFor(parts.get('p'));
    parts.fill('g', () => 2);
    if (parts.has('x') && !parts.has('y')) await derivePublic(parts, activity);
  },

  encryption(parts, fixedBase) {
    const p = parts.get('p');
    const bits = exponentBitsFor(p);
    const ring = new Ring(p);
    const powers = ['g', 'y'].map((name) => {
      demand(parts.get(name).hasJacobiVartime(p, 1), `${name} is not a square`);
      return fixedBase(hidingUnit(ring, p, parts, name), bits);
    });
    const order = p.slice(1).toBigInt();
    return {
      ring,
      n: p,
      width: 2,
      needsJacobi: true,
      modulus: order,
      ranges: {
        // Twice the usual band: p starts and ends with 64 ones, so a power of two that wraps loses 64 bits.
        guarded: { min: 1n, max: (1n << BigInt(p.bits - 2 - 2 * GUARD_BITS)) - 1n },
        modular: { min: 1n, max: order - 1n },
      },
      embed: (m) => [undefined, ring.of(m).squared()],
      mask(formula) {
        const r = nonce(ring, bits, formula);
        return powers.map((toThe) => toThe(r));
      },
    };
  },

  checkSecret(parts, insecure) {
    checkShortBits(parts.get('x').bits, insecure);
    demand(parts.get('x').isBelow(parts.get('p')), 'x is too long');
    return [];
  },

  decrypt(parts, { ring, n: p, modulus }, ciphertext) {
    const [first, second] = ciphertext.map((part) => ring.of(part)) as [Residue, Residue];
    const square = second.times(first.inverseVartime().power(parts.get('x')));
    const root = square.power(p.plus(1).slice(2)).value();
    const m = root.isBelow(modulus + 1n).select(root, p.minus(root));
    m.isBelow(modulus).require('OUT_OF_RANGE');
    return m;
  },
});
