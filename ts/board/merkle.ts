// The Merkle tree of RFC 9162, section 2.1, over SHA-256.
//
//     leaf = SHA-256(0x00 ‖ data)        parent = SHA-256(0x01 ‖ left ‖ right)
//
// A tree of any size is a row of perfect subtrees, largest first. Their roots are its peaks.
import { concatenate } from '../core/bytes.js';
import { SHA256_BYTES, sha256 } from '../core/sha256.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Engine } from '../runtime/engine.js';

/** The perfect subtree of 2^level leaves that ends with the leaf at position `last`. */
export interface Subtree {
  level: number;
  last: number;
}

export const leafHash = (engine: Engine, data: Uint8Array): Bytes =>
  sha256(engine, concatenate([0], data));

const parentHash = (engine: Engine, left: Uint8Array, right: Uint8Array): Bytes =>
  sha256(engine, concatenate([1], left, right));

const floorLog2 = (count: number): number => 31 - Math.clz32(count);

/** The perfect subtrees that make up the leaves from `start` up to `end`, largest first. */
export function subtreesOf(start: number, end: number): Subtree[] {
  if (start === end) return [];
  const level = floorLog2(end - start);
  return [{ level, last: start + 2 ** level - 1 }, ...subtreesOf(start + 2 ** level, end)];
}

export function rootOfPeaks(engine: Engine, peaks: readonly Uint8Array[]): Uint8Array {
  if (peaks.length === 0) return sha256(engine, new Uint8Array());
  return peaks.reduceRight((right, left) => parentHash(engine, left, right));
}

/**
 * Adds a leaf to the peaks of a tree of `size` leaves. It gives the root of each subtree that ends
 * with this leaf, by level.
 */
export function addLeaf(
  engine: Engine,
  peaks: Uint8Array[],
  size: number,
  leaf: Uint8Array,
): Uint8Array[] {
  const roots = [leaf];
  for (let rest = size; rest % 2 === 1; rest >>= 1)
    roots.push(parentHash(engine, peaks.pop() as Uint8Array, roots.at(-1) as Uint8Array));
  peaks.push(roots.at(-1) as Uint8Array);
  return roots;
}

/** The range of leaves under each node of a leaf's inclusion path, from the leaf upwards. */
export function siblingsOf(position: number, size: number): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  for (let [start, end] = [0, size]; end - start > 1; ) {
    const middle = start + 2 ** floorLog2(end - start - 1);
    ranges.unshift(position < middle ? [middle, end] : [start, middle]);
    [start, end] = position < middle ? [start, middle] : [middle, end];
  }
  return ranges;
}

/**
 * The roots that an inclusion path leads to: that of the whole tree, and that of the tree as it was
 * when this leaf was its last. One path thus also proves that the first extends the second.
 */
export function rootsOfPath(
  engine: Engine,
  leaf: Uint8Array,
  { position, size, path }: { position: number; size: number; path: readonly Uint8Array[] },
): { root: Uint8Array; rootAtLeaf: Uint8Array } | undefined {
  const siblings = siblingsOf(position, size);
  if (position >= size || path.length !== siblings.length) return undefined;
  if (path.some(({ length }) => length !== SHA256_BYTES)) return undefined;
  let [root, rootAtLeaf] = [leaf, leaf];
  for (const [at, [start]] of siblings.entries()) {
    const node = path[at] as Uint8Array;
    const isLeft = start < position;
    root = isLeft ? parentHash(engine, node, root) : parentHash(engine, root, node);
    if (isLeft) rootAtLeaf = parentHash(engine, node, rootAtLeaf);
  }
  return { root, rootAtLeaf };
}

/** A whole tree in memory, at 64 bytes a leaf. */
export class MerkleTree {
  size = 0;
  readonly #engine: Engine;
  readonly #peaks: Uint8Array[] = [];
  /** The roots of all perfect subtrees of each level, side by side. */
  readonly #levels: Uint8Array[] = [];

  constructor(engine: Engine, leaves: Iterable<Uint8Array> = []) {
    this.#engine = engine;
    for (const leaf of leaves) this.add(leaf);
  }

  add(leaf: Uint8Array): void {
    for (const [level, root] of addLeaf(this.#engine, this.#peaks, this.size, leaf).entries()) {
      const offset = (this.size >> level) * SHA256_BYTES;
      let nodes = this.#levels[level] ?? new Uint8Array(SHA256_BYTES);
      if (offset === nodes.length) nodes = concatenate(nodes, nodes);
      nodes.set(root, offset);
      this.#levels[level] = nodes;
    }
    this.size++;
  }

  /** The root over a range of leaves, which is the whole tree by default. */
  root(start = 0, end = this.size): Uint8Array {
    const peaks = subtreesOf(start, end).map(({ level, last }) => {
      const offset = (last >> level) * SHA256_BYTES;
      return (this.#levels[level] as Uint8Array).slice(offset, offset + SHA256_BYTES);
    });
    return rootOfPeaks(this.#engine, peaks);
  }

  path(position: number): Uint8Array[] {
    return siblingsOf(position, this.size).map((range) => this.root(...range));
  }
}
