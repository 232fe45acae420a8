// Decryption shares. Trustee j, with w = Δ·f(j) for the sum f of all polynomials, publishes
//
//     part      D[j] = c1^w
//     proof     g^w and S = B^w have the same logarithm, for B = Π c1^ρ and S = Π D[j]^ρ over all
//               ciphertexts, with weights ρ from a hash of them all
//     combine   Π D[j]^(Δ·λ[j]) = c1^(Δ³·x), which unmasks c2^(Δ³) and leaves f^(Δ³·m)
//
// A part of a crafted c1 would give w away modulo q, so a trustee takes only proved ciphertexts.
import { bitLength } from '../../bignum/natural.js';
import { withWorkspace } from '../../bignum/workspace.js';
import type { Form, Term } from '../../classgroup/forms.js';
import { joined } from '../../core/bytes.js';
import { inverseVartime } from '../../core/integers.js';
import type { Bounds } from '../../core/search.js';
import type { KeySet } from '../../group/key-set.js';
import { type Claim, LogarithmProofs } from '../../proofs/cl/logarithm.js';
import { challengeOf } from '../../proofs/cl/record.js';
import { type Evidence, readEvidence } from '../../proofs/evidence.js';
import { vouchedFor } from '../../proofs/vouched.js';
import type { Activity } from '../../runtime/activity.js';
import { asList } from '../../runtime/arguments.js';
import { mapItems } from '../../runtime/errors.js';
import { blindedPower } from '../../schemes/cl/blinding.js';
import { ClPublicKey } from '../../schemes/cl/public-key.js';
import { unmasking } from '../../schemes/cl/secret-key.js';
import { decoderFor } from '../../schemes/residue/decode.js';
import type { Member } from '../committee.js';
import {
  type Request,
  readRequest,
  readShares,
  type ShareOptions,
  wrongShare,
} from '../decryption.js';
import { wholeLagrange } from '../integer-shares.js';
import type { Ceremony } from './ceremony.js';
import { committedShare, ownExponent } from './deal.js';
import { formBytesOf, readSquares } from './plan.js';

interface Question extends Request {
  /** The c1 of each ciphertext. */
  bases: Form[];
}

/** Checks any proofs, and works out any weighted sums. */
export async function readQuestion(
  ceremony: Ceremony,
  ciphertexts: Iterable<Uint8Array>,
  options: ShareOptions & Evidence,
  activity: Activity,
): Promise<Question> {
  const list = asList(ciphertexts, 'ciphertexts');
  const evidence = readEvidence(options, list.length);
  const asked = evidence
    ? await vouchedFor(ceremony.publicKey, list, evidence, activity.delegate(0))
    : list;
  const request = await readRequest(ceremony.committee, ceremony, asked, options.context);
  const firstHalves = joined(request.raws.map((raw) => raw.subarray(0, formBytesOf(ceremony))));
  return { ...request, bases: (await readSquares(ceremony, firstHalves)) as Form[] };
}

function proofsFor({ setting, committee, delta, shareBytes }: Ceremony): LogarithmProofs {
  return new LogarithmProofs(
    setting,
    8 * shareBytes + bitLength(delta * BigInt(committee.members.length)),
  );
}

async function claimOf(
  ceremony: Ceremony,
  { hash: asked, bases }: Question,
  { member, parts, bytes }: { member: Member; parts: Form[]; bytes: Uint8Array },
  activity: Activity,
): Promise<Claim> {
  const {
    committee: { algebra },
    setting,
    commitments,
  } = ceremony;
  const hash = algebra.hash('cl/share', asked, member.number, bytes);
  const weights = bases.map((_, place) =>
    challengeOf(setting, algebra.hash('cl/weight', hash, place)),
  );
  const weighted = (forms: Form[]): Promise<Form> =>
    setting.group.multiExpAsync(
      forms.map((form, place): Term => [form, weights[place] as bigint]),
      activity,
    );
  const [check, base, power] = await Promise.all([
    committedShare(ceremony, commitments, member, activity),
    weighted(bases),
    weighted(parts),
  ]);
  return {
    hash,
    pairs: [
      [setting.components.g, check],
      [base, power],
    ],
  };
}

