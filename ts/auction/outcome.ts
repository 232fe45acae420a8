// What an auction publishes: the winners, the price, and the reason for it.
import type { Pricing } from './pricing.js';
import type { Settlement } from './settlement.js';
import type { Bidder } from './ticket.js';

/** A bid's entry in the list. It shows nothing of the amount. */
export interface ListedBid extends Bidder {
  /** The bid's place among those that count, from 0. Among equal bids, the lowest place wins. */
  place: number;
  /** The `code` that `sealBid` gave the bidder. */
  code: string;
}

/** A bid that has won a unit. */
export interface Winner extends ListedBid {
  /** Whether it was exactly the price. */
  isAtPrice: boolean;
}

/** Why the price is what it is, or why there is none. `explainPrice` gives each as a sentence. */
export type PriceReason =
  | 'winning-bid'
  | 'losing-bid'
  | 'tie'
  | 'reserve'
  | 'no-losing-bid'
  | 'reserve-not-met'
  | 'no-bids';

/** An outcome as a record's last line and a board's `state` have it: plain JSON. */
export interface AuctionResult {
  /** The winning bids, in the order of the list. It is empty if no bid meets the reserve. */
  winners: Winner[];
  /** What each winner pays, or is paid, as the digits of a whole number. Null if nobody wins. */
  price: string | null;
  /** What set the price. */
  reason: PriceReason;
  /** How many bids took part. */
  count: number;
}

function reasonFor(terms: Pricing, count: number, { price, atPrice }: Settlement): PriceReason {
  if (price === null) return count === 0 ? 'no-bids' : 'reserve-not-met';
  if (terms.rule === 'first-price') return 'winning-bid';
  if (String(price) === terms.reserve) return 'reserve';
  if (count <= terms.units) return 'no-losing-bid';
  return atPrice.length > 0 ? 'tie' : 'losing-bid';
}

export function resultOf(
  terms: Pricing,
  bids: readonly ListedBid[],
  settlement: Settlement,
): AuctionResult {
  const { price, winners } = settlement;
  const atPrice = new Set(settlement.atPrice);
  return {
    winners: winners.map((place) => ({
      ...(bids[place] as ListedBid),
      isAtPrice: atPrice.has(place),
    })),
    price: price === null ? null : String(price),
    reason: reasonFor(terms, bids.length, settlement),
    count: bids.length,
  };
}

/** The reason for an auction's price, or for its having none, as a sentence. */
export function explainPrice(
  { lowest, units }: Pick<Pricing, 'lowest' | 'units'>,
  { reason }: { reason: PriceReason },
): string {
  const [best, worst, better] = lowest
    ? ['lowest', 'highest', 'lower']
    : ['highest', 'lowest', 'higher'];
  const sentences: Record<PriceReason, string> = {
    'winning-bid': `The price is the winner's own bid, which was the ${best}.`,
    'losing-bid': `The price is the ${best} bid that did not win.`,
    tie: 'A winning bid and a losing one were equal, and that amount is the price. The earlier bid won.',
    reserve: `The price is the reserve, since no losing bid was ${better}.`,
    'no-losing-bid':
      units === 1
        ? 'There was one bid and no reserve, so that bid is the price.'
        : `Every bid won and there was no reserve, so the ${worst} of them is the price.`,
    'reserve-not-met': 'No bid met the reserve, so nobody wins.',
    'no-bids': 'There were no bids.',
  };
  return sentences[reason];
}
