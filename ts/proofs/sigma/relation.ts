// The linear relation that a sigma protocol proves, and its encoding for the C core.
// wasm/proofs/relation.h has the protocol.
import { concatenateAll } from '../../core/bytes.js';
import { SHA256_BYTES } from '../../core/sha256.js';
import type { KeyPoint } from '../../group/key-point.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Bytes } from '../../runtime/arguments.js';

/** The generator's number. Each key has the next, and then come a statement's own points. */
export const G = 0;

/** A sum of points, each times a factor of 32 bits. */
type Combination = readonly (readonly [point: number, factor: number])[];

/** The equation image = w[witness]·base + w[generatorWitness]·G, whose last term is optional. */
export interface Equation {
  image: Combination;
  base: number;
  witness: number;
  generatorWitness?: number;
}

/** The prover knows witnesses that satisfy the equations, with v·G added to the last. */
export interface Claim {
  /** At most four equations. */
  equations: readonly Equation[];
  /**
   * The distinct values that v may have, by default 0 alone. Several make an OR proof, whose last
   * equation has no `generatorWitness`.
   */
  values?: readonly bigint[];
}

function witnessCount({ equations }: Claim): number {
  return 1 + Math.max(...equations.flatMap((e) => [e.witness, e.generatorWitness ?? 0]));
}

const HEADER_WORDS = 13;
const NO_WITNESS = -1;

export class Relation {
  readonly algebra: PrimeOrderGroup;
  /** The bases other than G that all statements share: at most three. */
  readonly keys: readonly KeyPoint[];
  readonly claims: readonly Claim[];
  /** The number of points in a statement. */
  readonly ownCount: number;
  /** The number of points in a statement and its proof together. */
  readonly pointCount: number;
  readonly branchCount: number;
  readonly proofBytes: number;
  /** The length of a statement's hash, its points and its proof together. */
  readonly recordBytes: number;
  /** The relation as the C core reads it. */
  readonly compiled: Bytes;

  constructor(
    algebra: PrimeOrderGroup,
    keys: readonly KeyPoint[],
    ownCount: number,
    claims: readonly Claim[],
  ) {
    const baseCount = 1 + keys.length;
    const lists: number[][] = [[], [], [], []];
    const [claimWords = [], branchWords = [], equationWords = [], summandWords = []] = lists;
    const values: bigint[] = [];
    let [pointCount, scalarCount, secretCount, equationCount] = [ownCount, 0, 0, 0];

    for (const [number, claim] of claims.entries()) {
      const { equations, values: own = [0n] } = claim;
      const witnesses = witnessCount(claim);
      claimWords.push(
        equationCount,
        equations.length,
        values.length,
        own.length,
        secretCount,
        witnesses,
      );
      equationCount += equations.length;
      secretCount += witnesses + 1;
      for (const { image, base, witness, generatorWitness = NO_WITNESS } of equations) {
        equationWords.push(base, witness, generatorWitness, summandWords.length / 2, image.length);
        for (const [point, factor] of image) summandWords.push(point, factor);
      }
      for (const value of own) {
        values.push(value < 0n ? value + algebra.order : value);
        branchWords.push(number, baseCount + pointCount, scalarCount);
        pointCount += equations.length;
        scalarCount += 1 + witnesses;
      }
    }

    const sections = [
      ...lists.map(wordBytes),
      concatenateAll(values.map((value) => algebra.scalars.of(value))),
      concatenateAll([algebra.generator, ...keys.map(({ element }) => element)]),
    ];
    const header = [
      baseCount,
      ownCount,
      pointCount,
      scalarCount,
      secretCount,
      claims.length,
      values.length,
    ];
    let start = 4 * HEADER_WORDS;
    for (const section of sections) {
      header.push(start);
      start += section.length;
    }

    this.algebra = algebra;
    this.keys = keys;
    this.claims = claims;
    this.ownCount = ownCount;
    this.pointCount = pointCount;
    this.branchCount = values.length;
    this.proofBytes =
      (pointCount - ownCount) * algebra.pointBytes + scalarCount * algebra.scalars.encodedBytes;
    this.recordBytes = SHA256_BYTES + ownCount * algebra.pointBytes + this.proofBytes;
    this.compiled = concatenateAll([wordBytes(header), ...sections]);
  }
}

function wordBytes(words: number[]): Bytes {
  return new Uint8Array(Int32Array.from(words).buffer);
}

/** The claim that the prover knows one x for which each `image` is x·`base`. */
export function sameLogarithm(...pairs: (readonly [image: number, base: number])[]): Claim {
  return { equations: pairs.map(([image, base]) => ({ image: [[image, 1]], base, witness: 0 })) };
}
