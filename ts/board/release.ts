// The rule of one list. Two opened lists give away the entries in which they differ, so a trustee
// endorses one list only, and opens nothing until so many have endorsed it that no other list can
// gather as many. It then signs a release, which holds those endorsements for everyone to see:
//
//   release   the trustees whom its owner states to be gone | its decryption share | endorsements
import { sameBytes } from '../core/bytes.js';
import { framed, unframed } from '../core/framing.js';
import type { Activity } from '../runtime/activity.js';
import type { Bytes } from '../runtime/arguments.js';
import { BlindsumError, phrase } from '../runtime/errors.js';
import { type Committee, MAX_TRUSTEES, senderOf, typeOf } from '../threshold/committee.js';
import { TrusteeError } from '../threshold/errors.js';
import type { Opening } from './opening.js';
import { UNRELATED_CODES } from './record/lines.js';

export interface Release {
  trustee: number;
  /** The trustees whom its owner has stated to be gone, in rising order. */
  gone: number[];
  /** The hash of the endorsed list. A bare share of version 1 does not state it. */
  listHash: Uint8Array | undefined;
  /** Its decryption share of the totals, which is empty if there are none. */
  share: Uint8Array;
  bytes: Uint8Array;
}

/**
 * How many trustees must endorse a list. Two sets of e among n share 2e − n, and one of those must
 * be honest. Trustees who are gone endorse nothing, so n leaves them out, but e stays a majority.
 */
export function endorsementsNeeded(threshold: number, trustees: number, gone = 0): number {
  const majority = Math.floor(trustees / 2) + 1;
  return Math.max(threshold, majority, Math.floor((trustees - gone + threshold - 1) / 2) + 1);
}

/** The endorsements that count, which must be enough and of one list. It gives them with its hash. */
export async function checkEndorsements(
  committee: Committee,
  given: { endorsements: readonly Uint8Array[]; gone: readonly number[]; listHash?: Uint8Array },
  activity: Activity,
): Promise<{ listHash: Uint8Array; endorsements: Uint8Array[] }> {
  const { threshold, members } = committee;
  const { gone } = given;
  const messages = await committee.read(given.endorsements, 'endorsement', activity);
  // A trustee who has endorsed is not gone, whatever was stated.
  const absent = members.filter((member) => !messages.some(({ sender }) => sender === member));
  const missing = absent.filter(({ number }) => gone.includes(number)).length;
  const needed = endorsementsNeeded(threshold, members.length, missing);
  const listHash = given.listHash ?? messages[0]?.body;
  const dissent = messages.find(({ body }) => listHash && !sameBytes(body, listHash));
  if (dissent) {
    const fault = ' endorsed another list, so two were closed.';
    const hint = 'Do not decrypt until you know why.';
    throw new TrusteeError(dissent.sender.number, fault, { cheated: false, hint });
  }
  if (listHash && messages.length >= needed)
    return { listHash, endorsements: messages.map(({ bytes }) => bytes) };
  const others = absent.map(({ number }) => number).join(' or ');
  const canLower = endorsementsNeeded(threshold, members.length, absent.length) < needed;
  throw new BlindsumError(
    'WRONG_STATE',
    `It takes the endorsements of ${needed} trustees, but there are ${messages.length}.`,
    canLower
      ? phrase`Ask trustee ${others}. If you know at first hand that one is gone for good, state that with ${['gone']}.`
      : `Ask trustee ${others}.`,
  );
}

export const releaseBody = (
  gone: readonly number[],
  share: Uint8Array,
  endorsements: readonly Uint8Array[],
): Bytes => framed([Uint8Array.from(gone), share, ...endorsements]);

/** Checks a release's signature and endorsements. Its share is checked once the totals are known. */
export async function readRelease(
  { ceremony: { committee }, rules }: Opening,
  source: Uint8Array,
  activity: Activity,
): Promise<Release> {
  const isBare = rules.legacy && typeOf(source) === 'decryption share';
  const { sender, body, bytes } = await committee.readOne(
    source,
    isBare ? 'decryption share' : 'release',
    activity,
  );
  const trustee = sender.number;
  if (isBare) return { trustee, gone: [], listHash: undefined, share: bytes, bytes };
  const [stated, share, ...endorsements] = unframed(body, 2 + MAX_TRUSTEES) ?? [];
  const gone = Array.from(stated ?? []);
  const isInOrder = gone.every(
    (number, at) => number > (gone[at - 1] ?? 0) && number <= committee.members.length,
  );
  if (!share || !isInOrder || (share.length > 0 && senderOf(share) !== trustee))
    throw new TrusteeError(trustee, "'s release is malformed.", { cheated: true });
  // Its sender signed all that is in it, and so is to blame for any fault there.
  const blame = (fault: string, error: unknown): never => {
    if (!(error instanceof BlindsumError) || UNRELATED_CODES.includes(error.code)) throw error;
    throw new TrusteeError(trustee, `${fault}: ${error.problem}`, { cheated: true });
  };
  if (share.length > 0)
    await committee
      .readOne(share, 'decryption share', activity)
      .catch((error) => blame("'s release has a malformed share", error));
  const { listHash } = await checkEndorsements(committee, { endorsements, gone }, activity).catch(
    (error) => blame(' released its share without the endorsements for it', error),
  );
  return { trustee, gone, listHash, share, bytes };
}
