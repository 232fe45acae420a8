// What a scheme supplies to `blindsum/proofs`. Statements, witnesses and headers have been checked.
import type { PublicKey } from '../core/public-key.js';
import type { SecretKey } from '../core/secret-key.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import type { BlindsumError } from '../runtime/errors.js';
import type { CheckedStatement, ProofType } from './statement.js';

/** The plaintext and the randomness of a ciphertext. Each system encodes the randomness its own way. */
export interface CiphertextSecrets {
  plaintext: bigint;
  randomness: Uint8Array;
}

/** A secret key, or a copy of each ciphertext's secrets, which the caller wipes. */
export type CheckedWitness = SecretKey | CiphertextSecrets[];

export interface UnverifiedProof<Type extends ProofType = ProofType> {
  statement: CheckedStatement<Type>;
  /** The proof without its header. It may have any length. */
  body: Uint8Array;
}

export interface ProofSystem<Type extends ProofType = ProofType> {
  types: readonly Type[];
  /** Encrypts a plaintext that is in range, and gives the randomness too. */
  encrypt(
    publicKey: PublicKey,
    plaintext: bigint,
    activity: Activity,
  ): Promise<{ ciphertext: Bytes; randomness: Uint8Array }>;
  /** Whether bytes from outside have the form of that randomness, so that `prove` can take them. */
  isRandomness(publicKey: PublicKey, randomness: Uint8Array): Promise<boolean>;
  /** Makes a proof's body. The caller has checked all that needs no arithmetic of the scheme. */
  prove(
    statement: CheckedStatement<Type>,
    witness: CheckedWitness,
    activity: Activity,
  ): Promise<Bytes>;
  /** Gives the error of each proof that fails. `share` is this call's part in the progress. */
  verify(
    proofs: UnverifiedProof<Type>[],
    activity: Activity,
    share: number,
  ): Promise<(BlindsumError | undefined)[]>;
}
