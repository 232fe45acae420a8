// Blocks of bytes as points of secp256k1 (wasm/groups/secp256k1/embedding.h), and their encryption.
import { concatenateAll, pieces, sameBytes } from '../core/bytes.js';
import { wipeAll } from '../core/secret-holder.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { copied } from '../runtime/engine.js';
import type { KeyPoint } from './key-point.js';
import type { PrimeOrderGroup } from './prime-order-group.js';
import type { Scalar } from './scalars.js';

/** How many bytes one point holds. */
export const BLOCK_BYTES = 30;
/** In the compact form, a point's tag and the zero byte of x come before the block. */
const BLOCK_AT = 2;

/** The point of each block, plus its mask if there are masks. */
async function embed(
  algebra: PrimeOrderGroup,
  blocks: Uint8Array,
  masks: Uint8Array | undefined,
  activity: Activity,
): Promise<Bytes[]> {
  const count = blocks.length / BLOCK_BYTES;
  const output = count * algebra.pointBytes;
  const call = { operation: 'embed', count, inputs: [blocks, masks], output, read: copied };
  return pieces(await algebra.run(call, activity), algebra.pointBytes);
}

/** The raw ciphertexts (r[i]·G, r[i]·P + M[i]), where M[i] embeds block i. It is constant-time. */
export async function encryptBlocks(
  algebra: PrimeOrderGroup,
  key: KeyPoint,
  blocks: Uint8Array,
  r: readonly Scalar[],
  activity: Activity,
): Promise<Bytes> {
  const ephemeral = await algebra.timesGenerator(r, activity);
  const products = await algebra.timesKey(key, r, activity);
  const masks = concatenateAll(products);
  try {
    const masked = await embed(algebra, blocks, masks, activity);
    return concatenateAll(ephemeral.flatMap((point, at) => [point, masked[at] as Bytes]));
  } finally {
    wipeAll([masks, ...products]);
  }
}

/** The block that a public point would hold, if it holds any. `areEmbeddings` tells whether it does. */
export function blockOf(point: Uint8Array): Uint8Array {
  return point.subarray(BLOCK_AT, BLOCK_AT + BLOCK_BYTES);
}

/** Whether each public point is the one point that embeds its block. */
export async function areEmbeddings(
  algebra: PrimeOrderGroup,
  points: readonly Uint8Array[],
  activity: Activity,
): Promise<boolean[]> {
  if (points.length === 0) return [];
  const again = await embed(algebra, concatenateAll(points.map(blockOf)), undefined, activity);
  return points.map((point, at) => sameBytes(point, again[at] as Bytes));
}
