// "Proofs" in docs/formats/notation.md: the checker of any list of claims.
import {
  at,
  check,
  G,
  type Point,
  pointBytes,
  Reader,
  repeat,
  Scalar,
  sha256,
  times,
  toNumber,
} from './notation.js';

/** image = w[secret]·base, and + w[plus]·G if there is a `plus`. `secret` is 0 unless given. */
export interface Equation {
  readonly image: Point;
  readonly base: Point;
  readonly secret?: number;
  readonly plus?: number;
}

/** The equations hold with v·G added to the last, for a v in `values`, which are [0] by default. */
export interface Claim {
  readonly equations: readonly Equation[];
  readonly values?: readonly bigint[];
}

export interface Statement {
  readonly prefix: Uint8Array;
  readonly points: readonly Point[];
  readonly claims: readonly Claim[];
}

/** One equation of one branch: z·base + g·G = commitment + c·image. */
interface Relation {
  readonly z: bigint;
  readonly base: Point;
  readonly g: bigint;
  readonly commitment: Point;
  readonly c: bigint;
  readonly image: Point;
}

/** Checks a relation, or keeps it for a batch. */
export type Judge = (relation: Relation) => void;

const atOnce: Judge = ({ z, base, g, commitment, c, image }) => {
  const left = times(z, base).add(times(g, G));
  check(left.equals(commitment.add(times(c, image))), 'an equation of a proof fails');
};

export const valuesOf = (claim: Pick<Claim, 'values'>): readonly bigint[] => claim.values ?? [0n];

const secretCount = ({ equations }: Claim): number =>
  1 + Math.max(...equations.flatMap(({ secret = 0, plus = 0 }) => [secret, plus]));

/** e, from the prefix and the bytes of the statement points and the commitments. */
export const challenge = (...parts: Uint8Array[]): bigint =>
  BigInt.asUintN(255, toNumber(sha256(...parts)));

/** Reads a proof from the front of `reader`, and throws unless it holds. */
export function readProof(reader: Reader, statement: Statement, judge: Judge = atOnce): void {
  const { prefix, points, claims } = statement;
  const count = claims.reduce((n, claim) => n + valuesOf(claim).length * claim.equations.length, 0);
  const committed = reader.take(33 * count);
  const e = challenge(prefix, pointBytes(points), committed);
  const commitments = new Reader(committed);
  for (const claim of claims) {
    let total = 0n;
    for (const value of valuesOf(claim)) {
      const c = reader.scalar();
      const responses = repeat(secretCount(claim), () => reader.scalar());
      total = Scalar.add(total, c);
      claim.equations.forEach(({ image, base, secret = 0, plus }, index) => {
        // c·(image − v·G) on the right is c·v·G on the left.
        const shift = index === claim.equations.length - 1 ? c * value : 0n;
        const g = shift + (plus === undefined ? 0n : at(responses, plus));
        judge({ z: at(responses, secret), base, g, commitment: commitments.point(), c, image });
      });
    }
    check(total === e, 'the challenges of a claim do not add up');
  }
}

/** Throws unless `proof` is exactly a proof of the statement. */
export function checkProof(proof: Uint8Array, statement: Statement, judge?: Judge): void {
  const reader = new Reader(proof);
  readProof(reader, statement, judge);
  reader.end();
}

export const knows = (key: Point): Claim => ({ equations: [{ image: key, base: G }] });

export const signatureOf = (key: Point, digest: Uint8Array): Statement => ({
  prefix: digest,
  points: [key],
  claims: [knows(key)],
});

export const multiplesOf = (
  prefix: Uint8Array,
  key: Point,
  bases: readonly Point[],
  multiples: readonly Point[],
): Statement => ({
  prefix,
  points: [key, ...bases, ...multiples],
  claims: bases.map((base, i) => ({
    equations: [
      { image: key, base: G },
      { image: at(multiples, i), base },
    ],
  })),
});

/** Checks the signature that ends a message, and returns a reader of the bytes before it. */
export function readSigned(
  message: Buffer,
  key: Point,
  digestOf: (signed: Buffer) => Buffer,
  judge?: Judge,
): Reader {
  const signed = message.subarray(0, -97);
  checkProof(message.subarray(-97), signatureOf(key, digestOf(signed)), judge);
  return new Reader(signed);
}
