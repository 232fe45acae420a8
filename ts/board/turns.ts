import { sameBytes } from '../core/bytes.js';
import { framed, unframed } from '../core/framing.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import { type Committee, MAX_TRUSTEES } from '../threshold/committee.js';
import { TrusteeError } from '../threshold/errors.js';
import { newNonce } from './submission.js';

export interface Offer {
  trustee: number;
  listHash: Uint8Array;
  cheats: number[];
  silent: number[];
  bytes: Uint8Array;
}

export const offerBody = (
  { algebra }: Committee,
  { listHash, cheats, silent }: Pick<Offer, 'listHash' | 'cheats' | 'silent'>,
): Bytes => framed([listHash, newNonce(algebra), Uint8Array.from(cheats), Uint8Array.from(silent)]);

export async function readOffer(
  committee: Committee,
  source: Uint8Array,
  activity: Activity,
): Promise<Offer> {
  const { sender, body, bytes } = await committee.readOne(source, 'offer', activity);
  const [listHash, , cheats, silent] = unframed(body, 4) ?? [];
  const trustee = sender.number;
  if (!listHash || !cheats || !silent || body.length > 4 * MAX_TRUSTEES)
    throw new TrusteeError(trustee, "'s offer is malformed.", { cheated: true });
  return { trustee, listHash, cheats: [...cheats], silent: [...silent], bytes };
}

/** A run as its offers define it. They must be a quorum's, in their order, and for this list. */
export async function runFrom(
  committee: Committee,
  listHash: Uint8Array,
  sources: readonly Uint8Array[],
  activity: Activity,
): Promise<{ id: Bytes; acting: number[] }> {
  const offers: Offer[] = [];
  if (sources.length === committee.threshold)
    for (const source of sources) offers.push(await readOffer(committee, source, activity));
  const acting = offers.map(({ trustee }) => trustee);
  const isRun = offers.every(
    (offer, at) => sameBytes(offer.listHash, listHash) && offer.trustee > (acting[at - 1] ?? 0),
  );
  if (isRun && offers.length > 0) return { id: runIdOf(committee, sources), acting };
  const problem = `A run takes the offers of ${committee.threshold} trustees, in their order, for the endorsed list.`;
  throw new BlindsumError('INVALID_MESSAGE', problem);
}

export const runIdOf = ({ algebra }: Committee, offers: readonly Uint8Array[]): Bytes =>
  Transcript.hash(algebra, 'offers', offers);
