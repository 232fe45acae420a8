// How every party reaches a board. `Board` implements it in this process, and the client over HTTP.
// Nothing that comes through it is trusted: parties check it against the board's id.
import { toHex } from '../core/text.js';
import { Activity, type Cancellable } from '../runtime/activity.js';
import { type Bytes, wrongType } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { ApplicationOf, CheckedTerms } from './application.js';
import { type KeyJson, type Opening, readKeyJson } from './opening.js';
import type { Receipt } from './receipt.js';
import { checkRoll, type Member, PAGE_SIZE, pageCount, type Roll, type RollPage } from './roll.js';
import type { Terms } from './terms.js';

/**
 * How far a board has come. It awaits its `roll`, and then its trustees' `key`. It is `open` for
 * entries, `stopped` while it awaits a signature on its list, and `closed` until it has a result.
 */
export type Stage = 'roll' | 'key' | 'open' | 'stopped' | 'closed' | 'finished' | 'cancelled';

/** Which steps one trustee has done. */
export interface TrusteeState {
  /** Whether its identity is known: from the terms, or since it took up its invitation. */
  hasJoined: boolean;
  /** Whether it has sent its part of the key. */
  hasDealt: boolean;
  /** Whether it has checked and confirmed everyone's parts. */
  hasConfirmed: boolean;
  /** Its endorsement of the closed list, in base64. */
  endorsement: string | null;
  /** Whether it has released its decryption share. */
  hasReleased: boolean;
  /** Its latest offer to act in a run, in base64. */
  offer: string | null;
  /** Whether that offer is waiting for a quorum. */
  isOffering: boolean;
  /** The trustees whom that offer says it caught cheating. */
  accuses: number[];
}

/** Something that stands in the way of a result. */
export interface Fault {
  /** The number of the trustee who cheated, or null if the fault is in the list. */
  trustee: number | null;
  /** What is wrong, as a sentence. */
  reason: string;
}

/** What a board says of itself. Only its record proves any of it. */
export interface BoardState {
  /** The length of its log, which rises with every change. */
  length: number;
  /** How far it has come. */
  stage: Stage;
  /** How many pages of the roll it has. */
  pages: number;
  /** How many senders have an entry that counts. */
  count: number;
  /** How many credentials the organiser has replaced. */
  replacedCredentials: number;
  /** Each trustee's steps, in their order. */
  trustees: TrusteeState[];
  /** Once it has stopped: the summary of its list, or when signed the closing message, in base64. */
  closing: string | null;
  /** When it stopped, in ISO 8601. */
  closedAt: string | null;
  /** How many complaints it holds. */
  complaints: number;
  /** What it has found wrong. */
  faults: Fault[];
  /** Why it was cancelled, if it was. */
  cancellation: string | null;
  /** The run that is under way, with its offers in base64. */
  run: { id: string; acting: number[]; offers: string[] } | null;
  /** The application's result once it is finished, or else null. */
  result: unknown;
}

/** A board's terms, and as many of the messages that make its key as it has. */
export interface OpeningJson extends Omit<KeyJson, 'id'> {
  /** The terms, without the members of the roll. */
  terms: Terms;
  /** The hash of the terms and the key, once there is a key. */
  id: string | null;
}

/** A credential's place on a board, with the proof that the roll has it. */
export interface Membership {
  /** The member's number from 0, or null if there is no roll. */
  number: number | null;
  /** The member as the roll has it, or null if there is no roll. */
  member: Member | null;
  /** The member's inclusion path in the roll's tree, in base64. */
  path: string[];
  /** The organiser's notice, in base64, if this credential took the place of the member's. */
  replacement: string | null;
  /** Whether the organiser has replaced this credential. */
  isRevoked: boolean;
  /** The code of the entry that counts, if the credential has sent one. */
  code: string | null;
  /** The sequence number that the next entry must have. */
  nextSequence: number;
}

/** An entry's receipt, with its inclusion path in the list as that is now. */
export interface Inclusion {
  /** A new copy of the receipt, with today's `status`. */
  receipt: Receipt;
  /** The number of entries in the list. */
  size: number;
  /** The path, in base64. */
  path: string[];
  /** The closing message in base64, once the list is final. */
  closing: string | null;
}

/** The options of a link's `state`. */
export interface StateOptions extends Cancellable {
  /** Waits until the log is longer than this, or until `seconds` have passed. */
  after?: number | undefined;
  /** The longest wait. Default: 25, which is the most. */
  seconds?: number | undefined;
}

