// What an organiser does on a board.
import { checkOrganiser, signSummary } from '../board/closing.js';
import { type Credential, readCredentialAt } from '../board/credential.js';
import { asText } from '../board/fields.js';
import { type BoardLink, type BoardState, openingAt, termsAt } from '../board/link.js';
import { pageNotices, signNotice } from '../board/notice.js';
import type { Terms } from '../board/terms.js';
import type { KeySource } from '../core/key-source.js';
import { fromText, toHex } from '../core/text.js';
import { Activity, CALL_OPTIONS, type CallOptions, type Cancellable } from '../runtime/activity.js';
import { checkOptions } from '../runtime/arguments.js';
import { BlindsumError, invalid } from '../runtime/errors.js';
import { applicationOf } from './applications.js';
import type { BoardHost } from './host.js';
import { fetchMembership } from './sender.js';

/**
 * Starts the board of an election's manifest or of an auction's or a survey's terms, and sends it
 * their roll. After a failure, the same call goes on where it left off.
 */
export async function publish(
  host: BoardHost,
  json: Terms,
  options: CallOptions = {},
): Promise<BoardLink> {
  checkOptions(options, CALL_OPTIONS);
  const { signal } = options;
  return Activity.run(options, async (activity) => {
    const terms = await (await applicationOf(json?.kind)).readTerms(json);
    if (terms.json.roll && !terms.roll)
      throw invalid(
        'These terms lack the members of their roll.',
        'Publish them as they were made.',
      );
    const link = await host.create(terms.json);
    if (link.id !== toHex(terms.id))
      throw new BlindsumError('INVALID_MESSAGE', 'The host made a board of other terms.');
    const { pages } = await link.state({ signal });
    for (const page of pageNotices(terms, pages)) {
      await link.post(page, { signal });
      activity.advance(1 / (terms.roll?.pages.size ?? 1));
    }
    return link;
  });
}

/** Closes the list, for good. Before the closing time, that takes terms which allow it. */
export async function closeBoard(
  link: BoardLink,
  organiser: Credential,
  options: Cancellable = {},
): Promise<BoardState> {
  checkOptions(options, ['signal']);
  const opening = await openingAt(link, applicationOf, options);
  checkOrganiser(opening.terms, organiser);
  await link.post(await signNotice(opening.terms, organiser, 'order', {}), options);
  const state = await link.state(options);
  if (state.stage !== 'stopped' || state.closing === null) return state;
  // The board has no key of its own.
  await link.post(await signSummary(opening, organiser, fromText(state.closing)), options);
  return link.state(options);
}

/** Ends a board with no result, at any time before a trustee has begun to decrypt. */
export async function cancelBoard(
  link: BoardLink,
  organiser: Credential,
  reason: string,
  options: Cancellable = {},
): Promise<void> {
  checkOptions(options, ['signal']);
  const fields = { reason: asText(reason, 'reason') };
  const terms = await termsAt(link, applicationOf, options);
  checkOrganiser(terms, organiser);
  await link.post(await signNotice(terms, organiser, 'cancellation', fields), options);
}

/**
 * Gives a member's place to a new public credential, while the board is open and the lost one has
 * sent nothing. The record shows it, and trustees see how many were replaced.
 */
export async function replaceCredential(
  link: BoardLink,
  organiser: Credential,
  { lost, credential }: { lost: KeySource; credential: KeySource },
  options: Cancellable = {},
): Promise<void> {
  checkOptions(options, ['signal']);
  const terms = await termsAt(link, applicationOf, options);
  checkOrganiser(terms, organiser);
  const old = readCredentialAt(terms.algebra, lost, ['lost']).text;
  const fresh = readCredentialAt(terms.algebra, credential, ['credential']).text;
  const number = (await fetchMembership(link, old, options))?.number ?? undefined;
  if (number === undefined)
    throw new BlindsumError('UNAUTHORIZED', 'The lost credential is not on the roll.');
  const fields = { number, old, credential: fresh };
  await link.post(await signNotice(terms, organiser, 'replacement', fields), options);
}
