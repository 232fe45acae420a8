// Vectors of points and of scalars under one ElGamal key, in the joint module
// (wasm/joint/elementwise.c). A vector of one item stands for that item in every place. Everything
// is constant-time in scalars and signs, unless its name says `vartime`.
import { concatenate, concatenateAll, pieces } from '../core/bytes.js';
import { COMPACT } from '../core/groups.js';
import { integerWriter } from '../core/integers.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { copied, type Engine } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import type { Block } from '../runtime/heap.js';
import { type Input, snapshot } from '../runtime/job.js';
import { loadJointModule } from './joint-module.js';
import { type KeyPoint, openPoint } from './key-point.js';
import type { ElGamalModule } from './module.js';
import { decodePoints, multiScalarMul, multiScalarMulVartime } from './msm.js';
import type { PrimeOrderGroup } from './prime-order-group.js';

/** Points as the C core holds them, one after another. */
export type PointVector = Uint8Array;
/** Scalars as the C core holds them, one after another. Whoever holds secret ones wipes them. */
export type ScalarVector = Uint8Array;
/** ElGamal ciphertexts: every C1, and every C2. */
export type CiphertextVector = readonly [PointVector, PointVector];

/** The sum of scalars[i]·points[i]. */
export type Terms = readonly [scalars: ScalarVector, points: PointVector];
/** The claim that two sums of terms are equal. */
export type Equation = readonly [left: readonly Terms[], right: readonly Terms[]];

const SCALAR_BYTES = 32;

export class VectorAlgebra {
  readonly module: ElGamalModule;
  readonly engine: Engine;
  readonly domainFields: readonly string[];
  readonly activity: Activity;
  /** The generator G and the key P, which are the bases of a ciphertext's randomness. */
  readonly bases: readonly [G: PointVector, P: PointVector];
  readonly identity: PointVector;
  readonly zero: ScalarVector;
  readonly one: ScalarVector;
  readonly minusOne: ScalarVector;
  /** The lengths of a point and of a scalar in a message. */
  readonly pointBytes: number;
  readonly scalarBytes = SCALAR_BYTES;
  readonly #key: KeyPoint;

  private constructor(module: ElGamalModule, G: PointVector, key: KeyPoint, activity: Activity) {
    this.module = module;
    this.engine = module.engine;
    this.domainFields = [module.group.name];
    this.activity = activity;
    this.bases = [G, key.element];
    this.identity = new Uint8Array(module.elementBytes);
    this.zero = this.scalars([0n]);
    this.one = this.scalars([1n]);
    this.minusOne = this.scalars([-1n]);
    this.pointBytes = module.group.pointBytes[COMPACT];
    this.#key = key;
  }

  /** `algebra` must be the joint module's group, and `key` the compact point of a key in it. */
  static async under(algebra: PrimeOrderGroup, key: Uint8Array, activity: Activity) {
    const module = await loadJointModule();
    return new VectorAlgebra(module, algebra.generator, openPoint(module, key), activity);
  }

