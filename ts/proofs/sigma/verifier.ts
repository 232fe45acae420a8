// Batch verification: a random linear combination of many proofs of one relation is checked with one
// MSM (wasm/proofs/verify.c and total.c). If that fails, bisection finds the bad proofs.

import { concatenateAll, pieces } from '../../core/bytes.js';
import { WORKING } from '../../core/groups.js';
import { words } from '../../core/integers.js';
import { SHA256_BYTES } from '../../core/sha256.js';
import { SLICE_POINTS, WINDOWS_FROM, windowWidth } from '../../group/msm.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import type { Activity } from '../../runtime/activity.js';
import type { Bytes } from '../../runtime/arguments.js';
import { asWords, copied, ignored } from '../../runtime/engine.js';
import type { Block } from '../../runtime/heap.js';
import { inPages } from '../../runtime/pages.js';
import { bisect } from '../bisect.js';
import { Relation } from './relation.js';

/** A statement's bytes and then its proof, in pieces of any size. */
export type ProofRecord = readonly Uint8Array[];

export interface Verdict {
  /** A proof is `malformed` if it has a wrong length, an invalid point or a scalar past the order. */
  fault?: 'malformed' | 'false';
  /** The first claim that fails, if some other claim is known to hold. */
  claim?: number;
  /** The statement's own points in the working form, if they were asked for and the proof holds. */
  points?: Uint8Array;
}

const MODP_PAGE_POINTS = 256;
const VERDICT_WORDS = 3;

/** How many proofs to check at once. */
export function pageSize({ algebra, pointCount }: Relation): number {
  return Math.max(1, Math.floor((algebra.isModp ? MODP_PAGE_POINTS : SLICE_POINTS) / pointCount));
}

/** Records of the right length, with their points and MSM scalars in the module's memory. */
class Batch {
  readonly #relation: Relation;
  readonly #count: number;
  readonly #activity: Activity;
  readonly #blocks: Block[] = [];
  #inputs: (Uint8Array | Block)[] = [];

  constructor(relation: Relation, count: number, activity: Activity) {
    this.#relation = relation;
    this.#count = count;
    this.#activity = activity;
  }

