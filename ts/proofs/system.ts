// What a scheme supplies to `blindsum/proofs`. Statements, witnesses and headers have been checked.
import type { PublicKey } from '../core/public-key.js';
import type { SecretKey } from '../core/secret-key.js';
import type { Activity } from '../runtime/activity.js';
import type { BlindsumError } from '../runtime/errors.js';
import type { CheckedStatement, ProofType } from './statement.js';

/** What went into a ciphertext. The randomness is in the system's own form. */
export interface Secrets {
  plaintext: bigint;
  randomness: Uint8Array;
}

/** A secret key, or the secrets of each ciphertext: copies, which the caller wipes. */
export type CheckedWitness = SecretKey | Secrets[];

export interface Claimed<Type extends ProofType = ProofType> {
  statement: CheckedStatement<Type>;
  /** The proof without its header. It may have any length. */
  body: Uint8Array;
}

export interface ProofSystem<Type extends ProofType = ProofType> {
  types: readonly Type[];
  /** A fresh ciphertext of a plaintext that is in range. */
  encrypt(
    publicKey: PublicKey,
    plaintext: bigint,
    activity: Activity,
  ): Promise<{ ciphertext: Uint8Array; randomness: Uint8Array }>;
  /** The body of a proof. It refuses a `decryption` that is false; the others are true. */
  prove(
    statement: CheckedStatement<Type>,
    witness: CheckedWitness,
    activity: Activity,
  ): Promise<Uint8Array>;
  /** What is wrong with each proof, if anything. `share` is this call's part in the progress. */
  faults(
    proofs: Claimed<Type>[],
    activity: Activity,
    share: number,
  ): Promise<(BlindsumError | undefined)[]>;
}