  #run(operation: string, count: number, inputs: Input[], output: number): Promise<Bytes> {
    const call = { operation, count, inputs, output, read: copied };
    return this.engine.run(call, { activity: this.activity });
  }

  #pointJob(operation: string, count: number, inputs: Input[]): Promise<PointVector> {
    return this.#run(operation, count, inputs, count * this.module.elementBytes);
  }

  #scalarJob(operation: string, count: number, inputs: Input[] = []): ScalarVector {
    const output = count * this.module.integerBytes;
    return this.engine.call({ operation, count, inputs, output, read: copied });
  }

  #scalarCount(...vectors: ScalarVector[]): number {
    return Math.max(...vectors.map(({ length }) => length)) / this.module.integerBytes;
  }

  count(points: PointVector): number {
    return points.length / this.module.elementBytes;
  }

  /** A view of the points from `start` up to, but not including, `end`. */
  range(points: PointVector, start: number, end: number): PointVector {
    return points.subarray(start * this.module.elementBytes, end * this.module.elementBytes);
  }

  /** A view of each point. */
  eachPoint(points: PointVector): PointVector[] {
    return pieces(points, this.module.elementBytes);
  }

  /** A view of each scalar. */
  eachScalar(scalars: ScalarVector): ScalarVector[] {
    return pieces(scalars, this.module.integerBytes);
  }

  /** For each public point, whether it is the identity. */
  areIdentity(points: PointVector): boolean[] {
    return this.eachPoint(points).map((point) => point.every((byte) => byte === 0));
  }

  /** The points of some compact encodings, or `undefined` if one is not in the group. */
  decode(encodings: Uint8Array): Promise<PointVector | undefined> {
    return decodePoints(this.module, encodings, { activity: this.activity });
  }

  encode(...vectors: PointVector[]): Bytes {
    const points = concatenateAll(vectors);
    const count = this.count(points);
    const output = count * this.pointBytes;
    return this.engine.call({
      operation: 'encode_points',
      count,
      inputs: [points],
      output,
      read: copied,
    });
  }

  /** The vector of some raw ciphertexts, each of which is C1 and then C2. */
  async decodeCiphertexts(raws: Uint8Array): Promise<CiphertextVector> {
    const points = await this.decode(raws);
    if (!points) {
      const problem = "A ciphertext is not in the key's group.";
      throw new BlindsumError('INVALID_CIPHERTEXT', problem, 'Get it again, or leave it out.');
    }
    const each = this.eachPoint(points);
    const half = (parity: number) => concatenateAll(each.filter((_, at) => at % 2 === parity));
    return [half(0), half(1)];
  }

  encodeCiphertexts([first, second]: CiphertextVector): Bytes {
    const pairs = this.eachPoint(first).flatMap((C1, at) => [C1, this.range(second, at, at + 1)]);
    return this.encode(concatenateAll(pairs));
  }

  /** The points a[i] + signs[i]·b[i]. A sign is the scalar 1 or −1, and is 1 by default. */
  add(a: PointVector, b: PointVector, signs?: ScalarVector): Promise<PointVector> {
    return this.#pointJob('add_each', Math.max(this.count(a), this.count(b)), [a, b, signs]);
  }

  /** The ciphertexts a[i] + signs[i]·b[i]. */
  async addCiphertexts(
    a: CiphertextVector,
    b: CiphertextVector,
    signs?: ScalarVector,
  ): Promise<CiphertextVector> {
    return [await this.add(a[0], b[0], signs), await this.add(a[1], b[1], signs)];
  }

  /** The one point that is the sum of signs[i]·points[i], of which there is at least one. */
  async sum(points: PointVector, signs?: ScalarVector): Promise<PointVector> {
    const count = this.count(points);
    const parts = Math.ceil(count / this.engine.grain('sum_parts'));
    const sums = await this.#run('sum_parts', count, [points, signs], parts * this.identity.length);
    return parts === 1 ? sums : this.sum(sums).finally(() => sums.fill(0));
  }

  /** The points k[i]·points[i]. */
  times(k: ScalarVector, points: PointVector): Promise<PointVector> {
    return this.#pointJob('multiply_each', this.count(points), [points, k]);
  }

  /** The points k[i]·bases[base] + signs[i]·points[i]. */
  async timesBase(
    base: number,
    k: ScalarVector,
    points: PointVector = this.identity,
    signs?: ScalarVector,
  ): Promise<PointVector> {
    let table: Block | undefined = base === 0 ? this.module.baseTable : undefined;
    while (!table) {
      await this.#key.table.prepare();
      table = this.#key.table.get();
    }
    const count = Math.max(this.#scalarCount(k), this.count(points));
    return this.#pointJob('add_multiples', count, [table, k, points, signs]);
  }

  /** The one point that is the sum of k[i]·points[i]. */
  multiScalarMul(k: ScalarVector, points: PointVector): Promise<PointVector> {
    return multiScalarMul(this.module, points, k, { activity: this.activity });
  }

  multiScalarMulVartime(k: ScalarVector, points: PointVector): Promise<PointVector> {
    return multiScalarMulVartime(this.module, points, k, { activity: this.activity });
  }

  /** Whether all of some public equations hold, by one MSM of a random combination of them. */
  async holdVartime(equations: readonly Equation[]): Promise<boolean> {
    const terms = equations.flatMap(([left, right]): Terms[] => {
      const weight = this.random(1);
      const opposite = this.multiply(weight, this.minusOne);
      return [
        ...left.map(([k, points]): Terms => [this.multiply(weight, k), points]),
        ...right.map(([k, points]): Terms => [this.multiply(opposite, k), points]),
      ];
    });
    const total = await this.multiScalarMulVartime(
      concatenateAll(terms.map(([k]) => k)),
      concatenateAll(terms.map(([, points]) => points)),
    );
    return this.areIdentity(total)[0] === true;
  }

  /** The scalars of public integers. */
  scalars(values: readonly bigint[]): ScalarVector {
    const { order, integerBytes } = this.module;
    const residues = values.map((value) => ((value % order) + order) % order);
    return snapshot(integerWriter(residues, integerBytes)) as ScalarVector;
  }

  random(count: number): ScalarVector {
    return this.#scalarJob('random_scalars', count);
  }

  randomSigns(count: number): ScalarVector {
    return this.#scalarJob('random_signs', count);
  }

  /** The scalars of SHA-256(digest | i), for i from 0. */
  challenges(digest: Uint8Array, count: number): ScalarVector {
    return this.#scalarJob('challenges', count, [digest]);
  }

  /** The scalars a[i]·b[i] + c[i]. */
  multiply(a: ScalarVector, b: ScalarVector, c: ScalarVector = this.zero): ScalarVector {
    return this.#scalarJob('multiply_add', this.#scalarCount(a, b, c), [a, b, c]);
  }

  /** The one scalar that is the sum of a[i]·b[i]. */
  innerProduct(a: ScalarVector, b: ScalarVector): ScalarVector {
    return this.#scalarJob('inner_product', 1, [a, b]);
  }

  encodeScalars(...vectors: ScalarVector[]): Bytes {
    const inputs = [concatenate(...vectors)];
    const count = this.#scalarCount(...inputs);
    const output = count * SCALAR_BYTES;
    return this.engine.call({ operation: 'encode_scalars', count, inputs, output, read: copied });
  }

  /** The scalars of public encodings, or `undefined` if one is not below the order. */
  decodeScalars(encodings: Uint8Array): ScalarVector | undefined {
    try {
      return this.#scalarJob('decode_scalars', encodings.length / SCALAR_BYTES, [encodings]);
    } catch (error) {
      if (error instanceof BlindsumError && error.code === 'OUT_OF_RANGE') return undefined;
      throw error;
    }
  }
}