  #allocate(length: number): Block {
    const block = this.#relation.algebra.engine.heap.allocate(length);
    this.#blocks.push(block);
    return block;
  }

  release(): void {
    for (const block of this.#blocks) block.release();
  }

  /** Decodes the records, checks their challenges and draws their weights. Most faults show here. */
  async load(records: readonly ProofRecord[], share: number): Promise<Verdict[]> {
    const { algebra, compiled, pointCount, keys, claims } = this.#relation;
    const { elementBytes, integerBytes } = algebra.module;
    const count = this.#count;
    const points = count * pointCount;
    const long = points >= WINDOWS_FROM;
    const bytes = concatenateAll(records.flat());
    const decoded = this.#allocate(points * (elementBytes + 1));
    const verdictsAt = (points + count * (1 + keys.length)) * integerBytes;
    const factors = this.#allocate(verdictsAt + count * 4 * VERDICT_WORDS);
    this.#inputs = [compiled, decoded, factors];

    await algebra.run(
      {
        operation: 'decode_records_vartime',
        count: points,
        inputs: [compiled, bytes],
        output: decoded,
        read: ignored,
      },
      this.#activity,
      share,
      long,
    );
    const read = (output: Uint8Array): Uint32Array => asWords(output.subarray(verdictsAt));
    const verdicts = await algebra.run(
      {
        operation: 'weigh_vartime',
        count,
        inputs: [compiled, bytes, decoded],
        output: factors,
        read,
      },
      this.#activity,
      0,
      long,
    );
    return records.map((_, index): Verdict => {
      const [isMalformed, failedClaims = 0, claim = 0] = verdicts.subarray(index * VERDICT_WORDS);
      if (isMalformed) return { fault: 'malformed' };
      if (failedClaims === 0) return {};
      return failedClaims < claims.length ? { fault: 'false', claim } : { fault: 'false' };
    });
  }

  async #holds(first: number, count: number, share: number): Promise<boolean> {
    const { algebra, pointCount } = this.#relation;
    const points = count * pointCount;
    const usesWindows = !algebra.isModp && points >= WINDOWS_FROM;
    const width = usesWindows ? windowWidth(Math.min(points, SLICE_POINTS)) : 0;
    const parts = usesWindows
      ? (Math.floor((8 * algebra.scalars.encodedBytes) / width) + 1) *
        Math.ceil(points / SLICE_POINTS)
      : Math.ceil(points / algebra.engine.grain('dot_parts'));
    const range = words(first, count, this.#count, width);
    const inputs = [...this.#inputs, range];
    const sums = await algebra.run(
      {
        operation: usesWindows ? 'window_parts_vartime' : 'dot_parts',
        count: usesWindows ? parts : points,
        inputs,
        output: parts * algebra.module.elementBytes,
        read: copied,
      },
      this.#activity,
      share,
      usesWindows,
    );
    const read = ([holds]: Uint8Array): boolean => holds === 1;
    return algebra.run(
      { operation: 'conclude_vartime', inputs: [...inputs, sums], output: 1, read },
      this.#activity,
    );
  }

  /** The indices of the records whose equations fail. */
  async failures(share: number): Promise<number[]> {
    if (await this.#holds(0, this.#count, share)) return [];
    const holds = (first: number, count: number): Promise<boolean> => this.#holds(first, count, 0);
    const found: number[] = [];
    for await (const index of bisect(holds, 0, this.#count)) found.push(index);
    return found;
  }

  ownPoints(): Promise<Bytes[]> {
    const { algebra, ownCount } = this.#relation;
    const length = ownCount * algebra.group.pointBytes[WORKING];
    return algebra.run(
      {
        operation: 'own_points',
        count: this.#count * ownCount,
        inputs: this.#inputs.slice(0, 2),
        output: this.#count * length,
        read: (output) => pieces(output.slice(), length),
      },
      this.#activity,
    );
  }
}

/** Verifies proofs of one relation in batches, and gives a verdict for each record. */
export function verifyRelation(
  relation: Relation,
  records: readonly ProofRecord[],
  {
    activity,
    share = 0,
    wantsPoints = false,
  }: { activity: Activity; share?: number; wantsPoints?: boolean },
): Promise<Verdict[]> {
  const fits = (record: ProofRecord): boolean =>
    record.reduce((length, piece) => length + piece.length, 0) === relation.recordBytes;

  return inPages(records, { activity, share, size: pageSize(relation) }, async (page, part) => {
    const whole = page.filter(fits);
    let verdicts: Verdict[] = [];
    const batch = new Batch(relation, whole.length, activity);
    try {
      if (whole.length > 0) {
        const half = (part.share ?? 0) / 2;
        verdicts = await batch.load(whole, half);
        for (const index of await batch.failures(half)) verdicts[index] = { fault: 'false' };
        for (const [index, points] of (wantsPoints ? await batch.ownPoints() : []).entries())
          if (!verdicts[index]?.fault) verdicts[index] = { points };
      }
    } finally {
      batch.release();
    }
    let next = 0;
    return page.map((record) =>
      fits(record) ? (verdicts[next++] as Verdict) : { fault: 'malformed' },
    );
  });
}

/** The index of the first point outside the group, or -1. It verifies a relation with no claims. */
export async function findInvalidPoint(
  algebra: PrimeOrderGroup,
  points: readonly Uint8Array[],
  activity: Activity,
): Promise<number> {
  const noHash = new Uint8Array(SHA256_BYTES);
  const records = points.map((point) => [noHash, point]);
  const verdicts = await verifyRelation(new Relation(algebra, [], 1, []), records, { activity });
  return verdicts.findIndex(({ fault }) => fault !== undefined);
}
