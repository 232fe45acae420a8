// What a board shows of its index.
import { toText } from '../core/text.js';
import type { Archive } from './archive.js';
import { cancellationOf, KEYS, type Ledger } from './ledger.js';
import type { BoardState, Membership, OpeningJson, TrusteeState } from './link.js';
import { type Standing, senderKey } from './list.js';
import type { StoredResult } from './record/write.js';
import { PAGE_SIZE, pathOfMember, type RollPage } from './roll.js';

export async function stateOf(archive: Archive, ledger: Ledger): Promise<BoardState> {
  const { head, terms, now, stage } = ledger;
  const { steps, stop, run } = head;
  const endorsements = steps.endorsement.length > 0 ? await archive.texts('endorsement') : [];
  const [stored] = await archive.notes<StoredResult>(head.isFinished ? [KEYS.result] : []);
  const trustees = terms.seats.map(({ identity }, at): TrusteeState => {
    const offer = head.offers.find(({ trustee }) => trustee === at + 1);
    return {
      hasJoined: identity !== undefined || steps.join.includes(at + 1),
      hasDealt: steps.deal.includes(at + 1),
      hasConfirmed: steps.confirmation.includes(at + 1),
      endorsement: endorsements[at] ?? null,
      hasReleased: steps.release.includes(at + 1),
      offer: offer?.text ?? null,
      isOffering: offer?.isWaiting ?? false,
      accuses: offer?.cheats ?? [],
    };
  });
  return {
    length: head.length,
    stage,
    pages: head.pages,
    count: head.list.count,
    replacedCredentials: head.list.replacements,
    trustees,
    closing: stop?.text ?? null,
    closedAt: stop?.time ? new Date(stop.time).toISOString() : null,
    complaints: head.complaints,
    faults: head.faults,
    cancellation: cancellationOf(terms, head, now) ?? null,
    run: run && !stored ? { id: run.id, acting: run.acting, offers: run.offers } : null,
    result: stored?.result ?? null,
  };
}

export async function openingJsonOf(archive: Archive): Promise<OpeningJson> {
  const { head } = await archive.ledger();
  return {
    terms: archive.terms.json,
    id: head.key?.id ?? null,
    joins: (await archive.messages('join')).map(toText),
    deals: (await archive.messages('deal')).map(toText),
    confirmations: (await archive.messages('confirmation')).map(toText),
  };
}

export async function membershipOf(
  archive: Archive,
  point: Uint8Array,
): Promise<Membership | undefined> {
  const { json, algebra } = archive.terms;
  const [standing] = await archive.notes<Standing>([senderKey(point)]);
  if (!standing && json.roll) return undefined;
  const { number = null, last, replacement = null, isRevoked = false } = standing ?? {};
  const rest = {
    replacement,
    isRevoked,
    code: last?.code ?? null,
    nextSequence: last ? last.sequence + 1 : 0,
  };
  if (number === null) return { number, member: null, path: [], ...rest };
  const page = (await archive.page(Math.floor(number / PAGE_SIZE))) as RollPage;
  const member = page.members[number % PAGE_SIZE] ?? null;
  return { number, member, path: pathOfMember(algebra, page, number), ...rest };
}
