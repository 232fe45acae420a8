// How a board takes its trustees' messages. It checks who signed each and whether it is due, so that
// nobody can fill its log. Trustees rely on none of that: they check everything again.
import { sameBytes } from '../core/bytes.js';
import { SHA256_BYTES, sha256 } from '../core/sha256.js';
import { fromText, toHex, toText } from '../core/text.js';
import type { Activity } from '../runtime/activity.js';
import { BlindsumError } from '../runtime/errors.js';
import { transcriptOf } from '../threshold/ceremony.js';
import { typeOf } from '../threshold/committee.js';
import { sharing } from '../threshold/elgamal/deal.js';
import { judgeComplaint } from '../threshold/elgamal/key.js';
import { TrusteeError } from '../threshold/errors.js';
import { readPart } from '../threshold/joint/parts.js';
import type { MessageType } from '../threshold/message-types.js';
import type { Archive } from './archive.js';
import { type Head, type HeldOffer, KEYS, type Ledger, type Step } from './ledger.js';
import { readRelease } from './release.js';
import { readOffer, runIdOf } from './turns.js';

/** The most offers of one trustee, and its most parts in one run, which hold 8 GB. */
const MAX_OFFERS = 1000;
const MAX_PARTS = 2 ** 14;
const MAX_SEARCH_STEPS = 100_000;

/** One message on its way into a board's log. */
export interface Posting {
  archive: Archive;
  ledger: Ledger;
  bytes: Uint8Array;
  activity: Activity;
}

/** Updates the index for a message, and says whether it is new and belongs in the log. */
export type Handler = (posting: Posting) => Promise<boolean>;

export const hasDone = ({ head }: Ledger, step: Step, trustee: number): boolean =>
  head.steps[step].includes(trustee);

export function markDone({ ledger, bytes }: Posting, step: Step, trustee: number): true {
  ledger.head.steps[step].push(trustee);
  ledger.set(KEYS.step(step, trustee), toText(bytes));
  return true;
}

/** Whether a message is new. It is then marked as seen. */
export async function isUnseen(ledger: Ledger, content: Uint8Array): Promise<boolean> {
  const key = KEYS.seen(sha256(ledger.terms.algebra.engine, content));
  await ledger.load([key]);
  if (ledger.get(key)) return false;
  ledger.set(key, true);
  return true;
}

const takeDeal: Handler = async (posting) => {
  const { archive, ledger, bytes, activity } = posting;
  const plan = await archive.plan();
  const deal = await plan.committee.readOne(bytes, 'deal', activity);
  const { number } = deal.sender;
  if (hasDone(ledger, 'deal', number)) {
    if ((await archive.texts('deal'))[number - 1] === toText(bytes)) return false;
    const hint = 'The first one stands.';
    throw new TrusteeError(number, ' has dealt already.', {
      cheated: false,
      code: 'WRONG_STATE',
      hint,
    });
  }
  ledger.checkStage(['key'], 'deals');
  await sharing.readDeals(plan, [deal], activity);
  return markDone(posting, 'deal', number);
};

const takeConfirmation: Handler = async (posting) => {
  const { archive, ledger, bytes, activity } = posting;
  const plan = await archive.plan();
  const { sender, body } = await plan.committee.readOne(bytes, 'confirmation', activity);
  if (hasDone(ledger, 'confirmation', sender.number)) return false;
  ledger.checkStage(['key'], 'confirmations');
  const deals = await plan.committee.readFromAll(await archive.messages('deal'), 'deal', activity);
  if (!sameBytes(body, transcriptOf(plan, deals)))
    throw new TrusteeError(sender.number, " confirmed other deals than the board's.", {
      cheated: false,
    });
  if (ledger.head.steps.confirmation.length + 1 === deals.length) {
    const { id } = await archive.openingWith([bytes]);
    ledger.head.key = { id: toHex(id), from: ledger.head.length + 1 };
  }
  return markDone(posting, 'confirmation', sender.number);
};

/** A complaint about a deal shows that one of two trustees cheated, so no key can be made. */
const takeDealComplaint: Handler = async ({ archive, ledger, bytes }) => {
  const { setup } = (await archive.plan()).committee;
  const trustee = await judgeComplaint(setup, await archive.messages('deal'), bytes);
  if (ledger.stage === 'cancelled') return false;
  ledger.checkStage(['key'], 'complaints about deals');
  const reason = `Trustee ${trustee} cheated while the key was being made.`;
  ledger.head.faults.push({ trustee, reason });
  ledger.head.cancellation = `${reason} Start again without them.`;
  return true;
};

const takeEndorsement: Handler = async (posting) => {
  const { archive, ledger, bytes, activity } = posting;
  const { committee } = (await archive.opening()).ceremony;
  const { sender, body } = await committee.readOne(bytes, 'endorsement', activity);
  if (hasDone(ledger, 'endorsement', sender.number) || ledger.stage === 'finished') return false;
  ledger.checkStage(['closed'], 'endorsements');
  if (body.length !== SHA256_BYTES)
    throw new TrusteeError(sender.number, "'s endorsement is malformed.", { cheated: true });
  return markDone(posting, 'endorsement', sender.number);
};

const takeRelease: Handler = async (posting) => {
  const { archive, ledger, bytes, activity } = posting;
  const { trustee } = await readRelease(await archive.opening(), bytes, activity);
  if (hasDone(ledger, 'release', trustee) || ledger.stage === 'finished') return false;
  ledger.checkStage(['closed'], 'decryption shares');
  return markDone(posting, 'release', trustee);
};

