// How a board takes each type of notice.
import { sameBytes, startsWith } from '../core/bytes.js';
import { fromText, toHex, toText } from '../core/text.js';
import { findInvalidPoint } from '../proofs/sigma/verifier.js';
import { BlindsumError } from '../runtime/errors.js';
import { checkClosing, readClosing } from './closing.js';
import { MAX_OBJECTIONS, notASender, readComplaint } from './complaint.js';
import { pointOfListed } from './credential.js';
import { asText } from './fields.js';
import { KEYS } from './ledger.js';
import { codeKey, readReplacement, senderFrom, senderKey } from './list.js';
import { checkSigner, jsonIn, type NoticeType, readNotice } from './notice.js';
import { identitiesOf, invitationUsed, readJoin } from './opening.js';
import { brokenPromise } from './receipt.js';
import { type Handler, hasDone, isUnseen, markDone, type Posting, startRunIfDue } from './relay.js';
import { checkPage, PAGE_SIZE, type RollPage } from './roll.js';
import { checkIdentities } from './terms.js';

const refusal = (problem: string, hint?: string): BlindsumError =>
  new BlindsumError('INVALID_MESSAGE', problem, hint);

const takePage: Handler = async ({ ledger, bytes, activity }) => {
  const { terms, head } = ledger;
  const notice = readNotice(terms, bytes, 'page');
  const given = jsonIn(notice) as RollPage;
  if (!terms.json.roll) throw refusal('The terms name no roll.');
  checkPage(terms.algebra, terms.json.roll, given);
  const { page, members } = given;
  if (page < head.pages) return false;
  ledger.checkStage(['roll'], 'pages');
  if (page > head.pages) throw refusal(`Page ${head.pages} of the roll comes next.`);
  const points = members.map(({ credential }) => pointOfListed(credential));
  if ((await findInvalidPoint(terms.algebra, points, activity)) >= 0)
    throw refusal('The roll has a credential that is not a valid one.');
  const keys = points.map(senderKey);
  await ledger.load(keys);
  for (const [at, member] of members.entries()) {
    if (ledger.get(keys[at] as string)) throw refusal('The roll has a credential twice.');
    ledger.set(keys[at] as string, senderFrom(member, page * PAGE_SIZE + at));
  }
  ledger.set(KEYS.page(head.pages++), head.length);
  return true;
};

const takeJoin: Handler = async (posting) => {
  const { archive, ledger, bytes } = posting;
  const { terms } = ledger;
  const { trustee, identity } = await readJoin(terms, bytes);
  const identities = await identitiesOf(terms, await archive.messages('join'));
  if (hasDone(ledger, 'join', trustee)) {
    if (sameBytes(identities[trustee - 1] as Uint8Array, identity)) return false;
    throw invitationUsed();
  }
  ledger.checkStage(['roll', 'key'], 'new trustees');
  await checkIdentities(terms.algebra, identities.with(trustee - 1, identity));
  return markDone(posting, 'join', trustee);
};

const takeReplacement: Handler = async ({ ledger, bytes }) => {
  const replacement = await readReplacement(ledger.terms, bytes);
  const code = toHex(replacement.digest);
  await ledger.load([codeKey(code), ...replacement.points.map(senderKey)]);
  if (ledger.list.placementOf(code)) return false;
  ledger.checkStage(['open'], 'new credentials');
  ledger.list.replace(replacement, ledger.head.length);
  ledger.addLeaf(replacement.digest);
  return true;
};

const takeCancellation: Handler = async ({ ledger, bytes }) => {
  const { terms, head } = ledger;
  const notice = readNotice(terms, bytes, 'cancellation');
  await checkSigner(terms.algebra, notice, terms.organiserPoint, 'the organiser');
  if (ledger.stage === 'cancelled') return false;
  if (head.steps.release.length > 0) {
    const problem = `The ${terms.application.words.event} cannot be cancelled: its trustees have begun to decrypt.`;
    throw new BlindsumError('WRONG_STATE', problem);
  }
  head.cancellation = asText(notice.reason, 'reason');
  return true;
};

