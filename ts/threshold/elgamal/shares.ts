import { inverseVartime } from '../../core/integers.js';
import { wipeAll } from '../../core/secret-holder.js';
import type { Scalar } from '../../group/scalars.js';
import { proveDleq, verifyDleq } from '../../proofs/dleq/prime-order.js';
import type { DecryptionRequest, DecryptionScheme } from '../scheme.js';
import type { ElGamalTypes } from './deal.js';

/** The C1 of each ciphertext. */
function basesOf({ ceremony, raws }: DecryptionRequest<ElGamalTypes>): Uint8Array[] {
  return raws.map((raw) => raw.subarray(0, ceremony.committee.algebra.pointBytes));
}

/** The coefficients that give f(0) from the values of f at these distinct points. */
function lagrangeVartime(points: bigint[], order: bigint): bigint[] {
  return points.map((own) => {
    const others = points.filter((other) => other !== own);
    const numerator = others.reduce((product, other) => product * other, 1n);
    const denominator = others.reduce((product, other) => product * (other - own), 1n);
    return numerator * (inverseVartime(denominator, order) as bigint);
  });
}

export const decryption: DecryptionScheme<ElGamalTypes> = {
  async decryptPartially(request, { member, shares }, activity) {
    const {
      committee: { algebra },
      verificationKeys,
    } = request.ceremony;
    // The trustee verified these shares before it confirmed them, so each is below the order.
    const scalars = shares.map((share) => algebra.scalars.decode(share) as Scalar);
    const secret = algebra.scalars.dot(
      scalars,
      scalars.map(() => 1n),
    );
    wipeAll(scalars);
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
    const { algebra } = ceremony.committee;
    const lagrange = lagrangeVartime([...quorum.keys()].map(BigInt), algebra.order);
    const factors = [1n, ...lagrange.map((coefficient) => -coefficient)];
    const rows = raws.map((raw, index) => [
      raw.subarray(algebra.pointBytes),
      ...[...quorum.values()].map((partials) => partials[index] as Uint8Array),
    ]);
    return algebra.multiScalarMul(
      rows,
      rows.map(() => factors),
      activity,
    );
  },
};
