// docs/formats/shuffle.md: the generators, the challenges and the verifier.
import { randomBytes } from 'node:crypto';
import { pippenger } from '@noble/curves/abstract/curve.js';
import {
  at,
  type Ciphertext,
  check,
  G,
  H,
  join,
  numberBytes,
  Point,
  pointBytes,
  Reader,
  repeat,
  Scalar,
  sha256,
  toNumber,
} from './notation.js';

export interface Shuffle {
  key: Point;
  context: Uint8Array;
  width: number;
  /** The bytes of each list. */
  input: Uint8Array;
  output: Uint8Array;
}

const PIECE_BYTES = 65_536;
const known: Point[] = [];

function hashToCurve(number: number): Point {
  const start = join(H('generators', []), numberBytes(number, 4));
  for (let counter = 0; ; counter++) {
    try {
      return Point.fromBytes(join(Buffer.of(2), sha256(start, Buffer.of(counter))));
    } catch {
      // Half of all x are of no point.
    }
  }
}

export function generator(number: number): Point {
  while (known.length <= number) known.push(hashToCurve(known.length));
  return at(known, number);
}

const digests = (list: Uint8Array): Buffer =>
  Buffer.concat(
    repeat(Math.ceil(list.length / PIECE_BYTES), (piece) =>
      H('shuffle/piece', [list.subarray(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES)]),
    ),
  );

const asChallenge = (hash: Buffer): bigint => BigInt.asUintN(255, toNumber(hash));

export function readRows(bytes: Uint8Array, width: number): Ciphertext[][] {
  const reader = new Reader(bytes);
  const rows = repeat(Math.floor(bytes.length / (66 * width)), () => reader.ciphertexts(width));
  reader.end();
  return rows;
}

/** The challenges u, and a function that gives c. */
export function challengesOf({ key, context, width, input, output }: Shuffle, commitments: Buffer) {
  const count = commitments.length / 33;
  const lists = [input, output, commitments].map(digests);
  const d = H('shuffle', [context, pointBytes([key]), count, width, ...lists]);
  return {
    u: repeat(count, (j) => asChallenge(sha256(d, numberBytes(j, 4)))),
    challenge: (chain: Buffer, announcements: Buffer): bigint =>
      asChallenge(H('shuffle/challenge', [d, digests(chain), announcements])),
  };
}

type Term = readonly [factor: bigint, point: Point];
/** Terms that must add up to the identity. */
type Equation = readonly [name: string, terms: Term[]];

function equationsOf(shuffle: Shuffle, proof: Uint8Array): Equation[] {
  const { key, width } = shuffle;
  const [input, output] = [readRows(shuffle.input, width), readRows(shuffle.output, width)];
  const count = input.length;
  check(count > 0 && output.length === count, 'the lists are empty or differ in length');
  const reader = new Reader(proof);
  const [commitments, chain, announcements] = [count, 2 * count, 3 + 2 * width].map((points) =>
    reader.take(33 * points),
  ) as [Buffer, Buffer, Buffer];
  const responses = repeat(count, () => ({ zb: reader.scalar(), zv: reader.scalar() }));
  const z = repeat(3 + width, () => reader.scalar());
  reader.end();

  const C = new Reader(commitments).points(count);
  const links = new Reader(chain).ciphertexts(count);
  const A = new Reader(announcements).points(3 + 2 * width);
  const { u, challenge } = challengesOf(shuffle, commitments);
  const c = challenge(chain, announcements);
  const F = repeat(count, (i) => generator(i + 1));
  const B = (i: number): Point => (i < 0 ? generator(0) : at(links, i)[0]);

  const cu = u.map((each) => Scalar.mul(c, each));
  const bothSides = (before: Point[], after: Point[]): Term[] => [
    ...before.map((point, j): Term => [at(cu, j), point]),
    ...after.map((point, i): Term => [-at(responses, i).zv, point]),
  ];
  const announced = (place: number, response: number, base = G): Term[] => [
    [1n, at(A, place)],
    [-at(z, response), base],
  ];
  const product = u.reduce((all, each) => Scalar.mul(all, each));
  const column = (k: number, half: number): Equation => {
    const of = (rows: Ciphertext[][]): Point[] => rows.map((row) => at(at(row, k), half));
    const own = announced(3 + 2 * k + half, 3 + k, half === 0 ? G : key);
    return [`column ${k}, half ${half}`, [...own, ...bothSides(of(input), of(output))]];
  };
  const link = (i: number): Equation => {
    const { zb, zv } = at(responses, i);
    const left: Term[] = [
      [1n, at(links, i)[1]],
      [c, B(i)],
    ];
    return [`link ${i}`, [...left, [-zb, G], [-zv, B(i - 1)]]];
  };
  const difference = [...C.map((one): Term => [c, one]), ...F.map((one): Term => [-c, one])];
  return [
    ['sum', [...announced(0, 0), ...difference]],
    ['product', [...announced(1, 1), [c, B(count - 1)], [-c * product, generator(0)]]],
    ['opening', [...announced(2, 2), ...bothSides(C, F)]],
    ...repeat(2 * width, (place) => column(place >> 1, place & 1)),
    ...repeat(count, link),
  ];
}

/** Whether a random combination of some equations holds. Those that share a point share its term. */
function hold(equations: Equation[]): boolean {
  const sums = new Map<Point, bigint>();
  for (const [, terms] of equations) {
    const weight = toNumber(randomBytes(16));
    for (const [factor, point] of terms) sums.set(point, (sums.get(point) ?? 0n) + weight * factor);
  }
  const factors = [...sums.values()].map((factor) => Scalar.create(factor));
  return pippenger(Point, [...sums.keys()], factors).is0();
}

/** Throws unless the proof, which has no header, holds. */
export function checkShuffle(shuffle: Shuffle, proof: Uint8Array): void {
  check(hold(equationsOf(shuffle, proof)), 'the proof of a shuffle does not hold');
}

/** The names of the equations that fail, each checked alone. */
export const failedEquations = (shuffle: Shuffle, proof: Uint8Array): string[] =>
  equationsOf(shuffle, proof)
    .filter((equation) => !hold([equation]))
    .map(([name]) => name);
