// An auction's own terms in words, for sellers, bidders and trustees alike.
import type { AuctionTerms } from 'blindsum/auction';
import type { Terms } from 'blindsum/board';
import { formatAmount } from './amounts.js';

export const AUCTION_WORDS = { event: 'auction', entry: 'bid', activity: 'Bidding' };

function ruleOf({ rule, lowest, units }: AuctionTerms): string {
  const [best, pays] = lowest ? ['lowest', 'is paid'] : ['highest', 'pays'];
  const sentence =
    rule === 'first-price'
      ? `The ${best} bidder wins, and ${pays} what they bid.`
      : units === 1
        ? `The ${best} bidder wins, and ${pays} the second-${best} bid.`
        : `The ${units} ${best} bidders win one each, and each ${pays} the ${best} bid that did not win.`;
  return `${sentence} Of equal bids, the earlier wins.`;
}

function reserveOf(terms: AuctionTerms): string {
  const { reserve, rule, lowest } = terms;
  if (reserve === null)
    return rule === 'first-price'
      ? 'None.'
      : `None. If no bid loses, the ${lowest ? 'highest' : 'lowest'} winning bid is the price, and is published.`;
  const worse = lowest ? 'higher' : 'lower';
  return `${formatAmount(reserve, terms)}. A ${worse} bid cannot win, and the price is never ${worse}.`;
}

export function auctionFacts(given: Terms): [term: string, value: string][] {
  const terms = given as AuctionTerms;
  const facts: [string, string][] = [
    ['Rule', ruleOf(terms)],
    ['Reserve', reserveOf(terms)],
  ];
  if (terms.closesAt && terms.mayCloseEarly)
    facts.push(['Early close', 'The seller may close it before its closing time.']);
  return facts;
}
