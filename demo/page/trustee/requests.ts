// Shows a trustee what they are about to sign, and waits for their approval.
import type { Approval, DealApproval, EndorseApproval, Objection } from 'blindsum/board';
import { onPress } from '../shared/actions.js';
import { byId, type Content, element, factList, isolated, showView } from '../shared/dom.js';
import { FieldError } from '../shared/failure.js';
import { termsInFull } from '../shared/terms.js';
import { counted, listed, moment } from '../shared/words.js';
import { dutyOf } from './duty.js';
import type { Kind } from './kinds.js';

const note = (tone: string, ...content: Content[]): HTMLElement =>
  element('p', { className: `note ${tone}` }, ...content);

async function termsOf({ terms, members }: Approval, kind: Kind): Promise<HTMLElement> {
  return termsInFull(terms, await kind.facts(terms), members, kind.sender);
}

async function showTerms(request: DealApproval, kind: Kind): Promise<void> {
  byId('terms-facts').replaceChildren(
    await termsOf(request, kind),
    note('', `Every ${kind.sender} is told: “${request.disclosures.join(' ')}”`),
  );
}

function complaintOf({ name, number, text }: Objection, { sender }: Kind): HTMLElement {
  const who = name ?? (number === null ? `a ${sender}` : `${sender} ${number + 1}`);
  const words = element('span', { className: 'prose' }, isolated(text));
  return note('warn', element('strong', {}, 'Complaint from ', isolated(who), ': '), words);
}

async function showList(request: EndorseApproval, kind: Kind): Promise<void> {
  const { members, counted: count, replaced, voided, replacedMembers, objections } = request;
  const { closedAt, windowEndsAt, isRestored } = request;
  const invited = members ? `, from ${counted(members.length, kind.sender)} invited` : '';
  const isWaiting = Date.parse(windowEndsAt) > Date.now();
  const more = isWaiting ? `. More may come until ${moment(windowEndsAt)}` : '';
  const names = replacedMembers.map((at) => members?.[at]?.name ?? `${kind.sender} ${at + 1}`);
  const orNone = (number: number): string => (number > 0 ? number.toLocaleString('en') : 'None');
  byId('list-facts').replaceChildren(
    element('p', {}, `This browser has checked every ${kind.entry} on the closed list.`),
    factList([
      ['Turnout', `${counted(count, kind.entry)}${invited}`],
      ['Closed', closedAt ? moment(closedAt) : 'At a time that is not recorded'],
      ['Replaced by later ones', orNone(replaced)],
      ['Left out for a false proof', orNone(voided)],
      [
        'Links that were replaced',
        names.length > 0 ? `${listed(names)}. Ask them whether they wanted that.` : 'None',
      ],
      ['Complaints', `${orNone(objections.length)}${more}`],
    ]),
    ...objections.map((objection) => complaintOf(objection, kind)),
    isRestored
      ? note(
          'warn',
          'This key came from a backup. If you approved a list on another device, approve only the very same one.',
        )
      : '',
    element(
      'details',
      {},
      element('summary', {}, 'The terms, once more'),
      await termsOf(request, kind),
    ),
  );
}

/** Resolves when the owner approves. Not approving takes no button: nothing is signed meanwhile. */
export async function ask(request: Approval, kind: Kind, signal: AbortSignal): Promise<true> {
  const view = request.step === 'deal' ? 'terms' : 'list';
  await (request.step === 'deal' ? showTerms(request, kind) : showList(request, kind));
  if (!signal.aborted) showView(view);
  return new Promise((resolve) => {
    if (signal.aborted) return;
    onPress(byId(`approve-${view}`), async () => {
      const passphrase = byId('first-backup').querySelector('input') as HTMLElement;
      if (view === 'terms' && !(await dutyOf(request.id))?.hasBackup)
        throw new FieldError(passphrase, 'Save your backup first.');
      resolve(true);
    });
  });
}
