// Long lists of points (wasm/proofs/vectors.c): decoding, and multi-scalar
// multiplication (MSM). An element is a point as the C core holds it; the identity is all zeros.
import { COMPACT } from '../core/groups.js';
import { words } from '../core/integers.js';
import type { Bytes } from '../runtime/arguments.js';
import { copied, type Part } from '../runtime/engine.js';
import { BlindsumError } from '../runtime/errors.js';
import type { ElGamalModule } from './module.js';

/** A module with those jobs: that of the joint protocols, of aggregate proofs or of payments. */
export type VectorModule = Pick<
  ElGamalModule,
  'group' | 'order' | 'engine' | 'elementBytes' | 'integerBytes'
>;

/** The most terms in one window of Pippenger's method: WINDOW_MAX_TERMS in wasm/groups/group.h. */
export const SLICE_POINTS = 8192;

/** From this many terms on, Pippenger's method is quicker than Straus's. */
export const WINDOWS_FROM = 192;

/** The same in the joint module, whose Straus's method adds by chords. */
const JOINT_WINDOWS_FROM = 600;

/** Pippenger's window, in bits. Wider windows are fewer, but have more buckets to add up. */
export function windowWidth(points: number): number {
  return Math.max(6, Math.round(Math.log2(points)) - 4);
}

/** The elements of some compact points, or `undefined` if one is not in the group. */
export async function decodePoints(
  { engine, group, elementBytes }: VectorModule,
  points: Uint8Array,
  part: Part,
): Promise<Bytes | undefined> {
  const count = points.length / group.pointBytes[COMPACT];
  const call = { operation: 'decode_points', count, inputs: [points], read: copied };
  try {
    return await engine.run({ ...call, output: count * elementBytes }, part);
  } catch (error) {
    if (error instanceof BlindsumError && error.code === 'INVALID_CIPHERTEXT') return undefined;
    throw error;
  }
}

/** Adds to a vector of elements any number of vectors of its length, in constant time. */
export function addVectors({ engine }: VectorModule, start: Uint8Array, more: Uint8Array): Bytes {
  const inputs = [start, more];
  return engine.call({ operation: 'add_vectors', inputs, output: start.length, read: copied });
}

/** The element that is the sum of scalars[i]·elements[i], for public elements and secret scalars. */
export async function multiScalarMul(
  module: VectorModule,
  elements: Uint8Array,
  scalars: Uint8Array,
  part: Part,
): Promise<Bytes> {
  const { engine, elementBytes } = module;
  const count = elements.length / elementBytes;
  const output = Math.ceil(count / engine.grain('dot_parts')) * elementBytes;
  const call = { operation: 'dot_parts', count, inputs: [elements, scalars], output, read: copied };
  const parts = await engine.run(call, part);
  const total = addVectors(module, new Uint8Array(elementBytes), parts);
  parts.fill(0);
  return total;
}

/** The element that is the sum of scalars[i]·elements[i], for public terms. */
export async function multiScalarMulVartime(
  module: VectorModule,
  elements: Uint8Array,
  scalars: Uint8Array,
  part: Part,
): Promise<Bytes> {
  const { engine, elementBytes, integerBytes, order } = module;
  const terms = elements.length / elementBytes;
  if (terms < JOINT_WINDOWS_FROM) return multiScalarMul(module, elements, scalars, part);
  const slices = Math.ceil(terms / SLICE_POINTS);
  const size = Math.ceil(terms / slices);
  // The buckets of a window share each inversion, so few buckets are slow even for few terms.
  const width = size < 1500 ? 8 : size < 4400 ? 9 : 10;
  const windows = Math.floor(order.toString(2).length / width) + 1;
  let total = new Uint8Array(elementBytes);
  for (let first = 0; first < terms; first += size) {
    const parts = await engine.run(
      {
        operation: 'window_parts_vartime',
        count: windows,
        inputs: [
          elements.subarray(first * elementBytes, (first + size) * elementBytes),
          scalars.subarray(first * integerBytes, (first + size) * integerBytes),
          words(width),
        ],
        output: windows * elementBytes,
        read: copied,
      },
      { ...part, share: (part.share ?? 0) / slices },
    );
    const join = { operation: 'join_windows_vartime', inputs: [parts, words(width)], read: copied };
    total = addVectors(module, total, engine.call({ ...join, output: elementBytes }));
  }
  return total;
}
