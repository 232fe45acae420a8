// Pedersen's DKG with Feldman's VSS, and proofs of possession. For a threshold t:
//
//     deal     draw f of degree t − 1, publish A[k] = f[k]·G for its coefficients, seal f(j) to j
//     verify   f(j)·G = Σ j^k·A[k]
//     key      the sum of every dealer's A[0]. Nobody ever holds its secret, the sum of all f(0).
//
// A dealer proves that it knows f(0), so that it cannot cancel the others' parts. It also proves
// that it knows the logarithm of its sealing point R, so that a complaint, which shows x·R, opens no
// other dealer's share. A deal's body is R, each A[k], the proof, and the sealed shares.
import { concatenateAll, pieces, sameBytes } from '../../core/bytes.js';
import { wipeAll } from '../../core/secret-holder.js';
import { SCHEME } from '../../group/module.js';
import type { Scalar } from '../../group/scalars.js';
import { proveRelation } from '../../proofs/sigma/prover.js';
import { G, Relation, sameLogarithm } from '../../proofs/sigma/relation.js';
import { verifyRelation } from '../../proofs/sigma/verifier.js';
import { type ElGamalPublicKey, importPublicKey } from '../../schemes/elgamal/index.js';
import { Committee } from '../committee.js';
import { badDeal, dealerHash, powersAt } from '../dkg.js';
import type { Deal, SchemeTypes, SharingScheme } from '../scheme.js';

export interface ElGamalTypes extends SchemeTypes {
  deal: Deal & { commitments: Uint8Array[] };
  /** A trustee's verification key is s[j]·G, for its share s[j] of the secret key. */
  jointKey: { publicKey: ElGamalPublicKey; verificationKeys: Uint8Array[] };
  partial: Uint8Array;
  /** The point m·G. */
  opened: Uint8Array;
}

/** Knowledge of the logarithms of R and A[0]. The relation's points are R, then each A[k]. */
function possession({ algebra, threshold }: Committee): Relation {
  return new Relation(algebra, [], 1 + threshold, [sameLogarithm([1, G]), sameLogarithm([2, G])]);
}

export const sharing: SharingScheme<ElGamalTypes> = {
  id: SCHEME.id,
  name: SCHEME.name,
  hasDealer: false,
  readSetup: async (setup) => ({ committee: await Committee.of(setup, SCHEME.id) }),
  storedSetup: (fields) => fields,

  async deal({ committee }, { dealer, sealingKey, seal }, activity) {
    const { algebra, threshold, members } = committee;
    const coefficients = algebra.scalars.random(threshold);
    const secrets = [...coefficients];
    try {
      const points = [sealingKey.point, ...(await algebra.timesGenerator(coefficients, activity))];
      const proof = await proveRelation(
        possession(committee),
        [dealerHash(committee, dealer), ...points],
        [{ witnesses: [sealingKey.secret] }, { witnesses: [coefficients[0] as Scalar] }],
        activity,
      );
      const shares = members.map((recipient) => {
        const share = algebra.scalars.dot(coefficients, powersAt(committee, recipient));
        const encoded = algebra.scalars.encode(share);
        secrets.push(share, encoded);
        return encoded;
      });
      return concatenateAll([...points, proof, await seal(shares)]);
    } finally {
      wipeAll(secrets);
    }
  },

  async readDeals({ committee }, messages, activity) {
    const { algebra, threshold, members } = committee;
    const relation = possession(committee);
    const proofAt = (1 + threshold) * algebra.pointBytes;
    const sharesAt = proofAt + relation.proofBytes;
    const records = messages.map(({ sender, body }) => [
      dealerHash(committee, sender),
      body.subarray(0, sharesAt),
    ]);
    const verdicts = await verifyRelation(relation, records, { activity });

    return messages.map((message, at) => {
      const { sender, body } = message;
      if (body.length !== sharesAt + members.length * algebra.scalars.encodedBytes)
        throw badDeal(sender, 'has the wrong length');
      if (verdicts[at]?.fault)
        throw badDeal(sender, 'does not prove that it knows its part of the key');
      const points = pieces(body.subarray(0, proofAt), algebra.pointBytes);
      if (points.some((point) => algebra.isIdentity(point)))
        throw badDeal(sender, 'has a secret of zero');
      const [sealingPoint, ...commitments] = points as [Uint8Array];
      const sealedShares = pieces(body.subarray(sharesAt), algebra.scalars.encodedBytes);
      return { ...message, sealingPoint, commitments, sealedShares };
    });
  },

  async verifyShare({ committee }, { commitments }, recipient, encoded, activity) {
    const { algebra } = committee;
    const powers = powersAt(committee, recipient);
    const [expected] = await algebra.multiScalarMul([commitments], [powers], activity);
    const share = algebra.scalars.decode(encoded);
    if (!share) return false;
    const [actual] = await algebra.timesGenerator([share], activity).finally(() => share.fill(0));
    return sameBytes(actual as Uint8Array, expected as Uint8Array);
  },

  async jointKey({ committee }, deals, activity) {
    const { algebra, threshold, members } = committee;
    const columns = Array.from({ length: threshold }, (_, k) =>
      deals.map(({ commitments }) => commitments[k] as Uint8Array),
    );
    // These commit to the sum of all the polynomials.
    const joint = await algebra.multiScalarMul(
      columns,
      columns.map((column) => column.map(() => 1n)),
      activity,
    );
    const verificationKeys = await algebra.multiScalarMul(
      members.map(() => joint),
      members.map((member) => powersAt(committee, member)),
      activity,
    );
    const point = joint[0] as Uint8Array;
    const publicKey = await importPublicKey({ group: algebra.group.name, point });
    return { publicKey, verificationKeys };
  },
};
