// The one protocol behind every Paillier proof: "I know m and x with c = g^m · x^N".
//
//     commit   a = g^k · y^N                                for a random k below N, and y below n
//     respond  z = k + e·m mod N,  w = y · x^e · g^⌊(k + e·m) / N⌋ mod n
//     verify   a = g^z · w^N / c^e,  where w is a unit
//
// Where m is to be a public value v, k is 0, and z = e·v mod N is not sent. Where it is to be one of
// several, each has a branch: the prover picks e and w first in all but the true one, and the XOR of
// their e must be the challenge (Cramer, Damgård, Schoenmakers).
//
// Answers to e and e' give m and x if e - e' is coprime to n. So a challenge is sound only while it
// is shorter than the primes of n, and can be cut into several rounds to keep it so.
import { Natural } from '../../bignum/natural.js';
import { evaluateRows, type Numbers, type Row } from '../../bignum/rows.js';
import { joined } from '../../core/bytes.js';
import type { Part } from '../../runtime/engine.js';
import type { Transcript } from '../transcript.js';
import { byteLength, type PaillierGroup } from './group.js';

export interface Claim {
  ciphertext: Uint8Array;
  /** The plaintext is one of these. Without them it may be any. */
  values?: readonly bigint[] | undefined;
}

/** The plaintext modulo N, and the x of its ciphertext. */
export type Witness = Row<'m' | 'x'>;

export interface Protocol<Claimed extends Claim = Claim> {
  group: PaillierGroup;
  claims: readonly Claimed[];
  /** The length of e. It divides that of the challenge, and each piece has a round. */
  roundBytes: number;
  transcript: Transcript;
}

interface Branch<Claimed> {
  claim: Claimed;
  /** Which piece of the challenge it answers. */
  round: number;
  /** Branches that answer together have the same number. */
  choice: number;
  value: bigint | undefined;
}

const flag = (isSet: boolean): Uint8Array => Uint8Array.of(Number(isSet));

/** In the order of the proof's bytes. */
function branchesOf<Claimed extends Claim>(protocol: Protocol<Claimed>): Branch<Claimed>[] {
  const rounds = protocol.group.challengeBytes / protocol.roundBytes;
  return protocol.claims.flatMap((claim, place) =>
    Array.from({ length: rounds }, (_, round) => {
      const choice = place * rounds + round;
      return (claim.values ?? [undefined]).map((value) => ({ claim, round, choice, value }));
    }).flat(),
  );
}

/** Of e, z and w. */
function widthsOf(
  { group, roundBytes }: Protocol,
  { value }: Branch<Claim>,
): [number, number, number] {
  return [roundBytes, value === undefined ? byteLength(group.N) : 0, byteLength(group.n)];
}

export function answerBytes(protocol: Protocol): number {
  const widths = branchesOf(protocol).flatMap((branch) => widthsOf(protocol, branch));
  return widths.reduce((sum, width) => sum + width, 0);
}

function publicRow(
  group: PaillierGroup,
  { claim, value }: Branch<Claim>,
): Row<'c' | 'v' | 'hasValue'> {
  const hasValue = flag(value !== undefined);
  return { c: claim.ciphertext, v: group.plaintextBytes(value ?? 0n), hasValue };
}

/** The z of a branch: `free`, unless its value decides it. */
function exponentOf(
  { plaintexts }: PaillierGroup,
  { hasValue, v }: Numbers<'hasValue' | 'v'>,
  e: Natural,
  free: Natural,
): Natural {
  return hasValue.select(plaintexts.reduce(e.times(v)), free);
}

/** The commitment that an answer implies. Only c, which is public, is inverted. */
function commitmentOf(
  group: PaillierGroup,
  { c, e, z, w }: Numbers<'c' | 'e' | 'z' | 'w'>,
): Natural {
  return group.encryption(z, w).times(group.ciphertexts.of(c).inverseVartime().power(e)).value();
}

