// The notation in which proofs treat plain and twisted ElGamal alike. A ciphertext is an ephemeral
// point r·B and a masked message r·K + m·G, and the secret key s has K = s·B.
//
//              B  K  the ciphertext's first point
//     plain    G  P  ephemeral
//     twisted  P  H  masked
import type { KeyPoint } from '../../group/key-point.js';
import { G } from '../sigma/relation.js';

interface CiphertextPoint {
  /** Its place in the ciphertext: 0 or 1. */
  place: number;
  /** The relation's number for the point that r multiplies, which is B or K. */
  base: number;
}

/** The bases that follow G in a relation about these keys: each key, then H if any is twisted. */
export function basesOf(keys: readonly KeyPoint[]): KeyPoint[] {
  return [...keys, ...keys.flatMap(({ blinding }) => blinding ?? []).slice(0, 1)];
}

/** The two points of a ciphertext under `keys[index]`. */
export function ciphertextPoints(
  keys: readonly KeyPoint[],
  index: number,
): [ephemeral: CiphertextPoint, masked: CiphertextPoint] {
  const [P, H] = [1 + index, 1 + keys.length];
  const isTwisted = keys[index]?.blinding !== undefined;
  return [
    isTwisted ? { place: 1, base: P } : { place: 0, base: G },
    isTwisted ? { place: 0, base: H } : { place: 1, base: P },
  ];
}
