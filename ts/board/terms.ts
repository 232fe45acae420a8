// What every board fixes before its key is made: who runs it, who may send, who opens, and when.
// An application adds fields of its own, and the board's id is the hash of the whole.
import { canonicalJson } from '../core/canonical-json.js';
import { readHeader } from '../core/header.js';
import { type KeySource, unwrapKey } from '../core/key-source.js';
import { toHex, toText } from '../core/text.js';
import { SCHEME } from '../group/module.js';
import { PrimeOrderGroup } from '../group/prime-order-group.js';
import { Transcript } from '../proofs/transcript.js';
import { asCount, asList, type Bytes } from '../runtime/arguments.js';
import { BlindsumError, invalid, phrase } from '../runtime/errors.js';
import { Committee, MAX_TRUSTEES } from '../threshold/committee.js';
import { GROUP, readCredentialAt } from './credential.js';
import { asName, asText, inField, nameKey } from './fields.js';
import type { RollSummary } from './roll.js';
import { newNonce } from './submission.js';

export const TERMS_VERSION = 2;
const MAX_DESCRIPTION_LENGTH = 10_000;
const DEFAULT_COMPLAINT_SECONDS = 3600;
const MAX_COMPLAINT_SECONDS = 90 * 24 * 3600;

/** The fields that the terms of every board have: plain JSON, with keys in base64. */
export interface Terms {
  /** The version of this format. Version 1 is that of terms from before there were boards. */
  readonly version: 1 | 2;
  /** The application, such as `'election'`. */
  readonly kind: string;
  /** A random value, so that no two boards are the same or share a key. */
  readonly nonce: string;
  /** The name that people see first. */
  readonly title: string;
  /** What it is about, as plain text. It may be empty. */
  readonly description: string;
  /** The credential that closes, cancels, and replaces a lost credential. */
  readonly organiser: string;
  /** The credential that signs receipts, or null if they are not signed. */
  readonly board: string | null;
  /** Each trustee's identity or invitation. Trustees are numbered from 1, in this order. */
  readonly trustees: readonly string[];
  /** What each trustee is called. */
  readonly trusteeNames: readonly string[];
  /** How many trustees it takes to decrypt. */
  readonly threshold: number;
  /** When the list closes, in ISO 8601, or null if the organiser decides. */
  readonly closesAt: string | null;
  /** How long trustees wait for complaints after the close. */
  readonly complaintSeconds: number;
  /** The summary of the roll, or null if anyone may send an entry. */
  readonly roll: RollSummary | null;
}

/** What the terms of every board are made from. Keys are bytes or base64. */
export interface TermsInput {
  /** The name that people see first. */
  title: string;
  /** What it is about, as plain text of up to 10,000 characters. Default: none. */
  description?: string | undefined;
  /** The organiser's `publicCredential`. */
  organiser: KeySource;
  /** The `publicCredential` of the board, which signs receipts. Default: none, and no signatures. */
  board?: KeySource | null | undefined;
  /** Each trustee's `identity`, or the `publicCredential` of an invitation that they will get. */
  trustees: Iterable<KeySource>;
  /** What each trustee is called. Default: "Trustee 1" and so on. */
  trusteeNames?: Iterable<string> | undefined;
  /** How many trustees it takes to decrypt. */
  threshold: number;
  /** When the list closes: a `Date`, or ISO 8601 with a time zone. Default: when the organiser says. */
  closesAt?: Date | string | null | undefined;
  /** How long trustees wait for complaints. Default: an hour if receipts are signed, or else 0. */
  complaintSeconds?: number | undefined;
}

export const TERMS_FIELDS = [
  'title',
  'description',
  'organiser',
  'board',
  'trustees',
  'trusteeNames',
  'threshold',
  'closesAt',
  'complaintSeconds',
] as const;

/** A trustee's place. It is filled from the start, or by whoever holds its invitation. */
export type Seat =
  | { identity: Uint8Array; invitation?: undefined }
  | { identity?: undefined; invitation: Uint8Array };

/** The fields that all terms have, checked, and their keys decoded. */
export interface CommonTerms {
  json: Terms;
  algebra: PrimeOrderGroup;
  organiserPoint: Uint8Array;
  boardPoint: Uint8Array | undefined;
  seats: readonly Seat[];
}

function readClosingTime(given: TermsInput['closesAt']): string | null {
  if (given === undefined || given === null) return null;
  const parts =
    typeof given === 'string' &&
    /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)$/.exec(given);
  // `Date` would read 30 February as a day in March.
  const isDay = parts && new Date(parts[1] as string).toJSON()?.startsWith(parts[1] as string);
  const time = given instanceof Date || isDay ? new Date(given) : undefined;
  if (time && time.getTime() >= 0 && time.getUTCFullYear() <= 9999) return time.toISOString();
  const problem = phrase`${['closesAt']} must be a date and a time, with its zone.`;
  throw invalid(problem, 'Write it like 2030-05-01T18:00+02:00, or give a Date.');
}

