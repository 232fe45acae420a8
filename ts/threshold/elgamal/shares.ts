// Threshold ElGamal decryption. Trustee j holds s[j], the sum of its shares of all the deals.
//
//     partial   D[j] = s[j]·C1, with a DLEQ proof against its verification key s[j]·G
//     combine   m·G = C2 − Σ λ[j]·D[j], for the Lagrange coefficients λ of a quorum
import { inverseVartime } from '../../core/integers.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Scalar } from '../../group/scalars.js';
import { proveDleq, verifyDleq } from '../../proofs/dleq/prime-order.js';
import { factorial } from '../integer-shares.js';
import type { DecryptionRequest, DecryptionScheme } from '../scheme.js';
import type { ElGamalTypes } from './deal.js';

/** The C1 of each ciphertext. */
function basesOf({ ceremony, raws }: DecryptionRequest<ElGamalTypes>): Uint8Array[] {
  return raws.map((raw) => raw.subarray(0, ceremony.committee.algebra.pointBytes));
}

/** s[j], from a trustee's share of each deal. The caller wipes it. */
export function secretShareOf(algebra: PrimeOrderGroup, shares: readonly Uint8Array[]): Scalar {
  // The trustee verified these shares before it confirmed them, so each is below the order.
  const scalars = shares.map((share) => algebra.scalars.decode(share) as Scalar);
  const ones = scalars.map(() => 1n);
  const secret = algebra.scalars.dot(scalars, ones);
  wipeAll(scalars);
  return secret;
}

export const decryption: DecryptionScheme<ElGamalTypes> = {
  async decryptPartially(request, { member, shares }, activity) {
    const { committee, verificationKeys } = request.ceremony;
    const { algebra } = committee;
    const secret = secretShareOf(algebra, shares);
    const pair = { secret, point: verificationKeys[member.number - 1] as Uint8Array };
    const statement = { hash: request.hash, pair, bases: basesOf(request) };
    return proveDleq(algebra, statement, activity).finally(() => secret.fill(0));
  },

  verifyPartials(request, claims, activity) {
    const { committee, verificationKeys } = request.ceremony;
    const provers = claims.map(({ sender, proved }) => ({
      hash: request.hash,
      point: verificationKeys[sender.number - 1] as Uint8Array,
      proved,
    }));
    return verifyDleq(committee.algebra, basesOf(request), provers, activity);
  },

  combine({ ceremony, raws }, quorum, activity) {
    const { algebra, members } = ceremony.committee;
    const overDelta = inverseVartime(factorial(members.length), algebra.order) as bigint;
    const factors = [1n, ...quorum.map(({ coefficient }) => -coefficient * overDelta)];
    const rows = raws.map((raw, index) => [
      raw.subarray(algebra.pointBytes),
      ...quorum.map(({ partials }) => partials[index] as Uint8Array),
    ]);
    return algebra.multiScalarMul(
      rows,
      rows.map(() => factors),
      activity,
    );
  },
};
