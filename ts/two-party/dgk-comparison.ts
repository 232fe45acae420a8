// The DGK comparison (Damgård, Geisler and Krøigaard), with Veugen's corrections, under any key
// whose plaintexts count modulo a prime: DGK or ElGamal. The evaluator has x, the bits [y_i] and a
// coin δ. With w_i = x_i ⊕ y_i and W_i the sum of those above place i, its terms are
//
//     protocol 1   1 - 2δ + x_i - y_i + 3·W_i,                    and δ + Σw for a tie
//     protocol 3   (y_i ⊕ δ ⊕ 1) + W_i where x_i = δ, or else 1,   and δ + Σw for a tie
//     equality     w_i - 1 + 2·W_i if δ = 1;  if δ = 0, Σw once and otherwise 1
//
// At most one is zero, and δ ⊕ (one is zero) says whether x ≤ y, or x = y. Every case is worked out
// and one is picked by a mask, so that no secret bit decides what is done.
import type { BasePublicKey } from '../core/base-public-key.js';
import { shuffledVartime } from '../core/random.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { inPages } from '../runtime/pages.js';
import { Batches } from './batches.js';
import { at, type Ciphertext, groupsOf, type List, mapInSlices } from './lists.js';

const PAGE_TERMS = 4096;

/** A variant of the DGK comparison: protocol 1 or 3 for x ≤ y, or the test for x = y. */
export type DgkVariant = 1 | 3 | 'equality';

export const termCount = (variant: DgkVariant, bits: number): number =>
  variant === 'equality' ? bits : bits + 1;

/** The number that the plaintext modulus must exceed, or a term could wrap to zero. */
export const termBound = (variant: DgkVariant, bits: number): number =>
  ({ 1: 3 * bits, 3: bits + 1, equality: 2 * bits })[variant];

/** The low bits of a bigint, lowest first. The top bit that is added gives every value one length. */
export function bitsVartime(value: bigint, count: number): Bytes {
  const padded = BigInt.asUintN(count, value) | (1n << BigInt(count));
  return Uint8Array.from({ length: count }, (_, place) => Number((padded >> BigInt(place)) & 1n));
}

/** The low bits of each big-endian number, lowest first, one number after another. */
export function bitsOf(numbers: readonly Uint8Array[], count: number): Bytes {
  return new Uint8Array(numbers.length * count).map((_, index) => {
    const [bytes, place] = [at(numbers, Math.floor(index / count)), index % count];
    return ((bytes[bytes.length - 1 - (place >> 3)] ?? 0) >> (place & 7)) & 1;
  });
}

/** The sum of the places above each place of each group, and the sum of each whole group. */
async function sumsAbove(
  batch: Batches,
  groups: readonly List[],
): Promise<{ above: List; totals: List }> {
  const bits = at(groups, 0).length;
  const above = new Array<Ciphertext>(groups.length * bits);
  let totals = await batch.constants(0, groups.length);
  for (let place = bits - 1; place >= 0; place--) {
    for (const [index, total] of totals.entries()) above[index * bits + place] = total;
    const column = groups.map((group) => at(group, place));
    totals = await batch.sums(totals, column);
  }
  return { above, totals };
}

/** The evaluator's inputs to many comparisons. Bits are lowest first, one value after another. */
export interface Pairs {
  x: Uint8Array;
  y: List;
  /** The complements [1 - y] of the key holder's bits. */
  notY: List;
  /** The coin δ of each pair. */
  coins: Uint8Array;
}

async function termsOf(batch: Batches, variant: DgkVariant, pairs: Pairs): Promise<List[]> {
  const { x, y, notY, coins } = pairs;
  const bits = y.length / coins.length;
  const all = (m: number): Promise<List> => batch.constants(m, y.length);
  const coin = x.map((_, index) => at(coins, Math.floor(index / bits)));
  const differs = x.map((bit, index) => bit ^ at(coin, index));
  try {
    const w = await batch.chosen(x, notY, y);
    const { above, totals } = await sumsAbove(batch, groupsOf(w, bits));
    const [zeros, ones] = [await all(0), await all(1)];
    if (variant === 'equality') {
      const differsFirst = await batch.sums(above, above, w, await all(-1));
      const once = ones.map((one, index) => (index % bits ? one : at(totals, index / bits)));
      return groupsOf(await batch.chosen(coin, differsFirst, once), bits);
    }
    let terms: List;
    if (variant === 1) {
      const ifSet = await batch.chosen(x, await all(-1), await all(-2));
      const xLessTwoCoins = await batch.chosen(coin, ifSet, await batch.chosen(x, ones, zeros));
      terms = await batch.sums(above, above, above, notY, xLessTwoCoins);
    } else {
      const live = await batch.sums(above, await batch.chosen(coin, y, notY));
      terms = await batch.chosen(differs, ones, live);
    }
    const ties = await batch.sums(
      totals,
      await batch.chosen(coins, ones, zeros.slice(0, coins.length)),
    );
    return groupsOf(terms, bits).map((group, index) => [...group, at(ties, index)]);
  } finally {
    coin.fill(0);
    differs.fill(0);
  }
}

/**
 * Hides all but how many terms of each group are zero: each term gets its own uniform factor and
 * is rerandomized, and each group is shuffled. The groups must be equally long.
 */
export async function blinded(batch: Batches, groups: readonly List[]): Promise<Ciphertext[][]> {
  const terms = await batch.blinded(groups.flat());
  return mapInSlices(groupsOf(terms, groups[0]?.length ?? 1), batch.activity, shuffledVartime);
}

/** The evaluator's message: `termCount` terms for each pair. Its XOR shares are the coins. */
export async function blindedTerms(
  key: BasePublicKey,
  variant: DgkVariant,
  { x, y, notY, coins }: Pairs,
  activity: Activity,
): Promise<Ciphertext[]> {
  const batch = new Batches(key, activity);
  const bits = y.length / Math.max(coins.length, 1);
  const pages = { activity, size: Math.ceil(PAGE_TERMS / bits) };
  return inPages(new Array(coins.length), pages, async ({ length }, _, start) => {
    const [first, end] = [start * bits, (start + length) * bits];
    const page = {
      x: x.subarray(first, end),
      y: y.slice(first, end),
      notY: notY.slice(first, end),
      coins: coins.subarray(start, start + length),
    };
    return (await blinded(batch, await termsOf(batch, variant, page))).flat();
  });
}
