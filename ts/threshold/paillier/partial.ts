// A trustee's part in decrypting, its proof, and how the parts of a quorum give plaintexts. Δ is the
// factorial of the number of trustees, which makes Lagrange's coefficients whole.
//
//     part      c_i = c^(2Δ·s_i)
//     proof     DLEQ: log_v(v_i) = log_B(S), for B = Π c^(4Δ·ρ) and S = Π c_i^(2ρ) over all
//               ciphertexts, with weights ρ from a hash of them all
//     combine   Π c_i^(2Δ·λ_i) = c^(4Δ²·d) = (1 + n)^(4Δ²·m)
//
// Parts count only as squares, and the squares have no subgroup of small order to hide an error in.
import { fromBigEndian } from '../../bignum/natural.js';
import { evaluateRow, evaluateRows, type Row } from '../../bignum/rows.js';
import { joined, pieces } from '../../core/bytes.js';
import type { Field } from '../../core/framing.js';
import type { DleqStatement } from '../../proofs/dleq/unknown-order.js';
import { challengeOf, paillierDleq } from '../../proofs/paillier/dleq.js';
import { byteLength, type PaillierGroup } from '../../proofs/paillier/group.js';
import { Transcript } from '../../proofs/transcript.js';
import type { Activity } from '../../runtime/activity.js';
import type { Part } from '../../runtime/engine.js';
import { yieldIfDue } from '../../runtime/scheduler.js';
import { logarithm } from '../../schemes/residue/ingredients.js';
import { factorial, wholeLagrange } from '../integer-shares.js';

/** What one trustee is asked, all of it public. */
export interface Question {
  group: PaillierGroup;
  trustees: number;
  /** v and v_i. */
  base: Uint8Array;
  check: Uint8Array;
  /** Valid, and as `toRaw` gives them. */
  ciphertexts: Uint8Array[];
  /** What else the proof is bound to. */
  about: Field[];
}

/** The DLEQ statement that the parts, which are units, have the exponent of the trustee's v_i. */
async function statementOf(
  { group, trustees, base, check, ciphertexts, about }: Question,
  parts: Uint8Array[],
  activity: Activity,
): Promise<DleqStatement<Uint8Array>> {
  const { key, workspace, ciphertexts: ring } = group;
  const fields = [...about, base, check, ciphertexts.length, ...ciphertexts, ...parts];
  const hash = Transcript.hash(group, 'paillier/share', fields);
  const weights: bigint[] = [];
  for (const place of parts.keys()) {
    weights.push(
      challengeOf(group, Transcript.hash(group, 'paillier/share/weight', [hash, place])),
    );
    await yieldIfDue();
  }
  const weighted = async (raws: Uint8Array[]): Promise<Uint8Array> => {
    const terms: Uint8Array[] = [];
    for (const raw of raws) {
      terms.push(key.fromRaw(raw));
      await yieldIfDue();
    }
    return key.toRaw(await key.dot(terms, weights, activity.delegate(0)));
  };
  const { B, S } = await evaluateRow(
    workspace,
    { c: await weighted(ciphertexts), u: await weighted(parts) },
    ({ c, u }) => ({
      B: ring
        .of(c)
        .power(4n * factorial(trustees))
        .value(),
      S: ring.of(u).power(2).value(),
    }),
    { activity },
  );
  return {
    hash,
    pairs: [
      [base, check],
      [B, S],
    ],
  };
}

/** A trustee's part of each ciphertext, and then their proof. */
export async function decryptPartially(
  question: Question,
  secret: Uint8Array,
  activity: Activity,
): Promise<Uint8Array> {
  const { group, trustees, ciphertexts } = question;
  const { workspace, ciphertexts: ring } = group;
  const shareOfPower = 1 / (ciphertexts.length + 2);
  const powers = await evaluateRows(
    workspace,
    ciphertexts.map((c) => ({ c, secret })),
    (row) => ({
      part: ring
        .of(row.c)
        .power(row.secret.times(2n * factorial(trustees)))
        .value(),
    }),
    { activity, share: ciphertexts.length * shareOfPower },
  );
  const parts = powers.map(({ part }) => part);
  const proof = await paillierDleq(group).prove(
    await statementOf(question, parts, activity),
    { workspace, bytes: secret },
    { activity, share: 2 * shareOfPower },
  );
  return joined([...parts, proof]);
}

/** The parts in what {@link decryptPartially} gave, or `undefined` if their proof fails. */
export async function provedParts(
  question: Question,
  bytes: Uint8Array,
  part: Part,
): Promise<Uint8Array[] | undefined> {
  const { group, ciphertexts } = question;
  const dleq = paillierDleq(group);
  const width = byteLength(group.ciphertexts.modulus);
  const proofAt = ciphertexts.length * width;
  if (bytes.length !== proofAt + dleq.proofBytes) return undefined;
  const parts = pieces(bytes.subarray(0, proofAt), width);
  if (!(await areUnits(group, parts, part.activity))) return undefined;
  const statement = await statementOf(question, parts, part.activity);
  return (await dleq.verify(statement, bytes.subarray(proofAt), part)) ? parts : undefined;
}

export async function areUnits(
  group: PaillierGroup,
  values: Uint8Array[],
  activity: Activity,
): Promise<boolean> {
  const tested = await evaluateRows(
    group.workspace,
    values.map((value) => ({ value })),
    ({ value }) => ({ isUnit: group.isUnitVartime(value, group.ciphertexts) }),
    { activity },
  );
  return tested.every(({ isUnit }) => isUnit[0] === 1);
}

/**
 * The plaintexts modulo N, from the proved parts of a quorum by trustee's number. There is
 * none where the shares that were dealt do not fit the key.
 */
export async function combineParts(
  group: PaillierGroup,
  trustees: number,
  quorum: Map<number, Uint8Array[]>,
  { activity, share = 0 }: Part,
): Promise<(bigint | undefined)[]> {
  const { workspace, ciphertexts: ring, plaintexts, roots, n, s } = group;
  let products: Row<'product'>[] = [];
  for (const [trustee, parts] of quorum) {
    const weight = 2n * wholeLagrange(trustee, [...quorum.keys()], trustees);
    products = await evaluateRows(
      workspace,
      parts.map((part, place) => ({ part, sofar: products[place]?.product ?? Uint8Array.of(1) })),
      ({ part, sofar }) => {
        const term =
          weight < 0n ? ring.of(part).inverseVartime().power(-weight) : ring.of(part).power(weight);
        return { product: term.times(ring.of(sofar)).value() };
      },
      { activity, share: share / quorum.size },
    );
  }
  const unit = logarithm(ring.of(n.plus(1)), n, s).times(4n * factorial(trustees) ** 2n);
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
  return opened.map(({ isOpen, m }) => (isOpen[0] ? fromBigEndian(m) : undefined));
}
