// Checks the equations of many range proofs (wasm/range/equation.h) in one multi-scalar
// multiplication, in which they share their generators.
import { concatenateAll, pieces } from '../../core/bytes.js';
import { multiScalarMulVartime, type VectorModule } from '../../group/msm.js';
import { copied, type Part } from '../../runtime/engine.js';
import type { Call } from '../../runtime/job.js';
import { bisect } from '../bisect.js';

const FLAG_BYTES = 4;

/** A sum that is the identity if its proof holds. Points are elements, and factors scalars. */
export interface Equation {
  points: Uint8Array;
  ofPoints: Uint8Array;
  ofGenerators: Uint8Array;
}

export class BatchVerifier {
  /** The memory that one proof's equation takes. */
  static equationBytes(module: VectorModule, generatorCount: number, pointCount: number): number {
    const { elementBytes, integerBytes } = module;
    return FLAG_BYTES + pointCount * elementBytes + (pointCount + generatorCount) * integerBytes;
  }

  readonly #equationBytes: number;
  readonly #module: VectorModule;
  readonly #generators: Uint8Array;
  readonly #ofPointsAt: number;
  readonly #ofGeneratorsAt: number;

  /** Each proof has `pointCount` points of its own. */
  constructor(module: VectorModule, generators: Uint8Array, pointCount: number) {
    const { elementBytes, integerBytes } = module;
    this.#module = module;
    this.#generators = generators;
    this.#ofPointsAt = FLAG_BYTES + pointCount * elementBytes;
    this.#ofGeneratorsAt = this.#ofPointsAt + pointCount * integerBytes;
    const generatorCount = generators.length / elementBytes;
    this.#equationBytes = BatchVerifier.equationBytes(module, generatorCount, pointCount);
  }

  /** Runs a job that gives an equation for each proof, or `undefined` if it is not well formed. */
  async weigh(
    call: Required<Pick<Call<never>, 'operation' | 'count' | 'inputs'>>,
    part: Part,
  ): Promise<(Equation | undefined)[]> {
    const output = call.count * this.#equationBytes;
    const all = await this.#module.engine.run({ ...call, output, read: copied }, part);
    return pieces(all, this.#equationBytes).map((bytes) =>
      bytes[0] === 0
        ? undefined
        : {
            points: bytes.subarray(FLAG_BYTES, this.#ofPointsAt),
            ofPoints: bytes.subarray(this.#ofPointsAt, this.#ofGeneratorsAt),
            ofGenerators: bytes.subarray(this.#ofGeneratorsAt),
          },
    );
  }

  async #allHold(equations: readonly Equation[], part: Part): Promise<boolean> {
    const output = this.#equationBytes - this.#ofGeneratorsAt;
    const ofGenerators = await this.#module.engine.run(
      {
        operation: 'sum_scalar_columns',
        count: output / this.#module.integerBytes,
        inputs: [concatenateAll(equations.map((equation) => equation.ofGenerators))],
        output,
        read: copied,
      },
      { activity: part.activity },
    );
    const total = await multiScalarMulVartime(
      this.#module,
      concatenateAll([this.#generators, ...equations.map(({ points }) => points)]),
      concatenateAll([ofGenerators, ...equations.map(({ ofPoints }) => ofPoints)]),
      part,
    );
    return total.every((byte) => byte === 0);
  }

  /** The places of the equations that fail, in rising order. */
  async *failures(equations: readonly Equation[], part: Part): AsyncGenerator<number> {
    if (equations.length === 0 || (await this.#allHold(equations, part))) return;
    const holds = (first: number, count: number): Promise<boolean> =>
      this.#allHold(equations.slice(first, first + count), { activity: part.activity });
    yield* bisect(holds, 0, equations.length);
  }
}
