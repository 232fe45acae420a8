// Proofs see both kinds of ElGamal alike. A ciphertext has a bare half r·B and a loaded half
// r·K + m·G, and the secret key has K = s·B.
//
//              B  K  first half
//     plain    G  P  bare
//     twisted  P  H  loaded
import type { KeyPoint } from '../../group/key-point.js';
import { G } from '../sigma/relation.js';

export interface Half {
  /** 0 or 1, within the ciphertext. */
  place: number;
  /** The number of B or K. */
  base: number;
}

/** What a relation about these keys has after G: each key, then H if any is twisted. */
export function basesOf(keys: readonly KeyPoint[]): KeyPoint[] {
  return [...keys, ...keys.flatMap(({ blinding }) => blinding ?? []).slice(0, 1)];
}

/** The halves of a ciphertext under `keys[index]`. */
export function halvesOf(keys: readonly KeyPoint[], index: number): [bare: Half, loaded: Half] {
  const [P, H] = [1 + index, 1 + keys.length];
  return keys[index]?.blinding
    ? [
        { place: 1, base: P },
        { place: 0, base: H },
      ]
    : [
        { place: 0, base: G },
        { place: 1, base: P },
      ];
}