export function makeShare(
  ceremony: Ceremony,
  keys: KeySet,
  question: Question,
  activity: Activity,
): Promise<Uint8Array> {
  const {
    committee,
    setting: { group, components },
    deals,
    commitments,
  } = ceremony;
  const member = committee.memberWith(keys);
  return withWorkspace(async (workspace) => {
    const w = await ownExponent(ceremony, deals, keys, workspace, activity);
    const h = await committedShare(ceremony, commitments, member, activity);
    const exponent = { group, g: components.g, h, x: w };
    const answers = await Promise.all(
      question.bases.map(async (base) => {
        const part = await blindedPower(exponent, base, activity);
        activity.advance(0.9 / question.bases.length);
        return { part, bytes: group.compress(part) };
      }),
    );
    const [parts, bytes] = [
      answers.map(({ part }) => part),
      joined(answers.map((each) => each.bytes)),
    ];
    const claim = await claimOf(ceremony, question, { member, parts, bytes }, activity);
    const proof = await proofsFor(ceremony).prove(claim, w, activity);
    return committee.write(
      keys,
      'decryption share',
      joined([question.hash, bytes, proof]),
      activity,
    );
  });
}

/** The parts of a quorum, by trustee. Every share is checked, needed or not. */
async function provedParts(
  ceremony: Ceremony,
  question: Question,
  shares: Iterable<Uint8Array>,
  activity: Activity,
): Promise<Map<number, Form[]>> {
  const { committee } = ceremony;
  const proofs = proofsFor(ceremony);
  const proofAt = question.bases.length * formBytesOf(ceremony);
  const quorum = new Map<number, Form[]>();
  for (const { sender: member, proved } of await readShares(
    committee,
    question,
    shares,
    activity,
  )) {
    const bytes = proved.subarray(0, proofAt);
    const parts = bytes.length === proofAt && (await readSquares(ceremony, bytes));
    const claim = parts && (await claimOf(ceremony, question, { member, parts, bytes }, activity));
    if (!claim || !(await proofs.holds(claim, proved.subarray(proofAt), activity)))
      throw wrongShare(member);
    if (quorum.size < committee.threshold) quorum.set(member.number, parts);
  }
  return quorum;
}

export async function combineShares(
  ceremony: Ceremony,
  question: Question,
  shares: Iterable<Uint8Array>,
  bounds: Bounds,
  activity: Activity,
): Promise<bigint[]> {
  const {
    committee,
    setting: { group, orders },
    delta,
    publicKey,
  } = ceremony;
  const backend = ClPublicKey.backendOf(publicKey);
  const decode = decoderFor(backend, bounds);
  const quorum = await provedParts(ceremony, question, shares, activity);
  const numbers = [...quorum.keys()];
  const factors = numbers.map((own) => wholeLagrange(own, numbers, committee.members.length));

  const pairs: Uint8Array[] = [];
  for (const [place, raw] of question.raws.entries()) {
    const terms = [...quorum.values()].map(
      (parts, at): Term => [parts[place] as Form, factors[at] as bigint],
    );
    const c2 = orders.suborder.decompress(raw.subarray(formBytesOf(ceremony)));
    const [mask, masked] = await Promise.all([
      group.multiExpAsync(terms, activity),
      orders.suborder.multiExpAsync([[c2, delta ** 3n]], activity),
    ]);
    pairs.push(joined([group.compress(mask), orders.suborder.compress(masked)]));
  }
  const multiples = await backend.engine.run(unmasking(backend, pairs), {
    activity,
    share: 1,
  });
  const inverse = (inverseVartime(delta ** 3n, orders.modulus) as bigint) + orders.modulus;
  return mapItems(multiples, (multiple) => decode((multiple * inverse) % orders.modulus));
}
