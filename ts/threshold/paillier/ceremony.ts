// All that is public about a shared Paillier key, checked: the deal, which every trustee confirmed.

import { sameBytes } from '../../core/bytes.js';
import { unframed } from '../../core/framing.js';
import { HEADER_BYTES, readHeader } from '../../core/header.js';
import type { Activity } from '../../runtime/activity.js';
import { asBytes } from '../../runtime/arguments.js';
import { SCHEME_ID } from '../../schemes/paillier/key.js';
import { MAX_TRUSTEES } from '../committee.js';
import { TrusteeError } from '../errors.js';
import { damagedKey, writeThresholdKey } from '../key-format.js';
import { type Deal, readDeal } from './deal.js';
import { type Parties, partiesFor, readParties } from './parties.js';

export interface Ceremony extends Parties {
  deal: Deal;
  /** All of it, as a threshold key. */
  bytes: Uint8Array;
}

export async function readCeremony(
  first: Parties,
  sources: { deal: Uint8Array; confirmations: Iterable<Uint8Array> },
  activity: Activity,
): Promise<Ceremony> {
  const parties = partiesFor(first, sources.deal);
  const { committee, dealer } = parties;
  const deal = await readDeal(parties, sources.deal, activity);
  const confirmed = await committee.readFromAll(sources.confirmations, 'confirmation', activity);
  for (const { sender, body } of confirmed) {
    if (sameBytes(body, deal.transcript)) continue;
    const fault = ' confirmed another deal than this. If the dealer signed both, it is the cheat.';
    throw new TrusteeError(sender.number, fault, { cheated: false });
  }
  const members = [...dealer.members, ...committee.members];
  const bytes = writeThresholdKey(committee, deal.publicKey, members, [deal, ...confirmed]);
  return { ...parties, deal, bytes };
}

export async function ceremonyFromBytes(
  source: Uint8Array,
  insecure: boolean | undefined,
  activity: Activity,
): Promise<Ceremony> {
  const bytes = new Uint8Array(asBytes(source, 'A threshold key', 'INVALID_KEY'));
  const isPaillier = readHeader(bytes, 'threshold key').scheme === SCHEME_ID;
  const [count, context, ...rest] =
    unframed(bytes.subarray(HEADER_BYTES), 4 + 2 * MAX_TRUSTEES) ?? [];
  const [dealer, ...trustees] = rest.slice(0, rest.length / 2);
  const [deal, ...confirmations] = rest.slice(rest.length / 2);
  const threshold = count?.[0];
  if (isPaillier && threshold && context && dealer && deal) {
    const parties = await readParties({ threshold, trustees, context, dealer, insecure });
    const ceremony = await readCeremony(parties, { deal, confirmations }, activity);
    if (sameBytes(ceremony.bytes, bytes)) return ceremony;
  }
  throw damagedKey({ name: 'Paillier' });
}
