// One setup can make many keys, each in a ceremony of its own. Every ceremony has its own committee
// id, so its messages cannot be replayed in another, and their headers tell which one they are for.
import { FINGERPRINT_BYTES, HEADER_BYTES } from '../core/header.js';
import { toHex } from '../core/text.js';
import { isBytes } from '../runtime/arguments.js';
import { type Committee, senderOf } from './committee.js';
import { TrusteeError } from './errors.js';

export const MAX_CEREMONIES = 1000;

const fingerprintIn = (message: Uint8Array): string =>
  toHex(message.subarray(HEADER_BYTES - FINGERPRINT_BYTES, HEADER_BYTES));

/**
 * The committee in the ceremony that these deals are for. This checks no signature, and passes over
 * a deal that is for none of its ceremonies: reading the deals does both.
 */
export function committeeFor(committee: Committee, deals: readonly Uint8Array[]): Committee {
  const unplaced = new Map(deals.filter(isBytes).map((deal) => [fingerprintIn(deal), deal]));
  let found: { ceremony: number; deal: Uint8Array } | undefined;
  for (let ceremony = 1; ceremony <= MAX_CEREMONIES && unplaced.size > 0; ceremony++) {
    const fingerprint = toHex(committee.idIn(ceremony).subarray(0, FINGERPRINT_BYTES));
    const deal = unplaced.get(fingerprint);
    if (!deal) continue;
    if (found) {
      const fault =
        "'s deal is for an earlier key from this setup than another deal is. Get its next deal, which it makes once it has called finish for that key.";
      throw new TrusteeError(senderOf(found.deal), fault, { cheated: false });
    }
    unplaced.delete(fingerprint);
    found = { ceremony, deal };
  }
  return committee.inCeremony(found?.ceremony ?? 1);
}
