import { element } from '../shared/dom.js';
import type { Figures } from './tasks.js';
import { duration, size } from './units.js';

export interface Row {
  label: string;
  figures?: Figures;
  /** Why there are no measurements. */
  note?: string;
}

const COLUMNS: [title: string, figure: keyof Figures, format: (value: number) => string][] = [
  ['Encrypt', 'encryptMs', duration],
  ['Combine', 'combineMs', duration],
  ['Decrypt', 'decryptMs', duration],
  ['Make a key', 'keyMs', duration],
  ['Ciphertext', 'ciphertextBytes', size],
  ['Public key', 'publicKeyBytes', size],
];

function rowOf({ label, figures, note = '' }: Row): HTMLElement {
  const cells = figures
    ? COLUMNS.map(([, figure, format]) => element('td', {}, format(figures[figure])))
    : [element('td', { colSpan: COLUMNS.length, className: 'remark' }, note)];
  return element('tr', {}, element('th', { scope: 'row' }, label), ...cells);
}

export function tableOf(rows: Row[], caption: string): HTMLElement {
  const titles = ['Scheme', ...COLUMNS.map(([title]) => title)];
  const head = element('tr', {}, ...titles.map((title) => element('th', { scope: 'col' }, title)));
  return element(
    'table',
    {},
    element('caption', {}, caption),
    element('thead', {}, head),
    element('tbody', {}, ...rows.map(rowOf)),
  );
}
