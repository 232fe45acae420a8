// Finds a total of version 1 that is given beside boxes that it already holds. Such a total lists no
// ids, but combining is deterministic, so its ciphertexts equal the sums of those boxes byte for byte.
// To try every subset would take exponential time, so only the likely ones are tried, on the first column.
import type { AnyPublicKey } from '../../../core/public-key.js';
import { signal } from '../terminal.js';
import { toBase64 } from './format.js';
import { type Block, mayBeTotal } from './parser.js';

function combineTwo(key: AnyPublicKey, a: Uint8Array, b: Uint8Array): Uint8Array {
  if (key.operation === 'add') return key.add(a, b);
  return key.operation === 'xor' ? key.xor(a, b) : key.multiply(a, b);
}

export class OldTotals {
  readonly #key: AnyPublicKey;
  /** The boxes that may hold rows of version 1, in the order of the arguments. */
  readonly #boxes: { source: string; sum: Uint8Array; isSuspect: boolean }[] = [];

  constructor(key: AnyPublicKey) {
    this.#key = key;
  }

  async add(block: Block): Promise<void> {
    const { source, version, cells, rows, isFirst, summary } = block;
    // Rows that were encrypted as version 2 can be in no total of version 1.
    if (rows.length === 0 || (version !== 1 && !summary?.terms)) return;
    const column = rows.map((_, row) => cells[(row * cells.length) / rows.length] as Uint8Array);
    const earlier = isFirst ? undefined : this.#boxes.pop();
    if (earlier) column.push(earlier.sum);
    const sum =
      column.length > 1
        ? await this.#key.combine(column, { signal })
        : new Uint8Array(column[0] as Uint8Array);
    this.#boxes.push({ source, sum, isSuspect: version === 1 && mayBeTotal(block) });
  }

  /** The sums of two boxes or more: of the first few, of the last few, and of all but any one. */
  *#likelySums(): Generator<Uint8Array> {
    const sums = this.#boxes.map(({ sum }) => sum);
    const suffixes = [...sums];
    for (let at = sums.length - 2; at > 0; at--) {
      suffixes[at] = combineTwo(this.#key, sums[at] as Uint8Array, suffixes[at + 1] as Uint8Array);
      yield suffixes[at] as Uint8Array;
    }
    let prefix = sums[0] as Uint8Array;
    for (let at = 1; at < sums.length; at++) {
      const suffix = suffixes[at + 1];
      if (suffix) yield combineTwo(this.#key, prefix, suffix);
      prefix = combineTwo(this.#key, prefix, sums[at] as Uint8Array);
      yield prefix;
    }
  }

  /** The file of a total that holds other boxes, if one is found. Each box costs four additions. */
  find(): string | undefined {
    if (!this.#boxes.some(({ isSuspect }) => isSuspect)) return undefined;
    // A sum that includes both a total and its boxes is twice that total.
    const doubles = this.#boxes.map(({ sum }) => toBase64(combineTwo(this.#key, sum, sum)));
    const suspects = new Map<string, number>();
    for (const [at, { sum, isSuspect }] of this.#boxes.entries())
      if (isSuspect) suspects.set(toBase64(sum), at).set(doubles[at] as string, at);
    // A single box is compared by its double, which is the same whether or not it was compressed.
    for (const [at, double] of doubles.entries()) {
      const suspect = suspects.get(double) ?? at;
      if (suspect !== at) return this.#boxes[suspect]?.source;
    }
    for (const sum of this.#likelySums()) {
      const suspect = suspects.get(toBase64(sum));
      if (suspect !== undefined) return this.#boxes[suspect]?.source;
    }
    return undefined;
  }
}
