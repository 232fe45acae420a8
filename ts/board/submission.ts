// What ballots and bids share. Each is a list of ElGamal ciphertexts under a header that names its
// election or auction, with a zero-knowledge proof that they keep the rules, and a signature.
import { concatenateAll } from '../core/bytes.js';
import { FINGERPRINT_BYTES, type Kind, writeHeader } from '../core/header.js';
import type { KeyPoint } from '../group/key-point.js';
import { SCHEME } from '../group/module.js';
import type { PrimeOrderGroup } from '../group/prime-order-group.js';
import type { Scalar } from '../group/scalars.js';
import type { ConstraintRelation } from '../proofs/elgamal/constraints.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';

/** What one election or auction fixes for everything that is submitted to it. */
export interface SubmissionSpec {
  algebra: PrimeOrderGroup;
  /** The hash of its terms and its key. */
  id: Uint8Array;
  key: KeyPoint;
  /** What the plaintexts are proved to satisfy. */
  rules: ConstraintRelation;
}

/** Random bytes for new terms, so that no two elections or auctions have the same id. */
export const newNonce = (algebra: PrimeOrderGroup): Bytes =>
  Transcript.hash(algebra, 'nonce', algebra.scalars.random(1));

/** The header of an object of the election or auction with this id. */
export function headerOf(algebra: PrimeOrderGroup, kind: Kind, id: Uint8Array): Bytes {
  const fingerprint = id.subarray(0, FINGERPRINT_BYTES);
  return writeHeader({ kind, scheme: SCHEME.id, group: algebra.group.id, fingerprint });
}

/** `binding` is a hash that ties the proof to its sender. The caller wipes `randomness`. */
export async function encryptAndProve(
  { algebra, key, rules }: SubmissionSpec,
  binding: Uint8Array,
  { plaintexts, randomness }: { plaintexts: readonly bigint[]; randomness: Scalar[] },
  activity: Activity,
): Promise<[ciphertexts: Bytes, proof: Bytes]> {
  const ciphertexts = concatenateAll(await algebra.encrypt(key, plaintexts, randomness, activity));
  const secrets = plaintexts.map((plaintext, at) => ({
    plaintext,
    randomness: randomness[at] as Scalar,
  }));
  return [ciphertexts, await rules.prove([binding, ciphertexts], secrets, activity)];
}
