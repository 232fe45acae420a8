// What a settlement compares and opens. It follows from the terms and the number of bids alone.
//
// A row is a tag below an amount, lowest bit first. Tags make all rows differ, and let the earlier
// of two equal amounts win. The reserve bids last, once against each row that is to be opened, so a
// bid that is worse than the reserve never is.
import { withJson } from '../core/json.js';
import { toHex } from '../core/text.js';
import type { Bytes } from '../runtime/arguments.js';
import { at, groupsOf } from '../two-party/lists.js';
import { invalidMessage } from '../two-party/message.js';
import { type Comparator, type Network, selectionNetwork } from '../two-party/sorting-network.js';
import type { BidList, ListedBid } from './list.js';
import type { Terms } from './terms.js';

/** The comparisons in one message: a fraction of a second's work, so that no wait is long. */
const PAGE_PAIRS = 32;

/** All that a settlement opens. */
export interface Outcome {
  /** The winning bids, in the order of the list. It is empty if no bid meets the reserve. */
  winners: ListedBid[];
  /** What each winner pays, or is paid. Null if nobody wins. */
  price: bigint | null;
  /** Every bid that took part. */
  bids: ListedBid[];
  /** The hash of `bids`, in hex. */
  listId: string;
  /** How many comparisons the settlement takes. */
  comparisons: number;
  /** How many round trips the two parties make, one after another. */
  rounds: number;
}

/** The comparisons of one message. */
export interface Page {
  pairs: Comparator[];
  /** The low bits of the tags that take part. Above them, both rows of a pair are known to agree. */
  tagBits: number;
}

export interface Plan {
  terms: Terms;
  /** The number of rows: the bids, and the copies of the reserve. */
  rows: number;
  tagBits: number;
  /** The layers of the selection network, each of which takes one round. */
  layers: Page[][];
  comparisons: number;
  /** The rows whose tags are opened, and the one whose amount is. */
  winnerRows: number[];
  priceRow: number | undefined;
  openedBits: number;
}

/** A network that puts the best `count` bids in its outputs, with the worst of them last. */
function rankingOf(bids: number, count: number): Network {
  if (count <= bids) return selectionNetwork(bids, count);
  // No bid loses, so it is enough to find the worst.
  const { layers, outputs } = selectionNetwork(bids, 1);
  const others = Array.from({ length: bids }, (_, row) => row).filter((row) => row !== outputs[0]);
  return {
    layers: layers.map((layer) => layer.map(([first, second]) => [second, first])),
    outputs: [...others, ...outputs],
  };
}

/**
 * Cuts layers into pages, each of which compares only the bits in which its tags can differ. Most
 * pairs are near neighbours, so their cost does not grow with the list.
 */
function paged(layers: Comparator[][], tagAt: (row: number) => number): Page[][] {
  const unknownBits = new Map<number, number>();
  const bitsFor = ([row]: Comparator): number => unknownBits.get(row) ?? 0;
  return layers.map((layer) => {
    for (const [a, b] of layer) {
      const differing = 32 - Math.clz32(tagAt(a) ^ tagAt(b));
      const bits = Math.max(differing, unknownBits.get(a) ?? 0, unknownBits.get(b) ?? 0);
      unknownBits.set(a, bits).set(b, bits);
    }
    const sorted = [...layer].sort((x, y) => bitsFor(x) - bitsFor(y));
    return Array.from({ length: Math.ceil(layer.length / PAGE_PAIRS) }, (_, page) => {
      const pairs = sorted.slice(page * PAGE_PAIRS, (page + 1) * PAGE_PAIRS);
      return { pairs, tagBits: bitsFor(at(pairs, pairs.length - 1)) };
    });
  });
}

export function planOf(terms: Terms, bids: number): Plan {
  const units = Math.min(terms.units, bids);
  const ranked = terms.rule === 'first-price' || bids === 0 ? units : units + 1;
  const rows = bids + (terms.reserve === null ? 0 : ranked);
  const tagBits = Math.max(rows - 1, 1).toString(2).length;
  const { layers, outputs } = rankingOf(bids, ranked);
  if (rows > bids) layers.push(outputs.map((row, rank) => [row, bids + rank]));
  return {
    terms,
    rows,
    tagBits,
    layers: paged(layers, (row) => tagOf({ terms, rows }, row)),
    comparisons: layers.flat().length,
    winnerRows: outputs.slice(0, units),
    // Where no bid loses, the price is the spare reserve, or else the worst winning bid.
    priceRow: rows > bids && ranked > bids ? rows - 1 : outputs.at(-1),
    openedBits: bids === 0 ? 0 : units * tagBits + terms.bits,
  };
}

/** Turns a place into its tag, or a tag into its place. */
export const tagOf = ({ terms, rows }: Pick<Plan, 'terms' | 'rows'>, place: number): number =>
  terms.lowest ? place : rows - 1 - place;

const numberOf = (bits: readonly number[]): number =>
  bits.reduceRight((value, bit) => 2 * value + bit, 0);

/** The opened bits, with the winners' tags sorted so that their order says nothing. */
export function sortedOpening({ terms, tagBits }: Plan, bits: readonly number[]): Bytes {
  const tags = groupsOf(bits.slice(terms.bits), tagBits).sort((a, b) => numberOf(a) - numberOf(b));
  return Uint8Array.from([...bits.slice(0, terms.bits), ...tags.flat()]);
}

/** Reads an opening, which has a byte for each bit of the price and then of each winner's tag. */
export function outcomeOf(plan: Plan, list: BidList, opening: Uint8Array): Outcome {
  const { terms, rows, tagBits, openedBits, comparisons, layers } = plan;
  const bits = Array.from(opening);
  const tags = groupsOf(bits.slice(terms.bits), tagBits).map(numberOf);
  if (
    bits.length !== openedBits ||
    bits.some((bit) => bit > 1) ||
    tags.some((tag, index) => tag >= rows || tag <= (tags[index - 1] ?? -1))
  )
    throw invalidMessage('leads to no possible outcome');
  const winners = tags
    .map((tag) => tagOf(plan, tag))
    .filter((place) => place < list.tickets.length)
    .sort((a, b) => a - b)
    .map((place) => list.entryAt(place));
  return withJson({
    winners,
    price: winners.length > 0 ? BigInt(numberOf(bits.slice(0, terms.bits))) : null,
    bids: list.entries(),
    listId: toHex(list.id()),
    comparisons,
    rounds: layers.length + 2,
  });
}
