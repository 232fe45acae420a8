// What the keys that need no dealer have in common: every trustee deals, and then confirms all deals.

import { sameBytes } from '../core/bytes.js';
import { unframed } from '../core/framing.js';
import { HEADER_BYTES, readHeader } from '../core/header.js';
import type { Activity } from '../runtime/activity.js';
import { asBytes } from '../runtime/arguments.js';
import {
  type Committee,
  type KeySetup,
  MAX_TRUSTEES,
  type Member,
  type Message,
} from './committee.js';
import { TrusteeError } from './errors.js';
import { damagedKey, writeThresholdKey } from './key-format.js';

/** What the proofs in a deal are bound to. */
export function hashFor({ algebra, id }: Committee, dealer: Member): Uint8Array {
  return algebra.hash('deal', id, dealer.number);
}

/** 1, j, j², and so on: the factors that evaluate a polynomial at trustee j. */
export function powersAt({ threshold }: Committee, { number }: Member): bigint[] {
  return Array.from({ length: threshold }, (_, k) => BigInt(number) ** BigInt(k));
}

export function badDeal({ number }: Member, fault: string): TrusteeError {
  const reason = `'s deal ${fault}. Start again without this trustee.`;
  return new TrusteeError(number, reason, { cheated: true });
}

/** What trustees confirm, so that all know that they saw the same deals. */
export function transcriptOf({ algebra, id }: Committee, deals: readonly Message[]): Uint8Array {
  return algebra.hashList('transcript', [id, ...deals.map(({ bytes }) => bytes)]);
}

/** The messages of a ceremony, as a caller gives them. */
export type Sources = Record<'deals' | 'confirmations', Iterable<Uint8Array>>;

/** Checked deals, which every trustee has confirmed. */
export interface Confirmed<Deal extends Message> {
  deals: Deal[];
  confirmations: Message[];
  transcript: Uint8Array;
}

export async function readConfirmed<Deal extends Message>(
  committee: Committee,
  deals: Deal[],
  sources: Iterable<Uint8Array>,
  activity: Activity,
): Promise<Confirmed<Deal>> {
  const transcript = transcriptOf(committee, deals);
  const confirmations = await committee.readFromAll(sources, 'confirmation', activity);
  const dissent = confirmations.find(({ body }) => !sameBytes(body, transcript));
  if (!dissent) return { deals, confirmations, transcript };
  const fault =
    ' confirmed other deals than these. Pass both lists of deals as one, and the cheat is named.';
  throw new TrusteeError(dissent.sender.number, fault, { cheated: false });
}

/** As a threshold key. */
export function ceremonyToBytes(ceremony: {
  committee: Committee;
  deals: Message[];
  confirmations: Message[];
  publicKey: { toBytes(): Uint8Array };
}): Uint8Array {
  const { committee, deals, confirmations, publicKey } = ceremony;
  return writeThresholdKey(committee, publicKey, committee.members, [...deals, ...confirmations]);
}

/** A copy of a threshold key, and its parts. They are yet to be checked. */
export function messagesIn(
  source: Uint8Array,
  scheme: { id: number; name: string },
): {
  bytes: Uint8Array;
  setup: KeySetup;
  messages: Record<'deals' | 'confirmations', Uint8Array[]>;
} {
  const bytes = new Uint8Array(asBytes(source, 'A threshold key', 'INVALID_KEY'));
  if (readHeader(bytes, 'threshold key').scheme !== scheme.id) throw damagedKey(scheme);
  const [threshold, context, ...rest] =
    unframed(bytes.subarray(HEADER_BYTES), 2 + 3 * MAX_TRUSTEES) ?? [];
  if (threshold?.length !== 1 || !context || rest.length % 3 !== 0) throw damagedKey(scheme);
  const count = rest.length / 3;
  return {
    bytes,
    setup: { threshold: threshold[0] as number, trustees: rest.slice(0, count), context },
    messages: { deals: rest.slice(count, 2 * count), confirmations: rest.slice(2 * count) },
  };
}
