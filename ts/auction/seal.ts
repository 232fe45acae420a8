import { Credential } from '../board/credential.js';
import { asName } from '../board/fields.js';
import { toText } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions } from '../runtime/activity.js';
import { checkOptions, type Integer } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { bitsVartime } from '../two-party/dgk-comparison.js';
import { Auction } from './auction.js';
import { type SealedBid, sealOf, signedBid } from './bid.js';
import { asAmount } from './pricing.js';
import type { BidRules } from './rules.js';
import type { AuctionTerms } from './terms.js';

/** The options of `sealBid`. */
export interface BidOptions extends CallOptions {
  /** The bidder's name, which is public. It is needed unless the auction lists its bidders. */
  name?: string | undefined;
}

/** The name that a bid carries: the bidder's choice in an open auction, and else none. */
function nameIn({ roll }: AuctionTerms, name: string | undefined): string {
  if (!roll && name === undefined)
    throw invalid(phrase`Anyone may bid in this auction, so a bid needs a ${['name']}.`);
  if (!roll) return asName(name, 'name');
  if (name === undefined) return '';
  throw invalid(
    phrase`This auction lists its bidders, so a bid has no ${['name']}.`,
    'Leave it out.',
  );
}

/**
 * Encrypts, proves and signs an amount, which counts the auction's smallest unit.
 *
 * @example
 * const bid = await sealBid(auction, credential, 1250n, { name: 'North' });
 * const receipt = await send(board, bid.bytes);
 */
export async function sealBid(
  auction: Auction,
  credential: Credential,
  amount: Integer,
  options: BidOptions = {},
): Promise<SealedBid> {
  checkOptions(options, ['name', ...CALL_OPTIONS]);
  const { spec } = Auction.openingOf(auction).rules as BidRules;
  const { terms } = auction;
  if (terms.resumes)
    throw new BlindsumError(
      'WRONG_STATE',
      'This auction finishes a stored one, and takes no new bids.',
    );
  Credential.pointOf(credential); // throws unless it is a credential that is not disposed
  const bidder = {
    name: nameIn(terms, options.name),
    credential: toText(credential.publicCredential),
  };
  const bits = bitsVartime(asAmount(amount, 'amount', terms.bits), terms.bits);
  return Activity.run(options, async (activity) => {
    const seal = await sealOf(spec, bidder, Array.from(bits, BigInt), activity);
    return signedBid(spec, credential, { bidder, seal }, activity);
  }).finally(() => bits.fill(0));
}
