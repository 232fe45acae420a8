// Threshold Paillier decryption (Shoup; Damgård and Jurik), with the shares s_i of sharing.ts. Δ is
// the factorial of the number of trustees, which makes Lagrange's coefficients whole.
//
//     partial   c_i = c^(2Δ·s_i)
//     proof     DLEQ: log_v(v_i) = log_B(S), for B = Π c^(4Δ·ρ) and S = Π c_i^(2ρ) over all
//               ciphertexts, with weights ρ from a hash of them all
//     combine   Π c_i^(2Δ·λ_i) = c^(4Δ²·d) = (1 + n)^(4Δ²·m)
//
// Only the square of a partial decryption is used, since the squares have no subgroup of small order
// in which an error could hide.
import { fromBigEndian } from '../../bignum/natural.js';
import { evaluateRow, evaluateRows, type Row } from '../../bignum/rows.js';
import { concatenateAll, pieces } from '../../core/bytes.js';
import type { DleqStatement } from '../../proofs/dleq/unknown-order.js';
import { challengeOf, paillierDleq } from '../../proofs/paillier/dleq.js';
import { byteLength, PaillierGroup } from '../../proofs/paillier/group.js';
import { Transcript } from '../../proofs/transcript.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { mapItems } from '../../runtime/errors.js';
import { yieldIfDue } from '../../runtime/scheduler.js';
import { decoderFor } from '../../schemes/residue/decode.js';
import { logarithm } from '../../schemes/residue/ingredients.js';
import type { Member } from '../committee.js';
import { verifyInTurn } from '../decryption.js';
import { badDealer } from '../errors.js';
import { factorial } from '../integer-shares.js';
import type { Plan } from '../plan.js';
import type { DecryptionRequest, DecryptionScheme } from '../scheme.js';
import { areUnits, type PaillierTypes } from './deal.js';

/** The fraction of a combination's progress that verifying the proofs takes. */
const VERIFYING = 0.9;

const deltaOf = ({ committee }: Plan): bigint => factorial(committee.members.length);

/** The DLEQ statement that these partial decryptions, all units, have the exponent of v_i. */
async function statementOf(
  group: PaillierGroup,
  { ceremony, hash: requestHash, raws }: DecryptionRequest<PaillierTypes>,
  { number }: Member,
  partials: Uint8Array[],
  activity: Activity,
): Promise<DleqStatement<Uint8Array>> {
  const { key, workspace, ciphertexts: ring } = group;
  const { base, verificationKeys } = ceremony;
  const verificationKey = verificationKeys[number - 1] as Uint8Array;
  const fields = [requestHash, number, base, verificationKey, raws.length, ...raws, ...partials];
  const hash = Transcript.hash(group, 'paillier/share', fields);
  const weights: bigint[] = [];
  for (const place of partials.keys()) {
    const digest = Transcript.hash(group, 'paillier/share/weight', [hash, place]);
    weights.push(challengeOf(group, digest));
    await yieldIfDue();
  }
  const weighted = async (values: Uint8Array[]): Promise<Bytes> => {
    const terms: Uint8Array[] = [];
    for (const raw of values) {
      terms.push(key.fromRaw(raw));
      await yieldIfDue();
    }
    return key.toRaw(await key.dot(terms, weights, activity.delegate(0)));
  };
  const factor = 4n * deltaOf(ceremony);
  const { B, S } = await evaluateRow(
    workspace,
    { c: await weighted(raws), u: await weighted(partials) },
    ({ c, u }) => ({ B: ring.of(c).power(factor).value(), S: ring.of(u).power(2).value() }),
    { activity },
  );
  return {
    hash,
    pairs: [
      [base, verificationKey],
      [B, S],
    ],
  };
}

export const decryption: DecryptionScheme<PaillierTypes> = {
  decryptPartially(request, { member, shares }, activity) {
    const { ceremony, raws } = request;
    const [secret] = shares as [Uint8Array];
    return PaillierGroup.with(ceremony.publicKey, async (group) => {
      const { workspace, ciphertexts: ring } = group;
      const perPower = 1 / (raws.length + 2);
      const factor = 2n * deltaOf(ceremony);
      const powers = await evaluateRows(
        workspace,
        raws.map((c) => ({ c, secret })),
        (row) => ({ partial: ring.of(row.c).power(row.secret.times(factor)).value() }),
        { activity, share: raws.length * perPower },
      );
      const partials = powers.map(({ partial }) => partial);
      const proof = await paillierDleq(group).prove(
        await statementOf(group, request, member, partials, activity),
        { workspace, bytes: secret },
        { activity, share: 2 * perPower },
      );
      return concatenateAll([...partials, proof]);
    });
  },

  verifyPartials(request, claims, activity) {
    return PaillierGroup.with(request.ceremony.publicKey, async (group) => {
      const dleq = paillierDleq(group);
      const width = byteLength(group.ciphertexts.modulus);
      const proofAt = request.raws.length * width;
      const progress = { activity, share: VERIFYING / claims.length };
      return verifyInTurn(claims, async ({ sender, proved }) => {
        if (proved.length !== proofAt + dleq.proofBytes) return undefined;
        const partials = pieces(proved.subarray(0, proofAt), width);
        if (!(await areUnits(group, partials, activity))) return undefined;
        const statement = await statementOf(group, request, sender, partials, activity);
        const holds = await dleq.verify(statement, proved.subarray(proofAt), progress);
        return holds ? partials : undefined;
      });
    });
  },

  combine({ ceremony }, quorum, activity, bounds) {
    const { publicKey } = ceremony;
    return PaillierGroup.with(publicKey, async (group) => {
      const { workspace, ciphertexts: ring, plaintexts, roots, n, s, modulus } = group;
      const decode = decoderFor({ modulus, plaintextRange: publicKey.plaintextRange }, bounds);
      let products: Row<'product'>[] = [];
      for (const { coefficient, partials } of quorum) {
        const weight = 2n * coefficient;
        products = await evaluateRows(
          workspace,
          partials.map((c, at) => ({ c, soFar: products[at]?.product ?? Uint8Array.of(1) })),
          ({ c, soFar }) => {
            const term =
              weight < 0n ? ring.of(c).inverseVartime().power(-weight) : ring.of(c).power(weight);
            return { product: term.times(ring.of(soFar)).value() };
          },
          { activity, share: (1 - VERIFYING) / quorum.length },
        );
      }
      const unit = logarithm(ring.of(n.plus(1)), n, s).times(4n * deltaOf(ceremony) ** 2n);
      const scale = plaintexts.of(unit).inverseVartime();
      const opened = await evaluateRows(
        workspace,
        products,
        ({ product }) => ({
          isOpen: roots.of(product).isOne(),
          m: plaintexts
            .of(logarithm(ring.of(product), n, s))
            .times(scale)
            .value(),
        }),
        { activity },
      );
      return mapItems(opened, ({ isOpen, m }) => {
        if (!isOpen[0]) throw badDealer('dealt shares that do not fit the key');
        return decode(fromBigEndian(m));
      });
    });
  },
};
