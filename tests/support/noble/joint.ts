// docs/formats/joint.md: the proofs about vectors, the conditional gate and the range test.
import { lagrange } from './key.js';
import {
  at,
  type Ciphertext,
  check,
  G,
  H,
  numberBytes,
  type Point,
  pointBytes,
  type Reader,
  repeat,
  sha256,
  sum,
  times,
  toNumber,
  ZERO,
} from './notation.js';
import type { Run, Step } from './run.js';
import { checkShuffle, generator, readRows } from './shuffle.js';

export type Vector = readonly Ciphertext[];

/** The ciphertext of a public number. */
export const known = (m: bigint | number): Ciphertext => [ZERO, times(m, G)];
export const plus = ([A1, A2]: Ciphertext, [B1, B2]: Ciphertext): Ciphertext => [
  A1.add(B1),
  A2.add(B2),
];
export const minus = (A: Ciphertext, [B1, B2]: Ciphertext): Ciphertext =>
  plus(A, [B1.negate(), B2.negate()]);

const halvesOf = (vector: Vector): [Point[], Point[]] => [
  vector.map(([C1]) => C1),
  vector.map(([, C2]) => C2),
];

const vectorOf = (first: readonly Point[], second: readonly Point[]): Vector =>
  first.map((C1, i) => [C1, at(second, i)]);

const dot = (scalars: readonly bigint[], points: readonly Point[]): Point =>
  sum(points.map((point, i) => times(at(scalars, i), point)));

const draw = (digest: Buffer, i: number): bigint =>
  BigInt.asUintN(255, toNumber(sha256(digest, numberBytes(i, 4))));

interface Layout {
  label: string;
  n: number;
  statement: readonly Point[];
  /** How many there are of each. */
  counts: [firstPoints: number, commitments: number, responses: number];
}

interface Proof {
  first: Point[];
  responses: bigint[];
  e: bigint[];
  c: bigint;
  /** Checks left = the commitment in this place + c·image. */
  holds(left: Point, place: number, image: Point): void;
  commitments: Point[];
}

function readVectorProof(run: Run, layout: Layout, reader: Reader, context: Buffer): Proof {
  const { label, n, statement, counts } = layout;
  const [first, commitments] = [reader.points(counts[0]), reader.points(counts[1])];
  const responses = repeat(counts[2], () => reader.scalar());
  const digest = H(label, [context, n, pointBytes([run.key.key, ...statement]), pointBytes(first)]);
  const c = draw(H('vector/challenge', [digest, pointBytes(commitments)]), 0);
  const holds = (left: Point, place: number, image: Point): void =>
    check(left.equals(at(commitments, place).add(times(c, image))), `a check of ${label} fails`);
  return { first, commitments, responses, e: repeat(n, (i) => draw(digest, i)), c, holds };
}

const lengthOf = ([first, commitments, responses]: Layout['counts']): number =>
  33 * (first + commitments) + 32 * responses;

function stepOf<Value>(run: Run, layout: Layout, verify: (proof: Proof) => Value): Step<Value> {
  return {
    length: lengthOf(layout.counts),
    read: (reader, { context }) => verify(readVectorProof(run, layout, reader, context)),
  };
}

/** The points that the ciphertexts open to. */
export function decrypt(run: Run, vector: Vector): Point[] {
  const [[C1, C2], n] = [halvesOf(vector), vector.length];
  const counts: Layout['counts'] = [n, 2, 1];
  const parts = run.together({
    length: lengthOf(counts),
    read(reader, { context, trustee }) {
      const X = times(lagrange(trustee, run.acting), at(run.key.verificationPoints, trustee - 1));
      const layout = { label: 'vector/dleq', n, statement: [X, ...C1], counts };
      const { first: D, responses, e, holds } = readVectorProof(run, layout, reader, context);
      holds(times(at(responses, 0), G), 0, X);
      holds(times(at(responses, 0), dot(e, C1)), 1, dot(e, D));
      return D;
    },
  });
  return C2.map((point, i) => point.subtract(sum(parts.map((D) => at(D, i)))));
}

const zeros = (run: Run, n: number): Step<Vector> =>
  stepOf(run, { label: 'vector/zeros', n, statement: [], counts: [2 * n, 2, 1] }, (proof) => {
    const [R1, R2] = [proof.first.slice(0, n), proof.first.slice(n)];
    proof.holds(times(at(proof.responses, 0), G), 0, dot(proof.e, R1));
    proof.holds(times(at(proof.responses, 0), run.key.key), 1, dot(proof.e, R2));
    return vectorOf(R1, R2);
  });

