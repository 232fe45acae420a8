// The sigma protocol behind every Paillier proof: "I know m and x with c = g^m · x^N".
//
//     commit   a = g^k · y^N                                for a random k below N, and y below n
//     respond  z = k + e·m mod N,  w = y · x^e · g^⌊(k + e·m) / N⌋ mod n
//     verify   a = g^z · w^N / c^e,  where w is a unit
//
// Where m is to be a public value v, k is 0, and z = e·v mod N is not sent. Where it is to be one of
// several, an OR proof has a branch for each: the prover simulates all but the true one by picking e
// and w first, and the XOR of their e must be the challenge (Cramer, Damgård, Schoenmakers).
//
// Responses to e and e' give m and x if e - e' is coprime to n. So a challenge is sound only while it
// is shorter than the primes of n, and can be cut into several rounds to keep it so.
import { Natural } from '../../bignum/natural.js';
import { evaluateRows, type Numbers, type Row } from '../../bignum/rows.js';
import { ByteReader } from '../../core/byte-reader.js';
import { concatenateAll } from '../../core/bytes.js';
import type { Bytes } from '../../runtime/arguments.js';
import type { Part } from '../../runtime/engine.js';
import { damagedProof } from '../errors.js';
import type { Transcript } from '../transcript.js';
import { byteLength, type PaillierGroup } from './group.js';

export interface Claim {
  ciphertext: Uint8Array;
  /** The values that the plaintext may have. Without them it may have any. */
  values?: readonly bigint[] | undefined;
}

/** The plaintext modulo N, and the x of its ciphertext. */
export type Witness = Row<'m' | 'x'>;

export interface SigmaStatement<Each extends Claim = Claim> {
  group: PaillierGroup;
  claims: readonly Each[];
  /** The length of e. It divides that of the challenge, and each piece has a round. */
  roundBytes: number;
  transcript: Transcript;
}

interface Branch<Each> {
  claim: Each;
  /** Which piece of the challenge it responds to. */
  round: number;
  /** The number of its OR proof: one for each claim and round. */
  choice: number;
  value: bigint | undefined;
}

const flag = (isSet: boolean): Bytes => Uint8Array.of(Number(isSet));

/** Every branch, in the order of the proof's bytes. */
function branchesOf<Each extends Claim>(statement: SigmaStatement<Each>): Branch<Each>[] {
  const rounds = statement.group.challengeBytes / statement.roundBytes;
  return statement.claims.flatMap((claim, place) =>
    Array.from({ length: rounds }, (_, round) => {
      const choice = place * rounds + round;
      return (claim.values ?? [undefined]).map((value) => ({ claim, round, choice, value }));
    }).flat(),
  );
}

/** The lengths of a branch's e, z and w. */
function widthsOf(
  { group, roundBytes }: SigmaStatement,
  { value }: Branch<Claim>,
): [number, number, number] {
  return [roundBytes, value === undefined ? byteLength(group.N) : 0, byteLength(group.n)];
}

export function sigmaProofBytes(statement: SigmaStatement): number {
  const widths = branchesOf(statement).flatMap((branch) => widthsOf(statement, branch));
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

/** The commitment that a response implies. Only c, which is public, is inverted. */
function commitmentOf(
  group: PaillierGroup,
  { c, e, z, w }: Numbers<'c' | 'e' | 'z' | 'w'>,
): Natural {
  return group.encryption(z, w).times(group.ciphertexts.of(c).inverseVartime().power(e)).value();
}

/** The XOR, for each OR proof, of its piece of the challenge and the e of all its branches. */
function challengeRemainders(
  { roundBytes, transcript }: SigmaStatement,
  branches: Branch<Claim>[],
  commitments: Row<'a'>[],
  responses: Row<'e'>[],
): Uint8Array[] {
  const challenge = transcript.challenge(commitments.map(({ a }) => a));
  const remainders: Uint8Array[] = [];
  for (const [place, { round, choice }] of branches.entries()) {
    const { e } = responses[place] as Row<'e'>;
    const soFar =
      remainders[choice] ?? challenge.slice(round * roundBytes, (round + 1) * roundBytes);
    remainders[choice] = soFar.map((byte, at) => byte ^ (e[at] as number));
  }
  return remainders;
}

/** Makes a proof. Every branch runs the same formulas, and only a flag marks the true one. */
export async function prove(
  statement: SigmaStatement<Claim & Witness>,
  part: Part,
): Promise<Bytes> {
  const { group, roundBytes } = statement;
  const { workspace, plaintexts, roots, N, g } = group;
  const branches = branchesOf(statement);

  const committed = await evaluateRows(
    workspace,
    branches.map((branch) => ({ ...publicRow(group, branch), m: branch.claim.m })),
    (row, formula) => {
      const m = plaintexts.reduce(row.m);
      const isTrue = row.hasValue.select(plaintexts.reduce(row.v).equals(m), 1);
      // With e = 0, a simulated response is an honest commitment, whose z and w are k and y.
      const e = isTrue.select(0, Natural.random(workspace, 8 * roundBytes, formula));
      const z = exponentOf(group, row, e, plaintexts.random(formula).value());
      const w = roots.random(formula).value();
      return { isTrue, m, e, z, w, a: commitmentOf(group, { c: row.c, e, z, w }) };
    },
    part,
  );

  const remainders = challengeRemainders(statement, branches, committed, committed);
  const responses = await evaluateRows(
    workspace,
    committed.map((row, place) => {
      const { claim, choice } = branches[place] as Branch<Claim & Witness>;
      return { ...row, x: claim.x, challenge: remainders[choice] as Uint8Array };
    }),
    ({ isTrue, m, x, challenge, ...made }) => {
      const whole = made.z.plus(challenge.times(m));
      const z = plaintexts.reduce(whole);
      const carried = roots.of(g).power(whole.minus(z).exactlyOver(N));
      const w = roots.of(made.w).times(roots.of(x).power(challenge)).times(carried).value();
      return { e: isTrue.select(challenge, made.e), z, w: isTrue.select(w, made.w) };
    },
    { activity: part.activity },
  );
  return concatenateAll(
    responses.flatMap(({ e, z, w }, place) =>
      branches[place]?.value === undefined ? [e, z, w] : [e, w],
    ),
  );
}

/** Verifies a proof whose length the caller has checked against {@link sigmaProofBytes}. */
export async function verify(
  statement: SigmaStatement,
  bytes: Uint8Array,
  part: Part,
): Promise<boolean> {
  const { group } = statement;
  const branches = branchesOf(statement);
  const reader = new ByteReader(bytes, damagedProof);
  const responses = branches.map((branch) => {
    const [e, z, w] = widthsOf(statement, branch);
    return { ...publicRow(group, branch), e: reader.take(e), z: reader.take(z), w: reader.take(w) };
  });
  const implied = await evaluateRows(
    group.workspace,
    responses,
    (row) => ({
      // With w = 0 the commitment would be 0 whatever the challenge, and likewise modulo one prime.
      isValid: group.isUnitVartime(row.w, group.roots).and(row.z.isBelow(group.N)),
      a: commitmentOf(group, { ...row, z: exponentOf(group, row, row.e, row.z) }),
    }),
    part,
  );
  return (
    implied.every(({ isValid }) => isValid[0] === 1) &&
    challengeRemainders(statement, branches, implied, responses).every((remainder) =>
      remainder.every((bits) => !bits),
    )
  );
}
