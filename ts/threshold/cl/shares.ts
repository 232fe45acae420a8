// Threshold CL-HSM decryption. Trustee j holds w = Δ·f(j), for the sum f of all the polynomials.
//
//     partial   D[j] = c1^w
//     proof     a DLEQ of g^w and S = B^w, for B = Π c1^ρ and S = Π D[j]^ρ over all ciphertexts,
//               with weights ρ from a hash of them all
//     combine   Π D[j]^(Δ·λ[j]) = c1^(Δ³·x), which unmasks c2^(Δ³) and leaves f^(Δ³·m)
//
// The partial decryption of a crafted c1 would give w away modulo q, so a trustee takes only proved
// ciphertexts.
import { bitLength, Natural } from '../../bignum/natural.js';
import { withWorkspace } from '../../bignum/workspace.js';
import type { Form, Term } from '../../classgroup/forms.js';
import { concatenateAll } from '../../core/bytes.js';
import { inverseVartime } from '../../core/integers.js';
import { challengeOf } from '../../proofs/cl/challenge.js';
import { classGroupDleq } from '../../proofs/cl/dleq.js';
import type { DleqStatement, UnknownOrderDleq } from '../../proofs/dleq/unknown-order.js';
import { Transcript } from '../../proofs/transcript.js';
import { verifyEvidence } from '../../proofs/verify-evidence.js';
import type { Activity } from '../../runtime/activity.js';
import { mapItems } from '../../runtime/errors.js';
import { blindedPower } from '../../schemes/cl/blinding.js';
import { ClPublicKey } from '../../schemes/cl/public-key.js';
import { unmasking } from '../../schemes/cl/secret-key.js';
import { decoderFor } from '../../schemes/residue/decode.js';
import type { Member } from '../committee.js';
import { verifyInTurn } from '../decryption.js';
import type { DecryptionRequest, DecryptionScheme } from '../scheme.js';
import { type ClTypes, verificationKey } from './deal.js';
import { type ClPlan, formBytesOf, readSquares } from './plan.js';

/** The c1 of each ciphertext. */
async function basesOf({ ceremony, raws }: DecryptionRequest<ClTypes>): Promise<Form[]> {
  const firstHalves = concatenateAll(raws.map((raw) => raw.subarray(0, formBytesOf(ceremony))));
  return (await readSquares(ceremony, firstHalves)) as Form[];
}

function dleqFor({ parameterSet, committee, delta, shareBytes }: ClPlan): UnknownOrderDleq<Form> {
  const secretBits = 8 * shareBytes + bitLength(delta * BigInt(committee.members.length));
  return classGroupDleq(parameterSet, secretBits);
}

/** The statement that a trustee proves. `bytes` are its partial decryptions, compressed. */
async function statementOf(
  { ceremony, hash: requestHash }: DecryptionRequest<ClTypes>,
  member: Member,
  { bases, partials, bytes }: { bases: Form[]; partials: Form[]; bytes: Uint8Array },
  activity: Activity,
): Promise<DleqStatement<Form>> {
  const { committee, parameterSet, commitments } = ceremony;
  const hash = Transcript.hash(committee.algebra, 'cl/share', [requestHash, member.number, bytes]);
  const weights = bases.map((_, place) =>
    challengeOf(parameterSet, Transcript.hash(committee.algebra, 'cl/weight', [hash, place])),
  );
  const weighted = (forms: Form[]): Promise<Form> =>
    parameterSet.group.multiExpAsync(
      forms.map((form, place): Term => [form, weights[place] as bigint]),
      activity,
    );
  const [key, base, power] = await Promise.all([
    verificationKey(ceremony, commitments, member, activity),
    weighted(bases),
    weighted(partials),
  ]);
  return {
    hash,
    pairs: [
      [parameterSet.components.g, key],
      [base, power],
    ],
  };
}

export const decryption: DecryptionScheme<ClTypes> = {
  verifyEvidence: ({ publicKey }, ciphertexts, evidence, activity) =>
    verifyEvidence(publicKey, ciphertexts, evidence, activity.delegate(0)),

  decryptPartially(request, { member, shares }, activity) {
    const { ceremony } = request;
    const { group, components } = ceremony.parameterSet;
    return withWorkspace(async (workspace) => {
      const w = shares.reduce(
        (sum, share) => sum.plus(Natural.fromBytes(workspace, share).times(ceremony.delta)),
        Natural.of(workspace, 0),
      );
      const bases = await basesOf(request);
      const h = await verificationKey(ceremony, ceremony.commitments, member, activity);
      const powers = await Promise.all(
        bases.map(async (base) => {
          const form = await blindedPower({ group, g: components.g, h, x: w }, base, activity);
          activity.advance(0.9 / bases.length);
          return { form, compressed: group.compress(form) };
        }),
      );
      const partials = powers.map(({ form }) => form);
      const bytes = concatenateAll(powers.map(({ compressed }) => compressed));
      const statement = await statementOf(request, member, { bases, partials, bytes }, activity);
      const secret = { workspace, bytes: w.toBytes() };
      return concatenateAll([
        bytes,
        await dleqFor(ceremony).prove(statement, secret, { activity }),
      ]);
    });
  },

  async verifyPartials(request, claims, activity) {
    const { ceremony } = request;
    const bases = await basesOf(request);
    const dleq = dleqFor(ceremony);
    const proofAt = bases.length * formBytesOf(ceremony);
    return verifyInTurn(claims, async ({ sender, proved }) => {
      const bytes = proved.subarray(0, proofAt);
      const partials = bytes.length === proofAt && (await readSquares(ceremony, bytes));
      if (!partials) return undefined;
      const statement = await statementOf(request, sender, { bases, partials, bytes }, activity);
      const holds = await dleq.verify(statement, proved.subarray(proofAt), { activity });
      return holds ? partials : undefined;
    });
  },

  async combine({ ceremony, raws }, quorum, activity, bounds) {
    const { parameterSet, delta, publicKey } = ceremony;
    const { group, orders } = parameterSet;
    const backend = ClPublicKey.backendOf(publicKey);
    const decode = decoderFor(backend, bounds);
    const pairs: Uint8Array[] = [];
    for (const [place, raw] of raws.entries()) {
      const terms = quorum.map((one): Term => [one.partials[place] as Form, one.coefficient]);
      const c2 = orders.suborder.decompress(raw.subarray(formBytesOf(ceremony)));
      const [mask, masked] = await Promise.all([
        group.multiExpAsync(terms, activity),
        orders.suborder.multiExpAsync([[c2, delta ** 3n]], activity),
      ]);
      pairs.push(concatenateAll([group.compress(mask), orders.suborder.compress(masked)]));
    }
    const multiples = await backend.engine.run(unmasking(backend, pairs), { activity, share: 1 });
    const inverse = (inverseVartime(delta ** 3n, orders.modulus) as bigint) + orders.modulus;
    return mapItems(multiples, (multiple) => decode((multiple * inverse) % orders.modulus));
  },
};