/** One board, in this process or on a server. Every call can safely be repeated. */
export interface BoardLink {
  /** The board's id: the hash of its terms, in hex. */
  readonly id: string;
  /** Its terms and its key. */
  opening(options?: Cancellable): Promise<OpeningJson>;
  /** Its stage, and who has done what. */
  state(options?: StateOptions): Promise<BoardState>;
  /** One page of the roll, counted from 0. */
  rollPage(page: number, options?: Cancellable): Promise<RollPage>;
  /** The place of a public credential, given in base64, unless the roll lacks it. */
  membership(credential: string, options?: Cancellable): Promise<Membership | undefined>;
  /** Checks a ballot or a bid, and gives its receipt once it is durable, however often it is sent. */
  submit(entry: Uint8Array, options?: Cancellable): Promise<Receipt>;
  /** The entry with this code, unless the list lacks it. */
  lookup(code: string, options?: Cancellable): Promise<Inclusion | undefined>;
  /** Adds a page of the roll, a signed notice or a trustee's message, of up to 1 MB. */
  post(message: Uint8Array, options?: Cancellable): Promise<void>;
  /** The complaints that it holds, in base64. */
  complaints(options?: Cancellable): Promise<string[]>;
  /** One part of a trustee's messages in a run, unless it has not come yet. */
  turn(
    run: string,
    trustee: number,
    part: number,
    options?: Cancellable,
  ): Promise<Bytes | undefined>;
  /** The record so far, in pieces, once the list is closed. */
  record(options?: Cancellable): AsyncIterable<string | Uint8Array>;
}

export function asLink(link: BoardLink): BoardLink {
  if (typeof link?.opening === 'function' && typeof link.id === 'string') return link;
  throw wrongType('The board', 'a BoardLink', link);
}

/** What has been fetched and checked through each link. Neither can change. */
const known = new WeakMap<
  BoardLink,
  { terms: CheckedTerms; json: OpeningJson; opening?: Opening }
>();

async function fetchTerms(
  link: BoardLink,
  applicationOf: ApplicationOf,
  options: Cancellable,
): Promise<CheckedTerms> {
  const json = await asLink(link).opening(options);
  const application = await applicationOf(json?.terms?.kind);
  const terms = known.get(link)?.terms ?? (await application.readTerms(json?.terms));
  if (toHex(terms.id) !== link.id) {
    const problem = 'The board gave other terms than its id stands for.';
    throw new BlindsumError('INVALID_MESSAGE', problem, 'Do not use it.');
  }
  known.set(link, { terms, json });
  return terms;
}

/** A board's terms, checked against its id. */
export async function termsAt(
  link: BoardLink,
  applicationOf: ApplicationOf,
  { signal }: Cancellable = {},
): Promise<CheckedTerms> {
  const terms = known.get(link)?.terms ?? (await fetchTerms(link, applicationOf, { signal }));
  await applicationOf(terms.json.kind); // throws if the caller wants another kind
  return terms;
}

/** A board's terms and key, checked against its id. */
export async function openingAt(
  link: BoardLink,
  applicationOf: ApplicationOf,
  { signal }: Cancellable = {},
): Promise<Opening> {
  if (!known.get(link)?.json.id) await fetchTerms(link, applicationOf, { signal });
  const terms = await termsAt(link, applicationOf);
  const held = known.get(link) as { json: OpeningJson; opening?: Opening };
  const { id } = held.json;
  if (!id) throw noKeyYet(terms);
  held.opening ??= await Activity.run({ signal }, (activity) =>
    readKeyJson(terms, { ...held.json, id }, activity),
  );
  return held.opening;
}

export const noKeyYet = ({ application }: CheckedTerms): BlindsumError =>
  new BlindsumError(
    'WRONG_STATE',
    `The ${application.words.event} is not open yet: its trustees have not made its key.`,
    'Come back later.',
  );

/** A board's whole roll, checked against its terms. */
export async function rollAt(
  link: BoardLink,
  { json, algebra, roll }: CheckedTerms,
  options: Cancellable,
): Promise<Roll | undefined> {
  if (roll || !json.roll) return roll;
  const members: Member[] = [];
  for (let page = 0; page < pageCount(json.roll); page++) {
    const given = (await link.rollPage(page, options))?.members;
    if (Array.isArray(given) && given.length <= PAGE_SIZE) members.push(...given);
  }
  return checkRoll(algebra, json.roll, members, 'members');
}
