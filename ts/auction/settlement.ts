// The settlement of an auction, one bit of the price at a time (after Kurosawa and Ogata). The price
// is the r-th best bid. Each bid has two encrypted flags: `above` if it is known to beat the price,
// and `tied` if it has agreed with the price so far. For each bit, from the highest:
//
//     one = tied·bit, by a conditional gate for each bid
//     if Σ above + Σ one < r, by a zero test:   the price's bit is 0, above += one, tied −= one
//     otherwise:                                the price's bit is 1, tied = one
//
// A gate doubles its product, so after j bits a flag holds 0 or 2^j. A tender complements every bit.
// A reserve is r public bids at the end of the list, which need no gate.
import { concatenateAll } from '../core/bytes.js';
import type { CiphertextVector, VectorAlgebra } from '../group/vector-algebra.js';
import { decryptVector } from '../threshold/joint/decrypt.js';
import { conditionalGate } from '../threshold/joint/gate.js';
import type { Run } from '../threshold/joint/run.js';
import { vectorsOf } from '../threshold/joint/vectors.js';
import { isInProgression } from '../threshold/joint/zero-test.js';
import type { Pricing } from './pricing.js';

/** All that a settlement opens. */
export interface Settlement {
  /** What each winner pays, or null if nobody wins. */
  price: bigint | null;
  /** The places of the winning bids, in order. */
  winners: number[];
  /** The places of those winners who bid exactly the price. */
  atPrice: number[];
}

/** The two flags of every bid, each of which holds 0 or `scale`. */
interface Flags {
  above: CiphertextVector;
  tied: CiphertextVector;
  scale: bigint;
}

const firstOf = (v: VectorAlgebra, [C1, C2]: CiphertextVector, count: number): CiphertextVector => [
  v.range(C1, 0, count),
  v.range(C2, 0, count),
];

/**
 * Whether fewer than `bound` of some flags are set, which is all that it opens. It looks for their
 * count among the numbers below the bound or among the others, whichever are fewer.
 */
async function areFewer(
  run: Run,
  [C1, C2]: CiphertextVector,
  scale: bigint,
  bound: number,
): Promise<boolean> {
  const v = await vectorsOf(run);
  const others = v.count(C1) + 1 - bound;
  if (others <= 0) return true;
  const isLow = bound <= others;
  // Each list leads away from the bound, and the count is never past its end.
  const numbers = isLow
    ? { start: BigInt(bound - 1) * scale, step: -scale, length: bound }
    : { start: BigInt(bound) * scale, step: scale, length: others };
  const isFound = await isInProgression(run, [await v.sum(C1), await v.sum(C2)], numbers);
  return isFound === isLow;
}

/** Opens some flags, and gives the places of those that are set. */
async function placesSet(run: Run, flags: CiphertextVector): Promise<number[]> {
  const v = await vectorsOf(run);
  const areClear = v.areIdentity(await decryptVector(run, flags));
  return areClear.flatMap((isClear, place) => (isClear ? [] : [place]));
}

/** Finds the price, and leaves each bid's flags encrypted. */
async function findPrice(
  run: Run,
  { rule, lowest, units, reserve, bits }: Pricing,
  bids: readonly Uint8Array[],
): Promise<Flags & { price: bigint }> {
  const v = await vectorsOf(run);
  const wanted = rule === 'first-price' ? 1 : units + 1;
  const rank = reserve === null ? Math.min(wanted, bids.length) : wanted;
  const complement = lowest ? (1n << BigInt(bits)) - 1n : 0n;
  const everyBid = (point: Uint8Array) => concatenateAll(bids.map(() => point));
  const [nothing, rawBytes] = [everyBid(v.identity), 2 * v.pointBytes];
  const ones = [nothing, everyBid(v.bases[0])] as const;

  let { above, tied, scale }: Flags = { above: [nothing, nothing], tied: ones, scale: 1n };
  let price = 0n;
  for (let bit = bits - 1; bit >= 0; bit--) {
    const raws = bids.map((bid) => bid.subarray(bit * rawBytes, (bit + 1) * rawBytes));
    const given = await v.decodeCiphertexts(concatenateAll(raws));
    const column = lowest ? await v.addCiphertexts(ones, given, v.minusOne) : given;
    const one = await conditionalGate(run, tied, column);
    above = await v.addCiphertexts(above, above);
    scale *= 2n;

    // The price is at least its bits so far and then a 1, if `rank` bids are. The reserve may be.
    const candidate = 2n * price + 1n;
    const atLeast = await v.addCiphertexts(above, one);
    const isReserved =
      reserve !== null && (BigInt(reserve) ^ complement) >> BigInt(bit) >= candidate;
    if (isReserved || !(await areFewer(run, atLeast, scale, rank))) {
      [price, tied] = [candidate, one];
    } else {
      [price, above] = [2n * price, atLeast];
      tied = await v.addCiphertexts(await v.addCiphertexts(tied, tied), one, v.minusOne);
    }
    run.activity.advance(1 / (bits + 1));
  }
  return { above, tied, scale, price: price ^ complement };
}

/**
 * The first `left` bids at the price. A binary search finds the shortest start of the list that has
 * that many, so that no flag after the last winner's is opened.
 */
async function firstTied(run: Run, { tied, scale }: Flags, left: number): Promise<number[]> {
  const v = await vectorsOf(run);
  let high = v.count(tied[0]);
  for (let low = left; low < high; ) {
    const middle = (low + high) >> 1;
    if (await areFewer(run, firstOf(v, tied, middle), scale, left)) low = middle + 1;
    else high = middle;
  }
  return placesSet(run, firstOf(v, tied, high));
}

/**
 * Finds the winners and the price. A bid is the raw ciphertext of each of its bits, lowest first,
 * and its proof that they are bits has been checked.
 */
export async function settle(
  run: Run,
  terms: Pricing,
  bids: readonly Uint8Array[],
): Promise<Settlement> {
  if (bids.length === 0) return { price: null, winners: [], atPrice: [] };
  const { price, ...flags } = await findPrice(run, terms, bids);
  const better = await placesSet(run, flags.above);
  const left = terms.units - better.length;
  const atPrice = left > 0 ? await firstTied(run, flags, left) : [];
  const winners = [...better, ...atPrice].sort((a, b) => a - b);
  return { price: winners.length > 0 ? price : null, winners, atPrice };
}