/** Checks the commitment K, and gives the vectors z and e·z, and the first points' vectors. */
function readCommitted({ first, responses, e, holds }: Proof, n: number) {
  const z = responses.slice(0, n);
  const opened = dot(z, repeat(n, generator)).add(times(at(responses, n), G));
  holds(opened, 0, at(first, first.length - 1));
  const outputs = repeat((first.length - 1) / n, (k) => first.slice(k * n, (k + 1) * n));
  return { z, ez: z.map((one, i) => one * at(e, i)), outputs };
}

function signFlip(run: Run, [X, Y]: readonly [Vector, Vector]): Step<readonly [Vector, Vector]> {
  const [n, inputs] = [X.length, [...halvesOf(X), ...halvesOf(Y)]];
  const counts: Layout['counts'] = [4 * n + 1, 7, n + 4];
  return stepOf(
    run,
    { label: 'vector/sign-flip', n, statement: inputs.flat(), counts },
    (proof) => {
      const { responses, commitments, e, c, holds } = proof;
      const { z, ez, outputs } = readCommitted(proof, n);
      for (const [k, input] of inputs.entries()) {
        const fresh = times(at(responses, n + 1 + (k >> 1)), k % 2 === 0 ? G : run.key.key);
        holds(dot(ez, input).add(fresh), 1 + k, dot(e, at(outputs, k)));
      }
      const excess = z.reduce((total, one, i) => total + at(e, i) * (one * one - c * c), 0n);
      const left = times(excess, generator(0)).add(times(at(responses, n + 3), G));
      holds(left, 6, at(commitments, 5));
      return [vectorOf(at(outputs, 0), at(outputs, 1)), vectorOf(at(outputs, 2), at(outputs, 3))];
    },
  );
}

function blinding(run: Run, vector: Vector): Step<Vector> {
  const [n, inputs] = [vector.length, halvesOf(vector)];
  const counts: Layout['counts'] = [2 * n + 1, 3, n + 1];
  return stepOf(run, { label: 'vector/blinding', n, statement: inputs.flat(), counts }, (proof) => {
    const { ez, outputs } = readCommitted(proof, n);
    for (const [k, input] of inputs.entries())
      proof.holds(dot(ez, input), 1 + k, dot(proof.e, at(outputs, k)));
    const output = vectorOf(at(outputs, 0), at(outputs, 1));
    const isNothing = (ciphertext: Ciphertext): boolean => ciphertext.every((point) => point.is0());
    check(
      output.every((ciphertext, i) => !isNothing(ciphertext) || isNothing(at(vector, i))),
      'a ciphertext is blinded by 0',
    );
    return output;
  });
}

/** "A mix" in docs/formats/shuffle.md. */
export function mix(run: Run, rows: readonly Vector[]): readonly Vector[] {
  if (rows.length === 0) return rows;
  const [count, width] = [rows.length, at(rows, 0).length];
  return run.inTurn(rows, (input) => ({
    length: 66 * count * width + 163 * count + 98 * width + 195,
    read(reader, { context }) {
      const output = reader.take(66 * count * width);
      const lists = { input: pointBytes(input.flat(2)), output };
      checkShuffle({ key: run.key.key, context, width, ...lists }, reader.rest());
      return readRows(output, width);
    },
  }));
}

/** Twice the product of each value and its bit. */
export function gate(run: Run, values: Vector, bits: Vector): Vector {
  const signs = bits.map((bit) => minus(plus(bit, bit), known(1)));
  const [X, Y] = run.inTurn<readonly [Vector, Vector]>([values, signs], (pair) =>
    signFlip(run, pair),
  );
  const products = decrypt(run, Y).map((sign, i) => {
    check(sign.equals(G) || sign.negate().equals(G), 'a sign is neither 1 nor −1');
    return (sign.equals(G) ? plus : minus)(at(values, i), at(X, i));
  });
  return run
    .together(zeros(run, values.length))
    .reduce((output, fresh) => output.map((one, i) => plus(one, at(fresh, i))), products);
}

/** The range test: whether C holds start + i·step, for some i below the length. */
export function isInRange(
  run: Run,
  C: Ciphertext,
  start: bigint,
  step: bigint,
  length: number,
): boolean {
  const w = length < 64 ? 1 : Math.floor(Math.sqrt(length));
  const mixed = (count: number, numberAt: (i: bigint) => bigint): Vector => {
    const rows = repeat(count, (i) => [known(numberAt(BigInt(i)))]);
    return (count > 1 ? mix(run, rows) : rows).flat();
  };
  const R = mixed(Math.ceil(length / w), (a) => start + a * BigInt(w) * step);
  const S = mixed(w, (b) => b * step);
  const grid: Vector = R.flatMap((row) => S.map((column) => minus(minus(C, row), column)));
  const blinded = run.inTurn(grid, (input) => blinding(run, input));
  return decrypt(run, blinded).some((point) => point.is0());
}