/** Checks trustees' identities, which must be distinct and of the boards' group. */
export async function checkIdentities(
  algebra: PrimeOrderGroup,
  identities: readonly (Uint8Array | undefined)[],
): Promise<void> {
  const places = identities.flatMap((identity, at) => (identity ? [at] : []));
  if (places.length === 0) return;
  const trustees = identities.flatMap((identity) => (identity ? [identity] : []));
  const committee = await Committee.of({ threshold: 1, trustees, context: '' }, SCHEME.id).catch(
    (error) => {
      const index = error instanceof BlindsumError ? places[error.index ?? -1] : undefined;
      throw index === undefined ? error : error.with({ path: ['trustees', index], index });
    },
  );
  if (committee.algebra !== algebra)
    throw new BlindsumError('INVALID_KEY', phrase`${['trustees']} must be of the group ${GROUP}.`);
}

function readSeats(
  algebra: PrimeOrderGroup,
  given: TermsInput['trustees'],
): { seats: Seat[]; texts: string[] } {
  const sources = asList(given, 'trustees');
  asCount(sources.length, phrase`The number of ${['trustees']}`, 1, MAX_TRUSTEES);
  const texts: string[] = [];
  const seats = sources.map((source, at): Seat => {
    const path = ['trustees', at];
    const unwrap = (): [Uint8Array, boolean] => {
      const bytes = unwrapKey(source, 'INVALID_KEY', "A trustee's identity");
      const isInvitation = readHeader(bytes).kind === 'public credential';
      if (!isInvitation) readHeader(bytes, 'trustee identity');
      return [bytes, isInvitation];
    };
    const [bytes, isInvitation] = inField(path, unwrap, path);
    if (texts.includes(toText(bytes)))
      throw invalid(phrase`${path} is already on the list.`, 'List each trustee once.');
    texts.push(toText(bytes));
    return isInvitation
      ? { invitation: readCredentialAt(algebra, bytes, path).point }
      : { identity: bytes };
  });
  return { seats, texts };
}

function readTrusteeNames(given: TermsInput['trusteeNames'], count: number): string[] {
  if (given === undefined) return Array.from({ length: count }, (_, at) => `Trustee ${at + 1}`);
  const list = asList(given, 'trusteeNames');
  if (list.length !== count)
    throw invalid(phrase`${['trusteeNames']} has ${list.length} names for ${count} trustees.`);
  const names = list.map((name, at) => asName(name, ['trusteeNames', at]));
  const keys = names.map(nameKey);
  const twice = keys.findIndex((key, at) => keys.indexOf(key) !== at);
  if (twice < 0) return names;
  throw invalid(phrase`${['trusteeNames', twice]} repeats an earlier name.`, 'Tell them apart.');
}

/** Checks the common fields, and fills in their defaults. Without `nonce`, the terms are new. */
export async function readCommonTerms(
  input: TermsInput,
  { kind, roll, nonce }: { kind: string; roll: RollSummary | null; nonce?: string | undefined },
): Promise<CommonTerms> {
  const algebra = await PrimeOrderGroup.of(GROUP);
  const organiser = readCredentialAt(algebra, input.organiser, ['organiser']);
  const { description = '', board: boardKey = null } = input;
  const board = boardKey === null ? undefined : readCredentialAt(algebra, boardKey, ['board']);
  const { seats, texts } = readSeats(algebra, input.trustees);
  await checkIdentities(
    algebra,
    seats.map(({ identity }) => identity),
  );
  const threshold = asCount(input.threshold, 'threshold', 1, Number.MAX_SAFE_INTEGER);
  if (threshold > seats.length) {
    const problem = phrase`A ${['threshold']} of ${threshold} needs that many trustees, but there are ${seats.length}.`;
    throw invalid(problem);
  }
  const { complaintSeconds = board ? DEFAULT_COMPLAINT_SECONDS : 0 } = input;
  const json: Terms = {
    version: TERMS_VERSION,
    kind,
    nonce: nonce === undefined ? toHex(newNonce(algebra)) : asText(nonce, 'nonce'),
    title: asText(input.title, 'title'),
    description:
      description === '' ? '' : asText(description, 'description', MAX_DESCRIPTION_LENGTH),
    organiser: organiser.text,
    board: board?.text ?? null,
    trustees: Object.freeze(texts),
    trusteeNames: Object.freeze(readTrusteeNames(input.trusteeNames, seats.length)),
    threshold,
    closesAt: readClosingTime(input.closesAt),
    complaintSeconds: asCount(complaintSeconds, 'complaintSeconds', 0, MAX_COMPLAINT_SECONDS),
    roll,
  };
  return { json, algebra, organiserPoint: organiser.point, boardPoint: board?.point, seats };
}

/** The id of a board, from its whole terms without the members of the roll. */
export const termsIdOf = (algebra: PrimeOrderGroup, json: Terms): Bytes =>
  Transcript.hash(algebra, 'terms', [canonicalJson(json)]);

/** The closing time in milliseconds, which is infinite if there is none. */
export const deadlineOf = ({ closesAt }: Terms): number =>
  closesAt === null ? Infinity : Date.parse(closesAt);
