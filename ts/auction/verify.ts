import { readCode } from '../board/fields.js';
import type { RecordSource } from '../board/record/line-reader.js';
import { type RecordOptions, type VerifiedList, verifyRecordOf } from '../board/record/verify.js';
import { toHex } from '../core/text.js';
import { CALL_OPTIONS } from '../runtime/activity.js';
import { checkOptions } from '../runtime/arguments.js';
import { Auction } from './auction.js';
import type { AuctionResult, ListedBid, PriceReason, Winner } from './outcome.js';
import type { BidCount } from './rules.js';
import { biddersOf, type CheckedAuction, onlyAuctions } from './terms.js';

/** All that a settlement opens. */
export interface Outcome {
  /** The winning bids, in the order of the list. It is empty if no bid meets the reserve. */
  winners: Winner[];
  /** What each winner pays, or is paid. Null if nobody wins. */
  price: bigint | null;
  /** What set the price. `explainPrice` gives it as a sentence. */
  reason: PriceReason;
  /** Every bid that took part. */
  bids: ListedBid[];
  /** The hash of the list that the trustees endorsed, in hex. */
  listId: string;
}

/** What an auction's record has been shown to say. `JSON.stringify` gives the price as digits. */
export interface VerifiedAuction extends Outcome, VerifiedList {
  /** The auction, whose terms have the invited `bidders`, if there are any. */
  auction: Auction;
}

/** The options of `verifyAuction`. */
export interface VerifyOptions extends Omit<RecordOptions, 'workers'> {
  /** The auction's `id` or `boardId`. Without one, a record is only shown to agree with itself. */
  id?: string | undefined;
}

/**
 * Checks an auction's record from end to end, with no secret: the terms, the key, every bid and every
 * turn of the trustees. A fault rejects with a `RecordError` that says where it is.
 *
 * @example
 * const { winners, price } = await verifyAuction(board.record(), { id: board.id });
 */
export async function verifyAuction(
  record: RecordSource,
  options: VerifyOptions = {},
): Promise<VerifiedAuction> {
  checkOptions(options, ['id', 'receipts', ...CALL_OPTIONS]);
  const id = options.id === undefined ? undefined : readCode(options.id, "An auction's id");
  const { list, result, verified } = await verifyRecordOf(onlyAuctions, record, { ...options, id });
  const { opening, roll, count, hash } = list;
  const checked = opening.terms as CheckedAuction;
  const whole = roll ? Object.freeze({ ...checked.json, bidders: biddersOf(roll) }) : checked.json;
  const { winners, price, reason } = result as AuctionResult;
  const outcome: VerifiedAuction = {
    ...verified,
    auction: new Auction({ ...opening, terms: { ...checked, roll, whole } as CheckedAuction }),
    winners,
    price: price === null ? null : BigInt(price),
    reason,
    bids: (count as unknown as BidCount).bids,
    listId: toHex(hash),
  };
  return Object.defineProperty(outcome, 'toJSON', { value: () => ({ ...outcome, price }) });
}
