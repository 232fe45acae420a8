// What the schemes without a dealer share. They run Pedersen's distributed key generation (DKG):
// every trustee deals a secret by Feldman's VSS, and the key is the sum of those secrets.
import { Transcript } from '../proofs/transcript.js';
import type { Bytes } from '../runtime/arguments.js';
import type { Committee, Member } from './committee.js';
import { TrusteeError } from './errors.js';

/** The hash that a dealer's proofs of possession are bound to. */
export function dealerHash({ algebra, id }: Committee, dealer: Member): Bytes {
  return Transcript.hash(algebra, 'deal', [id, dealer.number]);
}

/** The powers 1, j, j² and so on, which evaluate a polynomial at trustee j. */
export function powersAt({ threshold }: Committee, { number }: Member): bigint[] {
  return Array.from({ length: threshold }, (_, k) => BigInt(number) ** BigInt(k));
}

export function badDeal({ number }: Member, fault: string): TrusteeError {
  const hint = 'Start again without this trustee.';
  return new TrusteeError(number, `'s deal ${fault}.`, { cheated: true, hint });
}
