// The parts of a Paillier key.
import { MAX_RING_BITS } from '../../bignum/ring.js';
import type { Modularity } from '../../core/plaintexts.js';
import { asCount } from '../../runtime/arguments.js';
import { type Fields, type Parts, tooLong } from '../residue/parts.js';

/** A public key's plain parts. */
export interface PublicComponents extends Modularity {
  /** The modulus p·q. */
  n: bigint;
  /** The base of plaintexts: 1 + n in keys that are made here. */
  g: bigint;
  /** Plaintexts count modulo n^s. */
  s: number;
  /** The fixed base of masks. A key without one encrypts in the classic way. */
  hs?: bigint;
  /** The length of ap and aq, in the subgroup variant. */
  t?: number;
}

/** A secret key's plain parts. */
export interface SecretComponents extends PublicComponents {
  /** One prime of n. */
  p: bigint;
  /** The other prime of n. */
  q: bigint;
  /** The order of hs modulo p, in the subgroup variant. */
  ap?: bigint;
  /** The order of hs modulo q, in the subgroup variant. */
  aq?: bigint;
}

export const FIELDS: Fields = {
  naming: ['n', 'g', 's', 't'],
  public: ['hs'],
  secret: ['p', 'q', 'ap', 'aq'],
  small: ['s', 't'],
};

export const SCHEME_ID = 2;
const MAX_DEGREE = 15;

/** A caller's s, for a new modulus of this length. */
export function readDegree(s: unknown, bits: number): number {
  return asCount(s ?? 1, 's', 1, Math.min(MAX_DEGREE, Math.floor(MAX_RING_BITS / bits) - 1));
}

export function degreeOf(parts: Parts): number {
  const s = parts.count('s', 1, MAX_DEGREE);
  if ((s + 1) * parts.get('n').bits > MAX_RING_BITS) throw tooLong('n^(s+1)');
  return s;
}

/** The length of the r in hs^r. */
export function nonceBits(parts: Parts): number {
  return Math.ceil(
    parts.has('t') ? 2.5 * Number(parts.get('t').toBigInt()) : parts.get('n').bits / 2,
  );
}
