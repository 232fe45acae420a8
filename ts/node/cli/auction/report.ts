// An auction for a person to read: its terms, and its outcome and its list of bids as CSV.
import type { AuctionTerms, ListedBid, Outcome } from '../../../auction/index.js';
import { formatScaled } from '../../../encoding/digits.js';
import { safeCsv } from '../csv/output.js';
import { asVisibleJson } from '../roles/text.js';
import { largestAmount } from './inputs.js';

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

export const listCsv = (bids: ListedBid[]): string =>
  safeCsv([
    ['place', 'bidder', 'code'],
    ...bids.map(({ place, name, code }) => [place + 1, name, code]),
  ]);

/** A line for each field that an auction adds to a board's terms. */
export function describeLot(terms: AuctionTerms): string[] {
  const { rule, lowest, units, reserve, decimals, currency, roll, mayCloseEarly, resumes } = terms;
  const stored =
    resumes && `resumes: the stored auction ${resumes.id}, with its ${resumes.codes.length} bids`;
  return [
    `rule: ${rule}, and the ${lowest ? 'lowest' : 'highest'} bid wins`,
    `units: ${units}`,
    `reserve: ${reserve === null ? 'none' : formatScaled(BigInt(reserve), decimals)}`,
    `amounts: up to ${largestAmount(terms)}${currency && ` in ${asVisibleJson(currency)}`}`,
    stored ?? `bidders: ${roll ? `${roll.size}, invited` : 'anyone'}`,
    ...(mayCloseEarly ? ['the seller may close it early'] : []),
  ];
}
