// The prover of the weighted inner-product argument (wasm/range/argument.h), in which the aggregate
// proof and the range proof of a transfer both end.
import { concatenate, concatenateAll, pieces } from '../../core/bytes.js';
import { COMPACT } from '../../core/groups.js';
import { wipeAll } from '../../core/secret-holder.js';
import { multiScalarMul, type VectorModule } from '../../group/msm.js';
import type { Bytes } from '../../runtime/arguments.js';
import { copied, type Part } from '../../runtime/engine.js';
import type { Input } from '../../runtime/job.js';

// As in wasm/range/argument.h.
const MAX_REST = 8;
const PROVER_HEAD_BYTES = 232;
export const SCALAR_BYTES = 32;

export interface ArgumentShape {
  /** The length of each of the two lists. */
  length: number;
  /** How often they are halved. */
  rounds: number;
}

/** The shape with the fewest rounds, and then the shortest lists, that has room for these gates. */
export function shapeFor(gates: number): ArgumentShape {
  let rounds = 0;
  while (gates > MAX_REST << rounds) rounds++;
  return { length: Math.max(Math.ceil(gates / 2 ** rounds), 1) << rounds, rounds };
}

export const argumentPoints = ({ rounds }: ArgumentShape): number => 2 * rounds + 2;

export function argumentBytes({ group }: VectorModule, shape: ArgumentShape): number {
  const responses = 2 * (shape.length >> shape.rounds) + 1;
  return argumentPoints(shape) * group.pointBytes[COMPACT] + responses * SCALAR_BYTES;
}

/** The size of what the prover knows while its lists have this length. */
export function proverBytes({ integerBytes }: VectorModule, length: number): number {
  return PROVER_HEAD_BYTES + 2 * length * integerBytes;
}

export function encodePoints(
  { engine, group, elementBytes }: VectorModule,
  elements: Uint8Array,
): Bytes {
  const count = elements.length / elementBytes;
  const output = count * group.pointBytes[COMPACT];
  return engine.call({
    operation: 'encode_points',
    count,
    inputs: [elements],
    output,
    read: copied,
  });
}

/** The jobs of one proof. It keeps their secret outputs, so that `wipe` leaves none behind. */
export class Proving {
  readonly module: VectorModule;
  readonly #part: Part;
  readonly #secrets: Uint8Array[] = [];

  /** The part's share is spread over the commitments, whose `fraction`s add up to 1 at most. */
  constructor(module: VectorModule, part: Part) {
    this.module = module;
    this.#part = part;
  }

  async run(operation: string, inputs: Input[], output: number, count = 1): Promise<Bytes> {
    const call = { operation, count, inputs, output, read: copied };
    const result = await this.module.engine.run(call, { activity: this.#part.activity });
    this.#secrets.push(result);
    return result;
  }

  /** The encoded sum of factors[i] · generators[i], in constant time. */
  async commit(generators: Uint8Array[], factors: Uint8Array, fraction = 0): Promise<Bytes> {
    const part = { ...this.#part, share: fraction * (this.#part.share ?? 0) };
    const sum = await multiScalarMul(this.module, concatenateAll(generators), factors, part);
    return encodePoints(this.module, sum);
  }

  wipe(): void {
    wipeAll(this.#secrets);
  }
}

/** Makes the argument from the prover's first state. The generators are U, W, G and H. */
export async function proveArgument(
  proving: Proving,
  { length, rounds }: ArgumentShape,
  generators: Uint8Array,
  start: Uint8Array,
): Promise<Bytes> {
  const { module } = proving;
  const { elementBytes, integerBytes } = module;
  let lists = generators.subarray(0, 2 * length * elementBytes);
  const bases = generators.subarray(lists.length, lists.length + 2 * elementBytes);
  let prover = start;
  const sent: Bytes[] = [];

  for (let half = length / 2; sent.length < rounds; half /= 2) {
    const sideBytes = (2 * half + 2) * integerBytes;
    const factors = await proving.run('argument_cross', [prover], 2 * sideBytes, 2);
    const [U1, U2, W1, W2] = pieces(lists, half * elementBytes) as [Bytes, Bytes, Bytes, Bytes];
    const fraction = (0.4 * half) / length;
    const points = concatenate(
      await proving.commit([U2, W1, bases], factors.subarray(0, sideBytes), fraction),
      await proving.commit([U1, W2, bases], factors.subarray(sideBytes), fraction),
    );
    sent.push(points);

    const stepBytes = 2 * integerBytes;
    const output = stepBytes + proverBytes(module, half);
    const folded = await proving.run('argument_fold_scalars', [prover, factors, points], output);
    const steps = folded.subarray(0, stepBytes);
    prover = folded.subarray(stepBytes);
    lists = await proving.run('argument_fold_points', [lists, steps], lists.length / 2, half);
  }

  const rest = length >> rounds;
  const masks = await proving.run('argument_mask', [prover], (4 * rest + 4) * integerBytes);
  const split = (2 * rest + 2) * integerBytes;
  const points = concatenate(
    await proving.commit([lists, bases], masks.subarray(0, split)),
    await proving.commit([bases], masks.subarray(split, split + 2 * integerBytes)),
  );
  const output = (2 * rest + 1) * SCALAR_BYTES;
  const responses = await proving.run('argument_respond', [prover, masks, points], output);
  return concatenate(...sent, points, responses);
}
