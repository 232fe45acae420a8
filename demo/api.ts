// The JSON between the demo's pages and its server.

export interface VoteState {
  question: string;
  options: string[];
  count: number;
  /** Present once the vote is closed. */
  totals?: string[];
}

/** The auctions that the demo offers. Amounts are in cents. */
export const LOTS = {
  'second-price': { title: 'Bid for a brass telescope', rule: 'second-price', reserve: 1000 },
  'first-price': { title: 'Bid for a ship’s clock', rule: 'first-price' },
  'uniform-price': { title: 'Bid for one of three star charts', rule: 'uniform-price', units: 3 },
  tender: {
    title: 'Offer to paint the lighthouse',
    rule: 'second-price',
    lowest: true,
    reserve: 9000,
  },
} as const;

/** What the key holder could read in one round, as strings of 0 and 1. */
interface RoundView {
  /** Whether the second of each comparison's pair was the better. */
  tosses: string;
  /** The masked bits of one row. */
  masked: string;
}

export interface Settlement {
  winners: string[];
  /** The price in cents, or null if nobody wins. */
  price: string | null;
  comparisons: number;
  rounds: number;
  /**
   * The time of the run that ended the auction, which is short if it only finished an earlier one.
   */
  milliseconds: number;
  traffic: number;
  keyHolderSaw: RoundView[];
  /** A part of the first answer in each round, in hex. */
  evaluatorSaw: string[];
}

export interface AuctionState {
  /** The auction in base64, for `Auction.import`. */
  auction: string;
  /** `closed`: its settlement is running, or has failed. */
  state: 'open' | 'closed' | 'settled';
  /** `glimpse` is a few bytes of the encrypted bid in hex, too few to open. */
  bids: { name: string; code: string; bytes: number; glimpse: string }[];
  settlement?: Settlement;
}
