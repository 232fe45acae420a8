// `trustee`: follows the board of an election or an auction, and asks its owner before it signs.
import type { CheckedTerms } from '../../../board/application.js';
import { termsAt } from '../../../board/link.js';
import type {
  Approval,
  DealApproval,
  EndorseApproval,
  FollowStatus,
} from '../../../board/trustee/options.js';
import { applicationOf } from '../../../parties/applications.js';
import { follow } from '../../../parties/trustee.js';
import { invalid } from '../../../runtime/errors.js';
import type { TrusteeStore } from '../../../threshold/store.js';
import { checkWritable } from '../../files.js';
import { folderStore } from '../../folder-store.js';
import { printLines } from '../output.js';
import { signal } from '../terminal.js';
import { type NamedBoard, type NetworkOptions, withBoard } from './board.js';
import { readCredential } from './files.js';
import { choose } from './prompts.js';
import { readReceipts } from './receipts.js';
import { describeTurnout } from './records.js';
import { describeMember } from './roll.js';
import { describeDisclosures, describeTerms, goneAmong, trusteeLabel } from './terms.js';
import { asVisibleJson, asVisibleText } from './text.js';
import { existingStore, type StateOptions, saveBackup } from './trustee-folder.js';

interface Options extends StateOptions, NetworkOptions {
  invitation?: string;
  backup?: string;
  receipt?: string[];
  gone?: string[];
  untilOpen?: boolean;
  yes?: boolean;
  patience?: number;
}

/** A longer roll would push the terms off the screen. */
const MEMBERS_SHOWN = 50;

async function describeDeal({ terms, members, disclosures }: DealApproval): Promise<string[]> {
  const roll = members ?? [];
  const unseen = roll.length - MEMBERS_SHOWN;
  return [
    ...(await describeTerms(terms)),
    ...roll.slice(0, MEMBERS_SHOWN).map((one, at) => `roll ${at + 1}: ${describeMember(one)}`),
    ...(unseen > 0 ? [`roll: ${unseen} more, which "status --roll" lists`] : []),
    ...describeDisclosures(disclosures),
  ];
}

function describeList(request: EndorseApproval, { application }: CheckedTerms): string[] {
  const { terms, counted, members, closedAt, windowEndsAt, isRestored } = request;
  const { entry, sender } = application.words;
  const isWaiting = Date.parse(windowEndsAt) > Date.now();
  return [
    `title: ${asVisibleJson(terms.title)}`,
    `fingerprint: ${request.keyId}`,
    `${entry}s: ${counted}${members ? ` of ${members.length} ${sender}s` : ''}`,
    ...(closedAt ? [`closed: ${closedAt}`] : []),
    ...describeTurnout(request, members),
    ...(isWaiting ? [`open for complaints until: ${windowEndsAt}`] : []),
    ...(isRestored
      ? ['note: This key is from a backup. Go on only if its first copy endorsed no other list.']
      : []),
  ];
}

/** Each step has a word of its own, so that no answer that was typed ahead approves the next. */
const QUESTIONS = {
  deal: 'Type "deal" to help make the key for these terms, or "stop":',
  endorse: 'Type "endorse" to open this list and never any other, or "stop":',
};

async function approve(
  request: Approval,
  terms: CheckedTerms,
  store: TrusteeStore,
  options: Options,
): Promise<boolean> {
  const { step, id, trustee } = request;
  // The one key of a trustee of version 1 serves several elections, and has no backup of its own.
  const needsBackup = step === 'deal' && terms.json.version !== 1;
  const backup = options.backup ?? `trustee-${trustee}-${id.slice(0, 8)}.backup`;
  if (needsBackup) await checkWritable(backup, {});
  const lines = step === 'deal' ? await describeDeal(request) : describeList(request, terms);
  const heading = [`board: ${id}`, `you are: ${trusteeLabel(terms.json, trustee)}`];
  console.error(['', ...heading, ...lines, ''].join('\n'));

  const needsThought = step === 'endorse' && (request.objections.length > 0 || request.isRestored);
  const answer =
    options.yes && !needsThought ? step : await choose(QUESTIONS[step], [step, 'stop']);
  if (answer === undefined) {
    const otherwise = needsThought ? '--yes does not cover this list' : 'or else pass --yes';
    throw invalid('Nothing was signed.', `Answer "${step}" on standard input; ${otherwise}.`);
  }
  if (answer === 'stop') return false;
  if (needsBackup) await saveBackup(store, id, backup);
  return true;
}

/** Prints each status once, and the key's fingerprint as soon as this trustee has checked it. */
function statusPrinter(): (status: FollowStatus) => void {
  let last = '';
  let isAnnounced = false;
  return ({ step, message, keyId }) => {
    const hint = step === 'awaiting-endorsements' ? ' If one is gone for good, see --gone.' : '';
    if (message !== last) console.error(asVisibleText(message) + hint);
    last = message;
    if (!keyId || isAnnounced) return;
    isAnnounced = true;
    console.error('Announce this yourself, apart from the server. It shows that the key is yours:');
    console.log(`fingerprint: ${keyId}`);
  };
}

async function invitationOf(
  { secret }: NamedBoard,
  path?: string,
): Promise<Uint8Array | undefined> {
  if (path === undefined) return secret;
  const credential = await readCredential(path);
  const bytes = credential.toBytes();
  credential.dispose();
  return bytes;
}

export function trustee(argument: string, options: Options): Promise<void> {
  return withBoard(argument, options, async (board) => {
    const { link } = board;
    const isInvited = (options.invitation ?? board.secret) !== undefined;
    const store = isInvited ? folderStore(options.state) : await existingStore(options.state);
    const terms = await termsAt(link, applicationOf, { signal });
    const gone = goneAmong(terms.json, options.gone);
    const receipts = await readReceipts(options.receipt, terms);
    const invitation = await invitationOf(board, options.invitation);
    const { untilOpen, patience } = options;
    const { stage, cancellation } = await follow(link, {
      ...{ store, invitation, receipts, gone, untilOpen, patience, signal },
      approve: (request) => approve(request, terms, store, options),
      onStatus: statusPrinter(),
    }).finally(() => invitation?.fill(0));
    if (cancellation !== null) console.error(`It was cancelled: ${asVisibleJson(cancellation)}`);
    if (stage === 'finished') console.error('"verify" prints the result. Then "retire" the key.');
    await printLines(`stage: ${stage}`);
  });
}