/** Takes the signature on the summary of the list that the board has stopped. */
export const takeClosing: Handler = async ({ archive, ledger, bytes }) => {
  const { head, terms } = ledger;
  const closing = readClosing(await archive.opening(), bytes);
  if (!head.stop) {
    const problem = `The ${terms.application.words.event} is still open.`;
    throw new BlindsumError('WRONG_STATE', problem, 'Stop it, and sign what that gives.');
  }
  await checkClosing(terms, closing);
  if (!startsWith(fromText(head.stop.text), closing.summary))
    throw refusal('The closing message is for another list than this.');
  if (head.stop.isSigned) return false;
  ledger.checkStage(['stopped'], 'closing message');
  head.stop = { ...head.stop, text: toText(bytes), isSigned: true };
  return true;
};

const takeComplaint: Handler = async ({ archive, ledger, bytes }) => {
  const { head, terms } = ledger;
  const complaint = await readComplaint(terms, bytes);
  if (complaint.type === 'receipt') {
    ledger.checkStage(['closed', 'finished'], 'complaints');
    const { code, position, root } = complaint;
    await ledger.load([codeKey(toHex(code))]);
    const isInPlace = ledger.list.placementOf(toHex(code))?.position === position;
    const [own] = isInPlace ? await archive.roots([[0, position + 1]]) : [];
    if (own && sameBytes(own, root)) throw refusal('The closed list bears this receipt out.');
    // One piece of evidence settles the matter.
    if (!(await isUnseen(ledger, new Uint8Array()))) return false;
    head.faults.push({ trustee: null, reason: brokenPromise(terms, complaint).problem });
  } else {
    await ledger.load([senderKey(complaint.point)]);
    if (!ledger.get(senderKey(complaint.point))) throw notASender(terms);
    if (!(await isUnseen(ledger, complaint.digest))) return false;
    ledger.checkStage(['closed'], 'complaints');
    if (head.complaints >= MAX_OBJECTIONS || !(await isUnseen(ledger, complaint.point))) {
      const problem = `A board takes one complaint from each ${terms.application.words.sender}, and ${MAX_OBJECTIONS} in all.`;
      throw new BlindsumError('LIMIT_EXCEEDED', problem, 'Tell the trustees yourself.');
    }
  }
  ledger.set(KEYS.complaint(head.complaints++), toText(bytes));
  return true;
};

/** The notices that anyone may post. An order to close is not stored on its own. */
export const PUBLIC_NOTICES: Partial<Record<NoticeType, Handler>> = {
  page: takePage,
  join: takeJoin,
  replacement: takeReplacement,
  cancellation: takeCancellation,
  closing: takeClosing,
  receipt: takeComplaint,
  objection: takeComplaint,
};

/** Stops the list with a summary that the board itself has written. */
export const takeSummary = async ({
  archive,
  ledger,
  bytes,
}: Omit<Posting, 'activity'>): Promise<boolean> => {
  const { head } = ledger;
  const { time } = readClosing(await archive.opening(), bytes);
  if (head.stop) return false;
  head.stop = { text: toText(bytes), isSigned: false, time, to: head.length };
  return true;
};

/** The notices that only the board itself writes. */
export const OWN_NOTICES: Partial<Record<NoticeType, Handler>> = {
  terms: async ({ ledger }) => ledger.head.length === 0,
  async fault({ archive, ledger: { head, terms }, bytes }) {
    const notice = readNotice(terms, bytes, 'fault');
    const trustee = notice.trustee || null;
    if (head.faults.some((fault) => fault.trustee === trustee)) return false;
    head.faults.push({ trustee, reason: notice.reason });
    if (head.run?.acting.includes(notice.trustee)) delete head.run;
    await startRunIfDue(archive, head);
    return true;
  },
  async result({ ledger, bytes }) {
    if (ledger.stage !== 'closed') return false;
    ledger.set(KEYS.result, jsonIn(readNotice(ledger.terms, bytes, 'result')));
    ledger.head.isFinished = true;
    return true;
  },
};