const excludes = ({ cheats, silent }: HeldOffer, { trustee }: HeldOffer): boolean =>
  cheats.includes(trustee) || silent.includes(trustee);

/** The oldest offers of a quorum in which nobody excludes another. */
function quorumAmong(offers: readonly HeldOffer[], threshold: number): HeldOffer[] | undefined {
  let steps = 0;
  const extend = (chosen: HeldOffer[], rest: readonly HeldOffer[]): HeldOffer[] | undefined => {
    if (chosen.length === threshold) return chosen;
    for (const [at, offer] of rest.entries()) {
      if (chosen.length + rest.length - at < threshold || ++steps > MAX_SEARCH_STEPS) break;
      const willing = rest.slice(at + 1).filter((o) => !excludes(o, offer) && !excludes(offer, o));
      const quorum = extend([...chosen, offer], willing);
      if (quorum) return quorum;
    }
    return undefined;
  };
  return extend([], offers);
}

/** Starts a run, if none is under way and a quorum is waiting. */
export async function startRunIfDue(archive: Archive, head: Head): Promise<void> {
  if (head.run) return;
  const { committee } = (await archive.opening()).ceremony;
  const waiting = head.offers.filter(
    ({ isWaiting, trustee }) => isWaiting && !head.faults.some((one) => one.trustee === trustee),
  );
  const quorum = quorumAmong(waiting, committee.threshold)?.sort((a, b) => a.trustee - b.trustee);
  if (!quorum) return;
  for (const offer of quorum) offer.isWaiting = false;
  const offers = quorum.map(({ text }) => text);
  const id = toHex(runIdOf(committee, offers.map(fromText)));
  const acting = quorum.map(({ trustee }) => trustee);
  head.run = { id, acting, offers, parts: acting.map(() => 0), ends: 0 };
}

const takeOffer: Handler = async ({ archive, ledger, bytes, activity }) => {
  const { head, terms } = ledger;
  const opening = await archive.opening();
  const offer = await readOffer(opening.ceremony.committee, bytes, activity);
  const { trustee, cheats, silent } = offer;
  if (ledger.stage === 'finished' || !(await isUnseen(ledger, bytes))) return false;
  ledger.checkStage(terms.hasRun ? ['closed'] : [], 'offers');
  const text = (await archive.texts('release'))[trustee - 1];
  const release = text && (await readRelease(opening, fromText(text), activity));
  if (!release || !sameBytes(release.listHash as Uint8Array, offer.listHash))
    throw new TrusteeError(trustee, ' has signed no release for this list.', {
      cheated: false,
      code: 'WRONG_STATE',
    });
  const last = head.offers.find((one) => one.trustee === trustee);
  // An offer that follows a run which another ended is free, or cheats could use up everyone's.
  const isFree = last && !last.isWaiting && !head.run?.acting.includes(trustee);
  const made = (last?.made ?? 0) + (isFree ? 0 : 1);
  if (made > MAX_OFFERS)
    throw new BlindsumError('LIMIT_EXCEEDED', `A trustee may make ${MAX_OFFERS} offers at most.`);
  head.offers = head.offers.filter((one) => one.trustee !== trustee);
  head.offers.push({ trustee, text: toText(bytes), cheats, silent, made, isWaiting: true });
  if (head.run?.acting.includes(trustee)) delete head.run;
  await startRunIfDue(archive, head);
  return true;
};

const runIsOver = (): BlindsumError =>
  new BlindsumError('WRONG_STATE', 'This run is over.', 'Make a new offer.');

const takeTurn: Handler = async ({ archive, ledger, bytes, activity }) => {
  const { committee } = (await archive.opening()).ceremony;
  const part = await readPart(committee, bytes, activity);
  const { run } = ledger.head;
  const seat = run?.acting.indexOf(part.trustee) ?? -1;
  if (!run || run.id !== toHex(part.run) || seat < 0) throw runIsOver();
  const sent = run.parts[seat] as number;
  if (part.number < sent) return false;
  ledger.checkStage(['closed'], 'turns');
  if (part.number > sent || sent === MAX_PARTS)
    throw new TrusteeError(part.trustee, ` must send part ${sent} next, of ${MAX_PARTS} at most.`, {
      cheated: false,
    });
  run.parts[seat] = sent + 1;
  ledger.set(KEYS.part(run.id, part.trustee, sent), ledger.head.length);
  return true;
};

const takeEndOfRun: Handler = async ({ archive, ledger, bytes, activity }) => {
  const { committee } = (await archive.opening()).ceremony;
  const { sender, body } = await committee.readOne(bytes, 'end of run', activity);
  const { run } = ledger.head;
  if (ledger.stage === 'finished') return false;
  if (run?.id !== toHex(body) || !run.acting.includes(sender.number)) throw runIsOver();
  run.ends++;
  return isUnseen(ledger, Uint8Array.of(sender.number, ...body));
};

const HANDLERS: Record<MessageType, Handler> = {
  deal: takeDeal,
  confirmation: takeConfirmation,
  complaint: takeDealComplaint,
  'decryption share': takeRelease,
  endorsement: takeEndorsement,
  release: takeRelease,
  offer: takeOffer,
  turn: takeTurn,
  'end of run': takeEndOfRun,
};

export const takeTrusteeMessage: Handler = (posting) => {
  const type = typeOf(posting.bytes);
  if (type) return HANDLERS[type](posting);
  throw new BlindsumError('INVALID_MESSAGE', "The trustee's message is of no known type.");
};
