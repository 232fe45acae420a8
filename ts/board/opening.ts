// A board's terms with the key that its trustees have made: all that a sender needs, and all public.
import { decodeText, toHex, toText } from '../core/text.js';
import { Transcript } from '../proofs/transcript.js';
import type { Activity } from '../runtime/activity.js';
import { asList, type Bytes } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { readCeremony } from '../threshold/ceremony.js';
import { type Setup, senderOf } from '../threshold/committee.js';
import { sharing } from '../threshold/elgamal/deal.js';
import type { BoardKey, CheckedTerms, Rules } from './application.js';
import { inField } from './fields.js';
import { checkSigner, type Notice, readNotice } from './notice.js';

/** The messages that make a board's key, in base64 and in their trustees' order. */
export interface KeyJson {
  /** The hash of the terms and the key, in hex. */
  id: string;
  /** For each trustee who was invited, the identity with which they took up the invitation. */
  joins: string[];
  /** Each trustee's DKG deal. */
  deals: string[];
  /** Each trustee's confirmation of the deals. */
  confirmations: string[];
}

export interface Opening extends BoardKey {
  terms: CheckedTerms;
  rules: Rules;
  joins: readonly Uint8Array[];
}

export async function readJoin(terms: CheckedTerms, bytes: Uint8Array): Promise<Notice<'join'>> {
  const join = readNotice(terms, bytes, 'join');
  const { invitation } = terms.seats[join.trustee - 1] ?? {};
  await checkSigner(terms.algebra, join, invitation, `the invitation of trustee ${join.trustee}`);
  return join;
}

/** Each trustee's identity, or `undefined` where an invitation is not yet taken up. */
export async function identitiesOf(
  terms: CheckedTerms,
  joins: readonly Uint8Array[],
): Promise<(Uint8Array | undefined)[]> {
  const identities = terms.seats.map(({ identity }) => identity);
  let last = 0;
  for (const bytes of joins) {
    const { trustee, identity } = await readJoin(terms, bytes);
    if (trustee <= last) throw invalid('Joins come once for each trustee, in their order.');
    identities[trustee - 1] = identity;
    last = trustee;
  }
  return identities;
}

/** The setup of the board's key. Its context is the board's id, so the key serves no other. */
export async function setupOf(terms: CheckedTerms, joins: readonly Uint8Array[]): Promise<Setup> {
  const trustees = (await identitiesOf(terms, joins)).map((identity, at) => {
    if (identity) return identity;
    const problem = `Trustee ${at + 1} has not taken up their invitation.`;
    throw new BlindsumError('WRONG_STATE', problem, 'Invited trustees meet on a board.');
  });
  return { threshold: terms.json.threshold, trustees, context: terms.id };
}

/** Checks the trustees' messages, and works out their key. */
export async function openingFrom(
  terms: CheckedTerms,
  messages: Record<'joins' | 'deals' | 'confirmations', readonly Uint8Array[]>,
  activity: Activity,
): Promise<Opening> {
  const { algebra } = terms;
  const { joins } = messages;
  const plan = await sharing.readSetup(await setupOf(terms, joins), activity);
  const ceremony = await readCeremony(sharing, { ...plan, isPinned: true }, messages, activity);
  const key = algebra.pointOf(ceremony.publicKey);
  const id = Transcript.hash(algebra, 'election', [terms.id, ceremony.transcript, key.point]);
  const boardKey = { algebra, id, key, ceremony };
  return { ...boardKey, terms, joins, rules: terms.rulesUnder(boardKey) };
}

export function decodeMessages(texts: readonly string[], name: string): Bytes[] {
  return asList(texts, name).map((text, index) => {
    const path = [name, index];
    return inField(path, () => decodeText(text, 'The message', 'INVALID_MESSAGE'), path);
  });
}

export async function readKeyJson(
  terms: CheckedTerms,
  json: KeyJson,
  activity: Activity,
): Promise<Opening> {
  const inOrder = (name: 'deals' | 'confirmations'): Bytes[] =>
    decodeMessages(json[name], name).map((message, index) => {
      if (senderOf(message) === index + 1) return message;
      const problem = phrase`${[name, index]} is not from trustee ${index + 1}.`;
      throw new BlindsumError('INVALID_MESSAGE', problem, 'Get it again.');
    });
  const messages = {
    joins: decodeMessages(json.joins, 'joins'),
    deals: inOrder('deals'),
    confirmations: inOrder('confirmations'),
  };
  const opening = await openingFrom(terms, messages, activity);
  if (json.id === toHex(opening.id)) return opening;
  const { event } = terms.application.words;
  throw invalid(`The ${event}'s id is not that of its terms and key.`, 'Get it again.');
}

export const keyJsonOf = ({ id, joins, ceremony }: Opening): KeyJson => ({
  id: toHex(id),
  joins: joins.map(toText),
  deals: ceremony.deals.map(({ bytes }) => toText(bytes)),
  confirmations: ceremony.confirmations.map(({ bytes }) => toText(bytes)),
});

export const invitationUsed = (): BlindsumError =>
  new BlindsumError(
    'UNAUTHORIZED',
    'This invitation was taken up already, with a key that is not here.',
    'If that was you, restore your backup. If it was not, tell the organiser and the other trustees at once.',
  );
