// Compare-and-swap on pairs of rows of encrypted bits, in one round trip. No two rows are equal.
//
// The evaluator puts each pair in a random order (p, q). With d_i = q_i - p_i, or its negative where
// the lowest wins, and D_i = Σ_{j>i} 2^(j-i-1)·d_j, it sends
//
//     DGK terms   3·D_i + d_i - 1, blinded and shuffled: one is zero exactly when q is the better
//     the bits    p_i ⊕ a_i and q_i ⊕ b_i, for uniform bits a_i and b_i
//
// The key holder sees uniform bits, and s = (one term is zero), which the random order makes a coin
// toss. It returns [s], and [s] times each masked bit. From those the evaluator has [s·p_i] and
// [s·q_i], and with m_i = s·(q_i - p_i) the better row is p + m and the other q - m.
import { randomBits } from '../core/random.js';
import type { SecretKey } from '../core/secret-key.js';
import { anyZero, type Batches } from '../two-party/batches.js';
import { blinded } from '../two-party/dgk-comparison.js';
import { at, type Ciphertext, groupsOf } from '../two-party/lists.js';

export type Row = readonly Ciphertext[];
export type Pair = readonly [Row, Row];

/** What the evaluator keeps until the answer comes. */
export interface PendingSwaps {
  width: number;
  /** The bits of every p, and then of every q. */
  bits: Ciphertext[];
  /** The secret bit with which each of `bits` was masked. */
  masks: Uint8Array;
}

export const requestFields = (pairs: number, width: number): number => 3 * width * pairs;
export const answerFields = (pairs: number, width: number): number => (2 * width + 1) * pairs;

const halves = <T>(list: readonly T[]): [T[], T[]] => [
  list.slice(0, list.length / 2),
  list.slice(list.length / 2),
];

/** Repeats each pair's value, once for each bit of a row. */
const perBit = <T>(values: ArrayLike<T>, width: number): T[] =>
  Array.from({ length: values.length * width }, (_, i) => at(values, Math.floor(i / width)));

const differences = async (batches: Batches, a: Row, b: Row): Promise<Row> =>
  batches.sums(a, await batches.negated(b));

/** The DGK terms of each pair. Since D_(i-1) = 2·D_i + d_i, a term is D_i + D_(i-1) - 1. */
async function termsOf(batches: Batches, gaps: Row[], width: number): Promise<Row[]> {
  const column = (place: number): Row => gaps.map((row) => at(row, place));
  const sums: Row[] = [await batches.encrypted(new Uint8Array(gaps.length))];
  for (let place = width - 1; place >= 0; place--) {
    const above = at(sums, sums.length - 1);
    sums.push(await batches.sums(above, above, column(place)));
  }
  const lessOne = new Array(gaps.length * width).fill(batches.key.encrypt(-1));
  const terms = await batches.sums(sums.slice(0, -1).flat(), sums.slice(1).flat(), lessOne);
  const columns = groupsOf(terms, gaps.length);
  return gaps.map((_, pair) => columns.map((terms) => at(terms, pair)));
}

/** The evaluator's message: the terms of every pair, and then the masked bits. */
export async function requestSwaps(
  batches: Batches,
  pairs: readonly Pair[],
  lowest: boolean,
): Promise<{ pending: PendingSwaps; fields: Ciphertext[] }> {
  const width = at(pairs, 0)[0].length;
  const [x, y] = [pairs.flatMap(([row]) => row), pairs.flatMap(([, row]) => row)];
  const coins = randomBits(pairs.length);
  const order = perBit(coins, width);
  const [p, q] = [await batches.chosen(order, x, y), await batches.chosen(order, y, x)];
  coins.fill(0);
  order.fill(0);

  const gaps = await (lowest ? differences(batches, p, q) : differences(batches, q, p));
  const terms = await termsOf(batches, groupsOf(gaps, width), width);
  const hidden = await blinded(batches, terms);

  const bits = p.concat(q);
  const masks = randomBits(bits.length);
  try {
    const signed = await batches.chosen(masks, await batches.negated(bits), bits);
    const masked = await batches.sums(signed, await batches.encrypted(masks));
    return { pending: { width, bits, masks }, fields: hidden.flat().concat(masked) };
  } catch (error) {
    masks.fill(0);
    throw error;
  }
}

/** The key holder's message: s for every pair, and then s times each masked bit. */
export async function answerSwaps(
  batches: Batches,
  secretKey: SecretKey,
  fields: readonly Ciphertext[],
  width: number,
): Promise<Ciphertext[]> {
  const { key, activity } = batches;
  const terms = fields.slice(0, fields.length / 3);
  // All are checked before s picks some, or a refusal would give s away.
  const masked = await batches.checked(fields.slice(terms.length));
  const swaps = await anyZero(secretKey, groupsOf(terms, width), activity);
  const flags = perBit(swaps, width).concat(perBit(swaps, width));
  try {
    const zeros = new Array(masked.length).fill(key.encrypt(0));
    const products = await batches.chosen(flags, masked, zeros);
    return (await batches.encrypted(swaps)).concat(await batches.refreshed(products));
  } finally {
    swaps.fill(0);
    flags.fill(0);
  }
}

/** Unmasks the key holder's products, and gives each pair as [better, worse]. */
export async function finishSwaps(
  batches: Batches,
  { width, bits, masks }: PendingSwaps,
  fields: readonly Ciphertext[],
): Promise<Pair[]> {
  const swaps = perBit(fields.slice(0, -bits.length), width);
  const products = await batches.checked(fields.slice(-bits.length));
  // Where the mask was 1, s·bit = s - s·(1 - bit).
  const complements = await differences(batches, swaps.concat(swaps), products);
  const [sp, sq] = halves(await batches.chosen(masks, complements, products));
  const moves = await differences(batches, sq, sp);
  const [p, q] = halves(bits);
  const better = groupsOf(await batches.sums(p, moves), width);
  const worse = groupsOf(await differences(batches, q, moves), width);
  return better.map((row, pair) => [row, at(worse, pair)]);
}
