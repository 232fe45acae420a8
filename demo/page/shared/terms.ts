// The terms of a board and its roll, in full, for whoever is about to fix them or sign them.
import type { Member, Terms } from 'blindsum/board';
import { button } from './actions.js';
import { type Content, element, factList, isolated } from './dom.js';
import { fileName, saveCsv } from './files.js';
import { counted, listed, moment } from './words.js';

export type Fact = [term: string, value: Content];
type Listed = Omit<Member, 'credential'>;

const OPEN_ROWS = 20;
const SHOWN_ROWS = 1000;

function duration(seconds: number): string {
  if (seconds % 86_400 === 0) return counted(seconds / 86_400, 'day');
  if (seconds % 3600 === 0) return counted(seconds / 3600, 'hour');
  return seconds % 60 === 0 ? counted(seconds / 60, 'minute') : counted(seconds, 'second');
}

function rollOf(title: string, members: readonly Listed[], noun: string): HTMLElement {
  const nameOf = ({ name }: Listed, at: number): string => name ?? `Unnamed ${noun} ${at + 1}`;
  const hasWeights = members.some(({ weight }) => weight !== 1);
  const rows = members.slice(0, SHOWN_ROWS).map((member, at) => {
    const weight = hasWeights ? ` · ${counted(member.weight, 'vote')}` : '';
    const budget = member.budget ? ` · ${counted(member.budget, 'vote')} to split` : '';
    const holding = element('span', { className: 'quiet' }, weight, budget);
    return element('li', {}, isolated(nameOf(member, at)), holding);
  });
  const save = (): Promise<void> =>
    saveCsv(fileName(title, `${noun}s.csv`), [
      ['name', 'weight', 'budget'],
      ...members.map((member, at) => [nameOf(member, at), member.weight, member.budget ?? '']),
    ]);
  return element(
    'details',
    { open: members.length <= OPEN_ROWS },
    element('summary', {}, counted(members.length, noun)),
    element('ol', {}, ...rows),
    members.length > rows.length ? button('Save the whole list', save, 'small') : '',
  );
}

/** `own` are the application's facts. Without `members`, each a `noun`, the roll is only counted. */
export function termsInFull(
  terms: Terms,
  own: Fact[],
  members: readonly Listed[] | null | undefined,
  noun: string,
): HTMLElement {
  const { title, description, trusteeNames, threshold, closesAt, complaintSeconds } = terms;
  const wait = `Trustees wait ${duration(complaintSeconds)} from when they first see the closed list.`;
  const turnout = terms.roll ? counted(terms.roll.size, noun) : 'Anyone who has the link.';
  return factList([
    ['Title', title],
    ...(description ? [['Description', description] as Fact] : []),
    ...own,
    ['Who takes part', members ? rollOf(title, members, noun) : turnout],
    ['Trustees', `${listed([...trusteeNames])}. It takes ${threshold} to decrypt.`],
    ['Closes', closesAt ? moment(closesAt) : 'When the organiser closes it.'],
    ['Complaints', complaintSeconds > 0 ? wait : 'Trustees do not wait for any.'],
  ]);
}
