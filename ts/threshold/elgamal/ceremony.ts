// All that is public about a shared key, checked: the deals, and what follows from them.
import { sameBytes } from '../../core/bytes.js';
import { SCHEME } from '../../group/module.js';
import type { Activity } from '../../runtime/activity.js';
import { asList } from '../../runtime/arguments.js';
import { type ElGamalPublicKey, importPublicKey } from '../../schemes/elgamal/index.js';
import { committeeFor } from '../ceremonies.js';
import { Committee } from '../committee.js';
import {
  type Confirmed,
  ceremonyToBytes,
  messagesIn,
  powersAt,
  readConfirmed,
  type Sources,
} from '../dkg.js';
import { damagedKey } from '../key-format.js';
import { type Deal, readDeals } from './deal.js';

export interface Ceremony extends Confirmed<Deal> {
  committee: Committee;
  publicKey: ElGamalPublicKey;
  /** s[j]·G for each trustee's share s[j] of the secret key. */
  verificationPoints: Uint8Array[];
}

export async function readCeremony(
  committee: Committee,
  sources: Sources,
  activity: Activity,
): Promise<Ceremony> {
  const { algebra, threshold, members } = committee;
  const deals = await readDeals(committee, sources.deals, activity);
  const confirmed = await readConfirmed(committee, deals, sources.confirmations, activity);

  // The commitments to the sum of all the polynomials.
  const columns = Array.from({ length: threshold }, (_, k) =>
    deals.map(({ commitments }) => commitments[k] as Uint8Array),
  );
  const joint = await algebra.multiScalarMul(
    columns,
    columns.map((column) => column.map(() => 1n)),
    activity,
  );
  const verificationPoints = await algebra.multiScalarMul(
    members.map(() => joint),
    members.map((member) => powersAt(committee, member)),
    activity,
  );
  const publicKey = await importPublicKey({
    group: algebra.group.name,
    point: joint[0] as Uint8Array,
  });
  return { committee, ...confirmed, publicKey, verificationPoints };
}

/** Reads whichever of a setup's ceremonies the deals are for. */
export function readAnyCeremony(
  committee: Committee,
  sources: Sources,
  activity: Activity,
): Promise<Ceremony> {
  const deals = asList(sources.deals, 'deals');
  return readCeremony(committeeFor(committee, deals), { ...sources, deals }, activity);
}

export async function ceremonyFromBytes(source: Uint8Array, activity: Activity): Promise<Ceremony> {
  const { bytes, setup, messages } = messagesIn(source, SCHEME);
  const ceremony = await readAnyCeremony(await Committee.of(setup, SCHEME.id), messages, activity);
  if (sameBytes(ceremonyToBytes(ceremony), bytes)) return ceremony;
  throw damagedKey(SCHEME);
}
