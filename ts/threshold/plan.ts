// Who makes a key, and in which ceremony. One setup can make many keys, each in a ceremony of its
// own. Every ceremony has its own committee id, so its messages cannot be replayed in another, and
// their headers tell which one they are for.
import { FINGERPRINT_BYTES, HEADER_BYTES } from '../core/header.js';
import { toHex } from '../core/text.js';
import { isBytes } from '../runtime/arguments.js';
import { type Committee, senderOf } from './committee.js';
import { TrusteeError } from './errors.js';

export const MAX_CEREMONIES = 1000;

/** A checked setup. Each scheme adds the parameters that follow from it. */
export interface Plan {
  committee: Committee;
  /** The one dealer, in a scheme that has one, as a committee of its own. */
  dealer?: Committee;
  /** Whether deals of the setup's other ceremonies are refused, as an election refuses them. */
  isPinned?: boolean;
  /** The key's security in bits, where the setup fixes it. */
  security?: number;
}

/** The parties who deal: the one dealer, or else every trustee. */
export const dealersOf = ({ committee, dealer }: Plan): Committee => dealer ?? committee;

/** A plan's parties and parameters in another ceremony of their setup. */
export function inCeremony<P extends Plan>(plan: P, ceremony: number): P {
  const { committee, dealer } = plan;
  return {
    ...plan,
    committee: committee.inCeremony(ceremony),
    ...(dealer && { dealer: dealer.inCeremony(ceremony) }),
  };
}

const fingerprintIn = (message: Uint8Array): string =>
  toHex(message.subarray(HEADER_BYTES - FINGERPRINT_BYTES, HEADER_BYTES));

/**
 * The plan of the ceremony that these deals are for. This checks no signature, and passes over a
 * deal that is for none of the setup's ceremonies: reading the deals refuses both.
 */
export function planFor<P extends Plan>(plan: P, deals: readonly Uint8Array[]): P {
  if (plan.isPinned) return plan;
  const unplaced = new Map(deals.filter(isBytes).map((deal) => [fingerprintIn(deal), deal]));
  let found: { ceremony: number; deal: Uint8Array } | undefined;
  for (let ceremony = 1; ceremony <= MAX_CEREMONIES && unplaced.size > 0; ceremony++) {
    const fingerprint = toHex(dealersOf(plan).idIn(ceremony).subarray(0, FINGERPRINT_BYTES));
    const deal = unplaced.get(fingerprint);
    if (!deal) continue;
    if (found) {
      const fault = "'s deal is for an earlier key from this setup than another deal is.";
      const hint = 'Get its next deal, which it makes once it has called finish for that key.';
      throw new TrusteeError(senderOf(found.deal), fault, { cheated: false, hint });
    }
    unplaced.delete(fingerprint);
    found = { ceremony, deal };
  }
  return inCeremony(plan, found?.ceremony ?? 1);
}
