// Personal links, and the ways to hand them out.
import { button } from './actions.js';
import { element, isolated } from './dom.js';
import { copy, saveCsv } from './files.js';
import { badge, type Standing } from './steps.js';
import { counted } from './words.js';

const SHOWN_ROWS = 50;

export interface Invitation extends Partial<Standing> {
  name: string;
  email?: string | undefined;
  link: string;
  /** Shown after the name. Its owner can change it without drawing the list again. */
  mark?: HTMLElement;
  /** More buttons for this row. */
  controls?: HTMLElement[];
}

export interface Letter {
  subject: string;
  /** What the link is for. It goes above the link in an email. */
  text: string;
  /** The name of the spreadsheet with all the links. */
  file: string;
}

function mailLink({ name, email = '', link }: Invitation, { subject, text }: Letter): HTMLElement {
  const to = email.split('@').map(encodeURIComponent).join('@');
  const body = encodeURIComponent(`${name},\r\n\r\n${text}\r\n\r\n${link}\r\n`.toWellFormed());
  const href = `mailto:${to}?subject=${encodeURIComponent(subject.toWellFormed())}&body=${body}`;
  return element('a', { className: 'button small', href, ariaLabel: `Email ${name}` }, 'Email');
}

function rowOf(invitation: Invitation, letter: Letter): HTMLElement {
  const { name, link, state, tone, mark = '', controls = [] } = invitation;
  const copier = button('Copy link', () => copy(link, `the link for ${name}`), 'small');
  copier.ariaLabel = `Copy link for ${name}`;
  const row = element(
    'li',
    {},
    element('span', {}, isolated(name), ' ', state ? badge(state, tone) : mark),
    element('span', { className: 'actions' }, copier, mailLink(invitation, letter), ...controls),
  );
  row.dataset.link = link;
  return row;
}

/** A row for each person, and a spreadsheet of all. A long list is searched, not scrolled. */
export function invitationList(invitations: Invitation[], letter: Letter): HTMLElement {
  const rows = element('ul', { className: 'rows' });
  const rest = element('p', { className: 'hint', role: 'status' });
  const search = element('input', { type: 'search' });
  const draw = (): void => {
    const sought = search.value.trim().toLowerCase();
    const found = invitations.filter(({ name }) => name.toLowerCase().includes(sought));
    rows.replaceChildren(...found.slice(0, SHOWN_ROWS).map((one) => rowOf(one, letter)));
    const more = found.length - SHOWN_ROWS;
    rest.textContent = more > 0 ? `And ${counted(more, 'other')}. Search to find one.` : '';
    if (found.length === 0) rest.textContent = 'Nobody has that name.';
  };
  search.oninput = draw;
  draw();
  const table = invitations.map(({ name, email = '', link }) => [name, email, link]);
  const saver = button('Save all links as a spreadsheet', () =>
    saveCsv(letter.file, [['name', 'email', 'link'], ...table]),
  );
  return element(
    'div',
    {},
    invitations.length > SHOWN_ROWS ? element('label', {}, 'Find a name', search) : '',
    rows,
    rest,
    invitations.length > 1 ? element('p', { className: 'actions' }, saver) : '',
  );
}
