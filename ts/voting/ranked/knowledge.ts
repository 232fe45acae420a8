// The voter's proof for the ciphertexts that will be mixed: a Schnorr proof of knowledge of each r in
// C1 = r·G, under one challenge that covers all the ciphertexts and the voter. Without it a voter
// could cast a refreshed copy of another's row, and look for the twin among the decrypted ones.
// What a row holds is not proved, since a row that holds no answer is simply a spoiled ballot.
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Scalar } from '../../group/scalars.js';
import { proveRelation } from '../../proofs/sigma/prover.js';
import { G, Relation, sameLogarithm } from '../../proofs/sigma/relation.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';

/** Its statement is a hash that names the election and the voter, and then the raw ciphertexts. */
export class RandomnessRelation extends Relation {
  constructor(algebra: PrimeOrderGroup, ciphertextCount: number) {
    const claims = Array.from({ length: ciphertextCount }, (_, at) =>
      sameLogarithm([1 + 2 * at, G]),
    );
    super(algebra, [], 2 * ciphertextCount, claims);
  }

  prove(
    statement: readonly Uint8Array[],
    randomness: readonly Scalar[],
    activity: Activity,
  ): Promise<Bytes> {
    const secrets = randomness.map((r) => ({ witnesses: [r] }));
    return proveRelation(this, statement, secrets, activity);
  }
}
