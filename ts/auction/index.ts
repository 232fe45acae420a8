/**
 * Sealed-bid auctions that open only the winners and the price, and whose outcome anyone can verify:
 * `blindsum/auction`. They are held on a board of `blindsum/board`. docs/guides/auctions.md walks
 * through one, and says what it does not protect against.
 *
 * @module
 */

export { Credential } from '../board/credential.js';
export type { BallotLog } from '../board/log.js';
export { RecordError, type RecordSource } from '../board/record/line-reader.js';
export { memoryStore, type TrusteeStore } from '../threshold/store.js';
export { Auction, type AuctionJson } from './auction.js';
export type { SealedBid } from './bid.js';
export {
  type AuctionResult,
  explainPrice,
  type ListedBid,
  type PriceReason,
  type Winner,
} from './outcome.js';
export { canWin, type Pricing, type PricingInput, type Rule } from './pricing.js';
export { type BidOptions, sealBid } from './seal.js';
export { type AuctionInput, type AuctionTerms, createTerms } from './terms.js';
export type { Bidder } from './ticket.js';
export { type Outcome, type VerifiedAuction, type VerifyOptions, verifyAuction } from './verify.js';
export type { StoredTerms } from './version-1/format.js';
export type { Resumption } from './version-1/resumption.js';
export {
  type DealKeyOptions,
  StoredAuction,
  type StoredBox,
  type StoredOutcome,
} from './version-1/stored.js';
