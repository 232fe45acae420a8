// The outcome of an auction, and its list of bids, as CSV.
import type { AuctionTerms, ListedBid, Outcome } from '../../../auction/index.js';
import { formatScaled } from '../../../encoding/digits.js';
import { safeCsv } from '../csv/output.js';

export const OUTCOME_HEADER = ['auction', 'winner', 'price'];

/** A row for each winner, or one with two empty cells if nobody wins. */
export function outcomeRows(
  auction: string,
  winners: string[],
  price: bigint | null,
  decimals: number,
): string[][] {
  if (price === null) return [[auction, '', '']];
  return winners.map((winner) => [auction, winner, formatScaled(price, decimals)]);
}

export function outcomeCsv(
  terms: Pick<AuctionTerms, 'title' | 'decimals'>,
  { winners, price }: { winners: ListedBid[]; price: Outcome['price'] },
): string {
  const names = winners.map(({ name }) => name);
  return safeCsv([OUTCOME_HEADER, ...outcomeRows(terms.title, names, price, terms.decimals)]);
}

export const LIST_HEADER = ['place', 'bidder', 'code'];

export const listRow = ({ place, name, code }: ListedBid): (string | number)[] => [
  place + 1,
  name,
  code,
];

export const listCsv = (bids: ListedBid[]): string => safeCsv([LIST_HEADER, ...bids.map(listRow)]);
