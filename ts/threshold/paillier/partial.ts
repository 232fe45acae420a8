// A trustee's part in decrypting, its proof, and how the parts of a quorum give plaintexts. Δ is the
// factorial of the number of trustees, which makes Lagrange's coefficients whole.
//
//     part      c_i = c^(2Δ·s_i)
//     proof     log_v(v_i) = log_B(S), for B = Π c^(4Δ·ρ) and S = Π c_i^(2ρ) over all ciphertexts,
//               with weights ρ from a hash of them all. The order is unknown, so z = r + e·s_i.
//     combine   Π c_i^(2Δ·λ_i) = c^(4Δ²·d) = (1 + n)^(4Δ²·m)
//
// Parts count only as squares, and the squares have no subgroup of small order to hide an error in.
import { fromBigEndian, Natural } from '../../bignum/natural.js';
import { MARGIN_BITS } from '../../bignum/ring.js';
import { evaluateRow, evaluateRows, type Row } from '../../bignum/rows.js';
import { joined, pieces, startsWith } from '../../core/bytes.js';
import type { Field } from '../../core/framing.js';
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

const elementBytes = (group: PaillierGroup): number => byteLength(group.ciphertexts.modulus);

/** Long enough that r hides e·s_i. */
const nonceBytes = (group: PaillierGroup): number =>
  elementBytes(group) + group.challengeBytes + MARGIN_BITS / 8;

/** The parts, e and z. */
function partialBytes({ group, ciphertexts }: Question): number {
  return ciphertexts.length * elementBytes(group) + group.challengeBytes + nonceBytes(group) + 1;
}

interface Equations {
  /** value = base^(lift·s_i), for v and for B. */
  rows: Row<'base' | 'lift' | 'value'>[];
  challenge(commitments: Row<'a'>[]): Uint8Array;
}

/** The parts are units. */
async function equationsOf(
  { group, trustees, base, check, ciphertexts, about }: Question,
  parts: Uint8Array[],
  activity: Activity,
): Promise<Equations> {
  const { key, workspace, challengeBytes } = group;
  const fields = [...about, base, check, ciphertexts.length, ...ciphertexts, ...parts];
  const seed = Transcript.hash(group, 'paillier/share', fields);
  const short = (label: 'weight' | 'challenge', more: Field[]): Uint8Array =>
    Transcript.hash(group, `paillier/share/${label}`, [seed, ...more]).subarray(0, challengeBytes);
  const weighted = async (raws: Uint8Array[], factor: bigint): Promise<Uint8Array> => {
    const terms: Uint8Array[] = [];
    const weights: bigint[] = [];
    for (const [place, raw] of raws.entries()) {
      terms.push(key.fromRaw(raw));
      weights.push(factor * fromBigEndian(short('weight', [place])));
      await yieldIfDue();
    }
    return key.toRaw(await key.dot(terms, weights, activity.delegate(0)));
  };
  const lift = Natural.of(workspace, 4n * factorial(trustees)).toBytes();
  return {
    rows: [
      { base, lift: Uint8Array.of(1), value: check },
      { base: await weighted(ciphertexts, 1n), lift, value: await weighted(parts, 2n) },
    ],
    challenge: (commitments) =>
      short(
        'challenge',
        commitments.map(({ a }) => a),
      ),
  };
}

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
  const { rows, challenge } = await equationsOf(question, parts, activity);
  const { r } = await evaluateRow(
    workspace,
    {},
    (_, formula) => ({ r: Natural.random(workspace, 8 * nonceBytes(group), formula) }),
    { activity },
  );
  const commitments = await evaluateRows(
    workspace,
    rows.map((row) => ({ ...row, r })),
    (row) => ({ a: ring.of(row.base).power(row.r.times(row.lift)).value() }),
    { activity, share: 2 * shareOfPower },
  );
  const e = challenge(commitments);
  const { z } = await evaluateRow(
    workspace,
    { r, e, secret },
    (row) => ({ z: row.r.plus(row.e.times(row.secret)) }),
    { activity },
  );
  return joined([...parts, e, z]);
}

/** The parts in a trustee's answer, if their proof holds. */
export async function provedParts(
  question: Question,
  bytes: Uint8Array,
  part: Part,
): Promise<Uint8Array[] | undefined> {
  if (bytes.length !== partialBytes(question)) return undefined;
  const { group, ciphertexts } = question;
  const { workspace, ciphertexts: ring, challengeBytes } = group;
  const width = elementBytes(group);
  const parts = pieces(bytes.subarray(0, ciphertexts.length * width), width);
  if (!(await areUnits(group, parts, part.activity))) return undefined;

  const proof = bytes.subarray(parts.length * width);
  const answer = { e: proof.subarray(0, challengeBytes), z: proof.subarray(challengeBytes) };
  const { rows, challenge } = await equationsOf(question, parts, part.activity);
  const commitments = await evaluateRows(
    workspace,
    rows.map((row) => ({ ...row, ...answer })),
    ({ base, lift, value, e, z }) => ({
      a: ring.of(base).power(z.times(lift)).times(ring.of(value).inverseVartime().power(e)).value(),
    }),
    part,
  );
  return startsWith(proof, challenge(commitments)) ? parts : undefined;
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
