/**
 * Sealed-bid auctions that open only the winners and the price: `blindsum/auction`.
 * docs/guides/auctions.md walks through one, and says what it does not protect against.
 *
 * @module
 */

export { Credential } from '../board/credential.js';
export { type BallotLog, memoryLog } from '../board/log.js';
export { memoryStore, type TrusteeStore } from '../threshold/store.js';
export { Auction, type AuctionInput } from './auction.js';
export { type BidOptions, type SealedBid, sealBid } from './bid.js';
export { BidBox } from './box.js';
export { type KeyHolderOptions, settleAsKeyHolder } from './key-holder.js';
export type { ListedBid } from './list.js';
export type { Outcome } from './plan.js';
export type { Rule, Terms } from './terms.js';
export type { SettleOptions } from './wire.js';
