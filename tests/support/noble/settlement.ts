// "An auction's settlement" in docs/formats/joint.md.
import { decrypt, gate, isInRange, known, minus, plus, type Vector } from './joint.js';
import { at, type Ciphertext } from './notation.js';
import type { Run } from './run.js';

export interface Pricing {
  readonly rule: string;
  readonly lowest: boolean;
  readonly units: number;
  readonly bits: number;
  readonly reserve: bigint | undefined;
}

export interface Settlement {
  readonly price: bigint | undefined;
  readonly winners: readonly { readonly place: number; readonly isAtPrice: boolean }[];
}

/** Whether fewer than b of the flags hold s. */
function fewer(run: Run, flags: Vector, b: number, s: bigint): boolean {
  const m = flags.length;
  if (b > m) return true;
  const count = flags.reduce(plus);
  return b <= m + 1 - b
    ? isInRange(run, count, BigInt(b - 1) * s, -s, b)
    : !isInRange(run, count, BigInt(b) * s, s, m + 1 - b);
}

const pairwise = (a: Vector, b: Vector, join: typeof plus): Vector =>
  a.map((one, i) => join(one, at(b, i)));

/** The places of the flags that are set. */
const open = (run: Run, flags: Vector): number[] =>
  decrypt(run, flags).flatMap((point, place) => (point.is0() ? [] : [place]));

function winnersAtPrice(run: Run, tied: Vector, u: number, s: bigint): number[] {
  let [low, high] = [u, tied.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (fewer(run, tied.slice(0, middle), u, s)) low = middle + 1;
    else high = middle;
  }
  return open(run, tied.slice(0, high));
}

/** Each bid is the ciphertexts of its bits, lowest first. */
export function settle(run: Run, pricing: Pricing, bids: readonly Vector[]): Settlement {
  const { rule, lowest, units, bits, reserve } = pricing;
  if (bids.length === 0) return { price: undefined, winners: [] };
  const rank = rule === 'first-price' ? 1 : units + 1;
  const r = reserve === undefined ? Math.min(rank, bids.length) : rank;
  const mask = lowest ? 2n ** BigInt(bits) - 1n : 0n;
  let [s, p] = [1n, 0n];
  let above: Vector = bids.map(() => known(0));
  let tied: Vector = bids.map(() => known(1));
  for (let j = bits - 1; j >= 0; j--) {
    const B = bids.map((bid): Ciphertext => (lowest ? minus(known(1), at(bid, j)) : at(bid, j)));
    const one = gate(run, tied, B);
    [s, p, above, tied] = [
      2n * s,
      2n * p,
      pairwise(above, above, plus),
      pairwise(tied, tied, plus),
    ];
    const raised = pairwise(above, one, plus);
    const isForced = reserve !== undefined && (reserve ^ mask) >> BigInt(j) > p;
    if (isForced || !fewer(run, raised, r, s)) [p, tied] = [p + 1n, one];
    else [above, tied] = [raised, pairwise(tied, one, minus)];
  }
  const better = open(run, above);
  const u = units - better.length;
  const atPrice = u === 0 ? [] : winnersAtPrice(run, tied, u, s);
  const winners = [...better, ...atPrice]
    .sort((a, b) => a - b)
    .map((place) => ({ place, isAtPrice: atPrice.includes(place) }));
  return { price: winners.length > 0 ? p ^ mask : undefined, winners };
}