/** For each choice, what the e of its branches lack to make up their piece of the challenge. */
function shortfalls(
  { roundBytes, transcript }: Protocol,
  branches: Branch<Claim>[],
  commitments: Row<'a'>[],
  answers: Row<'e'>[],
): Uint8Array[] {
  const challenge = transcript.challenge(commitments.map(({ a }) => a));
  const lacking: Uint8Array[] = [];
  for (const [place, { round, choice }] of branches.entries()) {
    const { e } = answers[place] as Row<'e'>;
    const sofar = lacking[choice] ?? challenge.slice(round * roundBytes, (round + 1) * roundBytes);
    lacking[choice] = sofar.map((byte, at) => byte ^ (e[at] as number));
  }
  return lacking;
}

/** Every branch runs the same formulas, in which a flag alone tells the true one from the rest. */
export async function answer(protocol: Protocol<Claim & Witness>, part: Part): Promise<Uint8Array> {
  const { group, roundBytes } = protocol;
  const { workspace, plaintexts, roots, N, g } = group;
  const branches = branchesOf(protocol);

  const committed = await evaluateRows(
    workspace,
    branches.map((branch) => ({ ...publicRow(group, branch), m: branch.claim.m })),
    (row, formula) => {
      const m = plaintexts.reduce(row.m);
      const isTrue = row.hasValue.select(plaintexts.reduce(row.v).equals(m), 1);
      // With e = 0, a made-up answer is an honest commitment, whose z and w are k and y.
      const e = isTrue.select(0, Natural.random(workspace, 8 * roundBytes, formula));
      const z = exponentOf(group, row, e, plaintexts.random(formula).value());
      const w = roots.random(formula).value();
      return { isTrue, m, e, z, w, a: commitmentOf(group, { c: row.c, e, z, w }) };
    },
    part,
  );

  const lacking = shortfalls(protocol, branches, committed, committed);
  const answers = await evaluateRows(
    workspace,
    committed.map((row, place) => {
      const { claim, choice } = branches[place] as Branch<Claim & Witness>;
      return { ...row, x: claim.x, due: lacking[choice] as Uint8Array };
    }),
    ({ isTrue, m, x, due, ...made }) => {
      const whole = made.z.plus(due.times(m));
      const z = plaintexts.reduce(whole);
      const carried = roots.of(g).power(whole.minus(z).exactlyOver(N));
      const w = roots.of(made.w).times(roots.of(x).power(due)).times(carried).value();
      return { e: isTrue.select(due, made.e), z, w: isTrue.select(w, made.w) };
    },
    { activity: part.activity },
  );
  return joined(
    answers.flatMap(({ e, z, w }, place) =>
      branches[place]?.value === undefined ? [e, z, w] : [e, w],
    ),
  );
}

/** `bytes` has the length that {@link answerBytes} gives. */
export async function isAnswer(
  protocol: Protocol,
  bytes: Uint8Array,
  part: Part,
): Promise<boolean> {
  const { group } = protocol;
  const branches = branchesOf(protocol);
  let at = 0;
  const next = (width: number): Uint8Array => {
    at += width;
    return bytes.subarray(at - width, at);
  };
  const answers = branches.map((branch) => {
    const [e, z, w] = widthsOf(protocol, branch);
    return { ...publicRow(group, branch), e: next(e), z: next(z), w: next(w) };
  });
  const implied = await evaluateRows(
    group.workspace,
    answers,
    (row) => ({
      // With w = 0 the commitment would be 0 whatever the challenge, and likewise modulo one prime.
      isValid: group.isUnitVartime(row.w, group.roots).and(row.z.isBelow(group.N)),
      a: commitmentOf(group, { ...row, z: exponentOf(group, row, row.e, row.z) }),
    }),
    part,
  );
  return (
    implied.every(({ isValid }) => isValid[0] === 1) &&
    shortfalls(protocol, branches, implied, answers).every((lack) => lack.every((bits) => !bits))
  );
}
