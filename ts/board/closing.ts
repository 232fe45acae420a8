// The statement that makes a list final. The organiser signs it, or else the board does: once the
// closing time has come, or on the organiser's order, which the statement then holds.
import { sameBytes } from '../core/bytes.js';
import { asBytes, type Bytes } from '../runtime/arguments.js';
import { BlindsumError } from '../runtime/errors.js';
import type { CheckedTerms, Closing } from './application.js';
import { Credential } from './credential.js';
import type { ListSize } from './list.js';
import { checkSigner, isSignedBy, readNotice, withSignature } from './notice.js';
import type { Opening } from './opening.js';
import { deadlineOf } from './terms.js';

/** Parses a closing message or a summary. */
export function readClosing({ terms, rules }: Opening, bytes: Uint8Array): Closing {
  asBytes(bytes, 'A closing message', 'INVALID_MESSAGE');
  if (rules.legacy) return rules.legacy.readClosing(bytes);
  const notice = readNotice(terms, bytes, 'closing');
  return { ...notice, summary: notice.unsigned };
}

export function checkOrganiser(terms: CheckedTerms, organiser: Credential): void {
  if (sameBytes(Credential.pointOf(organiser), terms.organiserPoint)) return;
  const { event } = terms.application.words;
  const problem = `Only the credential of the ${event}'s organiser can do that.`;
  throw new BlindsumError('UNAUTHORIZED', problem, 'Use the one that its terms name.');
}

export function signSummary(
  opening: Opening,
  signer: Credential,
  summary: Uint8Array,
): Promise<Bytes> {
  const closing = readClosing(opening, summary);
  return withSignature(closing.summary, closing.digest, signer);
}

export async function checkOrder(terms: CheckedTerms, order: Uint8Array): Promise<void> {
  const notice = readNotice(terms, order, 'order');
  await checkSigner(terms.algebra, notice, terms.organiserPoint, 'the organiser');
}

type Senders = Pick<ListSize, 'count' | 'standIns'>;

/**
 * Why so few entries may not be opened, if they are too few. The organiser could have sent those of
 * replaced credentials itself, so they hide nothing. Only so that a lost credential does not
 * strand a small roll, they help where all of it has sent and they are fewer than half.
 */
export function shortfallOf(terms: CheckedTerms, { count, standIns }: Senders): string | undefined {
  const isExcused = count === terms.json.roll?.size && 2 * standIns < count;
  const cover = isExcused ? count : Math.max(count - standIns, 0);
  if (cover >= terms.minCount) return undefined;
  const { entry } = terms.application.words;
  const apart = cover < count ? ', apart from those of replaced credentials' : '';
  return `It takes ${terms.minCount} ${entry}s to keep each of them secret, and there are ${cover}${apart}.`;
}

/** Throws unless a list of so many senders may close at this time. */
export function checkMayClose(terms: CheckedTerms, senders: Senders, time: number): void {
  const { json, mayCloseEarly, replace, application } = terms;
  const shortfall = shortfallOf(terms, senders);
  if (shortfall) throw new BlindsumError('WRONG_STATE', shortfall, 'Wait for more, or cancel.');
  const isComplete = senders.count === json.roll?.size && !replace;
  if (json.closesAt === null || time >= deadlineOf(json) || mayCloseEarly || isComplete) return;
  const { event, sender } = application.words;
  const problem = `The ${event}'s terms give its ${sender}s until ${json.closesAt}.`;
  throw new BlindsumError('WRONG_STATE', problem, 'Wait until then, or cancel.');
}

/** Throws unless someone who may close the list has signed this. */
export async function checkClosing(terms: CheckedTerms, closing: Closing): Promise<void> {
  const { algebra, organiserPoint, boardPoint, json } = terms;
  if (!(await isSignedBy(algebra, closing, organiserPoint))) {
    if (!(await isSignedBy(algebra, closing, boardPoint))) {
      const problem =
        "The closing message does not match the organiser's signature, or the board's.";
      throw new BlindsumError('INVALID_MESSAGE', problem);
    }
    if (closing.order.length > 0) await checkOrder(terms, closing.order);
    else if (closing.time < deadlineOf(json)) {
      const problem = "The board closed the list early, without the organiser's order.";
      throw new BlindsumError('INVALID_MESSAGE', problem);
    }
  }
  checkMayClose(terms, { count: closing.count, standIns: 0 }, closing.time);
}
