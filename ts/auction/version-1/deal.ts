// The entry by which the holder of a stored auction's key shares it among a board's trustees.
//
//   deal   header | R | A[1] … A[t − 1] | a sealed share for each trustee | signature by the key
import type { BoardKey, Finding, Submission } from '../../board/application.js';
import { pieces } from '../../core/bytes.js';
import { HEADER_BYTES } from '../../core/header.js';
import type { PrimeOrderGroup } from '../../group/prime-order-group.js';
import { signatureBytes } from '../../proofs/sigma/schnorr.js';
import { findInvalidPoint } from '../../proofs/sigma/verifier.js';
import { Transcript } from '../../proofs/transcript.js';
import type { Activity } from '../../runtime/activity.js';
import { BlindsumError } from '../../runtime/errors.js';

/** The holder's Feldman VSS of the stored key, which is its first commitment. */
export interface KeyDeal extends Submission {
  sealingPoint: Uint8Array;
  commitments: Uint8Array[];
  sealedShares: Uint8Array[];
}

export const dealDigestOf = ({ algebra, id }: BoardKey, unsigned: Uint8Array): Uint8Array =>
  Transcript.hash(algebra, 'auction/deal', [id, unsigned]);

export function readDeal(board: BoardKey, point: Uint8Array, bytes: Uint8Array): KeyDeal {
  const { algebra, threshold, members } = board.ceremony.committee;
  const sharesAt = HEADER_BYTES + threshold * algebra.pointBytes;
  const signatureAt = sharesAt + members.length * algebra.scalars.encodedBytes;
  if (bytes.length !== signatureAt + signatureBytes(algebra))
    throw new BlindsumError(
      'INVALID_MESSAGE',
      'The deal has the wrong length.',
      'Send it again, whole.',
    );
  const [sealingPoint, ...others] = pieces(
    bytes.subarray(HEADER_BYTES, sharesAt),
    algebra.pointBytes,
  );
  return {
    bytes,
    point,
    code: dealDigestOf(board, bytes.subarray(0, signatureAt)),
    sequence: 0,
    signature: bytes.subarray(signatureAt),
    sealingPoint: sealingPoint as Uint8Array,
    commitments: [point, ...others],
    sealedShares: pieces(bytes.subarray(sharesAt, signatureAt), algebra.scalars.encodedBytes),
  };
}

export async function checkDeal(
  algebra: PrimeOrderGroup,
  deal: KeyDeal,
  activity: Activity,
): Promise<Finding> {
  if ((await findInvalidPoint(algebra, [deal.sealingPoint, ...deal.commitments], activity)) < 0)
    return {};
  return {
    error: new BlindsumError('INVALID_PROOF', 'The deal has an invalid point.', 'Make it again.'),
  };
}
