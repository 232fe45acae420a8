// Where a process stands, and who has done their part.
import { type Content, element, isolated } from './dom.js';

export interface Step {
  title: string;
  /** Shown under the title. */
  detail?: Content | undefined;
}

/** The steps before `current` are done. With `current` past the end, all are. */
export function stepList(steps: Step[], current: number): HTMLElement {
  const items = steps.map(({ title, detail }, at) =>
    element(
      'li',
      { className: at < current ? 'done' : '', ariaCurrent: at === current ? 'step' : null },
      element('strong', {}, title),
      at < current ? element('span', { className: 'unseen' }, ' (done)') : '',
      detail ? element('div', { className: 'hint' }, detail) : '',
    ),
  );
  return element('ol', { className: 'steps' }, ...items);
}

export interface Standing {
  name: string;
  /** A few words, such as "Has approved". */
  state: string;
  tone?: 'good' | 'bad' | 'warn' | undefined;
}

export const badge = (state: string, tone: Standing['tone']): HTMLElement =>
  element('span', { className: `badge ${tone ?? ''}` }, state);

/** A row for each person, with how far they are. */
export function standingList(people: Standing[]): HTMLElement {
  const rows = people.map(({ name, state, tone }) =>
    element('li', {}, isolated(name), ' ', badge(state, tone)),
  );
  return element('ul', { className: 'rows' }, ...rows);
}
