// One short zero-knowledge proof that a list of ElGamal ciphertexts satisfies any number of ranges
// and products (wasm/range/aggregate.h). It is sound even against the holder of the secret key.
import { concatenate, concatenateAll, pieces } from '../../core/bytes.js';
import type { GroupName } from '../../core/groups.js';
import { integerWriter } from '../../core/integers.js';
import type { PublicKey } from '../../core/public-key.js';
import { wipeAll } from '../../core/secret-holder.js';
import { type KeyPoint, openPoint } from '../../group/key-point.js';
import { decodePoints, type VectorModule } from '../../group/msm.js';
import { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { copied, type Part } from '../../runtime/engine.js';
import { BlindsumError, invalid } from '../../runtime/errors.js';
import { inPages } from '../../runtime/pages.js';
import { keyPointOf } from '../elgamal/keys.js';
import { falseStatement } from '../errors.js';
import { hashedGenerators } from '../generators.js';
import type { CiphertextSecrets } from '../system.js';
import { Transcript } from '../transcript.js';
import {
  type ArgumentShape,
  argumentBytes,
  argumentPoints,
  encodePoints,
  Proving,
  proveArgument,
  proverBytes,
  SCALAR_BYTES,
} from './argument.js';
import { BatchVerifier, type Equation } from './batch.js';
import { Circuit } from './circuit.js';
import { type Constraint, constraintFields, isSatisfiedVartime } from './constraints.js';
import { loadRangeGroup } from './module.js';

export type { Combination, Constraint, Linear } from './constraints.js';

// As in wasm/range/aggregate.h: the points and scalars before the argument, and G, H, B and K.
const [OWN_POINTS, LINK_SCALARS, BASE_COUNT] = [6, 3, 4];
const CONTEXT_BYTES = 32;
/** The most lists in one job of `sum_columns_vartime`, and the most records in a batch. */
const MAX_PAGE_ITEMS = 1024;
const MAX_PAGE_BYTES = 12 * 2 ** 20;

const pageSize = (itemBytes: number): number =>
  Math.min(Math.ceil(MAX_PAGE_BYTES / itemBytes), MAX_PAGE_ITEMS);

/** A list of decoded ciphertexts, as the C core holds them. It is no format, and is never stored. */
export type Points = Uint8Array;

export interface AggregateRecord {
  /** A hash of whatever else the proof is bound to. */
  context: Uint8Array;
  /** The raw ciphertexts, end to end. */
  ciphertexts: Uint8Array;
  proof: Uint8Array;
}

export type AggregateVerdict =
  { fault: 'malformed' | 'false' } | { fault?: undefined; points: Points };

async function curveOf(key: PublicKey): Promise<PrimeOrderGroup> {
  const isElGamal = key.scheme === 'elgamal' || key.scheme === 'twisted-elgamal';
  const algebra = isElGamal ? await PrimeOrderGroup.under(key) : undefined;
  if (algebra && !algebra.isModp) return algebra;
  const problem = `This proof needs an ElGamal key on a curve, not one of ${algebra?.group.name ?? key.scheme}.`;
  throw new BlindsumError('INVALID_KEY', problem, 'Make a key of elgamal in its default group.');
}

export class AggregateProof {
  /** Compiles constraints on `count` ciphertexts under a key. The caller does not change them later. */
  static async create(
    key: PublicKey,
    count: number,
    constraints: readonly Constraint[],
  ): Promise<AggregateProof> {
    const algebra = await curveOf(key);
    const { module } = await loadRangeGroup(algebra.group.name);
    return new AggregateProof(algebra, module, keyPointOf(algebra, key), count, constraints);
  }

  /** Compiles them under the point of a plain ElGamal key on a curve, without ElGamal's module. */
  static async underPoint(
    curve: GroupName,
    point: Uint8Array,
    count: number,
    constraints: readonly Constraint[],
  ): Promise<AggregateProof> {
    const algebra = await loadRangeGroup(curve);
    const { module } = algebra;
    return new AggregateProof(algebra, module, openPoint(module, point), count, constraints);
  }

  /** The length of all the raw ciphertexts. */
  readonly ciphertextBytes: number;
  readonly proofBytes: number;
  /** How many records `verify` takes in one multi-scalar multiplication. */
  readonly batchSize: number;
  readonly #algebra: PrimeOrderGroup;
  readonly #module: VectorModule;
  readonly #key: KeyPoint;
  readonly #constraints: readonly Constraint[];
  readonly #shape: ArgumentShape;
  readonly #circuit: Bytes;
  readonly #pointsBytes: number;
  /** The points of a record: those of its ciphertexts and of its proof. */
  readonly #pointCount: number;

  private constructor(
    algebra: PrimeOrderGroup,
    module: VectorModule,
    key: KeyPoint,
    count: number,
    constraints: readonly Constraint[],
  ) {
    const circuit = new Circuit(count, constraints);
    const { shape } = circuit;
    const digest = Transcript.hash(algebra, 'proof/aggregate', [
      concatenate(key.point, key.blinding?.point ?? []),
      count,
      ...constraints.flatMap(constraintFields),
    ]);
    this.#algebra = algebra;
    this.#module = module;
    this.#key = key;
    this.#constraints = constraints;
    this.#shape = shape;
    this.#circuit = circuit.toBytes(module, digest, key.blinding ? 0 : 1);
    this.#pointsBytes = 2 * count * module.elementBytes;
    this.#pointCount = 2 * count + OWN_POINTS + argumentPoints(shape);
    this.ciphertextBytes = 2 * count * algebra.pointBytes;
    this.proofBytes =
      OWN_POINTS * algebra.pointBytes + LINK_SCALARS * SCALAR_BYTES + argumentBytes(module, shape);
    this.batchSize = pageSize(
      BatchVerifier.equationBytes(module, 2 * shape.length + BASE_COUNT, this.#pointCount),
    );
  }

  /** U, W and the bases G, H, B and K, as elements. */
  async #generators(activity: Activity): Promise<Bytes> {
    const { elementBytes } = this.#module;
    const { element, blinding } = this.#key;
    const G = this.#algebra.generator;
    const hashed = await hashedGenerators(this.#module, 0, 1 + 2 * this.#shape.length, {
      activity,
    });
    const [B, K] = blinding ? [element, blinding.element] : [G, element];
    return concatenate(hashed.subarray(elementBytes), G, hashed.subarray(0, elementBytes), B, K);
  }

  #checkTruth(plaintexts: readonly bigint[]): void {
    const index = this.#constraints.findIndex((one) => !isSatisfiedVartime(one, plaintexts));
    if (index >= 0) throw falseStatement('The plaintexts break a constraint').with({ index });
  }

  /** Encrypts and proves. It refuses plaintexts that break a constraint, with that one's `index`. */
  async encrypt(
    context: Uint8Array,
    plaintexts: readonly bigint[],
    activity: Activity,
  ): Promise<{ ciphertexts: Bytes; proof: Bytes }> {
    this.#checkTruth(plaintexts);
    const randomness = this.#algebra.scalars.random(plaintexts.length);
    try {
      const raw = await this.#algebra.encrypt(this.#key, plaintexts, randomness, activity);
      const ciphertexts = concatenateAll(raw);
      const statement = concatenate(context, ciphertexts);
      return { ciphertexts, proof: await this.#prove(statement, plaintexts, randomness, activity) };
    } finally {
      wipeAll(randomness);
    }
  }

  /** Proves for ciphertexts that exist. If their secrets break a constraint, the proof fails. */
  prove(
    context: Uint8Array,
    ciphertexts: Uint8Array,
    secrets: readonly CiphertextSecrets[],
    activity: Activity,
  ): Promise<Bytes> {
    const plaintexts = secrets.map(({ plaintext }) => plaintext);
    const randomness = secrets.map((secret) => secret.randomness);
    return this.#prove(concatenate(context, ciphertexts), plaintexts, randomness, activity);
  }

  async #prove(
    statement: Uint8Array,
    plaintexts: readonly bigint[],
    randomness: readonly Uint8Array[],
    activity: Activity,
  ): Promise<Bytes> {
    const { elementBytes, integerBytes } = this.#module;
    const { pointBytes, scalars } = this.#algebra;
    const [circuit, { length }] = [this.#circuit, this.#shape];
    const count = this.#pointsBytes / (2 * elementBytes);
    // The C core trusts lengths.
    const isWhole = statement.length === CONTEXT_BYTES + this.ciphertextBytes;
    if (!isWhole || plaintexts.length !== count)
      throw invalid(
        `The proof is of ${count} ciphertexts and a context of ${CONTEXT_BYTES} bytes.`,
      );

    const generators = await this.#generators(activity);
    const [U, W] = pieces(generators, length * elementBytes) as [Bytes, Bytes];
    const bases = generators.subarray(-BASE_COUNT * elementBytes);
    const H = bases.subarray(elementBytes, 2 * elementBytes);
    // A list of wires is followed by the blind of its commitment.
    const wireBytes = (length + 1) * integerBytes;
    const witnessBytes = 2 * wireBytes + count * integerBytes;
    const stateBytes = proverBytes(this.#module, length);
    const linkBytes = (OWN_POINTS - 2) * pointBytes + LINK_SCALARS * SCALAR_BYTES;

    const proving = new Proving(this.#module, { activity, share: 1 });
    try {
      const values = integerWriter(plaintexts, integerBytes);
      const solved = await proving.run('aggregate_solve', [circuit, values], witnessBytes);
      const A1 = await proving.commit([U, H], solved.subarray(0, wireBytes), 0.1);
      const record = concatenate(statement, A1);
      const witness = await proving.run(
        'aggregate_invert',
        [circuit, solved, record],
        witnessBytes,
      );
      const A2 = await proving.commit([W, H], witness.subarray(wireBytes, 2 * wireBytes), 0.1);
      const linked = await proving.run(
        'aggregate_link',
        [circuit, witness, concatenate(record, A2), scalars.writer(randomness), bases],
        stateBytes + count * integerBytes + linkBytes,
      );
      const prover = linked.subarray(0, stateBytes);
      const argument = await proveArgument(proving, this.#shape, generators, prover);
      return concatenate(A1, A2, linked.subarray(-linkBytes), argument);
    } finally {
      proving.wipe();
    }
  }

  /** Checks any number of records in batches, and gives a verdict for each. */
  async verify(records: readonly AggregateRecord[], part: Part): Promise<AggregateVerdict[]> {
    const { activity, share = 0 } = part;
    const generators = await this.#generators(activity);
    const verifier = new BatchVerifier(this.#module, generators, this.#pointCount);
    return inPages(records, { activity, share, size: this.batchSize }, (page, ofPage) =>
      this.#verifyPage(verifier, page, { ...ofPage, share: (ofPage.share ?? 0) / 2 }),
    );
  }

  async #verifyPage(
    verifier: BatchVerifier,
    page: readonly AggregateRecord[],
    half: Part,
  ): Promise<AggregateVerdict[]> {
    const verdicts = page.map((): AggregateVerdict => ({ fault: 'malformed' }));
    const whole = [...page.entries()].filter(
      ([, { context, ciphertexts, proof }]) =>
        context.length === CONTEXT_BYTES &&
        ciphertexts.length === this.ciphertextBytes &&
        proof.length === this.proofBytes,
    );
    if (whole.length === 0) return verdicts;
    const records = whole.flatMap(([, one]) => [one.context, one.ciphertexts, one.proof]);
    const inputs = [this.#circuit, concatenateAll(records)];
    const call = { operation: 'aggregate_weigh_vartime', count: whole.length, inputs };
    const weighed = await verifier.weigh(call, half);

    const [places, equations]: [number[], Equation[]] = [[], []];
    for (const [at, [place]] of whole.entries()) {
      const equation = weighed[at];
      if (!equation) continue;
      places.push(place);
      equations.push(equation);
      verdicts[place] = { points: equation.points.slice(0, this.#pointsBytes) };
    }
    for await (const at of verifier.failures(equations, half))
      verdicts[places[at] as number] = { fault: 'false' };
    return verdicts;
  }

  /** Adds up lists of ciphertexts, column by column. */
  async sum(vectors: readonly Points[], { activity }: Part): Promise<Points> {
    const output = this.#pointsBytes;
    const count = output / this.#module.elementBytes;
    const size = Math.max(pageSize(output) - 1, 1);
    let total: Points = new Uint8Array(output);
    for (let first = 0; first < vectors.length; first += size) {
      const inputs = [concatenateAll([total, ...vectors.slice(first, first + size)])];
      const call = { operation: 'sum_columns_vartime', count, inputs, output, read: copied };
      total = await this.#module.engine.run(call, { activity });
    }
    return total;
  }

  /** The raw ciphertexts, end to end. */
  toRaw(points: Points): Bytes {
    return encodePoints(this.#module, points);
  }

  /** Decodes raw ciphertexts, or gives `undefined` unless they are a whole list of valid ones. */
  async fromRaw(ciphertexts: Uint8Array, part: Part): Promise<Points | undefined> {
    if (ciphertexts.length !== this.ciphertextBytes) return undefined;
    return decodePoints(this.#module, ciphertexts, part);
  }
}
